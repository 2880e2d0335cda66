//! The solver as the suites call it.

use crate::game::Position;
use crate::solver::{Advice, Aids, Options, Techniques, solve_with};

pub(super) fn advise(position: &Position, options: &Options, techniques: &Techniques) -> Advice {
    solve_with(position, options, &Aids::default(), techniques).expect("benchmark games have few families")
}
