//! The real binary, run as a user would run it, with no display.

mod adb;
#[cfg(target_os = "linux")]
mod adbd;
#[cfg(target_os = "linux")]
#[path = "../support/android.rs"]
mod android;
mod bench;
mod convert;
mod doctor;
mod hint;
#[path = "../support/http.rs"]
mod http;
mod page;
mod plans;
#[path = "../support/planted.rs"]
mod planted;
mod practice;
mod privacy;
#[cfg(target_os = "linux")]
mod real_adb;
mod recording;
mod replay;
mod restart;
mod run;
#[path = "../support/sample.rs"]
mod sample;
mod solve;
#[path = "../support/mod.rs"]
mod support;
mod teach;
mod usage;
mod watch;
mod whole_game;
