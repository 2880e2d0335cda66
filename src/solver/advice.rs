//! What a search answers.

use std::time::Duration;

use crate::game::{Move, Plan, Position};

/// How many other first moves an [`Advice`] names.
pub(super) const ALTERNATIVES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// Empty only if nothing can be scored, or the goal is reached already.
    pub moves: Vec<Move>,
    /// The final score: the position's own, and what is still to be gained.
    pub score: u64,
    /// Whether replaying `moves` gives `score`, whatever is not known. If not, it is an estimate.
    pub exact: bool,
    /// Other first moves, best first.
    pub alternatives: Vec<Alternative>,
    /// `None` in a game without a goal.
    pub goal: Option<GoalOutcome>,
    /// How many moves were played out, each with its whole cascade.
    pub simulated: u64,
    pub elapsed: Duration,
}

impl Advice {
    /// The advice to play `plan`, which took no search.
    pub fn of_plan(plan: &Plan) -> Advice {
        let advice = Advice {
            moves: plan.moves().to_vec(),
            score: plan.end().score(),
            exact: plan.end().board().unknown().is_empty(),
            alternatives: Vec::new(),
            goal: plan.start().goal().map(|_| GoalOutcome::of_plan(plan)),
            simulated: 0,
            elapsed: Duration::ZERO,
        };
        advice.no_surer_than(plan.start())
    }

    /// Takes back all that is stated as fact, unless `position` is certain. The searches take a position at
    /// its word, and every answer passes through here.
    pub fn no_surer_than(self, position: &Position) -> Advice {
        if position.is_certain() { self } else { self.into_guess(position) }
    }

    /// Without all that it states as fact of `position`.
    pub fn into_guess(mut self, position: &Position) -> Advice {
        self.exact = false;
        if let Some(goal) = &mut self.goal {
            // An unread cell cannot undo what is done already, but a wrong family can.
            let is_done =
                position.unsure().is_empty() && position.goal().is_some_and(|goal| goal.is_reached());
            goal.reached &= is_done;
            goal.proved = false;
        }
        self
    }
}

/// How the advice stands to the game's goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GoalOutcome {
    /// Whether the moves reach it, whatever unknown drops may be.
    pub reached: bool,
    /// Whether they reach it if the board is as it was given. On a certain one, this is `reached`.
    pub seems_reached: bool,
    /// Whether a complete search has shown that no shorter plan reaches it, or none at all.
    pub proved: bool,
    /// Where that hangs on unknown drops: how often it was reached in sampled games.
    pub chance: Option<Chance>,
}

impl GoalOutcome {
    pub(super) fn of_plan(plan: &Plan) -> GoalOutcome {
        let reached = plan.reaches_goal();
        GoalOutcome { reached, seems_reached: reached, proved: false, chance: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chance {
    pub successes: u32,
    pub games: u32,
}

impl Chance {
    pub fn share(self) -> f64 {
        f64::from(self.successes) / f64::from(self.games.max(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alternative {
    pub first: Move,
    /// An estimate of the final score after it.
    pub score: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveError {
    /// The board and its drops hold this many families.
    TooManyFamilies(usize),
}
