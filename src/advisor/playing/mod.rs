//! The games being followed: which one a rest belongs to, when it is believed, and what is said and saved.

mod case;
mod game;
mod judge;
mod patience;

pub use case::Believed;
pub use game::Game;
pub use judge::{Verdict, judge};
