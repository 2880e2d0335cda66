//! Choosing the pictures that a report will need, and having them written on a thread of its own.
//!
//! Each decision rests on one picture of the board at rest. Played in turn, these lead the advisor to the
//! same decisions.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use image::RgbImage;

use super::message::Message;
use super::notice::Notice;
use crate::advisor::{self, Advisor, Effect, Event, GameChange, Save};
use crate::config::Settings;
use crate::files::FileError;
use crate::store::{Moment, RecentFrames, Start};
use crate::vision::{Found, Reader};

/// Decisions come seconds apart, and take a fraction of one to write.
const BACKLOG: usize = 8;
/// A screen that cannot be read may fail in a new way several times a second.
const REFUSALS_GAP: Duration = Duration::from_secs(5);
/// How often the store is told the time.
const TICK: Duration = Duration::from_secs(1);

/// Why a picture is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    Refusal,
    Position,
    /// The counter or the preview has been found, in parts of the earlier frames that were not kept. Those frames
    /// can no longer lead here, so a report starts from what has been made of this one.
    Discovery,
}

impl Occasion {
    pub fn of(effects: &[Effect]) -> Option<Occasion> {
        use advisor::Notice::{CounterFound, PreviewFound, SameGame};
        let occasion = |effect: &Effect| match effect {
            Effect::Say(Event::Notice(CounterFound | PreviewFound)) => Some(Occasion::Discovery),
            Effect::Save(Save::Game(_, _, GameChange::Began | GameChange::Moved))
            | Effect::Say(Event::Resumed | Event::Notice(SameGame { .. })) => Some(Occasion::Position),
            Effect::Say(Event::Waiting(reason)) if reason.is_unreadable() => Some(Occasion::Refusal),
            _ => None,
        };
        effects.iter().filter_map(occasion).max()
    }
}

enum Job {
    Keep(Box<Decision>),
    Tick { settings: Arc<Settings>, now: Duration, shows_a_board: bool },
}

struct Decision {
    start: Start,
    moment: Moment,
    picture: Arc<RgbImage>,
    found: Found,
    reader: Reader,
}

pub struct RecentKeeper {
    next_refusal: Duration,
    next_tick: Duration,
    /// Whether the source waits for us, so that nothing need be dropped.
    may_wait: bool,
    queue: SyncSender<Job>,
    thread: JoinHandle<()>,
}

impl RecentKeeper {
    pub fn start(may_wait: bool, daemon: Sender<Message>) -> RecentKeeper {
        let (queue, jobs) = mpsc::sync_channel(BACKLOG);
        let thread = thread::spawn(move || {
            let (mut recent, mut is_failing) = (None, false);
            for job in jobs {
                // A tick with nothing to write says nothing of the disk.
                let is_tick = matches!(job, Job::Tick { .. });
                match work(&mut recent, job) {
                    Ok(()) => is_failing &= is_tick,
                    Err(_) if std::mem::replace(&mut is_failing, true) => {}
                    Err(error) => drop(daemon.send(Message::Notice(Notice::CannotKeepFrames(error)))),
                }
            }
        });
        RecentKeeper { next_refusal: Duration::ZERO, next_tick: Duration::ZERO, may_wait, queue, thread }
    }

    /// Keeps the picture that the advisor has just judged. A replay of it begins from `start`.
    pub fn keep(&mut self, occasion: Occasion, advisor: &Advisor, start: Start, still: bool, now: Duration) {
        let (Some(picture), Some(view)) = (advisor.picture(), advisor.view()) else { return };
        if occasion == Occasion::Refusal {
            if now < self.next_refusal {
                return;
            }
            self.next_refusal = now + REFUSALS_GAP;
        }
        let since = advisor.at_rest_since().unwrap_or(now);
        let moment = Moment { since, until: now, still, is_first: occasion == Occasion::Discovery };
        let (picture, found, reader) = (picture.clone(), view.found.clone(), advisor.reader().clone());
        self.send(Job::Keep(Box::new(Decision { start, moment, picture, found, reader })));
    }

    pub fn pass_time(&mut self, advisor: &Advisor, settings: &Arc<Settings>, now: Duration) {
        if now >= self.next_tick {
            self.next_tick = now + TICK;
            let shows_a_board = advisor.view().is_some_and(|view| view.reading.shows_a_board());
            self.send(Job::Tick { settings: settings.clone(), now, shows_a_board });
        }
    }

    /// A report that lacks a position is better than a late hint.
    fn send(&self, job: Job) {
        let _ = if self.may_wait { self.queue.send(job).ok() } else { self.queue.try_send(job).ok() };
    }

    /// Waits until all is written.
    pub fn finish(self) {
        drop(self.queue);
        let _ = self.thread.join();
    }
}

/// The last run's pictures stay until this one has its own, or has lasted for as long as they cover.
fn work(recent: &mut Option<RecentFrames>, job: Job) -> Result<(), FileError> {
    match job {
        Job::Keep(decision) => {
            let Decision { start, moment, picture, found, reader } = *decision;
            let Some(excerpt) = reader.excerpt(&picture, &found) else { return Ok(()) };
            if recent.is_none() {
                *recent = RecentFrames::begin(&start.settings)?;
            }
            recent.as_mut().map_or(Ok(()), |recent| recent.add(start, moment, excerpt))
        }
        Job::Tick { settings, now, shows_a_board } => {
            if recent.is_none() && now >= RecentFrames::SPAN {
                *recent = RecentFrames::begin(&settings)?;
            }
            recent.as_mut().map_or(Ok(()), |recent| recent.pass_time(now, shows_a_board))
        }
    }
}
