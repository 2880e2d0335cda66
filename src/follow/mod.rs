//! Explaining one game from what was seen: which picture is which tile, the moves made, the drops, the rules.
//!
//! A `log` keeps the rests and the player's statements. `kinds` says what a rest allows each cell to be,
//! `search` finds the moves between two rests, and `explain` keeps the likeliest explanations of the whole
//! game. `names`, `course` and `facts` print what those agree on. Nothing here sees a pixel or a clock.

mod costs;
mod course;
mod cycles;
mod explain;
mod facts;
mod follower;
mod kind;
mod kinds;
mod library;
mod links;
mod log;
mod names;
mod search;
mod settings;
#[cfg(test)]
mod tests;
mod theory;
mod wording;

pub use course::Record;
pub use cycles::Cycles;
pub use explain::Cause;
pub use facts::{Facts, Question, Unpictured, Verdict};
pub use follower::{Follower, Observation};
pub use library::{Library, Named, Standing};
pub use log::{Advised, Entry, Log, Picture, PictureId, Places, Precedent, Rest, Sighting, Spelt, Statement};
pub use settings::GameSettings;
pub use theory::{ModeTaken, Theory};
