//! Planning a whole game on known drops: which passes of the beam to spend the time on.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::beam::{Beam, Moves, Pace};
use super::packed::{Action, Bits};
use super::playout::{Playout, has_room};
use super::task::{SearchResult, Task, known_drops};
use super::value::BonusPlay;

/// With at most this many steps left, every legal move is tried.
const EXACT_STEPS: u32 = 3;
/// The share of a round's time that a pass aims for, since one that the clock cuts short ends greedily.
const PASS_SHARE: f32 = 0.97;
/// Less time than this is not worth another pass, and nor is less than this part of a round.
const SHORTEST_PASS: Duration = Duration::from_micros(500);
const SHORTEST_PASS_SHARE: f32 = 0.05;
/// All the time spent on a one-family cycle.
const DEGENERATE_TIME: Duration = Duration::from_millis(100);

/// A longer search is run in rounds, so that it has a plan to show and to save all along. The default
/// second stays one round.
const LONGEST_SINGLE_ROUND: Duration = Duration::from_millis(1500);
/// The first of those rounds ends within this time.
const FIRST_ROUND: Duration = Duration::from_millis(300);
/// Each round ends this many times as late as the one before. A tenfold of time is worth about 5%
/// (`bench curve`), so the last round is within 1% of a single pass, and the best plan so far is never
/// more than about 3% behind a search of the time that has passed.
const ROUND_GROWTH: u32 = 3;
/// The share of a round's time that goes to a thrifty pass: the lesser, as the eager one mostly wins.
const THRIFTY_PASS: f32 = 0.35;

/// When each round of a search ends, the first one first.
fn round_ends(budget: Duration) -> Vec<Duration> {
    let earlier =
        |&end: &Duration| (budget > LONGEST_SINGLE_ROUND && end > FIRST_ROUND).then(|| end / ROUND_GROWTH);
    let mut ends: Vec<Duration> = std::iter::successors(Some(budget), earlier).collect();
    ends.reverse();
    ends
}

pub(super) fn plan<B: Bits>(task: &Task<B>) -> SearchResult {
    let mut planner = Planner { task, beam: Beam::new(task), best: None, first_moves: BTreeMap::new() };
    let root = task.start();

    // 1. An earlier plan is the one to beat.
    let earlier = task.earlier_plan();
    if !earlier.actions.is_empty() {
        planner.pass(&earlier, Moves::Likely, Pace::fixed(1), 0);
    }

    // 2. Search from the root, for a fixed width or for the time allowed.
    let moves = if root.steps <= EXACT_STEPS { Moves::All } else { Moves::Likely };
    match (task.options.width, task.clock.budget()) {
        (Some(width), _) => {
            planner.thrifty_pass(moves, Pace::fixed(width));
            planner.pass(&root, moves, Pace::fixed(width), task.options.seed);
        }
        (None, budget) if moves == Moves::All => planner.widen(&root, budget.unwrap_or_default()),
        (None, budget) => planner.spend(budget.unwrap_or_default()),
    }
    planner.finish()
}

struct Planner<'a, B: Bits> {
    task: &'a Task<'a, B>,
    beam: Beam<'a, B>,
    best: Option<Playout<B>>,
    /// The best estimate for each first move.
    first_moves: BTreeMap<Action, u64>,
}

impl<B: Bits> Planner<'_, B> {
    /// Searches on from `start` and keeps the result if it is better. Returns whether it left nothing out.
    fn pass(&mut self, start: &Playout<B>, moves: Moves, pace: Pace, noise_seed: u64) -> bool {
        let outcome = self.beam.pass(start, moves, pace, noise_seed);
        let score = outcome.playout.state.score;
        if start.actions.is_empty() {
            for (first_move, deficit) in outcome.deficits {
                let estimate = self.first_moves.entry(first_move).or_default();
                *estimate = score.saturating_sub(deficit).max(*estimate);
            }
        }
        if self.best.as_ref().is_none_or(|best| score > best.state.score) {
            if let Some(improved) = self.task.aids.improved {
                let actions = outcome.playout.actions.clone();
                let advice = self.task.advice(SearchResult { actions, gain: score, first_moves: Vec::new() });
                if advice.exact {
                    improved(advice);
                }
            }
            self.best = Some(outcome.playout);
        }
        outcome.exhaustive
    }

    /// Where bonuses score, a pass from the root that spends few tiles on them.
    fn thrifty_pass(&mut self, moves: Moves, pace: Pace) {
        if self.task.position.rules().counts_bonuses() {
            self.beam.set_bonus_play(BonusPlay::Thrifty);
            self.pass(&self.task.start(), moves, pace, self.task.options.seed);
            self.beam.set_bonus_play(BonusPlay::Eager);
        }
    }

    /// Tries every move from `start`, wider and wider, until nothing is left out or it is `end`.
    fn widen(&mut self, start: &Playout<B>, end: Duration) {
        /// Small steps towards the end, where a pass that the clock cuts short wastes most.
        const WIDTHS: [usize; 7] = [4, 64, 512, 1 << 12, 1 << 14, 1 << 16, 1 << 18];
        for width in WIDTHS {
            if self.pass(start, Moves::All, Pace::fixed(width), 0) || self.is_done(end) {
                break;
            }
        }
    }

    fn spend(&mut self, budget: Duration) {
        let task = self.task;
        let budget = if self.is_degenerate() { budget.min(DEGENERATE_TIME) } else { budget };
        let (root, mut rng) = (task.start(), Rng::with_seed(task.options.seed));
        let (mut moves, mut noise_seed) = (Moves::Likely, task.options.seed);
        let until = |end: Duration, share: f32| {
            let now = task.clock.elapsed();
            Pace::until(now + end.saturating_sub(now).mul_f32(share), task.engine.size.area())
        };
        for end in round_ends(budget) {
            self.thrifty_pass(moves, until(end, THRIFTY_PASS));
            // One wide pass scores more than several narrow ones, so only the largest width leaves time over.
            loop {
                if self.pass(&root, moves, until(end, PASS_SHARE), noise_seed) {
                    if moves == Moves::All {
                        return;
                    }
                    // A game this small has time for the unlikely moves too.
                    moves = Moves::All;
                }
                // Without noise, a pass at that width would only repeat the last.
                noise_seed = rng.u64(1..);
                if self.is_done(end) {
                    break;
                }
            }
            if self.is_done(budget) {
                return;
            }
        }
    }

    /// Whether it is nearly `end`, or the plan has all the moves that a plan may have.
    fn is_done(&self, end: Duration) -> bool {
        let is_full = self.best.as_ref().is_some_and(|best| !has_room(best.actions.len(), 0));
        is_full
            || self.task.clock.is_cancelled()
            || self.task.clock.elapsed() + SHORTEST_PASS.max(end.mul_f32(SHORTEST_PASS_SHARE)) >= end
    }

    /// Whether one family is all that drops. No real game is dealt so.
    fn is_degenerate(&self) -> bool {
        let position = self.task.position;
        let mut families = position.drops().listed().flatten().map(|tile| tile.family);
        let first = families.next();
        position.rules().refill && families.all(|family| Some(family) == first)
    }

    fn finish(self) -> SearchResult {
        let task = self.task;
        let best = self.best.expect("a pass was made");
        let first_moves = self.first_moves.into_iter().collect();
        if best.dropped <= known_drops(task.position) {
            return SearchResult { gain: best.state.score, actions: best.actions, first_moves };
        }
        // The known drops ran out, so what the plan does from there is no guide.
        let known = task.while_known(&best.actions);
        let before = task.while_known(&known.actions[..known.actions.len() - 1]);
        let estimate =
            before.state.score + task.evaluator(None).projection(&before.state, before.steps) as u64;
        SearchResult { gain: estimate.max(best.state.score), actions: known.actions, first_moves }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_search_has_a_plan_early_and_another_at_each_tripling_of_its_time() {
        assert_eq!(round_ends(Duration::from_secs(1)), [Duration::from_secs(1)]);
        for budget in [2, 90, 8 * 3600].map(Duration::from_secs) {
            let ends = round_ends(budget);
            assert!(ends[0] <= FIRST_ROUND && ends.last() == Some(&budget));
            assert!(ends.windows(2).all(|pair| pair[1].div_duration_f32(pair[0]) < 3.001));
        }
    }
}
