//! From a picture of a board to what is logged of it, and from what a game has shown back to the templates.

mod observe;
mod recording;
mod screenshots;
pub mod tiles;

pub use observe::{Observed, Screen, layout_at, places};
pub use recording::{RecordedRest, Rests};
pub use screenshots::{Named, Naming, name_board};
