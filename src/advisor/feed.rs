//! Grabbing frames on a thread of its own, since a source may take a while to answer.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Advisor, Handle, Notice, Waiting};
use crate::capture::{self, Source, SourceSpec};

/// How often to look for an emulator while there is none.
const DISCOVERY_GAP: Duration = Duration::from_secs(2);
/// A source that nobody named is given up for another after being lost this long.
const LOST_FOR_GOOD: Duration = Duration::from_secs(5);

/// Where frames are to come from.
pub enum Origin {
    Named {
        spec: SourceSpec,
        adb: Option<PathBuf>,
    },
    Discovered {
        adb: Option<PathBuf>,
    },
    /// One of our own, such as the demo's table.
    Given(Box<dyn Source + Send>),
}

/// Frames come one at a time, each on request, so none piles up. Dropping the feed stops them.
pub struct Feed {
    requests: Sender<()>,
    stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Feed {
    pub fn start(origin: Origin, handle: Handle) -> Feed {
        let (requests, asked) = mpsc::channel();
        let stopped = Arc::new(AtomicBool::new(false));
        let worker = Worker { handle, asked, stopped: stopped.clone() };
        Feed { requests, stopped, thread: Some(thread::spawn(move || worker.run(origin))) }
    }

    /// Answers with `Advisor::grabbed`.
    pub fn request(&self) {
        // The thread only ends once this feed is dropped.
        let _ = self.requests.send(());
    }

    /// Stops, and waits until the source has been dropped, so that no adb outlives us.
    pub fn finish(mut self) {
        let thread = self.thread.take();
        drop(self);
        if let Some(thread) = thread {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

struct Worker {
    handle: Handle,
    asked: Receiver<()>,
    stopped: Arc<AtomicBool>,
}

impl Worker {
    fn run(&self, origin: Origin) {
        match origin {
            Origin::Given(mut source) => self.pump(&mut *source, Duration::MAX),
            Origin::Named { spec, adb } => {
                let mut source = capture::open(&spec, adb.as_deref());
                self.tell(|advisor| advisor.source_taken(spec, false));
                self.pump(&mut *source, Duration::MAX);
            }
            Origin::Discovered { adb } => self.discover(adb),
        }
    }

    fn discover(&self, adb: Option<PathBuf>) {
        let mut current: Option<(SourceSpec, Box<dyn Source>)> = None;
        while !self.stopped.load(Ordering::Relaxed) {
            let is_other = |spec: &SourceSpec| current.as_ref().is_none_or(|(taken, _)| taken != spec);
            if let Some(spec) = capture::discover(adb.as_deref()).filter(is_other) {
                current = Some((spec.clone(), capture::open(&spec, adb.as_deref())));
                self.tell(|advisor| advisor.source_taken(spec, true));
            }
            match &mut current {
                Some((_, source)) => self.pump(&mut **source, LOST_FOR_GOOD),
                None => {
                    self.tell(|advisor| advisor.wait(Waiting::NoSource));
                    thread::park_timeout(DISCOVERY_GAP);
                }
            }
        }
    }

    /// Grabs on request, until the feed is dropped or the source has been lost for `patience`.
    fn pump(&self, source: &mut dyn Source, patience: Duration) {
        let mut last_good = Instant::now();
        while last_good.elapsed() < patience && self.asked.recv().is_ok() {
            let started = Instant::now();
            let (grab, still) = (source.grab(), !source.is_live());
            if grab.is_ok() {
                last_good = Instant::now();
            }
            self.tell(move |advisor| advisor.grabbed(grab, still, started));
            thread::park_timeout(source.pace());
        }
    }

    fn tell(&self, news: impl FnOnce(&mut Advisor) + Send + 'static) {
        let stopped = self.stopped.clone();
        self.handle.tell(move |advisor| {
            if !stopped.load(Ordering::Relaxed) {
                news(advisor);
            }
        });
    }
}

impl Advisor {
    fn source_taken(&mut self, spec: SourceSpec, found: bool) {
        self.source = Some(spec.clone());
        self.notify(Notice::Source { spec, found });
    }
}
