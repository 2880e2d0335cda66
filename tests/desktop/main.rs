//! The real binary on a private X server. Run with `cargo test --release --test desktop -- --ignored`.
#![cfg(target_os = "linux")]

#[path = "../support/android.rs"]
mod android;
mod browser;
mod capture;
mod corrections;
mod game;
#[path = "../support/http.rs"]
mod http;
mod inputs;
mod journey;
mod live;
mod marks;
mod overlay;
mod page;
mod page_frame;
mod phone;
mod planner;
#[path = "../support/planted.rs"]
mod planted;
mod player;
mod practice;
mod privacy;
mod questions;
mod review;
#[path = "../support/sample.rs"]
mod sample;
#[path = "../support/mod.rs"]
mod support;
mod watch;
mod ways;
mod wine;
mod x11;
