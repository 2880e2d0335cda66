//! The solver's suites: its speed, and its scores beside the baselines.

mod ablation;
mod advise;
mod boards;
mod curve;
mod goals;
mod hidden;
mod kinds;
mod known;
mod limits;
mod paired;
mod speed;

pub use ablation::{ablation_hidden, ablation_known};
pub use boards::Boards;
pub use curve::Curve;
pub use goals::{puzzles, weights};
pub use hidden::{Games, hidden};
pub use kinds::Kinds;
pub use known::known;
pub use limits::limits;
pub use paired::{Pairing, Side};
pub use speed::{signature, speed};
