//! Reaching the daemon from any thread.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use image::RgbImage;

use super::message::{Command, Message};
use super::screenshot::{ScreenshotAdvice, advise_screenshot};
use super::snapshot::Snapshot;
use super::whole_game::game_reader;
use crate::advisor::{GameReader, Naming, Search};
use crate::capture::{self, Candidate, SourceSpec};
use crate::config::Settings;
use crate::lang::Text;
use crate::solver::solve;
use crate::vision::Reader;

/// A source's first grabs may only be connecting to it.
const PREVIEW_TRIES: usize = 5;
const PREVIEW_GAP: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Handle {
    sender: Sender<Message>,
    latest: Arc<RwLock<Arc<Snapshot>>>,
}

impl Handle {
    pub(super) fn new(sender: Sender<Message>, first: Snapshot) -> Handle {
        Handle { sender, latest: Arc::new(RwLock::new(Arc::new(first))) }
    }

    pub(super) fn publish(&self, snapshot: Arc<Snapshot>) {
        *self.latest.write().unwrap_or_else(PoisonError::into_inner) = snapshot;
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.latest.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns once the snapshot shows the command's outcome. `None` if the daemon has stopped.
    pub fn command(&self, command: Command) -> Option<Result<(), Text>> {
        let (reply, outcome) = mpsc::channel();
        self.sender.send(Message::Command(command, reply)).ok()?;
        outcome.recv().ok()
    }

    pub fn quit(&self) {
        // It may have stopped already.
        let _ = self.sender.send(Message::Quit);
    }
}

/// Work that is done on the caller's thread, and leaves the game being followed alone.
impl Handle {
    pub fn sources(&self) -> Vec<Candidate> {
        capture::candidates(self.snapshot().settings.adb().as_deref())
    }

    /// What a source shows just now.
    pub fn preview(&self, spec: &SourceSpec) -> Option<Arc<RgbImage>> {
        let mut source = capture::open(spec, self.snapshot().settings.adb().as_deref());
        (0..PREVIEW_TRIES).find_map(|_| {
            let frame = source.grab().ok().flatten();
            if frame.is_none() {
                std::thread::sleep(source.pace().max(PREVIEW_GAP));
            }
            frame.map(|frame| frame.image)
        })
    }

    pub fn game_reader(&self) -> GameReader {
        game_reader(&self.settings_for_uploads(), self.snapshot().templates.kept())
    }

    pub fn advise_screenshot(&self, image: RgbImage) -> ScreenshotAdvice {
        let settings = self.settings_for_uploads();
        let search = |search: &Search| solve(&search.position, &search.options, &search.aids());
        let mut naming =
            Naming::new(&Reader::new(self.snapshot().templates.clone(), settings.layout()), false);
        advise_screenshot(&image, &settings, &mut naming, search)
    }

    fn settings_for_uploads(&self) -> Settings {
        let mut settings = (*self.snapshot().settings).clone();
        // Corners marked on the live frame, and the count that its game began with, say nothing of this picture.
        for layer in [&mut settings.flags, &mut settings.config] {
            (layer.rect, layer.size) = (None, None);
        }
        settings.config.game = settings.flags.game.or(&settings.config.game);
        settings.flags.game = Default::default();
        settings
    }
}
