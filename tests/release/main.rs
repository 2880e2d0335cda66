//! What release 0.1.0 offered and stored still works. `fixtures/release-0.1.0` is its record.

mod api;
mod commands;
mod home;
#[path = "../support/http.rs"]
#[allow(dead_code, reason = "shared with the other test programs")]
mod http;
mod page;
mod record;
#[path = "../cli/run.rs"]
#[allow(dead_code, reason = "shared with the other test programs")]
mod run;
#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "shared with the other test programs")]
mod support;
