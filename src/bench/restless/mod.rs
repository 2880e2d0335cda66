//! The whole advisor against `practice` with its effects, on a simulated clock.

mod costs;
mod games;
mod judge;
mod session;
mod world;

pub use costs::costs;
pub use games::games;
pub use world::{Games, Twist};
