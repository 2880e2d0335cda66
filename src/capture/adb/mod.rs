//! A phone or an emulator, through the `adb` program.

mod overlap;
mod phone;
mod program;
mod requests;
mod screencap;
#[cfg(all(test, unix))]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use super::cancel::Cancel;
use super::emulators;
use super::error::{AdbError, CaptureError};
use super::reconnect::Reconnecting;
use super::source::Source;
use super::timeout::{Timeout, WithTimeout};
use phone::Phone;
pub use program::{Adb, Device, DeviceState};

/// Users report up to 0.8 s for a PNG. The capture itself goes on until adb's own time limit.
const TIMEOUT: Timeout = Timeout {
    first: Duration::from_secs(3),
    later: Duration::from_secs(3),
    error: CaptureError::Adb(AdbError::NoAnswer),
};

pub fn open(serial: Option<String>, program: Option<PathBuf>, cancel: &Cancel) -> Box<dyn Source> {
    Box::new(WithTimeout::new(TIMEOUT, cancel, move |cancel| {
        Reconnecting::new(move || {
            // Looked for each time: an emulator may start later, or come back on another port.
            let running = emulators::running();
            let adb = Adb::choose(program.as_deref(), &running, serial.as_deref()).until(cancel.clone());
            Ok(Phone::connect(adb, serial.as_deref(), &running.emulators)?)
        })
    }))
}
