//! Running `adb`: which one, with a time limit, and making sense of what it prints.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::capture::cancel::Cancel;
use crate::capture::child::{self, Output};
use crate::capture::emulators::{Emulator, Running};
use crate::capture::error::AdbError;

/// Long enough for adb to start its server, which waits up to 3 s for its devices.
const TIME_LIMIT: Duration = Duration::from_secs(8);
/// Two lines of a terminal, in characters.
const LONGEST_COMPLAINT: usize = 200;

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceState {
    Ready,
    Unauthorised,
    Offline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub serial: String,
    pub state: DeviceState,
    pub model: Option<String>,
}

#[derive(Clone)]
pub struct Adb {
    pub program: PathBuf,
    pub(super) time_limit: Duration,
    pub(super) cancel: Cancel,
}

impl Adb {
    /// The program that the user named, else an emulator's or scrcpy's own, else the one on the PATH. Any other
    /// version would stop the server that they use (Airtest's issue 781).
    pub fn choose(named: Option<&Path>, running: &Running, serial: Option<&str>) -> Adb {
        let owner = serial.and_then(|serial| Emulator::listed_as(serial, &running.emulators));
        let of_emulators = owner.into_iter().chain(&running.emulators).map(|it| &it.adb);
        let own = of_emulators.chain(running.mirrors.iter().map(|it| &it.adb)).find_map(Option::as_deref);
        let program = named.or(own).unwrap_or(Path::new("adb")).to_owned();
        Adb { program, time_limit: TIME_LIMIT, cancel: Cancel::default() }
    }

    pub fn until(self, cancel: Cancel) -> Adb {
        Adb { cancel, ..self }
    }

    /// The devices that adb knows, once it has been pointed at those of `addresses` that it has not got.
    pub fn devices(&self, addresses: impl IntoIterator<Item = String>) -> Result<Vec<Device>, AdbError> {
        let known = self.list()?;
        let mut connected = false;
        for address in addresses {
            match known.iter().find(|device| device.serial == address).map(|device| device.state) {
                Some(DeviceState::Ready | DeviceState::Unauthorised) => continue,
                // A restarted emulator stays offline until its old connection is dropped.
                Some(DeviceState::Offline) => _ = self.run(&["disconnect", &address]),
                None => {}
            }
            // Whether it worked shows in the list; the exit code is 0 either way.
            connected |= self.run(&["connect", &address]).is_ok();
        }
        if connected { self.list() } else { Ok(known) }
    }

    /// What a command prints on a device.
    pub fn on_device(&self, serial: &str, command: &[&str]) -> Result<Vec<u8>, AdbError> {
        let output = self.run(&[&["-s", serial], command].concat())?;
        if output.succeeded { Ok(output.stdout) } else { Err(failure(&output)) }
    }

    fn list(&self) -> Result<Vec<Device>, AdbError> {
        let output = self.run(&["devices", "-l"])?;
        let devices: Vec<_> = decode(&output.stdout).lines().filter_map(device).collect();
        if !output.succeeded || (devices.is_empty() && tells_of_clash(&output)) {
            return Err(failure(&output));
        }
        Ok(devices)
    }

    fn run(&self, arguments: &[&str]) -> Result<Output, AdbError> {
        let ran = child::run(&self.program, arguments, self.time_limit, &self.cancel);
        let output = ran.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => AdbError::NotInstalled(self.program.clone()),
            kind => AdbError::WillNotStart(self.program.clone(), kind),
        });
        output?.ok_or(AdbError::NoAnswer)
    }
}

fn tells_of_clash(output: &Output) -> bool {
    let said = decode(&output.stderr) + &decode(&output.stdout);
    said.contains("doesn't match this client") || said.contains("server is out of date")
}

fn failure(output: &Output) -> AdbError {
    if tells_of_clash(output) {
        return AdbError::VersionClash;
    }
    AdbError::Failed(complaint(if output.stderr.is_empty() { &output.stdout } else { &output.stderr }))
}

/// One line of `adb devices -l`, if it is a device and not a heading or a warning. The serial is all
/// that precedes the state, since a wireless device's can hold spaces (scrcpy's issue 6183).
fn device(line: &str) -> Option<Device> {
    let state_at = |at: usize| {
        let mut words = line[at..].split_whitespace();
        let state = match words.next()? {
            "no" if words.next()?.starts_with("permissions") => return Some((at, DeviceState::Unauthorised)),
            "device" => DeviceState::Ready,
            "unauthorized" | "authorizing" => DeviceState::Unauthorised,
            "offline" | "connecting" | "recovery" | "bootloader" | "sideload" => DeviceState::Offline,
            _ => return None,
        };
        // Only `key:value` and a USB path such as `1-2.3` follow a state. More words make it a message.
        words.all(|word| word.contains(|c: char| c == ':' || c.is_ascii_digit())).then_some((at, state))
    };
    let (at, state) = line.rmatch_indices([' ', '\t']).find_map(|(at, _)| state_at(at))?;
    let serial = Some(line[..at].trim()).filter(|serial| !serial.is_empty() && !serial.contains(": "))?;
    let model = line[at..].split_whitespace().find_map(|word| word.strip_prefix("model:"));
    Some(Device { serial: serial.to_owned(), state, model: model.map(|model| model.replace('_', " ")) })
}

/// On Chinese Windows, adb passes on the system's messages in GBK.
fn decode(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::GBK.decode(bytes).0.into(), str::to_owned)
}

/// The last line of a message, fit to show; nothing if the bytes are not text.
pub fn complaint(bytes: &[u8]) -> String {
    if bytes.contains(&0) {
        return String::new();
    }
    let said = decode(bytes);
    let line = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    line.trim().chars().filter(|c| !c.is_control()).take(LONGEST_COMPLAINT).collect()
}
