//! The games being followed: which one a rest belongs to, when it is believed, and what is said and saved.

mod game;
mod judge;
mod patience;

pub use game::Game;
pub use judge::{Believed, Verdict, judge};
