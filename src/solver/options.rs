//! What a caller tells a search besides the position.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::advice::Advice;
use crate::game::{Move, Tile};

/// The usual thinking time with hidden drops: too short to notice, and more gains little (`bench hidden`).
pub const HIDDEN_DROPS_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Ours: a beam search where the drops are known, and sampling where they are not.
    #[default]
    Beam,
    /// wallknight's published solver.
    Article,
    /// The swap that scores most with nothing dropping in, as ZhaoHeTool chooses.
    Greedy,
}

impl Strategy {
    pub const ALL: &[Strategy] = &[Strategy::Beam, Strategy::Article, Strategy::Greedy];

    pub fn name(self) -> &'static str {
        match self {
            Strategy::Beam => "beam",
            Strategy::Article => "article",
            Strategy::Greedy => "greedy",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub strategy: Strategy,
    /// How long to think, unless there is a `width`.
    pub time: Duration,
    /// A fixed amount of work, for the same answer on any machine and any number of threads: the
    /// states kept per step, or with hidden drops the queues that each move is first tried on.
    pub width: Option<usize>,
    /// 0 for one per core.
    pub threads: usize,
    pub seed: u64,
}

impl Options {
    /// How many threads the default strategy runs on.
    pub fn thread_count(&self) -> usize {
        /// Every thread has buffers of its own, so the memory cap needs a limit on them.
        const MOST: usize = 64;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        if self.threads == 0 { cores() } else { self.threads }.min(MOST)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options { strategy: Strategy::Beam, time: Duration::from_secs(1), width: None, threads: 0, seed: 0 }
    }
}

/// What a caller may know or want besides the position.
#[derive(Clone, Copy, Default)]
pub struct Aids<'a> {
    /// How often each tile has been seen to drop. Empty: whites of the families in play, all alike.
    pub odds: &'a [(Tile, u32)],
    /// An earlier plan to improve on, which is ignored from its first illegal move. If it is a whole plan
    /// that is certain, the advice is never worse.
    pub start_from: &'a [Move],
    /// Once set, the search returns the best that it has.
    pub cancel: Option<&'a AtomicBool>,
    /// How long a cancelled search may go on, to finish at a small width what it had begun.
    pub grace: Duration,
    /// Told of each plan that is certain and better than all before it. It runs on a thread of the
    /// search, which waits for it.
    pub improved: Option<&'a (dyn Fn(Advice) + Sync)>,
    /// Told now and then how far the search has come, from 0 to 1.
    pub progress: Option<&'a (dyn Fn(f32) + Sync)>,
}
