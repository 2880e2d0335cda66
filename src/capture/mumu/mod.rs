//! MuMu's own capture, which needs no window. Its library is loaded by a helper process, so that its
//! crash or its hang costs one frame.

mod helper;
mod library;
mod protocol;

use std::io::{self, PipeWriter, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::cancel::Cancel;
use super::emulators::{self, Brand, CaptureLibrary};
use super::error::{CaptureError, MuMuError};
use super::frame::{Placement, WindowId};
use super::raw::{ByteOrder, RawFrame};
use super::reconnect::{Grabber, Reconnecting};
use super::source::Source;
use super::timeout::{Timeout, WithTimeout};
use super::{child, desktop};
pub use helper::serve_if_asked;
use protocol::{Answer, HELPER_ARGUMENT};

/// With the 10–20 ms that users report for a capture, this notices a change within 50 ms.
const INTERVAL: Duration = Duration::from_millis(30);
/// A helper that takes longer over a frame is replaced. Alas gives up on a call after 150 ms; this
/// leaves room for a machine that is busy with our search.
const ANSWER_LIMIT: Duration = Duration::from_millis(500);
/// The first answer also waits for a process to start, and for a scanner to look at the library.
const FIRST_ANSWER_LIMIT: Duration = Duration::from_secs(5);
/// Long enough to replace a hung helper unnoticed, and short enough to go on another way within 2 s.
const TIMEOUT: Timeout = Timeout {
    first: Duration::from_secs(3),
    later: Duration::from_millis(1200),
    error: CaptureError::MuMu(MuMuError::NoAnswer),
};
/// How long a helper is given to disconnect before it is killed, and how often it is checked on.
const WIND_DOWN: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(10);
/// While no window shows the picture, the windows are listed this often, which costs some milliseconds.
const WINDOW_SEARCH_GAP: Duration = Duration::from_secs(1);

/// The instance with this index; without one, the first that has the library.
pub fn open(index: Option<u32>, cancel: &Cancel) -> Box<dyn Source> {
    Box::new(WithTimeout::new(TIMEOUT, cancel, move |cancel| {
        Reconnecting::new(move || {
            let instances = emulators::running().emulators.into_iter();
            let wanted =
                instances.filter(|it| it.brand == Brand::MuMu && index.is_none_or(|index| it.index == index));
            let instance =
                wanted.min_by_key(|it| it.library.is_none()).ok_or(MuMuError::NotRunning(index))?;
            let library = instance.library.as_ref().ok_or(MuMuError::NoLibrary)?;
            let helper = Helper::start(library, instance.index, cancel.clone())
                .map_err(|cause| MuMuError::WillNotLoad(cause.to_string()))?;
            Ok(MuMu { helper, pid: instance.pid, window: None, next_search: Instant::now(), last: None })
        })
    }))
}

struct MuMu {
    helper: Helper,
    pid: u32,
    /// The player's window that last showed the picture.
    window: Option<WindowId>,
    next_search: Instant,
    last: Option<RawFrame>,
}

impl MuMu {
    /// Where the player's window shows the picture, for the overlay.
    fn place(&mut self, size: (u32, u32)) -> Option<Placement> {
        let placement = self.window.and_then(|window| desktop::place_in(window, size));
        if placement.is_some() || Instant::now() < self.next_search {
            return placement;
        }
        self.next_search = Instant::now() + WINDOW_SEARCH_GAP;
        let windows = desktop::windows().ok()?.into_iter().filter(|window| window.pid == Some(self.pid));
        let placements = windows.filter_map(|window| desktop::place_in(window.id, size));
        let placement = placements.max_by_key(|placement| placement.area.pixels())?;
        self.window = placement.window;
        Some(placement)
    }
}

impl Grabber for MuMu {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        let (mut frame, changed) = match self.helper.ask()? {
            Answer::Picture { width, height, pixels } => {
                (RawFrame::new(width, height, ByteOrder::Rgbx, pixels).ok_or(MuMuError::Crashed)?, true)
            }
            Answer::Unchanged => (self.last.take().ok_or(MuMuError::Crashed)?, false),
            Answer::WillNotLoad(cause) => return Err(MuMuError::WillNotLoad(cause).into()),
            Answer::NotConnected => return Err(MuMuError::NotConnected.into()),
            Answer::CaptureFailed(code) => return Err(MuMuError::CaptureFailed(code).into()),
        };
        let placement = self.place(frame.dimensions());
        let moved = std::mem::replace(&mut frame.placement, placement) != placement;
        let frame = self.last.insert(frame);
        Ok((changed || moved).then(|| frame.clone()))
    }

    fn interval(&self) -> Duration {
        INTERVAL
    }
}

struct Helper {
    process: Child,
    /// Closing it asks the helper to end.
    requests: Option<PipeWriter>,
    answers: Receiver<Result<Answer, MuMuError>>,
    limit: Duration,
    cancel: Cancel,
}

impl Helper {
    fn start(library: &CaptureLibrary, index: u32, cancel: Cancel) -> io::Result<Helper> {
        let ((its_requests, requests), (mut from_helper, its_answers)) = (io::pipe()?, io::pipe()?);
        let process = child::command(&std::env::current_exe()?)?
            .arg(HELPER_ARGUMENT)
            .args([&library.file, &library.root])
            .arg(index.to_string())
            // Windows looks in the working folder for the libraries that this one needs.
            .current_dir(library.file.parent().unwrap_or(&library.root))
            .stdin(its_answers)
            .stdout(Stdio::null())
            .stderr(its_requests)
            .spawn()?;
        let (answer, answers) = mpsc::channel();
        thread::spawn(move || {
            loop {
                let read = Answer::read(&mut from_helper);
                let is_last = read.is_err();
                if answer.send(read).is_err() || is_last {
                    break;
                }
            }
        });
        Ok(Helper { process, requests: Some(requests), answers, limit: FIRST_ANSWER_LIMIT, cancel })
    }

    fn ask(&mut self) -> Result<Answer, MuMuError> {
        self.requests.iter_mut().try_for_each(|pipe| pipe.write_all(&[0])).map_err(|_| MuMuError::Crashed)?;
        let deadline = Instant::now() + std::mem::replace(&mut self.limit, ANSWER_LIMIT);
        while Instant::now() < deadline && !self.cancel.is_set() {
            match self.answers.recv_timeout(POLL) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(MuMuError::Crashed),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(MuMuError::NoAnswer)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.requests = None;
        // The helper's end of the pipe closes as it exits.
        while let Ok(Ok(_)) = self.answers.recv_timeout(WIND_DOWN) {}
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
