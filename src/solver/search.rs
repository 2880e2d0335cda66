//! Choosing the search that suits a game, and holding its answer to the plain engine.

use super::advice::{Advice, GoalOutcome, SolveError};
use super::options::{Aids, Options, Strategy};
use super::packed::{self, Bits, Cpu, Weighted};
use super::task::{Task, drops_suffice, known_drops};
use super::techniques::Techniques;
use super::{article, goal, greedy, planner, sampling};
use crate::game::{MAX_FAMILIES, Move, Plan, Position};

pub fn solve(position: &Position, options: &Options, aids: &Aids) -> Result<Advice, SolveError> {
    solve_with(position, options, aids, &Techniques::default())
}

/// [`solve`] with some techniques changed, to measure what they are worth.
pub(crate) fn solve_with(
    position: &Position,
    options: &Options,
    aids: &Aids,
    techniques: &Techniques,
) -> Result<Advice, SolveError> {
    let advice = search(position, options, aids, techniques, None)?;
    Ok(no_worse_than(advice, position, aids.start_from))
}

/// The instructions that the solver uses on this processor, or on any if `portable`.
pub(crate) fn instructions(portable: bool) -> &'static str {
    Cpu::chosen(portable).name()
}

/// With `only`, that legal move is judged on sampled drops, in place of the best one.
pub(super) fn search(
    position: &Position,
    options: &Options,
    aids: &Aids,
    techniques: &Techniques,
    only: Option<Move>,
) -> Result<Advice, SolveError> {
    let families = position.families().len();
    if families > MAX_FAMILIES {
        return Err(SolveError::TooManyFamilies(families));
    }
    let has_goal = position.goal().is_some() && options.strategy == Strategy::Beam;
    let search = match (position.rules().is_weighted(), packed::fits::<u64>(position.board().size())) {
        // Weights change no match, so a goal is searched for without them.
        (_, true) if has_goal => goal::search::<u64>,
        (_, false) if has_goal => goal::search::<u128>,
        (false, true) => search_on::<u64>,
        (false, false) => search_on::<u128>,
        (true, true) => search_on::<Weighted<u64>>,
        (true, false) => search_on::<Weighted<u128>>,
    };
    let improved = aids.improved.map(|tell| move |advice: Advice| tell(advice.no_surer_than(position)));
    let aids = &Aids { improved: improved.as_ref().map(|tell| tell as _), ..*aids };
    Ok(replayed(search(position, options, aids, techniques, only), position).no_surer_than(position))
}

fn search_on<B: Bits>(
    position: &Position,
    options: &Options,
    aids: &Aids,
    techniques: &Techniques,
    only: Option<Move>,
) -> Advice {
    let task = &Task::<B>::new(position, options, aids, techniques);
    let only = only.and_then(|only| task.engine.to_action(&task.root, only));
    let can_plan = || {
        let earlier = task.earlier_plan();
        drops_suffice(position) || (earlier.steps == 0 && earlier.dropped <= known_drops(position))
    };
    match options.strategy {
        Strategy::Beam if only.is_none() && can_plan() => {
            task.advice(task.workers.enter(|| planner::plan(task)))
        }
        Strategy::Beam => task.advice(task.workers.enter(|| sampling::choose(task, only))),
        Strategy::Article => task.advice(article::plan(task)),
        Strategy::Greedy => task.advice(greedy::plan(task)),
    }
}

/// Fills in what only the plain engine can tell: the score where a bonus outgrew the packed planes,
/// and whether a strategy that knows no goals has reached one.
fn replayed(mut advice: Advice, position: &Position) -> Advice {
    if !position.rules().counts_bonuses() && position.goal().is_some() == advice.goal.is_some() {
        return advice;
    }
    let plan = Plan::while_legal(position.clone(), &advice.moves);
    advice.score = advice.score.max(plan.end().score());
    advice.goal = advice.goal.or(position.goal().map(|_| GoalOutcome::of_plan(&plan)));
    advice
}

/// `advice`, unless the `earlier` moves are a whole plan that is certain and better.
fn no_worse_than(advice: Advice, position: &Position, earlier: &[Move]) -> Advice {
    if earlier.is_empty() {
        return advice;
    }
    let earlier = Plan::while_legal(position.clone(), earlier);
    let is_better = match position.goal() {
        Some(_) => {
            earlier.reaches_goal() && earlier.beats(&Plan::while_legal(position.clone(), &advice.moves))
        }
        None => earlier.end().steps() == 0 && (!advice.exact || earlier.end().score() > advice.score),
    };
    if !(earlier.is_certain() && is_better) {
        return advice;
    }
    Advice { simulated: advice.simulated, elapsed: advice.elapsed, ..Advice::of_plan(&earlier) }
}
