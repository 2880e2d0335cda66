//! Choosing the way to the game's picture by what works. `chooser` decides, and is pure; `source` looks
//! through the ways, each on a thread of its own, and passes on the frames of the chosen one.

mod board;
mod chooser;
mod history;
mod source;
#[cfg(test)]
mod tests;
mod trial;
mod viewer;
mod worker;

pub use board::{BoardPlace, FindBoard};
pub use source::automatic;
pub use trial::{Trial, try_source, try_way, way_to_take};
