//! Running `adb`: which one, with a time limit, and making sense of what it prints.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::AdbTrouble;
use crate::capture::emulators::Emulator;
use crate::capture::patient::Abandoned;

/// Long enough for adb to start its server.
const TIME_LIMIT: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(20);
/// The server that adb starts can inherit its pipes and hold them open. Once adb itself has ended,
/// this much silence counts as the end of its output.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// More than the raw pixels of the largest picture that is read.
const MOST_BYTES: usize = 260 << 20;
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

pub struct Adb {
    pub program: PathBuf,
    pub(super) time_limit: Duration,
    abandoned: Abandoned,
}

#[derive(Default)]
struct Output {
    succeeded: bool,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Pipe {
    Stdout,
    Stderr,
}

impl Adb {
    /// The program that the user named, else an emulator's own, else the one on the PATH. Any other
    /// version than the emulator's would stop the server that the emulator uses.
    pub fn choose(named: Option<&Path>, emulators: &[Emulator], serial: Option<&str>) -> Adb {
        let with_adb = emulators.iter().filter(|emulator| emulator.adb.is_some());
        let owner = with_adb.min_by_key(|emulator| serial != Some(&emulator.address()));
        let program = named.or_else(|| owner?.adb.as_deref()).unwrap_or(Path::new("adb")).to_owned();
        Adb { program, time_limit: TIME_LIMIT, abandoned: Abandoned::default() }
    }

    pub fn until(self, abandoned: Abandoned) -> Adb {
        Adb { abandoned, ..self }
    }

    /// The devices that adb knows, once it has been pointed at those of `addresses` that it has not got.
    pub fn devices(&self, addresses: impl IntoIterator<Item = String>) -> Result<Vec<Device>, AdbTrouble> {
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
    pub fn on_device(&self, serial: &str, command: &[&str]) -> Result<Vec<u8>, AdbTrouble> {
        let output = self.run(&[&["-s", serial], command].concat())?;
        if output.succeeded { Ok(output.stdout) } else { Err(output.trouble()) }
    }

    fn list(&self) -> Result<Vec<Device>, AdbTrouble> {
        let output = self.run(&["devices", "-l"])?;
        let devices: Vec<_> = decode(&output.stdout).lines().filter_map(device).collect();
        if !output.succeeded || (devices.is_empty() && output.tells_of_clash()) {
            return Err(output.trouble());
        }
        Ok(devices)
    }

    fn run(&self, arguments: &[&str]) -> Result<Output, AdbTrouble> {
        if self.abandoned.is_set() {
            return Err(AdbTrouble::NoAnswer);
        }
        let mut command = Command::new(&self.program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(windows)]
        {
            // Or else a console would flash up for every frame.
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut child = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => AdbTrouble::NotInstalled(self.program.clone()),
            kind => AdbTrouble::WillNotStart(self.program.clone(), kind),
        })?;
        self.collect(&mut child).ok_or_else(|| {
            child.kill().ok();
            child.wait().ok();
            AdbTrouble::NoAnswer
        })
    }

    /// `None` if the child has to be stopped.
    fn collect(&self, child: &mut Child) -> Option<Output> {
        let (sender, chunks) = mpsc::sync_channel(64);
        forward(child.stdout.take()?, Pipe::Stdout, sender.clone());
        forward(child.stderr.take()?, Pipe::Stderr, sender);
        let (start, mut heard) = (Instant::now(), Instant::now());
        let mut output = Output::default();
        while start.elapsed() < self.time_limit
            && !self.abandoned.is_set()
            && output.stdout.len() + output.stderr.len() < MOST_BYTES
        {
            let closed = match chunks.recv_timeout(POLL) {
                Ok((pipe, chunk)) => {
                    match pipe {
                        Pipe::Stdout => output.stdout.extend(chunk),
                        Pipe::Stderr => output.stderr.extend(chunk),
                    }
                    heard = Instant::now();
                    continue;
                }
                Err(silence) => silence == RecvTimeoutError::Disconnected,
            };
            match child.try_wait().ok()? {
                Some(status) if closed || heard.elapsed() > LAST_WORDS => {
                    return Some(Output { succeeded: status.success(), ..output });
                }
                Some(_) => {}
                None if closed => thread::sleep(Duration::from_millis(1)),
                None => heard = Instant::now(),
            }
        }
        None
    }
}

fn forward(mut from: impl Read + Send + 'static, pipe: Pipe, to: SyncSender<(Pipe, Vec<u8>)>) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && to.send((pipe, buffer[..length].to_vec())).is_ok()
        {}
    });
}

impl Output {
    fn tells_of_clash(&self) -> bool {
        let said = decode(&self.stderr) + &decode(&self.stdout);
        said.contains("doesn't match this client") || said.contains("server is out of date")
    }

    fn trouble(&self) -> AdbTrouble {
        if self.tells_of_clash() {
            return AdbTrouble::VersionClash;
        }
        AdbTrouble::Failed(complaint(if self.stderr.is_empty() { &self.stdout } else { &self.stderr }))
    }
}

/// One line of `adb devices -l`, if it is a device and not a heading or a warning.
fn device(line: &str) -> Option<Device> {
    let mut words = line.split_whitespace();
    let serial = words.next()?.to_owned();
    let state = match words.next()? {
        "device" => DeviceState::Ready,
        "unauthorized" | "authorizing" => DeviceState::Unauthorised,
        "no" if line.contains("no permissions") => DeviceState::Unauthorised,
        "offline" | "connecting" | "recovery" | "bootloader" | "sideload" => DeviceState::Offline,
        _ => return None,
    };
    let model = words.find_map(|word| word.strip_prefix("model:")).map(|model| model.replace('_', " "));
    Some(Device { serial, state, model })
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
