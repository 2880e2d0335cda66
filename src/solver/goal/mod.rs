//! Reaching a goal in the fewest moves, or with the drops hidden at the best chance.
//!
//! A beam finds plans and a complete search proves them shortest. They take turns, each turn with twice
//! the work of the last, until they meet or the time is up.

mod beam;
mod chance;
mod complete;
#[cfg(test)]
mod tests;
mod tracker;

use std::time::Duration;

use beam::{Attempt, MoveList};
use complete::Complete;
use tracker::{Tracker, Unknowns};

use super::advice::{Advice, GoalOutcome};
use super::options::{Aids, Options};
use super::packed::{Action, Bits};
use super::task::{Task, drops_suffice};
use super::techniques::Techniques;
use crate::game::{Goal, MAX_PLAN_MOVES, Move, Plan, Position};

/// Bounds a beam's trail and its table of games seen, to about 200 MB.
const MOST_BEAM_STATES: usize = 1 << 22;
const MOST_WIDTH: usize = 1 << 17;
/// A beam over every legal move is this much narrower, since it has about that many times the moves.
const ALL_MOVES_NARROWING: usize = 4;
/// The complete search gets this many times the beam's work, since it also finds what the beam misses.
const PROOF_SHARE: u64 = 2;
/// The least work of one of its turns: all plans of two moves on a small board.
const SMALLEST_PROOF_TURN: u64 = 20_000;
/// With `--width`, its last turn has this many moves for each unit of width, as a 50-step pass would.
const PROOF_MOVES_PER_WIDTH: u64 = 4000;
/// With the drops hidden, the shares of the time by which the search for a certain plan ends, and then
/// the search for a likely one. Sampling has the rest.
const CERTAIN_PLAN_TIME: f32 = 0.2;
const LIKELY_PLAN_TIME: f32 = 0.35;

/// With `only`, the chance after that move, in place of the best one's.
pub(super) fn search<B: Bits>(
    position: &Position,
    options: &Options,
    aids: &Aids,
    techniques: &Techniques,
    only: Option<Move>,
) -> Advice {
    let task = &Task::<B>::new(position, options, aids, techniques);
    let only = only.and_then(|only| task.engine.to_action(&task.root, only));
    task.workers.enter(|| reach(task, position.goal().expect("the game has a goal"), only))
}

fn reach<B: Bits>(task: &Task<B>, goal: Goal, only: Option<Action>) -> Advice {
    let position = task.position;
    if goal.is_reached() || position.steps() == 0 {
        return advice(task, &[], true);
    }
    let until = |share: f32| task.clock.budget().map(|budget| budget.mul_f32(share));
    let mut plans = Vec::new();
    if only.is_none() {
        let certain = Tracker::new(task, goal, Unknowns::EndThePlan);
        let (best, proved) =
            shortest(&certain, until(if drops_suffice(position) { 1.0 } else { CERTAIN_PLAN_TIME }));
        let is_reached = best.as_ref().is_some_and(|best| best.reached);
        let is_settled = position.drops_are_known() || (drops_suffice(position) && task.clock.must_stop());
        if is_reached || proved || is_settled {
            return advice(task, &best.map(|best| best.actions).unwrap_or_default(), proved);
        }
    }

    let likely = Tracker::new(task, goal, Unknowns::StayInert);
    if only.is_none() {
        plans.extend(
            shortest(&likely, until(LIKELY_PLAN_TIME)).0.filter(|it| it.reached).map(|it| it.actions),
        );
    }
    let Some(best) = chance::best(&likely, plans, only) else { return advice(task, &[], false) };
    let first = advice(task, &best.actions[..1], false);
    let weights = task.engine.families.iter().map(|&family| position.rules().weights.of(family).value());
    let mean_weight = weights.sum::<f64>() / task.engine.families.len() as f64;
    Advice {
        score: first.score.max(position.score() + (best.mean_points() as f64 * mean_weight) as u64),
        exact: false,
        goal: first
            .goal
            .map(|goal| GoalOutcome { chance: Some(best.chance).filter(|it| it.games > 0), ..goal }),
        ..first
    }
}

fn plan<B: Bits>(task: &Task<B>, actions: &[Action]) -> Plan {
    let moves: Vec<Move> = actions.iter().map(|&action| task.engine.to_move(action)).collect();
    Plan::while_legal(task.position.clone(), &moves)
}

/// The plain engine has the last word on whether `actions` reach the goal.
fn advice<B: Bits>(task: &Task<B>, actions: &[Action], proved: bool) -> Advice {
    let advice = Advice::of_plan(&plan(task, actions));
    Advice {
        goal: advice.goal.map(|goal| GoalOutcome { proved, ..goal }),
        simulated: task.clock.simulated(),
        elapsed: task.clock.elapsed(),
        ..advice
    }
}

/// The best attempt by `end`, and whether it is proved that none is shorter, or that none reaches the goal.
fn shortest<'a, B: Bits>(tracker: &'a Tracker<'a, B>, end: Option<Duration>) -> (Option<Attempt>, bool) {
    let (task, clock) = (tracker.task, &tracker.task.clock);
    let must_stop = || clock.must_stop() || end.is_some_and(|end| clock.elapsed() >= end);
    let widest = task.options.width.unwrap_or(usize::MAX).min(MOST_WIDTH);
    let widest = widest.min(MOST_BEAM_STATES / usize::from(tracker.root.steps));
    let mut best = Best { task, attempt: None };
    best.offer(earlier_plan(tracker));
    let mut complete = Complete::new(tracker);

    for width in std::iter::successors(Some(1), |&width| (width < widest).then(|| widest.min(2 * width))) {
        let before = clock.simulated();
        let passes: [(MoveList<B>, usize); 2] =
            [(Tracker::likely_moves, width), (Tracker::all_moves, width / ALL_MOVES_NARROWING)];
        for (list, width) in passes.into_iter().filter(|&(_, width)| width > 0) {
            best.offer(beam::pass(tracker, list, width, (best.length() - 1).min(MAX_PLAN_MOVES), &must_stop));
        }

        let work = match task.options.width {
            _ if width < widest => PROOF_SHARE * (clock.simulated() - before),
            Some(_) => PROOF_MOVES_PER_WIDTH * width as u64,
            None => u64::MAX,
        };
        let until = clock.simulated().saturating_add(work.max(SMALLEST_PROOF_TURN));
        while complete.fewest < best.length()
            && !complete.has_ended()
            && clock.simulated() < until
            && !must_stop()
        {
            best.offer(complete.advance().map(|actions| Attempt {
                actions,
                reached: true,
                nearness: f32::MAX,
            }));
            clock.report(width as f32 / widest as f32);
        }
        clock.report(width as f32 / widest as f32);
        if complete.fewest >= best.length() || must_stop() {
            break;
        }
    }
    let proved = complete.proved_fewest >= best.length();
    (best.attempt, proved)
}

/// The caller's earlier plan, up to where it reaches the goal.
fn earlier_plan<B: Bits>(tracker: &Tracker<B>) -> Option<Attempt> {
    let (mut node, mut actions) = (tracker.root, tracker.task.earlier_plan().actions);
    let last = actions.iter().position(|&action| {
        node = tracker.play(&node, action, &tracker.task.queue).0;
        node.is_reached()
    })?;
    actions.truncate(last + 1);
    Some(Attempt { actions, reached: true, nearness: f32::MAX })
}

/// The best attempt so far.
struct Best<'a, B: Bits> {
    task: &'a Task<'a, B>,
    attempt: Option<Attempt>,
}

impl<B: Bits> Best<'_, B> {
    /// The moves of the shortest plan that reaches the goal; `usize::MAX` if none does yet.
    fn length(&self) -> usize {
        self.attempt.as_ref().filter(|best| best.reached).map_or(usize::MAX, |best| best.actions.len())
    }

    fn offer(&mut self, attempt: Option<Attempt>) {
        let Some(attempt) = attempt else { return };
        let is_shorter = attempt.reached && attempt.actions.len() < self.length();
        if let Some(improved) = self.task.aids.improved.filter(|_| is_shorter) {
            let advice = advice(self.task, &attempt.actions, false);
            if advice.goal.is_some_and(|goal| goal.seems_reached) {
                improved(advice);
            }
        }
        if is_shorter || self.attempt.as_ref().is_none_or(|best| attempt.nearness > best.nearness) {
            self.attempt = Some(attempt);
        }
    }
}
