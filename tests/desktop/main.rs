//! The real binary on a private X server. Run with `cargo test --release --test desktop -- --ignored`.
#![cfg(target_os = "linux")]

mod capture;
mod practice;
#[path = "../support/mod.rs"]
mod support;
mod x11;
