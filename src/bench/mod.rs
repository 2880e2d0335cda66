//! The measurements behind `zhaohe bench`. A suite returns a [`Table`], and prints nothing.

pub mod changes;
pub mod follow;
pub mod reader;
pub mod restless;
pub mod rules;
pub mod screens;
pub mod simulated_game;
pub mod solver;
mod table;
mod tally;

pub use table::{Figure, Table};
pub use tally::Progress;
