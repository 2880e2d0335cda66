//! `watch --record`: saving every changed frame on a thread of its own, so that no hint waits for it.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use image::RgbImage;

use super::message::Message;
use super::notice::Notice;
use crate::files::recording::FrameNote;
use crate::store::RecordingFolder;

/// The frames of half a second's animation: 100 MB at 1080p.
const BACKLOG: usize = 16;

/// Some ten seconds, by when the advisor has made all that it can of a frame.
const MOST_LOOKS: usize = 400;

type Timed = (Duration, Arc<RgbImage>, FrameNote);

pub struct Recorder {
    queue: SyncSender<Timed>,
    /// The newest frame, while the queue has no room. A board at rest is the last frame of its
    /// animation, so it is those before it that are lost on a slow disk.
    held: Option<Timed>,
    /// When the newest frame has been seen again.
    looks: Vec<u64>,
    /// Whether the source waits for us, so that nothing need be dropped.
    may_wait: bool,
    thread: JoinHandle<()>,
}

impl Recorder {
    pub fn start(mut folder: RecordingFolder, may_wait: bool, daemon: Sender<Message>) -> Recorder {
        let (queue, frames) = mpsc::sync_channel::<Timed>(BACKLOG);
        let thread = thread::spawn(move || {
            let (mut is_full, mut is_failing) = (false, false);
            for (time, image, note) in frames {
                let outcome = folder.add(time, &image, &note);
                let was_failing = std::mem::replace(&mut is_failing, outcome.is_err());
                let notice = match outcome {
                    Ok(true) if !std::mem::replace(&mut is_full, true) => Notice::RecordingFull,
                    Err(error) if !was_failing => Notice::CannotKeepFrames(error),
                    _ => continue,
                };
                let _ = daemon.send(Message::Notice(notice));
            }
        });
        Recorder { queue, held: None, looks: Vec::new(), may_wait, thread }
    }

    pub fn record(&mut self, time: Duration, image: Arc<RgbImage>, still: bool) {
        self.pass_on();
        let looks = Some(std::mem::take(&mut self.looks));
        // The looks that a lost frame carried are of the frame that now stands in its place.
        let looks = self.held.take().map_or(looks, |(_, _, lost)| lost.looks);
        self.held = Some((time, image, FrameNote { still, looks }));
        self.pass_on();
    }

    /// Notes that the last frame was seen again.
    pub fn look(&mut self, time: Duration) {
        if self.looks.len() < MOST_LOOKS {
            self.looks.push(time.as_millis() as u64);
        }
        self.pass_on();
    }

    fn pass_on(&mut self) {
        let Some(frame) = self.held.take() else { return };
        if self.may_wait {
            let _ = self.queue.send(frame);
        } else if let Err(TrySendError::Full(frame)) = self.queue.try_send(frame) {
            self.held = Some(frame);
        }
    }

    /// Waits until all is written.
    pub fn finish(mut self) {
        self.may_wait = true;
        self.pass_on();
        drop(self.queue);
        let _ = self.thread.join();
    }
}
