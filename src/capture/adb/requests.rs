//! The screenshots that one device has been asked for, each on a thread of its own.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::overlap::Overlap;
use super::program::{Adb, complaint};
use super::screencap;
use crate::capture::cancel::Cancel;
use crate::capture::error::AdbError;
use crate::capture::raw::RawFrame;

/// A caller that stays away longer than this is only looking now and then. What was asked ahead for it
/// would be old, and is not asked. The daemon comes back within a frame's reading, some tens of milliseconds.
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

struct Request {
    started: Instant,
    overlapped: bool,
    answer: Receiver<(Result<RawFrame, AdbError>, Instant)>,
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Request {
    fn start(adb: &Adb, serial: &str, command: &[&str]) -> Request {
        let (cancel, (sender, answer)) = (adb.cancel.child(), mpsc::channel());
        let (adb, serial) = (adb.clone().until(cancel.clone()), serial.to_owned());
        let command: Vec<String> = command.iter().map(|&word| word.into()).collect();
        let started = Instant::now();
        let thread = thread::spawn(move || {
            let printed = adb.on_device(&serial, &command.iter().map(String::as_str).collect::<Vec<_>>());
            let parse =
                |bytes: Vec<u8>| screencap::parse(&bytes).ok_or_else(|| AdbError::Failed(complaint(&bytes)));
            sender.send((printed.and_then(parse), Instant::now())).ok();
        });
        Request { started, overlapped: false, answer, cancel, thread: Some(thread) }
    }
}

impl Drop for Request {
    /// Waits, so that no adb outlives us.
    fn drop(&mut self) {
        self.cancel.set();
        self.thread.take().map(JoinHandle::join);
    }
}

pub struct Screenshot {
    pub frame: RawFrame,
    /// What it took, if it had the device to itself.
    pub alone: Option<Duration>,
}

#[derive(Default)]
pub struct Requests {
    /// Oldest first.
    under_way: VecDeque<Request>,
    overlap: Overlap,
    command: String,
    answered: Option<Instant>,
}

impl Requests {
    /// The next screenshot in the order of asking. With `ask_ahead`, later ones are asked for meanwhile.
    pub fn next(
        &mut self,
        adb: &Adb,
        serial: &str,
        command: &[&str],
        ask_ahead: bool,
    ) -> Result<Screenshot, AdbError> {
        let is_steady = self.answered.is_some_and(|then| then.elapsed() < LONGEST_PAUSE);
        if std::mem::replace(&mut self.command, command.join(" ")) != self.command || !is_steady {
            self.under_way.clear();
        }
        let at_once = if is_steady && ask_ahead { self.overlap.at_once() } else { 1 };
        let (frame, finished) = loop {
            let due = self.under_way.back().map(|newest| newest.started + self.overlap.gap());
            let wait = due.map_or(Duration::ZERO, |due| due.saturating_duration_since(Instant::now()));
            let has_room = self.under_way.len() < at_once;
            if has_room && wait.is_zero() {
                self.under_way.push_back(Request::start(adb, serial, command));
                let overlapped = self.under_way.len() > 1;
                self.under_way.iter_mut().for_each(|request| request.overlapped |= overlapped);
                continue;
            }
            // Every request ends by adb's time limit.
            match self.under_way[0].answer.recv_timeout(if has_room { wait } else { Duration::MAX }) {
                Ok(answer) => break answer,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("a screenshot's thread has panicked"),
            }
        };
        let request = self.under_way.pop_front().expect("it has just answered");
        let took = finished - request.started;
        self.answered = frame.is_ok().then(Instant::now);
        let frame = frame?;
        self.overlap.record(took, request.overlapped, finished);
        Ok(Screenshot { frame, alone: (!request.overlapped).then_some(took) })
    }
}
