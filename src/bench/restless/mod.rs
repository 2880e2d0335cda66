//! The whole advisor against `practice` with its effects, on a simulated clock.

mod costs;
mod games;
mod session;

pub use costs::costs;
pub use games::{Games, games};
