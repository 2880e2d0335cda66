//! "What if I play this?": the best plan that starts with a given move, beside the best of all.

use super::advice::{ALTERNATIVES, Advice, Alternative, GoalOutcome, SolveError};
use super::options::{Aids, Options, Strategy};
use super::search::{search, solve};
use super::task::drops_suffice;
use super::techniques::Techniques;
use crate::game::{Plan, Position};

pub struct WhatIf {
    /// Starts with the move that was asked about.
    pub asked: Advice,
    /// Never worse than `asked`, and the same if nothing better was found.
    pub best: Advice,
}

/// `opening` is a position and the one move to ask about. Each of the two searches gets half the time,
/// and only the first tells of its improvements.
pub fn what_if(opening: &Plan, options: &Options, aids: &Aids) -> Result<WhatIf, SolveError> {
    let position = opening.start();
    let options = &Options { time: options.time / 2, ..options.clone() };
    let report =
        |half: f32, done: f32| aids.progress.iter().for_each(|progress| progress((half + done) / 2.0));
    let mut asked =
        starting_with(opening, options, &Aids { progress: Some(&|done| report(0.0, done)), ..*aids })?;
    let mut best = solve(
        position,
        options,
        &Aids { progress: Some(&|done| report(1.0, done)), improved: None, ..*aids },
    )?;

    let (simulated, elapsed) = (asked.simulated + best.simulated, asked.elapsed + best.elapsed);
    let starts_alike = best.moves.first().map(|first| first.ordered()) == Some(asked.moves[0].ordered());
    if merit(&asked) > merit(&best) {
        best = asked.clone();
    } else if starts_alike {
        asked = best.clone();
    }
    Ok(WhatIf { asked: Advice { simulated, elapsed, alternatives: Vec::new(), ..asked }, best })
}

/// `advice` that took no search, such as a kept plan's, with what a quick one finds after other first moves.
pub fn with_alternatives(position: &Position, mut advice: Advice) -> Advice {
    /// A few hundredths of a second on the usual board.
    const QUICK_WIDTH: usize = 100;
    let options = Options { width: Some(QUICK_WIDTH), threads: 1, ..Options::default() };
    let quick = position.goal().is_none().then(|| solve(position, &options, &Aids::default()));
    if let Some(Ok(quick)) = quick {
        let own = advice.moves.first().map(|first| first.ordered());
        let best = quick.moves.first().map(|&first| Alternative { first, score: quick.score });
        let others = best.into_iter().chain(quick.alternatives).filter(|other| Some(other.first) != own);
        let most = advice.score;
        advice.alternatives =
            others.map(|it| Alternative { score: it.score.min(most), ..it }).take(ALTERNATIVES).collect();
    }
    advice
}

/// Reaching the goal comes first, in the fewest moves; then the chance of it; then the score.
fn merit(advice: &Advice) -> impl PartialOrd + use<> {
    let reached =
        advice.goal.filter(|goal| goal.seems_reached).map(|_| std::cmp::Reverse(advice.moves.len()));
    let chance = advice.goal.and_then(|goal| goal.chance).map_or(0.0, |chance| chance.share());
    let is_proved = advice.goal.is_some_and(|goal| goal.proved);
    (reached, chance, is_proved, advice.score)
}

fn starting_with(opening: &Plan, options: &Options, aids: &Aids) -> Result<Advice, SolveError> {
    let (position, first) = (opening.start(), opening.moves()[0]);
    let draws_unknown = opening.end().board().unknown().len() > position.board().unknown().len();
    let needs_samples = match position.goal() {
        Some(_) => draws_unknown && !opening.reaches_goal(),
        None => draws_unknown || !drops_suffice(position),
    };
    if needs_samples && options.strategy == Strategy::Beam {
        return search(
            position,
            options,
            &Aids { start_from: &[], ..*aids },
            &Techniques::default(),
            Some(first),
        );
    }

    let with_first = |mut rest: Advice| {
        rest.moves.insert(0, first);
        // A proof about the position after the move says nothing of other first moves.
        rest.goal = rest.goal.map(|goal| GoalOutcome { proved: false, ..goal });
        rest.no_surer_than(position)
    };
    let start_from = match aids.start_from {
        [earlier, rest @ ..] if earlier.ordered() == first.ordered() => rest,
        _ => &[],
    };
    let improved =
        |rest| aids.improved.into_iter().zip([rest]).for_each(|(tell, rest)| tell(with_first(rest)));
    solve(opening.end(), options, &Aids { start_from, improved: Some(&improved), ..*aids }).map(with_first)
}
