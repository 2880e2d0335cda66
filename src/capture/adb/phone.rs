//! One device: how to ask it for a screenshot, and of which display.

use std::time::{Duration, Instant};

use super::overlap::SHORTEST_GAP;
use super::program::{Adb, Device, DeviceState};
use super::requests::{Requests, Screenshot};
use crate::capture::emulators::{Brand, Emulator};
use crate::capture::error::{AdbError, CaptureError};
use crate::capture::raw::RawFrame;
use crate::capture::reconnect::Grabber;

/// Raw pixels that take longer than this are crossing a slow link, where PNG pays: users report
/// 0.5–0.8 s for that.
const SLOW_LINK: Duration = Duration::from_millis(1500);
/// A display that has shown no board for this long gives way to the next: time for a few frames to be
/// searched, and for a cascade to settle.
const DISPLAY_TURN: Duration = Duration::from_millis(1500);

/// The ways to ask for a screenshot, fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Raw,
    Png,
    /// For Androids without `exec-out`. The shell's terminal mangles line ends.
    ShellPng,
}

impl Method {
    fn command(self, display: Option<&str>) -> Vec<&str> {
        let mut words = vec![if self == Method::ShellPng { "shell" } else { "exec-out" }, "screencap"];
        words.extend(display.into_iter().flat_map(|id| ["-d", id]));
        words.extend((self != Method::Raw).then_some("-p"));
        words
    }

    fn fallback(self) -> Option<Method> {
        match self {
            Method::Raw => Some(Method::Png),
            Method::Png => Some(Method::ShellPng),
            Method::ShellPng => None,
        }
    }
}

pub struct Phone {
    adb: Adb,
    pub(super) serial: String,
    method: Method,
    requests: Requests,
    /// The ids of its displays, asked for once the default one has been black or shown no board.
    displays: Option<Vec<String>>,
    /// An index into `displays`; `None` for the default one.
    display: Option<usize>,
    board_in_view: bool,
    /// When this display gave its first frame, or last showed a board.
    pub(super) turn_began: Option<Instant>,
}

impl Phone {
    pub fn connect(adb: Adb, wanted: Option<&str>, emulators: &[Emulator]) -> Result<Phone, AdbError> {
        let owner = |serial: &str| Emulator::listed_as(serial, emulators);
        let named = wanted.and_then(owner);
        if named.is_some_and(|emulator| emulator.keeps_alive) {
            return Err(AdbError::KeepAlive);
        }
        let devices = match wanted {
            Some(serial) => adb.devices(serial.contains(':').then(|| serial.to_owned()))?,
            None => adb.devices(emulators.iter().map(Emulator::address))?,
        };
        let is_wanted = |Device { serial, .. }: &Device| {
            wanted.is_none_or(|wanted| wanted == serial) || (named.is_some() && owner(serial) == named)
        };
        let device = devices.into_iter().filter(is_wanted).min_by_key(|device| device.state);
        let Device { serial, state, .. } = device.ok_or(AdbError::NoDevice(wanted.map(str::to_owned)))?;
        match state {
            DeviceState::Ready => {}
            DeviceState::Unauthorised => return Err(AdbError::Unauthorised(serial)),
            DeviceState::Offline => return Err(AdbError::Offline(serial)),
        }
        // Before MuMu 4 the setting is a property (Alas, `connection.py`).
        let property_is_set = || {
            let answer = adb.on_device(&serial, &["shell", "getprop", "nemud.app_keep_alive"]);
            answer.is_ok_and(|answer| answer.trim_ascii().ends_with(b"true"))
        };
        let emulator = owner(&serial);
        if emulator.is_some_and(|it| it.keeps_alive)
            || emulator.is_none_or(|it| it.brand == Brand::MuMu) && property_is_set()
        {
            return Err(AdbError::KeepAlive);
        }
        let (method, requests) = (Method::Raw, Requests::default());
        Ok(Phone {
            adb,
            serial,
            method,
            requests,
            displays: None,
            display: None,
            board_in_view: true,
            turn_began: None,
        })
    }

    /// A screenshot of the present display, by the first method that works.
    fn capture(&mut self) -> Result<RawFrame, AdbError> {
        let display = self.display.zip(self.displays.as_ref()).map(|(index, ids)| ids[index].as_str());
        let mut method = self.method;
        loop {
            match self.requests.next(&self.adb, &self.serial, &method.command(display), self.board_in_view) {
                Ok(Screenshot { frame, alone }) => {
                    let is_slow = method == Method::Raw && alone.is_some_and(|took| took > SLOW_LINK);
                    self.method = if is_slow { Method::Png } else { method };
                    return Ok(frame);
                }
                Err(error) => {
                    tracing::debug!(?method, ?error, "screencap failed");
                    let worth_another = matches!(
                        (&error, method),
                        (AdbError::Failed(_), _) | (AdbError::NoAnswer, Method::Raw)
                    );
                    method = method.fallback().filter(|_| worth_another).ok_or(error)?;
                }
            }
        }
    }

    /// Turns to the next display, if there are several, and gives their number.
    fn next_display(&mut self) -> usize {
        let displays = self.displays.get_or_insert_with(|| {
            let listed =
                self.adb.on_device(&self.serial, &["shell", "dumpsys", "SurfaceFlinger", "--display-id"]);
            display_ids(&String::from_utf8_lossy(&listed.unwrap_or_default()))
        });
        if displays.len() < 2 {
            return 0;
        }
        // The default is as a rule the first.
        self.display = Some((self.display.unwrap_or(0) + 1) % displays.len());
        self.turn_began = None;
        displays.len()
    }
}

/// From lines such as `Display 4630946219955703955 (HWC display 0): port=0` (Open-AutoGLM's issue 148).
fn display_ids(listed: &str) -> Vec<String> {
    let ids = listed.lines().filter_map(|line| line.trim().strip_prefix("Display ")?.split(' ').next());
    // The id goes into a command line on the device.
    ids.filter(|id| id.parse::<u64>().is_ok()).map(str::to_owned).collect()
}

impl Grabber for Phone {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        if self.board_in_view {
            self.turn_began = None;
        } else if self.turn_began.is_some_and(|then| then.elapsed() >= DISPLAY_TURN) {
            self.next_display();
        }
        let mut captured = self.capture();
        // A folding phone's other screen is off, and gives black or a complaint.
        for tried in 0.. {
            let is_off = match &captured {
                Ok(frame) => frame.is_black(),
                Err(error) => self.display.is_some() && matches!(error, AdbError::Failed(_)),
            };
            if !is_off || tried >= self.displays.as_ref().map_or(1, Vec::len) || self.next_display() == 0 {
                break;
            }
            captured = self.capture();
        }
        self.turn_began.get_or_insert_with(Instant::now);
        Ok(Some(captured?))
    }

    fn interval(&self) -> Duration {
        SHORTEST_GAP
    }

    fn set_board_in_view(&mut self, in_view: bool) {
        self.board_in_view = in_view;
    }
}
