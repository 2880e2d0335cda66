//! Every drop queue that fits what has been seen, under one theory of the rules.
//!
//! A drop counts as known only when all of them agree on it.

use std::collections::HashMap;

use super::observation::{Change, Observation};
use super::target::Target;
use super::theory::Theory;
use super::unseen::{Budget, Search};
use crate::game::{Drops, Move, Tile, Turn};

/// Enough to try every way in which the unknown part of a cycle can have fallen.
const CYCLE_BUDGET: usize = 60_000;
/// Drops that never repeat teach nothing but the score, which is not worth a late hint.
const ONCE_BUDGET: usize = 6_000;
/// How many accounts of a move to weigh against each other when the drops never repeat.
const ONCE_ACCOUNTS: usize = 6;
/// Past this a move takes longer to explain than a hint may wait, and the cycle is learnt afresh.
const MAX_WORLDS: usize = 2_000;
/// How much likelier a player is to make the hinted move than any one other.
const HINT_ODDS: f64 = 200.0;
/// Badges and the counter can be misread or late, so they weigh an account but never rule it out.
const AGREEMENT_ODDS: f64 = 50.0;

/// Any twelve drops make a cycle. It is confirmed once this many more have kept to it, which random
/// drops of three families do once in 6,000 times.
pub const CONFIRMING_DROPS: usize = 8;

/// One way that the game can have gone.
#[derive(Clone, Debug)]
pub struct World {
    pub drops: Drops,
    /// How many drops have fallen since the first board, if that is known.
    pub drawn: Option<usize>,
    pub score: u64,
    pub weight: f64,
}

#[derive(Clone, Debug)]
pub struct Belief {
    pub theory: Theory,
    /// Never empty; the likeliest first.
    pub worlds: Vec<World>,
    /// How many drops have fallen as the whole cycle foretold, since it was learnt.
    pub borne_out: usize,
}

/// What came of looking for the move behind a change.
pub enum Finding {
    /// Every account was found. The turns are those of the likeliest.
    Explained(Belief, Vec<Turn>),
    /// There were too many ways to try them all; this is the best found.
    Unsure(Option<Turn>),
    /// No one move does it.
    Impossible,
}

impl Belief {
    /// What `observation` alone shows.
    pub fn fresh(theory: Theory, observation: &Observation, score: u64, drawn: Option<usize>) -> Belief {
        let blank = Drops::repeating(vec![None; theory.cycle.unwrap_or(0)]);
        let drops = blank.knowing(&observation.preview).unwrap_or(blank);
        Belief { theory, worlds: vec![World { drops, drawn, score, weight: 1.0 }], borne_out: 0 }
    }

    /// A first board whose drops were told or remembered. They are believed unless the preview differs.
    pub fn told(theory: Theory, observation: &Observation, listed: &[Option<Tile>]) -> Belief {
        let mut belief = Belief::fresh(theory, observation, 0, Some(0));
        if let Some(drops) = belief.worlds[0].drops.knowing(listed) {
            belief.borne_out = if drops.fully_known() { CONFIRMING_DROPS } else { 0 };
            belief.worlds[0].drops = drops;
        }
        belief
    }

    /// Whether the drops repeat, in a cycle that was given or has been borne out.
    pub fn is_confirmed(&self) -> bool {
        self.borne_out >= CONFIRMING_DROPS && self.drops().cycle().is_some()
    }

    pub fn score(&self) -> u64 {
        self.worlds[0].score
    }

    /// The coming drops, as far as the evidence forces them.
    pub fn drops(&self) -> Drops {
        self.agreed(|world| Some(world.drops.clone())).unwrap_or_default()
    }

    /// The cycle as it stood at the first board, as far as the evidence forces it.
    pub fn opening_cycle(&self) -> Option<Drops> {
        let cycle = self.theory.cycle?;
        self.agreed(|world| Some(world.drops.skipping(cycle - world.drawn? % cycle)))
    }

    fn agreed(&self, drops_of: impl Fn(&World) -> Option<Drops>) -> Option<Drops> {
        let all: Vec<Drops> = self.worlds.iter().map(drops_of).collect::<Option<_>>()?;
        let shared = all[0]
            .listed()
            .enumerate()
            .map(|(ahead, drop)| drop.filter(|_| all.iter().all(|other| other.peek(ahead) == drop)));
        Some(if self.theory.cycle.is_some() { Drops::repeating(shared) } else { Drops::once(shared) })
    }

    /// After a change that drew an unknown number of drops: the cycle holds, but our place in it is lost.
    pub fn out_of_phase(&self, observation: &Observation, points: u64) -> Belief {
        let shifted = |world: &World, by: usize| {
            let drops = world.drops.skipping(by).knowing(&observation.preview)?;
            Some(World {
                drops,
                drawn: world.drawn.map(|drawn| drawn + by),
                score: self.score() + points,
                weight: world.weight,
            })
        };
        let shifts = 0..self.theory.cycle.unwrap_or(0);
        let worlds = self.worlds.iter().flat_map(|world| shifts.clone().filter_map(|by| shifted(world, by)));
        self.with_worlds(worlds.collect())
            .unwrap_or_else(|| Belief::fresh(self.theory, observation, self.score() + points, None))
    }

    /// The known cycle, at whichever places in it `observation` allows.
    pub fn anywhere_in_cycle(
        &self,
        observation: &Observation,
        score: u64,
        drawn: Option<usize>,
    ) -> Option<Belief> {
        let cycle = self.drops();
        let world = |by| {
            Some(World {
                drops: cycle.skipping(by).knowing(&observation.preview)?,
                drawn,
                score,
                weight: 1.0,
            })
        };
        self.with_worlds((0..self.theory.cycle?).filter_map(world).collect())
    }

    /// The same board again, with more of its preview read.
    pub fn previewing(&self, observation: &Observation) -> Belief {
        let worlds = self
            .worlds
            .iter()
            .filter_map(|world| Some(World { drops: world.drops.knowing(&observation.preview)?, ..*world }));
        self.with_worlds(worlds.collect())
            .unwrap_or_else(|| Belief::fresh(self.theory, observation, self.score(), None))
    }

    /// After a move that nobody saw the end of. `None` unless all that it drew is known.
    pub fn after_unseen(&self, before: &Observation, played: Move) -> Option<(Belief, Observation, Turn)> {
        let mut position = before.as_position(self.theory.rules, self.drops())?;
        let turn =
            position.play(played).ok().filter(|turn| turn.drops().all(|cell| cell.tile().is_some()))?;
        let moved = |world: &World| World {
            drops: world.drops.skipping(position.dropped()),
            drawn: world.drawn.map(|drawn| drawn + position.dropped()),
            score: world.score + turn.points(),
            weight: world.weight,
        };
        let belief = Belief { worlds: self.worlds.iter().map(moved).collect(), ..*self };
        let counter = before.counter.map(|steps| steps.saturating_sub(u32::from(!turn.free)));
        Some((belief, Observation { board: position.board().clone(), counter, preview: Vec::new() }, turn))
    }

    /// Looks for every single move, with its drops, that gives `change`.
    pub fn explain(&self, change: &Change) -> Finding {
        // The search takes every `??` for a drop of its own making.
        if !change.before.board.unknown().is_empty() {
            return Finding::Impossible;
        }
        let Theory { rules, cycle } = self.theory;
        let target = Target::new(&change.before.board, &change.after.board, &rules, &change.families);
        let (Some(target), Some(start)) = (target, change.before.as_position(rules, Drops::default())) else {
            return Finding::Impossible;
        };
        let search = Search { target: &target, rules: &rules, cycle };
        let hinted = change.plan.first().map(|hint| hint.ordered());
        let mut openings: Vec<_> = start
            .legal_moves()
            .into_iter()
            .filter_map(|played| Some((played, search.opening(start.board(), played)?)))
            .collect();
        openings.sort_by_key(|(played, _)| Some(*played) != hinted);

        let mut budget = Budget(if cycle.is_some() { CYCLE_BUDGET } else { ONCE_BUDGET });
        let most = if cycle.is_some() { MAX_WORLDS } else { ONCE_ACCOUNTS };
        let mut accounts: Vec<(World, Turn)> = Vec::new();
        for (played, opening) in &openings {
            for world in &self.worlds {
                let room = (most + 1).saturating_sub(accounts.len());
                for drawn in search.drops(opening, &world.drops, room, &mut budget) {
                    accounts.extend(self.account(world, change, *played, &drawn));
                }
            }
        }

        accounts.sort_by(|a, b| b.0.weight.total_cmp(&a.0.weight));
        let (mut worlds, turns): (Vec<World>, Vec<Turn>) = accounts.into_iter().unzip();
        let whole = !budget.is_spent() && worlds.len() <= most;
        if cycle.is_none() {
            worlds.truncate(1);
        }
        match (self.with_worlds(worlds), turns.into_iter().next()) {
            (Some(belief), Some(turn)) if whole || cycle.is_none() => {
                let foretold = if self.drops().fully_known() { turn.drops().count() } else { 0 };
                Finding::Explained(Belief { borne_out: self.borne_out + foretold, ..belief }, vec![turn])
            }
            (_, None) if whole => Finding::Impossible,
            (_, turn) => Finding::Unsure(turn),
        }
    }

    /// Plays a candidate on the plain engine, which has the last word, and weighs it.
    fn account(&self, world: &World, change: &Change, played: Move, drawn: &[Tile]) -> Option<(World, Turn)> {
        let informed = world.drops.knowing(&drawn.iter().copied().map(Some).collect::<Vec<_>>())?;
        let mut position = change.before.as_position(self.theory.rules, informed.clone())?;
        let turn = position.play(played).ok().filter(|_| position.board().same_cells(&change.after.board))?;
        let drops = position.drops().knowing(&change.after.preview)?;

        let known = |drops: &Drops| drops.listed().flatten().count() as i32;
        let guesses = known(&informed) - known(&world.drops) + known(&drops) - known(position.drops());
        let odds = |holds: bool, odds: f64| if holds { odds } else { 1.0 };
        let weight = world.weight / (change.families.len() as f64).powi(guesses)
            * odds(change.plan.first().is_some_and(|hint| hint.ordered() == played), HINT_ODDS)
            * odds(*position.board() == change.after.board, AGREEMENT_ODDS)
            * odds(change.counted() == Some(i64::from(!turn.free)), AGREEMENT_ODDS);
        let drawn = world.drawn.map(|drawn| drawn + position.dropped());
        Some((World { drops, drawn, score: world.score + turn.points(), weight }, turn))
    }

    /// `None` if there are none, or too many to carry.
    fn with_worlds(&self, candidates: Vec<World>) -> Option<Belief> {
        let mut worlds: Vec<World> = Vec::new();
        let mut places = HashMap::new();
        for world in candidates {
            let phase = world.drawn.zip(self.theory.cycle).map(|(drawn, cycle)| drawn % cycle);
            let place = *places.entry((world.drops.clone(), phase, world.score)).or_insert(worlds.len());
            match worlds.get_mut(place) {
                Some(same) => same.weight += world.weight,
                None => worlds.push(world),
            }
        }
        worlds.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let heaviest = worlds.first()?.weight.max(f64::MIN_POSITIVE);
        worlds.iter_mut().for_each(|world| world.weight /= heaviest);
        (worlds.len() <= MAX_WORLDS).then_some(Belief { worlds, ..*self })
    }
}
