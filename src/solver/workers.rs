//! The threads of one search.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(super) struct Workers(Option<ThreadPool>);

impl Workers {
    /// Where the system refuses threads, the caller's does the work.
    pub fn new(threads: usize) -> Workers {
        let pool = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
        Workers((threads > 1).then(pool).flatten())
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Which of the [`Workers::count`] threads is asking.
    pub fn current(&self) -> usize {
        self.0.as_ref().and_then(ThreadPool::current_thread_index).unwrap_or(0)
    }

    /// Runs `work` on one of the threads, which saves waking two for every [`Workers::map`] in it.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// The results of jobs `0..jobs`, in that order.
    pub fn map<R: Send>(&self, jobs: usize, job: impl Fn(usize) -> R + Send + Sync) -> Vec<R> {
        match &self.0 {
            Some(pool) if jobs > 1 => {
                pool.install(|| (0..jobs).into_par_iter().with_max_len(1).map(job).collect())
            }
            _ => (0..jobs).map(job).collect(),
        }
    }
}
