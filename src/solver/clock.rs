//! A search's time, the work it has done, and its caller's wish to stop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::options::{Aids, Options};
use crate::game::Position;

/// Kept back for each step and cell, to finish a plan greedily and check it (`bench limits`).
const RESERVE: Duration = Duration::from_nanos(80);

pub(super) struct Clock<'a> {
    started: Instant,
    /// `None` when the work is fixed instead.
    budget: Option<Duration>,
    aids: &'a Aids<'a>,
    simulated: AtomicU64,
    /// When a cancelled search that is finishing its pass must stop after all.
    grace_end: OnceLock<Duration>,
}

impl<'a> Clock<'a> {
    pub fn start(position: &Position, options: &Options, aids: &'a Aids) -> Clock<'a> {
        let reserve = RESERVE * position.steps() * position.board().size().area() as u32;
        let budget = options.width.is_none().then(|| options.time.saturating_sub(reserve));
        Clock {
            started: Instant::now(),
            budget,
            aids,
            simulated: AtomicU64::new(0),
            grace_end: OnceLock::new(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn budget(&self) -> Option<Duration> {
        self.budget
    }

    pub fn is_cancelled(&self) -> bool {
        self.aids.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
    }

    /// Whether the time is up or the search was cancelled. Only [`Clock::begin_grace`] undoes it.
    pub fn must_stop(&self) -> bool {
        (self.is_cancelled() && self.grace_end.get().is_none_or(|&end| self.elapsed() >= end))
            || self.budget.is_some_and(|budget| self.elapsed() >= budget)
    }

    /// If the search has just been cancelled and may finish its pass, lets it go on and says until when.
    pub fn begin_grace(&self) -> Option<Duration> {
        if self.aids.grace.is_zero() || !self.is_cancelled() {
            return None;
        }
        let end = (self.elapsed() + self.aids.grace).min(self.budget.unwrap_or(Duration::MAX));
        self.grace_end.set(end).ok().map(|()| end)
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
