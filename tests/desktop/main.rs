//! The real binary on a private X server. Run with `cargo test --release --test desktop -- --ignored`.
#![cfg(target_os = "linux")]

mod capture;
mod overlay;
mod practice;
#[path = "../support/sample.rs"]
mod sample;
#[path = "../support/mod.rs"]
mod support;
mod watch;
mod x11;
