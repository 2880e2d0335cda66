//! A thread that does one slow job on request, so that no way holds up another.

use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::capture::cancel::Cancel;

/// Its job takes a `Q`, and sends its outcome wherever it was told to.
pub struct Worker<Q> {
    requests: Option<Sender<Q>>,
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
    /// When it last answered; `None` while it is at work.
    idle_since: Option<Instant>,
    is_new: bool,
}

impl<Q: Send + 'static> Worker<Q> {
    /// `prepare` runs on the new thread, and gives the job.
    pub fn start<J: FnMut(Q)>(prepare: impl FnOnce(Cancel) -> J + Send + 'static) -> Worker<Q> {
        let ((requests, asked), cancel) = (mpsc::channel(), Cancel::default());
        let flag = cancel.clone();
        let thread = Some(thread::spawn(move || asked.into_iter().for_each(prepare(flag))));
        Worker { requests: Some(requests), cancel, thread, idle_since: None, is_new: true }
    }

    /// Asks for the job if the last one was answered `gap` ago. Else gives the time left, if it is idle.
    pub fn ask_after(&mut self, gap: Duration, request: Q, now: Instant) -> Option<Duration> {
        assert!(!self.has_ended(), "a capture worker has panicked");
        if !std::mem::take(&mut self.is_new) {
            let left = (self.idle_since? + gap).saturating_duration_since(now);
            if !left.is_zero() {
                return Some(left);
            }
        }
        self.idle_since = None;
        self.requests.as_ref()?.send(request).ok();
        None
    }
}

impl<Q> Worker<Q> {
    pub fn answered(&mut self, now: Instant) {
        self.idle_since = Some(now);
    }

    /// Asks it to end, without waiting for that.
    pub fn stop(&mut self) {
        self.cancel.set();
        self.requests = None;
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl<Q> Drop for Worker<Q> {
    /// Waits, so that no child process outlives us.
    fn drop(&mut self) {
        self.stop();
        self.thread.take().map(JoinHandle::join);
    }
}
