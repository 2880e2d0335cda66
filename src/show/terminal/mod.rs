//! Boards, moves and plans as coloured text. Marks are characters too, so nothing rests on colour.

mod board;
mod hint;
mod journal;
mod plan;
mod turn;

pub use board::{Marks, board};
pub use hint::hint;
pub use journal::journal;
pub use plan::plan;
pub use turn::{standing, turn_in_waves, waves};
