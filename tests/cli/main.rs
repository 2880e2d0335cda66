//! The real binary, run as a user would run it, with no display.

mod hint;
mod practice;
mod replay;
mod run;
mod solve;
#[path = "../support/mod.rs"]
mod support;
mod usage;
mod watch;
