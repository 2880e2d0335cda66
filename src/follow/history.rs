//! The last moves of a game, kept to be read again under other rules.

use std::collections::VecDeque;

use super::belief::Belief;
use super::observation::Change;
use super::retrace::{Cause, Retraced, any_drops};
use super::theory::Theory;
use crate::game::{Cell, RuleChoice};

/// Enough for a cycle to come round several times.
const LENGTH: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Each change, with the score before it.
    pub changes: VecDeque<(Change, u64)>,
    /// Whether changes have been forgotten since the first board.
    pub shortened: bool,
}

impl History {
    pub fn push(&mut self, change: Change, score_before: u64) {
        if self.changes.len() == LENGTH {
            self.changes.pop_front();
            self.shortened = true;
        }
        self.changes.push_back((change, score_before));
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && !self.shortened
    }

    pub fn forget(&mut self) {
        self.shortened |= !self.changes.is_empty();
        self.changes.clear();
    }

    pub fn rename(&mut self, name: &impl Fn(Cell) -> Cell) {
        for (change, _) in &mut self.changes {
            *change = change.renamed(name);
        }
    }

    /// Gives each change but the first the score that `theory` has before it.
    pub fn score_as(&mut self, theory: Theory) {
        let Some((first, score)) = self.changes.front() else { return };
        let mut belief = Belief::fresh(theory, &first.before, *score, None);
        for (change, score) in &mut self.changes {
            *score = belief.score();
            belief = belief.retrace(change).belief;
        }
    }

    /// Looks for the theory that explains the game best, now that `current` failed on the last change.
    /// `None` if that change was no move under any rules.
    pub fn best_reading(&self, current: Theory, choice: &RuleChoice, mode_is_open: bool) -> Option<Retraced> {
        let (last, _) = self.changes.back()?;
        let mut rivals: Vec<Theory> = current
            .variants(choice)
            .into_iter()
            .filter(|&theory| any_drops(theory, last).is_some())
            .collect();
        if rivals.is_empty() {
            return None;
        }
        if current.cycle.is_some() {
            rivals.extend(rivals.clone().into_iter().map(Theory::without_cycle));
        }
        if mode_is_open {
            rivals = rivals.into_iter().map(Theory::in_its_mode).collect();
        }
        let (mut lowest, mut best) = self.read_as(current, f32::INFINITY)?;
        for rival in rivals.into_iter().filter(|&rival| rival != current) {
            let cost = current.cost_of(&rival);
            if let Some((failures, reading)) = self.read_as(rival, lowest - cost) {
                (lowest, best) = (failures + cost, reading);
            }
        }
        Some(best)
    }

    /// Goes through the changes afresh. Gives how many `theory` fails on, and the last one retraced,
    /// unless the failures reach `limit`.
    pub fn read_as(&self, theory: Theory, limit: f32) -> Option<(f32, Retraced)> {
        let (first, score) = self.changes.front()?;
        let start = Belief::fresh(theory, &first.before, *score, (!self.shortened).then_some(0));
        self.read_from(start, limit)
    }

    /// Goes through the changes again with the cycle that `belief` has come to, from any place in it.
    /// `None` unless that explains them all.
    pub fn read_knowing(&self, belief: &Belief) -> Option<Retraced> {
        let (first, score) = self.changes.front()?;
        let start = belief.anywhere_in_cycle(&first.before, *score, (!self.shortened).then_some(0))?;
        let (_, mut last) = self.read_from(start, 1.0)?;
        // The drops that a cycle was learnt from do not bear it out.
        last.belief.borne_out = belief.borne_out;
        Some(last)
    }

    fn read_from(&self, start: Belief, limit: f32) -> Option<(f32, Retraced)> {
        let mut last = Retraced { cause: Cause::Move, turns: Vec::new(), belief: start };
        let mut failures = 0.0;
        for (change, _) in &self.changes {
            if failures >= limit {
                return None;
            }
            last = last.belief.retrace(change);
            failures += f32::from(u8::from(last.cause.is_failure()));
        }
        (failures < limit).then_some((failures, last))
    }
}
