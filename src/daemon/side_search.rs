//! Searches of another game than the one being followed. They leave one core to the live hints.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::handle::Handle;
use crate::game::{Move, Plan, Position};
use crate::lang::{Say, Text, text};
use crate::solver::{Advice, Aids, Options, WhatIf, solve, what_if};

/// How long a stopped search may take to finish the pass that it is in.
const GRACE: Duration = Duration::from_millis(250);
/// For a move of the player's own, who waits for the answer.
const TRIAL_TIME: Duration = Duration::from_secs(1);

pub enum Finding {
    Improved(Advice),
    Ended(Result<Advice, Text>),
}

/// A search on a thread of its own, so that it outlasts the request for it. Dropping this stops it.
pub struct SideSearch {
    pub id: u64,
    pub time: Duration,
    pub started: Instant,
    cancel: Arc<AtomicBool>,
}

impl Handle {
    /// `tell` hears of each better plan, and once of the end. Another `id` tries other lines.
    pub fn search_aside(
        &self,
        id: u64,
        position: Position,
        time: Duration,
        start_from: Vec<Move>,
        tell: impl Fn(Finding) + Send + Sync + 'static,
    ) -> SideSearch {
        let search = SideSearch { id, time, started: Instant::now(), cancel: Arc::default() };
        let (options, cancel) = (self.side_options(time, id), search.cancel.clone());
        std::thread::spawn(move || {
            let aids = Aids {
                start_from: &start_from,
                cancel: Some(&cancel),
                grace: GRACE,
                improved: Some(&|advice| tell(Finding::Improved(advice))),
                ..Aids::default()
            };
            tell(Finding::Ended(
                match panic::catch_unwind(AssertUnwindSafe(|| solve(&position, &options, &aids))) {
                    Ok(answer) => answer.map_err(|error| error.say()),
                    Err(_) => Err(text!(
                        "the search failed; try again, and if this lasts, send the board file with a report",
                        "搜索出错；请重试，如果一直如此，请把沙盘文件和问题报告一起发给我们"
                    )),
                },
            ));
        });
        search
    }

    /// Compares `opening` with the best from its board, on the caller's thread.
    pub fn try_opening(&self, opening: &Plan, start_from: &[Move]) -> Result<WhatIf, Text> {
        let aids = Aids { start_from, ..Aids::default() };
        what_if(opening, &self.side_options(TRIAL_TIME, 0), &aids).map_err(|error| error.say())
    }

    fn side_options(&self, time: Duration, seed: u64) -> Options {
        let settings = &self.snapshot().settings;
        let threads = settings.threads().saturating_sub(1).max(1);
        Options { time, width: None, threads, seed: settings.seed().wrapping_add(seed), ..settings.options() }
    }
}

impl SideSearch {
    pub fn stop(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl Drop for SideSearch {
    fn drop(&mut self) {
        self.stop();
    }
}
