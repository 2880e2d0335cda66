//! The numbers that the finder and the matcher go by, each with its reason. A module is named for the step that uses it.

mod colours;
mod finder;
mod matcher;

pub use colours::*;
pub use finder::*;
pub use matcher::*;
