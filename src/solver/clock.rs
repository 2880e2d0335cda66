//! A search's time, the work it has done, and its caller's wish to stop.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{Aids, Options};
use crate::game::Position;

/// Kept back for finishing a plan in haste and checking it, for each step and cell.
const RESERVE: Duration = Duration::from_nanos(80);

pub(super) struct Clock<'a> {
    started: Instant,
    /// `None` when the work is fixed instead.
    budget: Option<Duration>,
    aids: &'a Aids<'a>,
    simulated: AtomicU64,
}

impl<'a> Clock<'a> {
    pub fn start(position: &Position, options: &Options, aids: &'a Aids) -> Clock<'a> {
        let reserve = RESERVE * position.steps() * position.board().size().area() as u32;
        let budget = options.width.is_none().then(|| options.time.saturating_sub(reserve));
        Clock { started: Instant::now(), budget, aids, simulated: AtomicU64::new(0) }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn budget(&self) -> Option<Duration> {
        self.budget
    }

    /// Whether the time is up or the search was cancelled. Once true, it stays so.
    pub fn must_stop(&self) -> bool {
        self.aids.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
            || self.budget.is_some_and(|budget| self.elapsed() >= budget)
    }

    /// Reports the share of the time spent, or `work_done` where the work is fixed.
    pub fn report(&self, work_done: f32) {
        if let Some(progress) = self.aids.progress {
            let done = self.budget.map_or(work_done, |budget| self.elapsed().div_duration_f32(budget));
            progress(done.min(1.0));
        }
    }

    pub fn count(&self, moves: usize) {
        self.simulated.fetch_add(moves as u64, Ordering::Relaxed);
    }

    pub fn simulated(&self) -> u64 {
        self.simulated.load(Ordering::Relaxed)
    }
}
