//! One way that a game can have gone.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::follow::costs::{COSTS, Cost};
use crate::follow::kind::{Cells, KindSet};
use crate::follow::links::Links;
use crate::follow::search::Played;

/// How a change came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Move,
    /// A move whose cascade had too many unseen drops to work out.
    Untraced,
    /// Several moves, with the boards between them missed.
    Skipped,
    /// A move, but not with the drops that were expected.
    OddDrops,
    /// Something that the rules do not predict.
    Surprise,
}

/// What led to one rest.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub earlier: Option<Arc<Step>>,
    /// The rest's place in the log.
    pub entry: usize,
    /// `None` for the first board, and for one that is as it was.
    pub cause: Option<Cause>,
    pub turns: Vec<Played>,
    pub drawn: Vec<KindSet>,
    /// The board before as far as this step decides it, and the drops that were then to come.
    pub before: Vec<KindSet>,
    pub drops_before: Vec<KindSet>,
    pub board: Vec<KindSet>,
    pub holes: Cells,
    /// For each cell, the cell before that its tile came from. Empty where that is not known.
    pub sources: Vec<Option<u8>>,
    /// The links of the likeliest account, where the search was cut short.
    pub likely_links: Option<Arc<Links>>,
    pub cost: Cost,
    /// Whether other drops may have fallen in it than the cycle has.
    pub doubts_cycle: bool,
    /// Whether the score has been in doubt since the player last gave it.
    pub is_estimate: bool,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub last: Step,
    pub links: Arc<Links>,
    /// Next first: one whole cycle where there is one.
    pub drops: Vec<KindSet>,
    /// How many drops have fallen since the first board, if that is known.
    pub drawn: Option<usize>,
    /// What the counter should show.
    pub counter: Option<u32>,
    /// The plain points since the player last gave the score. They only tell whether two explanations agree.
    pub points: u64,
    pub cost: Cost,
    /// Orders explanations of one cost.
    pub supposed: u32,
}

impl Explanation {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::successors(Some(&self.last), |step| step.earlier.as_deref())
    }

    /// Whether the cycle has been in doubt, and has not come round as foretold since.
    pub fn doubts_cycle(&self) -> bool {
        self.drops_since_doubt().is_some_and(|drawn| drawn < self.drops.len())
    }

    pub fn drops_since_doubt(&self) -> Option<usize> {
        let later = self.steps().position(|step| step.doubts_cycle)?;
        Some(self.steps().take(later).map(|step| step.drawn.len()).sum())
    }

    /// Given that the next drops are `listed`, if they can be.
    pub fn knowing(mut self, listed: &[KindSet], cycle: Option<usize>) -> Option<Explanation> {
        for (ahead, &drop) in listed.iter().enumerate() {
            let index = cycle.map_or(ahead, |cycle| ahead % cycle);
            self.drops.resize(self.drops.len().max(index + 1), KindSet::ANY);
            self.drops[index] = Some(self.drops[index] & drop).filter(|drop| !drop.is_empty())?;
        }
        Some(self)
    }

    /// After an unknown number of drops: a cycle holds, but our place in it is lost.
    pub fn at_any_phase(self, cycle: Option<usize>) -> Vec<Explanation> {
        let shifted = |by: usize| {
            let mut shifted = Explanation { drawn: self.drawn.map(|drawn| drawn + by), ..self.clone() };
            shifted.drops.rotate_left(by);
            shifted
        };
        match cycle {
            Some(cycle) => (0..cycle).map(shifted).collect(),
            None => vec![Explanation { drops: Vec::new(), ..self }],
        }
    }

    /// Widens this explanation so that it claims nothing that `other` denies.
    pub fn cover(&mut self, other: &Explanation, cycle: Option<usize>) {
        let widen = |ours: &mut Vec<KindSet>, theirs: &[KindSet]| {
            ours.truncate(theirs.len());
            ours.iter_mut().zip(theirs).for_each(|(ours, &theirs)| *ours = *ours | theirs);
        };
        let (ours, theirs) = (&mut self.last, &other.last);
        widen(&mut self.drops, &other.drops);
        widen(&mut ours.board, &theirs.board);
        let boards = [&ours.earlier, &theirs.earlier].map(|step| step.as_ref().map(|step| &step.board));
        match boards {
            [Some(before), Some(its)] if before != its => {
                (ours.before, ours.sources) = (before.clone(), Vec::new())
            }
            _ => widen(&mut ours.before, &theirs.before),
        }
        ours.sources.truncate(theirs.sources.len());
        ours.sources
            .iter_mut()
            .zip(&theirs.sources)
            .for_each(|(ours, theirs)| *ours = ours.filter(|_| ours == theirs));
        ours.is_estimate |= theirs.is_estimate || self.points != other.points;
        if self.links != other.links {
            ours.likely_links.get_or_insert_with(|| self.links.clone());
            self.links = Arc::new(self.links.shared_with(&other.links));
        }
        let phase = |drawn: Option<usize>| drawn.zip(cycle).map(|(drawn, cycle)| drawn % cycle);
        if phase(self.drawn) != phase(other.drawn) {
            self.drawn = None;
        }
    }
}

/// One explanation that claims only what all of `beam` agree on, and is the likeliest's in all else.
pub fn consensus(beam: &[Explanation], cycle: Option<usize>) -> Explanation {
    let mut agreed = beam[0].clone();
    beam[1..].iter().for_each(|other| agreed.cover(other, cycle));
    agreed
}

/// Those within the margin of the best, the likeliest first. Two that would go on alike become one.
pub fn likeliest(mut all: Vec<Explanation>, cycle: Option<usize>) -> Vec<Explanation> {
    all.sort_by_key(|it| (it.cost, it.supposed));
    let limit = all.first().map_or(0, |best| best.cost + COSTS.margin);
    let (mut beam, mut places) = (Vec::<Explanation>::new(), HashMap::new());
    for next in all.into_iter().take_while(|it| it.cost <= limit) {
        let state =
            (next.last.board.clone(), next.last.holes, next.links.clone(), next.drops.clone(), next.counter);
        let place = *places.entry(state).or_insert(beam.len());
        match beam.get_mut(place) {
            Some(same) => same.cover(&next, cycle),
            None => beam.push(next),
        }
    }
    beam
}
