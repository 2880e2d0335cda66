//! The real binary, run as a user would run it, with no display.

mod practice;
mod replay;
mod run;
#[path = "../support/mod.rs"]
mod support;
mod usage;
