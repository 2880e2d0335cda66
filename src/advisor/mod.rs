//! The live advisor: frames in, hints out.
//!
//! One thread owns the [`Advisor`]. The source, the solver and the page run beside it and reach it
//! through a [`Handle`]. A frame goes through `eyes` (is the board at rest?), `judge` (what is this
//! board?), `follow` (what happened?) and `game` (what to advise).

mod archive;
mod event;
mod eyes;
mod feed;
mod game;
pub mod journal;
mod judge;
mod lesson;
mod links;
mod mend;
mod reload;
pub mod table;
mod thinker;
pub mod trial;
mod wording;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use crate::follow::Follower;
pub use event::{Event, Hint, Mark, Notice, Waiting};
use eyes::Eyes;
pub use eyes::View;
use feed::Feed;
pub use feed::Origin;
use game::{Game, Stage};
pub use lesson::Lesson;
pub use mend::{Mend, MendError};
use reload::{CHECK_GAP, Watched};

use crate::capture::{Frame, Lost, SourceSpec};
use crate::config::Settings;
use crate::files::FileError;
use crate::vision::{Reader, Templates};

type Errand = Box<dyn FnOnce(&mut Advisor) + Send>;

/// A way to reach the advisor from any thread.
#[derive(Clone)]
pub struct Handle(Sender<Errand>);

/// What a [`Handle`] sends to.
pub struct Inbox(Receiver<Errand>);

impl Handle {
    pub fn new() -> (Handle, Inbox) {
        let (sender, receiver) = mpsc::channel();
        (Handle(sender), Inbox(receiver))
    }

    /// Has the advisor run `errand`, unless it has stopped.
    pub fn tell(&self, errand: impl FnOnce(&mut Advisor) + Send + 'static) {
        let _ = self.0.send(Box::new(errand));
    }

    /// As [`Handle::tell`], waiting for the answer.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Advisor) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = mpsc::channel();
        self.tell(move |advisor| drop(sender.send(question(advisor))));
        answer.recv().ok()
    }

    pub fn quit(&self) {
        self.tell(|advisor| advisor.quitting = true);
    }
}

pub struct Advisor {
    settings: Settings,
    handle: Handle,
    /// Called on the advisor's thread, so it must not block.
    listener: Box<dyn FnMut(Event) + Send>,
    feed: Feed,
    source: Option<SourceSpec>,
    frame_requested: bool,
    frames_seen: u64,
    /// Whether frames are screenshots that each stand for themselves.
    stills: bool,
    eyes: Eyes,
    game: Option<Game>,
    /// The last board whose unread cells were not taken for tiles.
    refused: Option<Lesson>,
    /// Whether the next reading differs because the way of reading changed, and not the screen.
    correcting: bool,
    /// Whether the game's hint is being shown.
    standing: bool,
    waiting: Option<Waiting>,
    paused: bool,
    quitting: bool,
    said_cannot_save: bool,
    folder: crate::store::TemplateFolder,
    config_file: Watched,
    templates_folder: Watched,
}

impl Advisor {
    pub fn new(
        settings: Settings,
        (folder, templates): (crate::store::TemplateFolder, Templates),
        origin: Origin,
        handle: Handle,
        listener: impl FnMut(Event) + Send + 'static,
    ) -> Advisor {
        let mut advisor = Advisor {
            feed: Feed::start(origin, handle.clone()),
            eyes: Eyes::new(Reader::new(templates, settings.layout()), Instant::now()),
            config_file: Watched::new(&settings.path),
            templates_folder: Watched::new(&settings.templates_folder()),
            settings,
            handle,
            listener: Box::new(listener),
            source: None,
            frame_requested: false,
            frames_seen: 0,
            stills: false,
            game: None,
            refused: None,
            correcting: false,
            standing: false,
            waiting: None,
            paused: false,
            quitting: false,
            said_cannot_save: false,
            folder,
        };
        advisor.report_skipped();
        advisor
    }

    /// Advises until told to quit.
    pub fn run(mut self, Inbox(inbox): Inbox) {
        let mut checked = Instant::now();
        while !self.quitting {
            // Each screenshot in a folder gets its hint before the next is opened.
            let busy = self.stills && self.is_thinking();
            if !(self.frame_requested || self.paused || busy) {
                self.frame_requested = true;
                self.feed.request();
            }
            if let Ok(errand) = inbox.recv_timeout(CHECK_GAP) {
                errand(&mut self);
            }
            if checked.elapsed() >= CHECK_GAP {
                checked = Instant::now();
                self.check_files();
            }
        }
        self.end_game();
        drop(inbox);
        self.feed.finish();
    }

    /// Takes the outcome of a grab that began at `time`.
    fn grabbed(&mut self, grab: Result<Option<Frame>, Lost>, still: bool, time: Instant) {
        (self.frame_requested, self.stills) = (false, still);
        match grab {
            Err(lost) => {
                self.eyes.close(time);
                return self.wait(Waiting::Lost(lost));
            }
            Ok(None) => {}
            Ok(Some(frame)) => {
                self.frames_seen += 1;
                let place = |frame: &Frame| (frame.placement, frame.image.dimensions());
                let moved = self.eyes.frame().is_none_or(|last| place(last) != place(&frame));
                if self.eyes.take(frame, still, time) {
                    self.correcting = false;
                    if !self.shows_the_game()
                        && !still
                        && matches!(self.waiting, None | Some(Waiting::GameOver { .. }))
                        && self.game.is_some()
                    {
                        self.wait(Waiting::Moving);
                    }
                }
                if moved || still {
                    self.standing &= self.shows_the_game();
                    self.mark();
                }
            }
        }
        if !self.paused
            && let Some(settled) = self.eyes.settle(still, time)
        {
            self.judge(settled, time);
        }
    }

    /// Whether the frame in hand shows the board that the game stands at.
    fn shows_the_game(&self) -> bool {
        let both = self.eyes.view().zip(self.game.as_ref());
        both.is_some_and(|(view, game)| !view.observation().differs_from(game.follower.observation()))
    }

    /// Reads the frame in hand again, taking any difference for a correction.
    fn look_anew(&mut self, search_anew: bool) {
        self.correcting |= self.shows_the_game();
        self.eyes.reread(search_anew, Instant::now());
        if !self.shows_the_game() {
            self.withdraw();
        }
    }

    fn wait(&mut self, reason: Waiting) {
        self.withdraw();
        let reason = if self.paused { Waiting::Paused } else { reason };
        if self.waiting.as_ref() != Some(&reason) {
            self.waiting = Some(reason.clone());
            (self.listener)(Event::Waiting(reason));
        }
    }

    fn withdraw(&mut self) {
        if std::mem::take(&mut self.standing) {
            self.mark();
        }
    }

    fn mark(&mut self) {
        let place = self.eyes.frame().zip(self.eyes.view());
        let mark =
            self.hint().filter(|_| self.settings.overlay()).zip(place).map(|(hint, (frame, view))| Mark {
                frame: frame.clone(),
                lattice: view.found.lattice,
                played: hint.turn.played,
                projected: hint.projected(),
                exact: hint.advice.exact,
            });
        (self.listener)(Event::Mark(mark));
    }

    fn notify(&mut self, notice: Notice) {
        (self.listener)(Event::Notice(notice));
    }

    /// Advice goes on without its files, so this is said only once.
    fn cannot_save(&mut self, error: FileError) {
        if !std::mem::replace(&mut self.said_cannot_save, true) {
            self.notify(Notice::CannotSave(error));
        }
    }
}

/// How things stand, for the page.
impl Advisor {
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn source(&self) -> Option<&SourceSpec> {
        self.source.as_ref()
    }

    pub fn reader(&self) -> &Reader {
        &self.eyes.reader
    }

    pub fn templates(&self) -> &Templates {
        self.eyes.reader.templates()
    }

    pub fn frame(&self) -> Option<&Arc<Frame>> {
        self.eyes.frame()
    }

    pub fn frames_seen(&self) -> u64 {
        self.frames_seen
    }

    pub fn view(&self) -> Option<&View> {
        self.eyes.view()
    }

    pub fn follower(&self) -> Option<&Follower> {
        self.game.as_ref().map(|game| &game.follower)
    }

    /// The hint that stands, if one does.
    pub fn hint(&self) -> Option<&Arc<Hint>> {
        self.game.as_ref()?.hint().filter(|_| self.standing)
    }

    pub fn waiting(&self) -> Option<&Waiting> {
        self.waiting.as_ref()
    }

    pub fn is_thinking(&self) -> bool {
        self.game.as_ref().is_some_and(|game| matches!(game.stage, Stage::Thinking { .. }))
    }
}

#[cfg(test)]
mod tests;
