//! What earlier releases offered and stored still works. `fixtures/release-*` are their records.

mod api;
mod commands;
mod home;
#[path = "../support/http.rs"]
#[allow(dead_code, reason = "shared with the other test programs")]
mod http;
mod mid_game;
mod record;
#[path = "../cli/run.rs"]
#[allow(dead_code, reason = "shared with the other test programs")]
mod run;
#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "shared with the other test programs")]
mod support;
