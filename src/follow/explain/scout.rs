//! Finding the cycle of a game whose rests are a few moves apart.
//!
//! With the drops unknown, two moves can be told in too many ways to keep them all. So the likeliest tellings of
//! each gap are chained until they make a cycle, and that cycle is put to the test of the whole game.

use std::cell::OnceCell;
use std::sync::Arc;

use super::beam::{Beam, CONFIRMING_DROPS, Inputs};
use super::change::{Change, Pace};
use super::explanation::{Cause, Explanation};
use super::missed::{BUDGET, Gap};
use super::path::Path;
use crate::follow::kind::KindSet;
use crate::follow::kinds::Kinds;
use crate::follow::links::Links;
use crate::follow::log::Entry;
use crate::follow::search::Shape;
use crate::follow::theory::Theory;

/// The guesses that are kept, and those from which a gap is searched afresh.
const KEPT: usize = 2_000;
const TRIED: usize = 12;
/// The most searches from a guess under one theory. Each takes up to half a second.
const MOST_TRIALS: usize = 150;
/// So many guesses are tried that some will fit a second round of the cycle by chance. Only drops past these
/// rounds bear one out.
const FREE_ROUNDS: usize = 2;

/// A cycle as far as some gaps in a row have shown it.
#[derive(Clone)]
struct Guess {
    /// Next first.
    drops: Vec<KindSet>,
    drawn: usize,
    supposed: u32,
}

impl Guess {
    fn then(&self, path: &Path) -> Option<Guess> {
        let (mut drops, cycle) = (self.drops.clone(), self.drops.len());
        for (index, &drop) in path.drawn.iter().enumerate() {
            drops[index % cycle] = Some(drops[index % cycle] & drop).filter(|it| !it.is_empty())?;
        }
        drops.rotate_left(path.drawn.len() % cycle);
        Some(Guess {
            drops,
            drawn: self.drawn + path.drawn.len(),
            supposed: self.supposed + path.supposed + path.cost,
        })
    }

    fn is_whole(&self) -> bool {
        self.drops.iter().all(|drop| drop.len() == 1)
    }
}

impl Beam {
    /// The game explained with a cycle that has been looked for across its gaps, if one is borne out.
    pub fn scouted(inputs: &Inputs) -> Option<Beam> {
        let told = Theory::told(&inputs.told);
        let kinds = Kinds::of(&inputs.log, &inputs.library, None);
        let blank = Beam::new(told, kinds, Arc::new(Shape::new(inputs.log.last_rest().size.0)));
        let mut theories = told.rivals(&inputs.told);
        theories.retain(|it| it.cycle.is_some());
        // Only the order of filling changes the drops of most moves.
        let mut fills = theories.clone();
        fills.retain(|it| (it.rules.landing, it.rules.stones) == (told.rules.landing, told.rules.stones));
        let with = |theory| Beam { theory, trusts_hearsay: false, ..blank.clone() };
        let (found, (entry, cycle)) = fills.into_iter().find_map(|it| Some((it, with(it).scout(inputs)?)))?;
        let links = with(found).links_shown_from(entry, &cycle, inputs);
        let mut best: Option<Beam> = None;
        for theory in theories.into_iter().filter(|it| it.rules.fill == found.rules.fill) {
            let beam = with(theory).tested(
                (cycle.clone(), links.clone()),
                inputs,
                best.as_ref().map(Beam::lost_moves),
            );
            best = beam.or(best);
        }
        best.filter(|it| it.borne_out >= CONFIRMING_DROPS)
    }

    /// The links that are certain from the rest at `entry` on, where `drops` come next. With them, and only then, it
    /// is quick to try the first moves from every place in the cycle.
    fn links_shown_from(mut self, entry: usize, drops: &[KindSet], inputs: &Inputs) -> Arc<Links> {
        self.begin_at(entry, inputs);
        self.explanations = [Explanation { drops: drops.to_vec(), ..self.agreed() }].into();
        self.explained = entry + 1;
        while self.explained < inputs.log.entries.len() && self.lost_moves() == 0 {
            self.advance(inputs, Pace::Patient);
        }
        self.agreed().links
    }

    /// The whole game with this cycle and these links, if fewer changes are then unexplained than `to_beat`.
    fn tested(
        mut self,
        hindsight: (Vec<KindSet>, Arc<Links>),
        inputs: &Inputs,
        to_beat: Option<usize>,
    ) -> Option<Beam> {
        let cycle = hindsight.0.len();
        (self.hindsight, self.borne_out) = (Some(hindsight), CONFIRMING_DROPS);
        to_beat.is_none_or(|lost| lost > 0).then_some(())?;
        while self.explained < inputs.log.entries.len() {
            self.advance(inputs, Pace::Patient);
            to_beat.is_none_or(|lost| self.lost_moves() < lost).then_some(())?;
        }
        let traced =
            self.best().steps().filter(|step| matches!(step.cause, Some(Cause::Move | Cause::Skipped)));
        let drawn: usize = traced.map(|step| step.drawn.len()).sum();
        self.borne_out = drawn.saturating_sub(FREE_ROUNDS * cycle).min(self.borne_out);
        Some(self)
    }

    /// A rest's place in the log, and the cycle from the drop that comes next there.
    fn scout(&self, inputs: &Inputs) -> Option<(usize, Vec<KindSet>)> {
        let cycle = self.theory.cycle?;
        let entries = &inputs.log.entries;
        let rests: Vec<usize> =
            (0..entries.len()).filter(|&it| matches!(*entries[it], Entry::Rest(_))).collect();
        let blank = Guess { drops: vec![KindSet::ANY; cycle], drawn: 0, supposed: 0 };
        let blind: Vec<OnceCell<Vec<Path>>> = vec![OnceCell::new(); rests.len()];
        let mut trials = 0;
        for first in 1..rests.len() {
            let mut guesses = vec![blank.clone()];
            for gap in first..rests.len() {
                let across = |guess: &Guess| self.paths_across([rests[gap - 1], rests[gap]], guess, inputs);
                let mut next: Vec<Guess> = Vec::new();
                if guesses.len() > TRIED || !guesses[0].is_whole() {
                    let paths = blind[gap].get_or_init(|| across(&blank));
                    next.extend(
                        guesses.iter().flat_map(|guess| paths.iter().filter_map(|it| guess.then(it))),
                    );
                }
                // Known drops show long cascades, which the search without them had no time for.
                if next.len() <= TRIED {
                    for guess in guesses.iter().filter(|it| it.drawn + 2 >= cycle).take(TRIED) {
                        trials += 1;
                        next.extend(across(guess).iter().filter_map(|it| guess.then(it)));
                    }
                }
                next.sort_by(|a, b| (&a.drops, a.supposed).cmp(&(&b.drops, b.supposed)));
                next.dedup_by(|a, b| a.drops == b.drops);
                next.sort_by_key(|it| it.supposed);
                next.truncate(KEPT);
                tracing::debug!(
                    first,
                    gap,
                    guesses = next.len(),
                    drawn = next.first().map(|it| it.drawn),
                    trials,
                    "scouted"
                );
                match next.first() {
                    Some(best)
                        if best.is_whole() && best.drawn >= FREE_ROUNDS * cycle + CONFIRMING_DROPS / 2 =>
                    {
                        let mut drops = best.drops.clone();
                        drops.rotate_right(best.drawn % cycle);
                        return Some((rests[first - 1], drops));
                    }
                    _ if trials > MOST_TRIALS => return None,
                    Some(_) => guesses = next,
                    None => break,
                }
            }
        }
        None
    }

    /// The ways between two rests if the drops are as guessed. With none guessed, no more than two moves are tried.
    fn paths_across(&self, [before, after]: [usize; 2], guess: &Guess, inputs: &Inputs) -> Vec<Path> {
        let mut beam = self.clone();
        beam.begin_at(before, inputs);
        let from = Explanation { drops: guess.drops.clone(), ..beam.agreed() };
        beam.with_change(after, inputs, |change| {
            if change.clashes(&from).next().is_none() {
                return vec![Path::at(&from, &[])];
            }
            let change = Change { pace: Pace::Patient, ..change };
            let is_tried = |gap: &Gap| !gap.is_odd && (guess.drawn > 0 || gap.moves <= 2);
            let budget = if guess.drawn > 0 { BUDGET / 2 } else { 2 * BUDGET };
            let mut found = change
                .gaps(&from)
                .into_iter()
                .filter(is_tried)
                .map(|gap| change.retrace(&from, gap, budget).paths);
            found.find(|paths| !paths.is_empty()).unwrap_or_default()
        })
    }
}
