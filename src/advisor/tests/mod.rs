//! The advisor against drawn frames, on a clock of our own.

mod games;
mod orders;
mod plans;
mod rig;
mod tables;
