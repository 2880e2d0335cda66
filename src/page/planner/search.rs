//! The planner's search, on a thread of its own, so that it outlasts the tab that asked for it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::outcome::Outcome;
use crate::config::Settings;
use crate::game::{Move, Position};
use crate::lang::{Say, Text, text};
use crate::solver::{Aids, Options, solve};

/// How long a stopped search may take to finish the pass that it is in.
const GRACE: Duration = Duration::from_millis(250);

pub enum News {
    Improved(Outcome),
    Ended(Result<Outcome, Text>),
}

/// A search under way. Dropping the handle stops it.
pub struct Search {
    pub id: u64,
    pub time: Duration,
    pub started: Instant,
    cancel: Arc<AtomicBool>,
}

/// One core is left to the live hints. Another `seed` makes a search try other lines than the last did.
pub fn options(settings: &Settings, time: Duration, seed: u64) -> Options {
    let threads = settings.threads().saturating_sub(1).max(1);
    Options { time, width: None, threads, seed: settings.seed().wrapping_add(seed), ..settings.options() }
}

impl Search {
    /// `tell` hears of each better plan, and once of the end.
    pub fn start(
        id: u64,
        position: Position,
        options: Options,
        start_from: Vec<Move>,
        tell: impl Fn(News) + Send + Sync + 'static,
    ) -> Search {
        let search = Search { id, time: options.time, started: Instant::now(), cancel: Arc::default() };
        let cancel = search.cancel.clone();
        std::thread::spawn(move || {
            let outcome = |advice| Outcome::new(position.clone(), advice);
            let aids = Aids {
                start_from: &start_from,
                cancel: Some(&cancel),
                grace: GRACE,
                improved: Some(&|advice| tell(News::Improved(outcome(advice)))),
                ..Aids::default()
            };
            tell(News::Ended(
                match panic::catch_unwind(AssertUnwindSafe(|| solve(&position, &options, &aids))) {
                    Ok(answer) => answer.map(outcome).map_err(|error| error.say()),
                    Err(_) => Err(text!(
                        "the search failed; try again, and if this lasts, send the board file with a report",
                        "搜索出错；请重试，如果一直如此，请把棋盘文件和问题报告一起发给我们"
                    )),
                },
            ));
        });
        search
    }

    pub fn stop(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}
