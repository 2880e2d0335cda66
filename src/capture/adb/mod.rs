//! A phone or an emulator, through the `adb` program.

mod program;
mod screencap;
#[cfg(all(test, unix))]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::emulators::{self, Emulator};
use super::live::{Camera, Live};
use super::patient::{Abandoned, Patient};
use super::shot::Shot;
use super::{Lost, Source};
pub use program::{Adb, Device, DeviceState};

/// A capture takes a good part of a second by itself, and loads the phone.
const PACE: Duration = Duration::from_millis(50);
/// The longest that a grab waits. The capture goes on until adb's own time-out.
const PATIENCE: Duration = Duration::from_secs(3);
/// Raw pixels that take longer than this are crossing a slow link, where PNG pays.
const SLOW_LINK: Duration = Duration::from_millis(1500);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AdbTrouble {
    NotInstalled(PathBuf),
    WillNotStart(PathBuf, std::io::ErrorKind),
    NoAnswer,
    /// Another version of adb is running, and each stops the other's server.
    VersionClash,
    /// With the serial that was asked for, if any.
    NoDevice(Option<String>),
    Offline(String),
    Unauthorised(String),
    /// MuMu runs the game on a display of its own, and adb sees only the launcher.
    KeepAlive,
    /// With what adb printed.
    Failed(String),
}

pub fn open(serial: Option<String>, program: Option<PathBuf>) -> Box<dyn Source> {
    Box::new(Patient::new(PATIENCE, AdbTrouble::NoAnswer.into(), move |abandoned: Abandoned| {
        Live::new(move || {
            // Looked for each time: an emulator may start later, or come back on another port.
            let emulators = emulators::running();
            let adb = Adb::choose(program.as_deref(), &emulators, serial.as_deref()).until(abandoned.clone());
            Ok(Phone::connect(adb, serial.as_deref(), &emulators)?)
        })
    }))
}

/// The ways to ask for a screenshot, fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Raw,
    Png,
    /// For Androids without `exec-out`. The shell's terminal mangles line ends.
    ShellPng,
}

impl Method {
    fn command(self) -> &'static [&'static str] {
        match self {
            Method::Raw => &["exec-out", "screencap"],
            Method::Png => &["exec-out", "screencap", "-p"],
            Method::ShellPng => &["shell", "screencap", "-p"],
        }
    }

    fn fallback(self) -> Option<Method> {
        match self {
            Method::Raw => Some(Method::Png),
            Method::Png => Some(Method::ShellPng),
            Method::ShellPng => None,
        }
    }
}

struct Phone {
    adb: Adb,
    serial: String,
    method: Method,
}

impl Phone {
    fn connect(adb: Adb, serial: Option<&str>, emulators: &[Emulator]) -> Result<Phone, AdbTrouble> {
        let devices = match serial {
            Some(serial) => adb.devices(serial.contains(':').then(|| serial.to_owned()))?,
            None => adb.devices(emulators.iter().map(Emulator::address))?,
        };
        let wanted = devices.into_iter().filter(|device| serial.is_none_or(|serial| serial == device.serial));
        let serial = match wanted.min_by_key(|device| device.state) {
            Some(Device { serial, state: DeviceState::Ready, .. }) => serial,
            Some(Device { serial, state: DeviceState::Unauthorised, .. }) => {
                return Err(AdbTrouble::Unauthorised(serial));
            }
            Some(Device { serial, state: DeviceState::Offline, .. }) => {
                return Err(AdbTrouble::Offline(serial));
            }
            None => return Err(AdbTrouble::NoDevice(serial.map(str::to_owned))),
        };
        let keep_alive = adb.on_device(&serial, &["shell", "getprop", "nemud.app_keep_alive"]);
        if keep_alive.is_ok_and(|answer| answer.trim_ascii().ends_with(b"true")) {
            return Err(AdbTrouble::KeepAlive);
        }
        Ok(Phone { adb, serial, method: Method::Raw })
    }

    fn capture(&self) -> Result<Shot, AdbTrouble> {
        let bytes = self.adb.on_device(&self.serial, self.method.command())?;
        screencap::parse(&bytes).ok_or_else(|| AdbTrouble::Failed(program::complaint(&bytes)))
    }
}

impl Camera for Phone {
    fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
        loop {
            let start = Instant::now();
            let trouble = match self.capture() {
                Ok(shot) => {
                    if self.method == Method::Raw && start.elapsed() > SLOW_LINK {
                        self.method = Method::Png;
                    }
                    return Ok(Some(shot));
                }
                Err(trouble) => trouble,
            };
            let worth_another = matches!(
                (&trouble, self.method),
                (AdbTrouble::Failed(_), _) | (AdbTrouble::NoAnswer, Method::Raw)
            );
            tracing::debug!(method = ?self.method, ?trouble, "screencap failed");
            self.method = self.method.fallback().filter(|_| worth_another).ok_or(trouble)?;
        }
    }

    fn pace(&self, _still: Duration) -> Duration {
        PACE
    }
}
