//! The advisor against drawn frames, on a clock of our own.

mod corrections;
mod games;
mod orders;
mod plans;
mod player;
mod recordings;
mod restless;
pub(super) mod rig;
mod screens;
mod statements;
mod tables;
