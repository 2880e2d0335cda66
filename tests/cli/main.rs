//! The real binary, run as a user would run it, with no display.

mod replay;
mod run;
#[path = "../support/mod.rs"]
mod support;
mod usage;
