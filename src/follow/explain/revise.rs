//! When to explain a game again from its first board: under other rules, other names, or with hindsight.

use std::sync::Arc;

use super::beam::{Beam, Inputs};
use super::change::Pace;
use super::explanation::{Cause, Explanation};
use crate::follow::costs::{COSTS, Cost};
use crate::follow::kinds::Kinds;
use crate::follow::log::Entry;
use crate::follow::search::Shape;
use crate::follow::theory::Theory;
use crate::game::Preset;

/// A battle is explained again as 消除王 after this many entries. A cycle is confirmed within them.
const TRIED_AS_KING: [usize; 3] = [6, 12, 24];
/// With this many entries still to come, the cycle will be learnt from them, and hindsight does the rest.
const ENOUGH_FOR_HINDSIGHT: usize = 24;

impl Beam {
    pub fn of(inputs: &Inputs) -> Beam {
        let (Inputs { log, library, told }, places) = (inputs, inputs.places());
        let kinds = Kinds::of(log, library, None);
        let seen = || log.rests().take(TRIED_AS_KING[0]).map(|rest| kinds.seen_in(rest, places));
        let is_battle = told.mode_is_open
            && seen().any(|it| it.counter > Some(Theory::MOST_KING_STEPS))
            && seen().all(|it| it.preview.is_empty());
        let theory = Theory::told(told);
        let theory = theory.with_cycle(theory.cycle.filter(|_| !is_battle), told);
        let explained = |kinds| {
            let mut beam = Beam::new(theory, kinds, Arc::new(Shape::new(log.last_rest().size.0)));
            beam.catch_up(inputs);
            beam
        };
        let beam = explained(kinds);
        // To exchange two whites' names parts them from their greens. Long cascades are then lost at no cost,
        // so nothing else would suspect the links.
        let is_renamed = log.pictures.values().any(|it| it.renamed_at > 0);
        if !is_renamed
            || beam.kinds.doubts_names()
            || beam.lost_moves() == 0
            || beam.was_merged_after(0, inputs)
        {
            return beam;
        }
        let relinked = explained(Kinds::of(log, library, Some(Default::default())));
        if relinked.lost_moves() == 0 && relinked.best().cost <= beam.best().cost { relinked } else { beam }
    }

    pub(super) fn lost_moves(&self) -> usize {
        self.best()
            .steps()
            .filter(|step| step.cause.is_some_and(|it| it != Cause::Move) && step.turns.is_empty())
            .count()
    }

    /// Whether the player has made two kinds one since this entry.
    fn was_merged_after(&self, entry: usize, inputs: &Inputs) -> bool {
        let shared = self.kinds.sharing_a_name(&inputs.library).into_iter().flatten();
        shared.filter_map(|id| inputs.log.pictures.get(&id)).any(|it| it.renamed_at > entry)
    }

    /// Takes in the entry that has been added to the log.
    pub fn push(&mut self, inputs: &Inputs) {
        if let Some(Entry::Rest(rest)) = inputs.log.entries.last().map(Arc::as_ref) {
            let (known, in_doubt) = (self.kinds.known, self.kinds.in_doubt());
            self.kinds.take_in(rest, &inputs.log, &inputs.library);
            // A move that was too tangled with some cells unread may be plain now that they are read.
            let can_retrace = !in_doubt.is_subset(&self.kinds.in_doubt())
                && self.best().steps().any(|step| step.cause == Some(Cause::Untraced));
            // A kind that a merge made unseen has borrowed a number, which may not be this new picture's.
            let new = (self.kinds.known - known).whole_tiers() - known;
            let has_borrowed = |it: &Explanation| {
                let links = it.links.families_of(new, &self.kinds);
                links.iter().any(|family| {
                    family.len() > 1 && !self.kinds.letters.keys().any(|&it| (*family & new).has(it))
                }) || it.last.board.iter().any(|cell| cell.len() == 1 && cell.meets(new))
            };
            if can_retrace || self.explanations.iter().any(has_borrowed) {
                self.hindsight = None;
                *self =
                    self.again(self.theory, self.kinds.clone(), inputs, Cost::MAX).expect("it has no limit");
            }
        }
        self.catch_up(inputs);
    }

    fn catch_up(&mut self, inputs: &Inputs) {
        while let Some(entry) = inputs.log.entries.get(self.explained) {
            if let Entry::Precedent(precedent) = &**entry
                && let Some(names) = &precedent.rules
            {
                let rivals = self.theory.rivals(&inputs.told).into_iter();
                let mut rivals = rivals.map(|it| it.with_cycle(precedent.cycle, &inputs.told));
                let theory =
                    rivals.find(|it| Theory::names(&it.rules) == *names).filter(|&it| it != self.theory);
                self.take(theory.and_then(|it| self.again(it, self.kinds.clone(), inputs, Cost::MAX)));
            }
            let before = self.clone();
            let to_come = inputs.log.entries.len() - self.explained;
            let is_hurried = self.hindsight.is_none() && to_come > ENOUGH_FOR_HINDSIGHT;
            self.advance(inputs, if is_hurried { Pace::Hurried } else { Pace::Live });
            if before.explained > 0 && matches!(**entry, Entry::Rest(_)) {
                self.take(self.better_assumptions(&before, inputs));
                self.take(self.as_king(inputs));
            }
            self.look_back(inputs);
        }
    }

    fn take(&mut self, better: Option<Beam>) {
        better.into_iter().for_each(|better| *self = better);
    }

    /// The same entries explained afresh, unless that costs more than `limit`.
    fn again(&self, theory: Theory, kinds: Kinds, inputs: &Inputs, limit: Cost) -> Option<Beam> {
        let mut beam = Beam::new(theory, kinds, self.shape.clone());
        beam.hindsight = self.hindsight.clone().filter(|_| theory == self.theory);
        beam.trusts_hearsay = self.trusts_hearsay;
        while beam.explained < self.explained {
            beam.advance(inputs, Pace::Live);
            if beam.best().cost > limit {
                return None;
            }
        }
        if beam.hindsight.is_some() {
            // The drops that a cycle was learnt from do not bear it out.
            beam.borne_out = self.borne_out;
        }
        Some(beam)
    }

    /// Where the last rest took something odd to explain, other rules or other names may do without.
    fn better_assumptions(&self, before: &Beam, inputs: &Inputs) -> Option<Beam> {
        let (step, mut best) = (&self.best().last, None::<(Cost, Beam)>);
        let is_lost = step.cause == Some(Cause::Untraced) && step.turns.is_empty();
        if step.cost <= COSTS.margin && !is_lost {
            return None;
        }
        let plain = Beam { hindsight: None, ..self.clone() };
        let is_a_move = |theory: Theory| {
            let rival = Beam { theory, ..before.clone() };
            rival.with_change(step.entry, inputs, |change| change.is_a_move(&before.agreed()))
        };
        let mut weigh = |switch: Cost, explain: &dyn Fn(Cost) -> Option<Beam>| {
            let limit = best.as_ref().map_or(self.best().cost, |(cost, _)| *cost).checked_sub(switch + 1);
            if let Some(beam) = limit.and_then(explain) {
                best = Some((beam.best().cost + switch, beam));
            }
        };
        // Where the move fits but for its drops, it takes a second odd one to suspect the other rules.
        let fits_as_it_is = is_a_move(self.theory);
        let has_stones = step
            .board
            .iter()
            .enumerate()
            .any(|(cell, it)| it.only().is_some_and(|it| it.tier().is_none()) && !step.holes.has(cell));
        for theory in self.theory.rivals(&inputs.told).into_iter().skip(1) {
            let switch = self.theory.cost_of(&theory).max(if fits_as_it_is { COSTS.odd_drops } else { 0 });
            if has_stones || theory.rules.stones == self.theory.rules.stones {
                weigh(switch, &|limit| {
                    is_a_move(theory).then(|| plain.again(theory, self.kinds.clone(), inputs, limit))?
                });
            }
        }
        // The cycle that hindsight began with, or that was told or remembered, may itself be what is wrong.
        if fits_as_it_is && self.theory.cycle.is_some() && (self.hindsight.is_some() || self.trusts_hearsay) {
            let unprejudiced = Beam { trusts_hearsay: false, ..plain.clone() };
            weigh(COSTS.odd_drops, &|limit| {
                unprejudiced.again(self.theory, self.kinds.clone(), inputs, limit)
            });
        }
        if !fits_as_it_is
            && inputs.library.stored().next().is_some()
            && !self.was_merged_after(step.entry, inputs)
        {
            let earlier = self.kinds.misnamed();
            let apart =
                self.kinds.sharing_a_name(&inputs.library).into_iter().chain([self.contradicted(inputs)]);
            let apart = apart.map(|ids| (1, &earlier | &ids)).filter(|(_, ids)| *ids != earlier);
            for (more, misnamed) in
                (!self.kinds.doubts_names()).then(|| (0, earlier.clone())).into_iter().chain(apart)
            {
                weigh(COSTS.other_names + more, &|limit| {
                    let kinds = Kinds::of(&inputs.log, &inputs.library, Some(misnamed.clone()));
                    let mut blank = Beam::new(self.theory, kinds.clone(), self.shape.clone());
                    blank.begin_at(before.best().last.entry, inputs);
                    let is_a_move =
                        blank.with_change(step.entry, inputs, |change| change.is_a_move(blank.best()));
                    is_a_move.then(|| plain.again(self.theory, kinds, inputs, limit))?
                });
            }
        }
        best.map(|(_, beam)| beam)
    }

    /// A game with no mode chosen is 消除王 after all if it has a preview, or if its drops repeat.
    fn as_king(&self, inputs: &Inputs) -> Option<Beam> {
        if !inputs.told.mode_is_open
            || self.theory.cycle.is_some()
            || !TRIED_AS_KING.contains(&self.explained)
        {
            return None;
        }
        let king = self.theory.with_cycle(Some(Preset::King.cycle()), &inputs.told);
        let is_previewed = !inputs.rest_at(self.best().last.entry).preview.is_empty();
        self.again(king, self.kinds.clone(), inputs, self.best().cost)
            .filter(|it| is_previewed || it.is_confirmed())
    }

    /// With the whole cycle in hand, moves that were too tangled without it are easy.
    fn look_back(&mut self, inputs: &Inputs) {
        let Some(cycle) = self.whole_cycle().filter(|_| self.hindsight.is_none()).map(<[_]>::to_vec) else {
            return;
        };
        let agreed = self.agreed();
        if agreed.last.is_estimate || agreed.drawn.is_none() {
            self.hindsight = Some((cycle, agreed.links));
            self.take(self.again(self.theory, self.kinds.clone(), inputs, self.best().cost));
        }
    }
}
