//! From a position to advice: what the game is played for, which searches to ask for, and the kept plans.

mod kept_plan;
mod objective;
mod planner;

pub use objective::Objective;
pub use planner::Planner;
