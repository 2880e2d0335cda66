//! Carrying out the player's commands, and taking them back.

use std::sync::Arc;

use super::{Daemon, is_recording};
use crate::advisor::{self, Input};
use crate::config::Setting;
use crate::daemon::message::Command;
use crate::daemon::notice::Notice;
use crate::daemon::snapshot::News;
use crate::daemon::undo::Change;
use crate::lang::{Say, Text};
use crate::store::TileChange;

impl Daemon {
    pub(super) fn obey(&mut self, command: Command) -> Result<(), Text> {
        match command {
            Command::Advisor(command) => self.pass_on(command),
            Command::Setting(Setting::Source(spec)) if self.is_playback() || is_recording(spec.clone()) => {
                Err(Notice::RecordingNeedsRestart.say())
            }
            Command::Setting(setting) => {
                let mut settings = (*self.settings).clone();
                let change = settings.save_undoably(&setting).map_err(|error| error.say())?;
                change
                    .into_iter()
                    .for_each(|it| self.undo.push(setting.say(), Change::Setting(Box::new(it))));
                self.apply(settings);
                Ok(())
            }
            Command::Undo(id) => self.undo(id),
            Command::OverlayGone(cause) => {
                Arc::make_mut(&mut self.settings).flags.overlay = Some(false);
                cause.into_iter().for_each(|cause| self.notify(cause));
                Ok(())
            }
        }
    }

    /// Has the advisor carry out `command`, and notes what that changed.
    fn pass_on(&mut self, command: advisor::Command) -> Result<(), Text> {
        let templates = self.advisor.templates().clone();
        let words = templates.names.applied_to(&command.words(&self.advisor.editable_templates()));
        let is_count = matches!(command, advisor::Command::Steps(_) | advisor::Command::Score(_));
        self.tell_advisor(command)?;
        if let Some(change) = TileChange::between(&templates, self.advisor.templates(), words.clone()) {
            self.undo.push(words, Change::Tiles(change));
            self.save_tile_changes();
        } else if is_count {
            self.undo.push(words, Change::Count);
        }
        Ok(())
    }

    fn undo(&mut self, id: Option<u64>) -> Result<(), Text> {
        let (undoable, change) = self.undo.newest(id).ok_or_else(|| Notice::NothingToUndo.say())?;
        let (words, is_of_tiles) = (undoable.words.clone(), matches!(change, Change::Tiles(_)));
        match change {
            Change::Tiles(change) => {
                self.tell_advisor(advisor::Command::Restore(change.undone_in(self.advisor.templates())))?
            }
            Change::Count => self.tell_advisor(advisor::Command::Retract)?,
            Change::Setting(change) => {
                let mut settings = (*self.settings).clone();
                if !settings.undo(change)? {
                    // It can never be undone now, and must not bar the way to those before it.
                    self.undo.pop();
                    return Err(Notice::ConfigEditedSince(settings.path).say());
                }
                self.apply(settings);
            }
        }
        self.undo.pop();
        if is_of_tiles {
            self.save_tile_changes();
        }
        self.tell(News::Daemon(Notice::Undone(words).say()));
        Ok(())
    }

    fn tell_advisor(&mut self, command: advisor::Command) -> Result<(), Text> {
        self.step(Input::Command(command), self.now()).map_or(Ok(()), |refusal| Err(refusal.say()))
    }

    fn save_tile_changes(&mut self) {
        self.store.note_tile_changes(self.undo.tile_changes());
        self.store.write();
    }
}
