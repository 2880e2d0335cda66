//! Boards, moves and plans as coloured text. Marks are characters too, so nothing rests on colour.

mod board;
mod hint;
mod journal;
mod turn;

pub use board::{Marks, board};
pub use hint::{hint, plan};
pub use journal::journal;
pub use turn::{standing, turn_in_waves};
