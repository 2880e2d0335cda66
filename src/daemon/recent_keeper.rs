//! Choosing the frames that a report will need, and having them written on a thread of its own.
//!
//! Every frame of a glittering screen would be tens of megabytes a second, always. So only those that a
//! decision rested on are kept: played in turn, they lead the advisor to the same decisions.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use image::{GenericImage, GenericImageView, RgbImage};

use super::message::Message;
use super::notice::Notice;
use crate::advisor::{self, Effect, Event, GameChange, Save};
use crate::files::FileError;
use crate::store::{RecentFrames, Start};
use crate::vision::Rect;

/// More than the reader weighs for one decision.
const MOST_FRAMES: usize = 12;
/// Decisions come seconds apart, and take a fraction of one to write.
const BACKLOG: usize = 8;
/// A screen that cannot be read may fail in a new way several times a second.
const REFUSALS_GAP: Duration = Duration::from_secs(2);

/// Which pixels of a frame are known to be the game's.
pub enum GamePixels {
    All,
    /// A monitor or a screenshot may show other windows, and only what was read in it is surely the game's.
    Within(Vec<Rect>),
}

pub fn is_new_position(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Save(Save::Game(_, _, GameChange::Began | GameChange::Moved))
            | Effect::Say(Event::Resumed | Event::Notice(advisor::Notice::SameGame { .. }))
    )
}

pub fn is_refusal(effect: &Effect) -> bool {
    matches!(effect, Effect::Say(Event::Waiting(reason)) if reason.is_unreadable())
}

struct Decision {
    start: Start,
    frames: Vec<(Duration, Arc<RgbImage>)>,
    still: bool,
    pixels: GamePixels,
}

pub struct RecentKeeper {
    /// The frames that the present reading rests on, oldest first.
    frames: VecDeque<(Duration, Arc<RgbImage>)>,
    still: bool,
    next_refusal: Duration,
    /// Whether the source waits for us, so that nothing need be dropped.
    may_wait: bool,
    queue: SyncSender<Decision>,
    thread: JoinHandle<()>,
}

impl RecentKeeper {
    pub fn start(may_wait: bool, daemon: Sender<Message>) -> RecentKeeper {
        let (queue, decisions) = mpsc::sync_channel(BACKLOG);
        let thread = thread::spawn(move || {
            let (mut recent, mut is_failing) = (None, false);
            for decision in decisions {
                let outcome = write(&mut recent, decision);
                if let (false, Err(error)) = (std::mem::replace(&mut is_failing, outcome.is_err()), outcome) {
                    let _ = daemon.send(Message::Notice(Notice::CannotKeepFrames(error)));
                }
            }
        });
        RecentKeeper {
            frames: VecDeque::new(),
            still: false,
            next_refusal: Duration::ZERO,
            may_wait,
            queue,
            thread,
        }
    }

    pub fn see(&mut self, time: Duration, image: Arc<RgbImage>, still: bool) {
        self.frames.drain(..self.frames.len().saturating_sub(if still { 0 } else { MOST_FRAMES - 1 }));
        self.frames.push_back((time, image));
        self.still = still;
    }

    /// Lets go of the frames that had been replaced by `time`.
    pub fn forget_before(&mut self, time: Duration) {
        while self.frames.get(1).is_some_and(|(next, _)| *next <= time) {
            self.frames.pop_front();
        }
    }

    /// Keeps the frames in hand, which the advisor has believed.
    pub fn keep(&mut self, start: Start, pixels: GamePixels) {
        let decision =
            Decision { start, frames: self.frames.iter().cloned().collect(), still: self.still, pixels };
        // A report that lacks a position is better than a late hint.
        let _ =
            if self.may_wait { self.queue.send(decision).ok() } else { self.queue.try_send(decision).ok() };
    }

    /// Keeps the frames in hand, which the advisor has refused, unless it has just refused others.
    pub fn keep_refused(&mut self, start: Start, now: Duration) {
        if now >= self.next_refusal {
            self.next_refusal = now + REFUSALS_GAP;
            self.keep(start, GamePixels::All);
        }
    }

    /// Waits until all is written.
    pub fn finish(self) {
        drop(self.queue);
        let _ = self.thread.join();
    }
}

/// The last run's frames stay until this one has some of its own.
fn write(recent: &mut Option<RecentFrames>, mut decision: Decision) -> Result<(), FileError> {
    if recent.is_none() {
        *recent = RecentFrames::begin(&decision.start.settings)?;
    }
    let Some(recent) = recent else { return Ok(()) };
    if let GamePixels::Within(areas) = &decision.pixels {
        decision.frames.iter_mut().for_each(|(_, image)| *image = Arc::new(black_outside(image, areas)));
    }
    recent.add(decision.start, &decision.frames, decision.still)
}

fn black_outside(image: &RgbImage, areas: &[Rect]) -> RgbImage {
    let mut kept = RgbImage::new(image.width(), image.height());
    let span = |from: f32, length: f32, limit: u32| {
        let [from, to] = [from, from + length].map(|edge| (edge.round() as u32).min(limit));
        (from, to - from)
    };
    for area in areas {
        let ((x, width), (y, height)) =
            (span(area.x, area.w, image.width()), span(area.y, area.h, image.height()));
        kept.copy_from(&*image.view(x, y, width, height), x, y).expect("the span is inside both");
    }
    kept
}
