//! Points that were only estimated, put right where the cycle allows once it is known.

use std::collections::BTreeSet;

use super::infer::{Inference, Question};
use super::observation::Change;
use crate::game::{Cell, Drops, Family, Rules};

/// A game with more than these is read too badly for its score to be mended.
const MOST_KEPT: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Estimates {
    /// The changes with unread cells that no move was found for, each with the points that were counted for it.
    unread: Vec<(Change, u64)>,
    /// How many changes back the oldest other estimate is. Reading the history again may mend it.
    age: Option<usize>,
    /// Whether there is one that nothing but the player's word can mend.
    pub is_lasting: bool,
}

impl Estimates {
    /// Whether the score rests on any.
    pub fn remain(&self) -> bool {
        self.is_lasting || self.age.is_some() || !self.unread.is_empty()
    }

    pub fn note(&mut self, change: &Change, points: u64) {
        match self.unread.len() < MOST_KEPT {
            true => self.unread.push((change.clone(), points)),
            false => self.is_lasting = true,
        }
    }

    /// Takes in a change that the history has.
    pub fn go_on(&mut self, is_estimate: bool) {
        self.age = self.age.or(is_estimate.then_some(0)).map(|age| age + 1);
    }

    /// The last `changes` have all been retraced.
    pub fn mend(&mut self, changes: usize) {
        self.age.take_if(|age| *age <= changes);
    }

    pub fn rename(&mut self, name: &impl Fn(Cell) -> Cell) {
        self.unread.iter_mut().for_each(|(change, _)| *change = change.renamed(name));
    }

    /// Forgets those with unread cells, and gives by how much they fell short of what `cycle` makes of them.
    pub fn take_shortfall(&mut self, cycle: &Drops, rules: Rules, families: &[Family]) -> i64 {
        let short = |(change, counted): (Change, u64)| {
            Some(points_of(&change, cycle, rules, families)? as i64 - counted as i64)
        };
        let shortfalls: Vec<Option<i64>> = self.unread.drain(..).map(short).collect();
        self.is_lasting |= shortfalls.contains(&None);
        shortfalls.into_iter().flatten().sum()
    }
}

/// What `change` scored, if that is the same wherever in the cycle it can have begun.
fn points_of(change: &Change, cycle: &Drops, rules: Rules, families: &[Family]) -> Option<u64> {
    let (before, after, hint) = (&change.before.board, &change.after.board, change.plan.first().copied());
    let points = |drops: Drops| {
        let question = Question { before, after, blank: &[], rules, drops: &drops, families, hint };
        if let Inference::Move(account) = question.answer() { Some(account.points) } else { None }
    };
    let queues = (0..cycle.cycle()?).filter_map(|by| cycle.skipping(by).knowing(&change.before.preview));
    let mut all: BTreeSet<u64> = queues.filter_map(points).collect();
    all.pop_first().filter(|_| all.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::follow::Observation;
    use crate::game::{Deal, Position, Preset, Square};

    #[test]
    fn a_move_that_was_only_estimated_is_scored_once_the_cycle_is_known() {
        let seen = |game: &Position| Observation {
            board: game.board().clone(),
            counter: Some(game.steps()),
            preview: (0..4).map(|ahead| game.drops().peek(ahead)).collect(),
        };
        for seed in 0..4 {
            let mut game = Deal::new(Preset::King.rules()).position(seed);
            let waves = |&played: &_| game.clone().play(played).unwrap().waves.len();
            let (before, played) = (seen(&game), game.legal_moves().into_iter().max_by_key(waves).unwrap());
            game.play(played).unwrap();
            let families: Vec<Family> = game.families().into_iter().collect();
            let mut change =
                Change { before, after: seen(&game), plan: vec![played], families: families.clone() };
            change.after.board.put(Square::new(0, 0), Cell::Unknown, 0);
            let mut estimates = Estimates::default();
            estimates.note(&change, 30);
            let shortfalls =
                [(); 2].map(|()| estimates.take_shortfall(game.drops(), *game.rules(), &families));
            assert_eq!(shortfalls, [game.score() as i64 - 30, 0], "seed {seed}");
        }
    }
}
