//! The solver's suites: its speed, and its scores beside the baselines.

mod ablation;
mod boards;
mod curve;
mod hidden;
mod known;
mod limits;
mod speed;

pub use ablation::{ablation_hidden, ablation_known};
pub use boards::Boards;
pub use curve::Curve;
pub use hidden::{Games, hidden};
pub use known::known;
pub use limits::limits;
pub use speed::{signature, speed};

use super::tally::{Mean, Progress, Tally, effort};
use crate::game::Position;
use crate::solver::{Advice, Aids, Options, Techniques, solve_with};

fn advise(position: &Position, options: &Options, techniques: &Techniques) -> Advice {
    solve_with(position, options, &Aids::default(), techniques).expect("benchmark games have few families")
}
