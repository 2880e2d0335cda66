//! The explanations of a log under one theory of the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::change::{Change, Pace};
use super::explanation::{Cause, Explanation, Step, consensus, likeliest};
use crate::follow::costs::COSTS;
use crate::follow::kind::{Kind, KindSet};
use crate::follow::kinds::Kinds;
use crate::follow::library::Library;
use crate::follow::links::Links;
use crate::follow::log::{Entry, Log, PictureId, Places, Precedent, Rest, Statement};
use crate::follow::search::Shape;
use crate::follow::settings::GameSettings;
use crate::follow::theory::Theory;
use crate::game::{Cell, Tile};

/// Any twelve drops make a cycle. It is confirmed once this many more have kept to it, which random
/// drops of three families do once in 6,000 times.
pub(super) const CONFIRMING_DROPS: usize = 8;

/// All that a game is explained from.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub log: Log,
    pub library: Library,
    pub told: GameSettings,
}

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Beam {
    pub theory: Theory,
    pub kinds: Kinds,
    pub shape: Arc<Shape>,
    /// The likeliest first. Empty only before the first rest.
    pub explanations: Arc<[Explanation]>,
    /// Those that take the last rest for a stale or spoilt picture.
    pub(super) behind: Arc<[Explanation]>,
    /// How many entries of the log are explained.
    pub explained: usize,
    /// How many drops have fallen as the whole cycle foretold, since it was learnt.
    pub(super) borne_out: usize,
    /// What a first pass through the log has shown: the cycle from any of its drops, and the links.
    pub(super) hindsight: Option<(Vec<KindSet>, Arc<Links>)>,
    /// False once the screen has proved wrong the drops that were told or remembered.
    pub(super) trusts_hearsay: bool,
    /// The pictures that a move has borne out, each with the last entry in which one did.
    pub proved: BTreeMap<PictureId, usize>,
}

impl Inputs {
    pub fn rest_at(&self, entry: usize) -> &Rest {
        match &*self.log.entries[entry] {
            Entry::Rest(rest) => rest,
            _ => unreachable!("steps are made of rests"),
        }
    }

    pub fn places(&self) -> Places {
        self.log.last_rest().places
    }
}

impl Beam {
    pub(super) fn new(theory: Theory, kinds: Kinds, shape: Arc<Shape>) -> Beam {
        let (explanations, behind, proved) = Default::default();
        Beam {
            theory,
            kinds,
            shape,
            explanations,
            behind,
            explained: 0,
            borne_out: 0,
            hindsight: None,
            trusts_hearsay: true,
            proved,
        }
    }

    pub fn best(&self) -> &Explanation {
        &self.explanations[0]
    }

    /// What is certain.
    pub fn agreed(&self) -> Explanation {
        consensus(&self.explanations, self.theory.cycle)
    }

    /// Whether the drops repeat, in a cycle that was given or has been borne out.
    pub fn is_confirmed(&self) -> bool {
        self.was_confirmed() && !self.best().doubts_cycle()
    }

    pub fn drops_wanted(&self) -> usize {
        let open = self.agreed().drops.iter().filter(|drop| drop.len() != 1).count();
        if self.is_confirmed() { 0 } else { open + CONFIRMING_DROPS.saturating_sub(self.borne_out).max(1) }
    }

    /// The cycle from the first drop of the game, as far as the explanations agree on it.
    pub fn opening(&self) -> Vec<KindSet> {
        let cycle = self.theory.cycle.unwrap_or(0);
        let drop = |index: usize| {
            let drop = |it: &Explanation| {
                it.drawn.map_or(KindSet::ANY, |drawn| it.drops[(index + cycle - drawn % cycle) % cycle])
            };
            self.explanations.iter().map(drop).collect()
        };
        (0..cycle).map(drop).collect()
    }

    fn was_confirmed(&self) -> bool {
        self.theory.cycle.is_some() && self.borne_out >= CONFIRMING_DROPS
    }

    /// The drops, if every explanation has the whole of one cycle, wherever in it the game may be.
    pub(super) fn whole_cycle(&self) -> Option<&[KindSet]> {
        let drops = &self.explanations.first()?.drops[..];
        let is_rotation = |other: &Explanation| {
            (0..drops.len()).any(|by| other.drops.iter().cycle().skip(by).take(drops.len()).eq(drops))
        };
        let is_whole = self.theory.cycle.is_some() && drops.iter().all(|drop| drop.len() == 1);
        (is_whole && self.explanations.iter().all(is_rotation)).then_some(drops)
    }

    /// Explains the log's next entry.
    pub(super) fn advance(&mut self, inputs: &Inputs, pace: Pace) {
        let entry = self.explained;
        self.explained += 1;
        match &*inputs.log.entries[entry] {
            Entry::Rest(_) if entry == 0 => self.begin_at(entry, inputs),
            Entry::Rest(rest) => self.go_on(rest, inputs, pace),
            Entry::Precedent(precedent) => self.recall(precedent, inputs),
            Entry::Statement(Statement::Steps(_)) => {}
            Entry::Statement(statement @ (Statement::Score(_) | Statement::Estimate(_))) => {
                for explanations in [&mut self.explanations, &mut self.behind] {
                    let mut reset = explanations.to_vec();
                    reset.iter_mut().for_each(|it| it.points = 0);
                    reset
                        .iter_mut()
                        .for_each(|it| it.last.is_estimate = matches!(statement, Statement::Estimate(_)));
                    *explanations = reset.into();
                }
            }
        }
    }

    /// Takes the rest at `entry` for the first board.
    pub(super) fn begin_at(&mut self, entry: usize, inputs: &Inputs) {
        let rest = inputs.rest_at(entry);
        let (mut seen, cycle) = (self.kinds.seen_in(rest, inputs.places()), self.theory.cycle);
        self.shape.rule_out_runs(&mut seen.cells);
        let (drops, links) =
            self.hindsight.clone().unwrap_or((vec![KindSet::ANY; cycle.unwrap_or(0)], Arc::default()));
        let last =
            Step { entry, board: seen.cells, holes: rest.holes.iter().copied().collect(), ..Step::default() };
        let first = Explanation {
            last,
            links,
            drops,
            drawn: Some(0),
            counter: seen.counter,
            points: 0,
            cost: 0,
            supposed: 0,
        };
        let phases = first.at_any_phase(cycle).into_iter().map(|it| Explanation { drawn: Some(0), ..it });
        self.explanations = likeliest(phases.collect(), cycle).into();
        self.take_as_known(&seen.preview);
        let told =
            inputs.told.drops.iter().map(|drop| self.kinds.named((*drop)?, &inputs.log, &inputs.library));
        let told: Vec<KindSet> = told.map(|kind| kind.map_or(KindSet::ANY, Kind::set)).collect();
        self.take_on_trust(&told);
    }

    /// Drops that were told or remembered are believed unless the screen has shown others.
    fn take_on_trust(&mut self, drops: &[KindSet]) {
        if self.trusts_hearsay
            && !drops.is_empty()
            && self.take_as_known(drops)
            && self.whole_cycle().is_some()
        {
            self.borne_out = CONFIRMING_DROPS;
        }
    }

    fn take_as_known(&mut self, drops: &[KindSet]) -> bool {
        let cycle = self.theory.cycle;
        let fitting: Vec<_> =
            self.explanations.iter().filter_map(|it| it.clone().knowing(drops, cycle)).collect();
        let fits = !fitting.is_empty();
        if fits {
            self.explanations = likeliest(fitting, cycle).into();
        }
        fits
    }

    /// Its letters stand for whichever kinds its board has where this one does.
    fn recall(&mut self, precedent: &Precedent, inputs: &Inputs) {
        let board = self.agreed().last.board;
        let pairs =
            precedent.board.0.cells().zip(&board).filter_map(|((_, cell), it)| cell.tile().zip(it.only()));
        let kinds: BTreeMap<Tile, Kind> = pairs.collect();
        // A white that the board lacks is known only if its letter is still the same.
        let mut kind_of = |tile: Tile| {
            let has_name = inputs.library.0.iter().any(|it| it.name == Cell::Tile(tile));
            let by_name = || self.kinds.named(tile, &inputs.log, &inputs.library);
            kinds
                .get(&tile)
                .copied()
                .or_else(|| has_name.then(by_name)?.filter(|it| kinds.values().all(|kind| kind != it)))
        };
        let drops = precedent
            .drops
            .iter()
            .map(|drop| drop.0.tile().and_then(&mut kind_of).map_or(KindSet::ANY, Kind::set));
        let drops: Vec<KindSet> = drops.collect();
        if precedent.cycle == self.theory.cycle {
            self.take_on_trust(&drops);
        }
    }

    /// Calls `with` on the change from the last rest that is explained to the one at `entry`.
    pub(super) fn with_change<T>(&self, entry: usize, inputs: &Inputs, with: impl FnOnce(Change) -> T) -> T {
        let [before, rest] = [self.best().last.entry, entry].map(|entry| inputs.rest_at(entry));
        let [then, seen] = [before, rest].map(|rest| self.kinds.seen_in(rest, inputs.places()));
        let (Beam { theory, kinds, shape, .. }, is_confirmed) = (self, self.was_confirmed());
        with(Change {
            theory,
            kinds,
            shape,
            before: (before, &then),
            rest,
            seen: &seen,
            entry,
            is_confirmed,
            pace: Pace::Live,
        })
    }

    fn go_on(&mut self, rest: &Rest, inputs: &Inputs, pace: Pace) {
        let explain = |it: Change| Change { pace, ..it }.explain(&self.explanations, &self.behind);
        let next = self.with_change(self.explained - 1, inputs, explain);
        let (knew_cycle, before) =
            (self.whole_cycle().is_some(), std::mem::replace(&mut self.explanations, next.into()));
        let Explanation { last, cost, .. } = self.best().clone();
        let is_odd = last.cost > COSTS.margin;
        let skipping = before
            .iter()
            .filter(|_| is_odd)
            .map(|it| Explanation { cost: it.cost - before[0].cost + cost, ..it.clone() });
        self.behind = skipping.collect();
        match (knew_cycle, self.whole_cycle().is_some()) {
            (true, true) if last.cause == Some(Cause::Move) && !is_odd => self.borne_out += last.drawn.len(),
            (_, false) => self.borne_out = 0,
            _ => {}
        }
        self.review_pictures(rest);
    }

    /// Holds each picture that the rest shows against what the rules say of its cell.
    fn review_pictures(&mut self, rest: &Rest) {
        let (step, best) = (self.agreed().last, self.best().last.clone());
        let is_a_move = step.cause.is_some_and(|cause| cause != Cause::Surprise);
        let cols = self.shape.size.cols();
        for (cell, id) in rest.cells.iter().enumerate().filter_map(|(cell, it)| Some((cell, it.bare()?))) {
            let (by_rules, known) = (step.board[cell], self.kinds.known);
            let twin = by_rules.only().and_then(|kind| self.kinds.only_known_from_one_cell(kind, cell));
            let Some(shown) = self.kinds.pictures.get_mut(&id) else { continue };
            // What seemed to lie on this tile may have lain on the only picture of it.
            let is_better = twin.is_some_and(|twin| shown.passes_for(twin));
            let is_a_stone = by_rules == KindSet::BLOCK && !shown.has_moved;
            if !by_rules.has(shown.kind) && (is_a_stone || !shown.is_borne_out()) {
                shown.overruled.get_or_insert_default();
            }
            if let Some(readings) = &mut shown.overruled {
                // A cover stays in its cell. What the rules give one kind in two cells is a picture of that kind.
                let is_repeated = readings.iter().any(|&(other, kinds)| other != cell && kinds == by_rules);
                readings.retain(|&(other, _)| other != cell);
                readings.push((cell, by_rules));
                match by_rules.only() {
                    Some(kind) if kind == Kind::BLOCK || is_better || (is_repeated && known.has(kind)) => {
                        shown.settle(kind)
                    }
                    Some(_) if is_repeated => shown.settle(shown.kind),
                    _ => continue,
                }
            }
            let is_made = best.sources.get(cell) == Some(&None)
                && best.turns.iter().any(|turn| !turn.merges.is_empty());
            let has_fallen_past = |below: usize| {
                best.sources.get(below).is_some_and(|source| {
                    source.is_some_and(|it| usize::from(it) < cell && usize::from(it) % cols == cell % cols)
                })
            };
            let is_proved = match shown.kind.tier() {
                Some(tier) => shown.has_moved || (is_made && tier > crate::game::Tier::White),
                // Several moves in one do not tell which tile fell where.
                None if best.cause == Some(Cause::Skipped) => !best.holes.has(cell) && shown.is_borne_out(),
                None => {
                    !best.holes.has(cell)
                        && best.drawn.len() > 1
                        && (cell..rest.cells.len()).step_by(cols).any(has_fallen_past)
                }
            };
            if is_a_move && is_proved && shown.is_a_kind() && by_rules == shown.kind.set() {
                self.proved.insert(id, step.entry);
            }
        }
    }

    /// The pictures that the rest at `entry` shows and that the likeliest explanation does not quite believe.
    pub(super) fn contradicted(&self, inputs: &Inputs) -> BTreeSet<PictureId> {
        let step = &self.best().last;
        let cells = inputs.rest_at(step.entry).cells.iter().zip(&step.board);
        let is_doubted = |id: &PictureId, kinds: KindSet| {
            self.kinds.pictures.get(id).is_some_and(|it| it.kind.set() != kinds)
        };
        cells.filter_map(|(cell, &kinds)| cell.bare().filter(|id| is_doubted(id, kinds))).collect()
    }
}
