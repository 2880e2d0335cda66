//! From frames to rests: where the board is, when its tiles hold still, and what stands beside it.

mod covers;
mod doubts;
mod locator;
mod panels;
mod rest;
mod tracker;

pub use covers::Covers;
pub use doubts::{Doubt, doubts};
pub use panels::PanelSearch;
pub use rest::{Glance, Rest};
pub use tracker::{BoardTracker, Settled, View};
