//! Grabbing frames on a thread of its own, since a source may take a while to answer.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::message::{Grab, Message, Picture};
use crate::capture::{self, Source, SourceSpec};
use crate::config::Settings;
use crate::lang::{Say, text};

/// How often to look for an emulator while there is none.
const DISCOVERY_GAP: Duration = Duration::from_secs(2);
/// A source that nobody named is given up for another after being lost this long.
const LOST_FOR_GOOD: Duration = Duration::from_secs(5);
/// Long enough that a source which always panics does not keep a core busy.
const RESTART_GAP: Duration = Duration::from_millis(500);

/// Where frames are to come from.
pub enum Origin {
    Named {
        spec: SourceSpec,
        adb: Option<PathBuf>,
    },
    Discovered {
        adb: Option<PathBuf>,
    },
    /// One of our own, such as the demo's table. It is made again after a panic.
    Given(Arc<dyn Fn() -> Box<dyn Source> + Send + Sync>),
}

impl Origin {
    pub fn of(settings: &Settings) -> Origin {
        match settings.source() {
            Some(spec) => Origin::Named { spec, adb: settings.adb() },
            None => Origin::Discovered { adb: settings.adb() },
        }
    }

    fn open(&self) -> Option<Opened> {
        let (spec, source) = match self {
            Origin::Named { spec, adb } => (Some(spec.clone()), capture::open(spec, adb.as_deref())),
            Origin::Discovered { adb } => {
                let spec = capture::discover(adb.as_deref())?;
                (Some(spec.clone()), capture::open(&spec, adb.as_deref()))
            }
            Origin::Given(open) => (None, open()),
        };
        Some(Opened { spec, source, last_good: Instant::now() })
    }
}

struct Opened {
    spec: Option<SourceSpec>,
    source: Box<dyn Source>,
    last_good: Instant,
}

/// Frames come one at a time, each on request, so none piles up. Dropping the worker stops them.
pub struct CaptureWorker {
    pub number: u64,
    requests: Sender<()>,
    is_awaited: bool,
    thread: JoinHandle<()>,
}

impl CaptureWorker {
    /// `started` is the zero of the daemon's clock.
    pub fn start(number: u64, origin: Origin, started: Instant, daemon: Sender<Message>) -> CaptureWorker {
        let (requests, asked) = mpsc::channel();
        let thread = thread::spawn(move || {
            serve(&origin, started, &asked, |grab| _ = daemon.send(Message::Grabbed(number, grab)))
        });
        CaptureWorker { number, requests, is_awaited: false, thread }
    }

    /// Asks for one [`Message::Grabbed`], unless one is on its way.
    pub fn request(&mut self) {
        if !std::mem::replace(&mut self.is_awaited, true) {
            // The thread only ends once this worker is dropped.
            let _ = self.requests.send(());
        }
    }

    pub fn answered(&mut self) {
        self.is_awaited = false;
    }

    /// Stops, and waits until the source has been dropped, so that no adb outlives us.
    pub fn finish(self) {
        drop(self.requests);
        self.thread.thread().unpark();
        let _ = self.thread.join();
    }
}

fn serve(origin: &Origin, started: Instant, requests: &Receiver<()>, answer: impl Fn(Grab)) {
    let mut opened: Option<Opened> = None;
    for () in requests {
        // In whole milliseconds, as a recording will have it.
        let time = Duration::from_millis(started.elapsed().as_millis() as u64);
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| grab(origin, &mut opened, time)));
        let (grab, pause) = attempt.unwrap_or_else(|_| {
            tracing::error!("the capture panicked, and starts again");
            let cause = text!(
                "capturing failed, and is being started again; if this lasts, send a report (`zhaohe report`)",
                "截图出错，正在重试；如果一直如此，请发送问题报告（zhaohe report）"
            );
            let source = opened.take().and_then(|opened| opened.spec);
            // A recording would only start again from its beginning.
            let is_last = matches!(origin, Origin::Named { spec: SourceSpec::Recording(_), .. });
            (Grab { picture: Picture::Lost(cause), time, still: false, source, is_last }, RESTART_GAP)
        });
        answer(grab);
        thread::park_timeout(pause);
    }
}

/// Also gives how long to wait before the next.
fn grab(origin: &Origin, opened: &mut Option<Opened>, time: Duration) -> (Grab, Duration) {
    let _span = tracing::trace_span!("capture").entered();
    opened
        .take_if(|it| matches!(origin, Origin::Discovered { .. }) && it.last_good.elapsed() >= LOST_FOR_GOOD);
    if opened.is_none() {
        *opened = origin.open();
    }
    let Some(Opened { spec, source, last_good }) = opened else {
        return (
            Grab { picture: Picture::NoSource, time, still: false, source: None, is_last: false },
            DISCOVERY_GAP,
        );
    };
    let picture = match source.grab().inspect(|_| *last_good = Instant::now()) {
        Ok(frame) => frame.map_or(Picture::Unchanged, Picture::New),
        Err(cause) => Picture::Lost(cause.say()),
    };
    let time = source.clock().unwrap_or(time);
    (
        Grab { picture, time, still: !source.is_live(), source: spec.clone(), is_last: source.has_ended() },
        source.pace(),
    )
}
