//! Boards, moves and plans as coloured text. Marks are characters too, so nothing rests on colour.

mod board;
mod turn;

pub use board::{Marks, board};
pub use turn::{outcome, turn_in_waves};
