//! How much work a suite is given.

use std::time::Duration;

use crate::cli::flags::{Flags, SearchFlags};
use crate::config::Choices;
use crate::solver::Options;

/// A day of one-second searches; more is a slip of the hand.
pub const MOST_GAMES: u64 = 100_000;

/// The flags alone, over a suite's usual time: a config file must not change a benchmark.
pub fn options(search: &SearchFlags, usual_ms: u64) -> Options {
    let mut choices = Choices::default();
    search.choose(&mut choices);
    Options {
        time: Duration::from_millis(choices.time_ms.unwrap_or(usual_ms)),
        width: choices.width,
        threads: choices.threads.unwrap_or(0),
        seed: choices.seed.unwrap_or(0),
        ..Options::default()
    }
}
