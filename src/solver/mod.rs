//! Choosing moves. `docs/solver.md` explains the searches and what each technique is worth.

mod advice;
mod article;
mod beam;
mod clock;
mod goal;
mod greedy;
mod luck;
mod odds;
mod options;
mod packed;
mod planner;
mod playout;
#[cfg(test)]
mod random_games;
mod replies;
mod sampling;
mod search;
mod task;
mod techniques;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unusual_games;
mod value;
mod what_if;
mod wording;
mod workers;

pub use advice::{Advice, Alternative, GoalOutcome, SolveError};
pub(crate) use luck::luck;
pub use options::{Aids, HIDDEN_DROPS_TIME, Options, Strategy};
pub use search::solve;
pub(crate) use search::{instructions, solve_with};
pub(crate) use techniques::Techniques;
pub(crate) use value::fit::{FitOptions, fit};
pub(crate) use value::{Model, ValueLevel};
pub use what_if::{WhatIf, what_if, with_alternatives};
