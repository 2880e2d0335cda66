//! Grabbing frames on a thread of its own, since a source may take a while to answer.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::message::{Grab, Message, Picture};
use crate::capture::{self, BoardPlace, CaptureError, FindBoard, Source, SourceSpec};
use crate::config::Settings;
use crate::lang::{Say, text};
use crate::vision::{Lattice, Layout, Reader, Rect, Templates};

/// Long enough that a source which always panics does not keep a core busy.
const RESTART_GAP: Duration = Duration::from_millis(500);

/// Where frames are to come from.
pub enum Origin {
    Named {
        spec: SourceSpec,
        adb: Option<PathBuf>,
    },
    Automatic {
        adb: Option<PathBuf>,
    },
    /// One of our own, such as the demo's table. It is made again after a panic.
    Given(Arc<dyn Fn() -> Box<dyn Source> + Send + Sync>),
}

impl Origin {
    pub fn of(settings: &Settings) -> Origin {
        match settings.source() {
            Some(spec) => Origin::Named { spec, adb: settings.adb() },
            None => Origin::Automatic { adb: settings.adb() },
        }
    }

    fn open(&self) -> Box<dyn Source> {
        match self {
            Origin::Named { spec, adb } => capture::open(spec, adb.as_deref()),
            Origin::Automatic { adb } => capture::automatic(adb.as_deref(), board_finder()),
            Origin::Given(open) => open(),
        }
    }
}

/// For choosing among the ways. It is told nothing of the settings, whose rectangle is of one way's picture.
pub fn board_finder() -> FindBoard {
    let reader = Reader::new(Templates::default(), Layout::default());
    Arc::new(move |image| {
        let Lattice { rect: Rect { x, y, w, h }, size, .. } = reader.find(image).ok()?.lattice;
        Some(BoardPlace { rect: [x, y, w, h], rows: size.rows(), cols: size.cols() })
    })
}

/// Frames come one at a time, each on request, so none piles up. Dropping the worker stops them.
pub struct CaptureWorker {
    pub number: u64,
    /// Each says whether the advisor has a board in view.
    requests: Sender<bool>,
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
    pub fn request(&mut self, board_in_view: bool) {
        if !std::mem::replace(&mut self.is_awaited, true) {
            // The thread only ends once this worker is dropped.
            let _ = self.requests.send(board_in_view);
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

fn serve(origin: &Origin, started: Instant, requests: &Receiver<bool>, answer: impl Fn(Grab)) {
    let mut source = None;
    for board_in_view in requests {
        // In whole milliseconds, as a recording will have it.
        let time = Duration::from_millis(started.elapsed().as_millis() as u64);
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| {
            grab(source.get_or_insert_with(|| origin.open()).as_mut(), board_in_view, time)
        }));
        let (grab, pause) = attempt.unwrap_or_else(|_| {
            tracing::error!("the capture panicked, and starts again");
            let cause = text!(
                "capturing failed, and is being started again; if this lasts, send a report (`zhaohe report`)",
                "截图出错，正在重试；如果一直如此，请发送问题报告（zhaohe report）"
            );
            source = None;
            // A recording would only start again from its beginning.
            let is_last = matches!(origin, Origin::Named { spec: SourceSpec::Recording(_), .. });
            (Grab { picture: Picture::Lost(cause), time, still: false, way: None, is_last }, RESTART_GAP)
        });
        answer(grab);
        thread::park_timeout(pause);
    }
}

/// Also gives how long to wait before the next.
fn grab(source: &mut dyn Source, board_in_view: bool, time: Duration) -> (Grab, Duration) {
    let _span = tracing::trace_span!("capture").entered();
    source.set_board_in_view(board_in_view);
    let picture = match source.grab() {
        Ok(frame) => frame.map_or(Picture::Unchanged, Picture::New),
        Err(CaptureError::NoSource) => Picture::NoSource,
        Err(cause) => Picture::Lost(cause.say()),
    };
    let (time, still) = (source.clock().unwrap_or(time), !source.is_live());
    (Grab { picture, time, still, way: source.way_in_use(), is_last: source.has_ended() }, source.pace())
}
