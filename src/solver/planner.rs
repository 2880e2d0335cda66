//! Planning a whole game on known drops: which passes of the beam to spend the time on.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::beam::{Beam, Moves, Pace};
use super::line::{Line, has_room};
use super::packed::{Action, Bits};
use super::{Finding, Task};

/// With at most this many steps left, every legal move is tried.
const EXACT_STEPS: u32 = 3;
/// The share of the time that goes to the first pass; the rest goes to its tail.
const FIRST_PASS: f32 = 0.97;
/// The same when there is a whole plan to start from, whose tail is the likelier to improve.
const FIRST_PASS_WITH_PLAN: f32 = 0.5;
/// The most steps that are searched again in what the first pass leaves.
const SHORT_TAIL: u32 = 10;
/// Less time than this is not worth another pass.
const SHORTEST_PASS: Duration = Duration::from_micros(500);
/// All the time spent on a one-family cycle or a board with no matching move.
const DEGENERATE_TIME: Duration = Duration::from_millis(100);

pub(super) fn plan<B: Bits>(task: &Task<B>) -> Finding {
    let mut planner = Planner { task, beam: Beam::new(task), best: None, openings: BTreeMap::new() };
    let root = task.start();

    // 1. An earlier plan is the one to beat.
    let earlier = earlier_plan(task);
    let has_plan = !earlier.actions.is_empty();
    if has_plan {
        planner.pass(&earlier, Moves::Likely, Pace::fixed(1), 0);
    }

    // 2. Search from the root, for a fixed width or for the time allowed.
    let moves = if root.steps <= EXACT_STEPS { Moves::All } else { Moves::Likely };
    match (task.options.width, task.clock.budget()) {
        (Some(width), _) => _ = planner.pass(&root, moves, Pace::fixed(width), task.options.seed),
        (None, budget) if moves == Moves::All => planner.widen(&root, budget.unwrap_or_default()),
        (None, budget) => planner.spend(budget.unwrap_or_default(), has_plan),
    }
    planner.finish()
}

/// As much of the caller's plan as is legal.
fn earlier_plan<B: Bits>(task: &Task<B>) -> Line<B> {
    let mut line = task.start();
    for &played in task.aids.start_from {
        match task.engine.to_action(&line.state, played) {
            Some(action) if !line.is_over(&task.engine) => line.play(&task.engine, action, &task.queue),
            _ => break,
        }
    }
    line
}

struct Planner<'a, B> {
    task: &'a Task<'a, B>,
    beam: Beam<'a, B>,
    best: Option<Line<B>>,
    /// The best estimate for each first move.
    openings: BTreeMap<Action, u64>,
}

impl<B: Bits> Planner<'_, B> {
    /// Searches on from `start` and keeps the result if it is better. Returns whether it left nothing out.
    fn pass(&mut self, start: &Line<B>, moves: Moves, pace: Pace, shake: u64) -> bool {
        let outcome = self.beam.pass(start, moves, pace, shake);
        let score = outcome.line.state.score;
        if start.actions.is_empty() {
            for (opening, deficit) in outcome.deficits {
                let estimate = self.openings.entry(opening).or_default();
                *estimate = score.saturating_sub(deficit).max(*estimate);
            }
        }
        if self.best.as_ref().is_none_or(|best| score > best.state.score) {
            self.best = Some(outcome.line);
        }
        outcome.exhaustive
    }

    /// Tries every move from `start`, wider and wider, until nothing is left out or it is `end`.
    fn widen(&mut self, start: &Line<B>, end: Duration) {
        const WIDTHS: [usize; 7] = [4, 64, 512, 1 << 12, 1 << 14, 1 << 16, 1 << 18];
        for width in WIDTHS {
            if self.pass(start, Moves::All, Pace::fixed(width), 0) || self.is_done(end) {
                break;
            }
        }
    }

    fn spend(&mut self, mut budget: Duration, has_plan: bool) {
        let task = self.task;
        let (root, mut rng) = (task.start(), Rng::with_seed(task.options.seed));
        if self.is_degenerate() {
            budget = budget.min(DEGENERATE_TIME);
        }
        let share = match (task.techniques.tails, has_plan) {
            (false, _) => 0.99,
            (true, false) => FIRST_PASS,
            (true, true) => FIRST_PASS_WITH_PLAN,
        };
        let end = budget.mul_f32(share);
        let mut moves = Moves::Likely;
        if self.pass(&root, moves, self.pace(&root, end), task.options.seed) {
            // A game this small has time for the unlikely moves too.
            moves = Moves::All;
            if self.pass(&root, moves, self.pace(&root, end), 0) {
                return;
            }
        }

        // 3. Search the best plan's tail again: the shorter it is, the wider the beam can be.
        while task.techniques.tails && !self.is_done(budget) {
            let left = budget.saturating_sub(task.clock.elapsed());
            // Time that a pass at the memory cap left over goes to long tails as well.
            let longest = if left > budget.mul_f32(1.0 - FIRST_PASS) * 2 {
                root.steps
            } else {
                root.steps.min(SHORT_TAIL)
            };
            let start = self.best_until(rng.u32(longest / 2..=longest));
            let end = budget - left.mul_f32(if longest == root.steps { 0.4 } else { 0.1 });
            self.pass(&start, moves, self.pace(&start, end), rng.u64(1..));
        }
    }

    fn pace(&self, start: &Line<B>, end: Duration) -> Pace {
        Pace::until(end, start.steps, self.task.engine.size.area(), self.task.techniques.schedule)
    }

    /// Whether it is nearly `end`, or the plan has all the moves that a plan may have.
    fn is_done(&self, end: Duration) -> bool {
        let is_full = self.best.as_ref().is_some_and(|best| !has_room(best.actions.len(), 0));
        is_full
            || self.task.clock.must_stop()
            || self.task.clock.elapsed() + SHORTEST_PASS.max(end / 100) >= end
    }

    /// Whether this is no game that anyone is dealt, where a prompt answer is worth more than a long look.
    fn is_degenerate(&self) -> bool {
        let Task { position, engine, root, .. } = self.task;
        let mut families = position.drops().listed().flatten().map(|tile| tile.family);
        let first = families.next();
        families.all(|family| Some(family) == first) || engine.highest_match(root).is_none()
    }

    /// The best plan as far as where `steps` are left.
    fn best_until(&self, steps: u32) -> Line<B> {
        let mut line = self.task.start();
        for &action in self.best.iter().flat_map(|best| &best.actions) {
            if line.steps <= steps {
                break;
            }
            line.play(&self.task.engine, action, &self.task.queue);
        }
        line
    }

    fn finish(self) -> Finding {
        let task = self.task;
        let best = self.best.expect("a pass was made");
        let openings = self.openings.into_iter().collect();
        if best.dropped <= task.known_drops() {
            return Finding { gain: best.state.score, actions: best.actions, openings };
        }
        // The known drops ran out, so what the plan does from there is no guide.
        let known = task.while_known(&best.actions);
        let before = task.while_known(&known.actions[..known.actions.len() - 1]);
        let estimate = before.state.score + task.judge(None).outlook(&before.state, before.steps) as u64;
        Finding { gain: estimate.max(best.state.score), actions: known.actions, openings }
    }
}
