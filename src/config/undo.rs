//! Taking a saved setting back, by restoring the config file.

use std::fs;
use std::path::Path;

use super::Settings;
use super::choices::Choices;
use super::setting::Setting;
use crate::files::{Existing, FileError, TextError, write_whole};
use crate::lang::{Lang, Text, text};

/// The config file around one save. `None` where there was no file.
pub struct SettingChange {
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
    /// As they were, since a save drops the flag that would beat it.
    flags: Choices,
    config: Choices,
    lang: Lang,
}

impl Settings {
    /// As [`Settings::save`]. `None` if that changed no setting.
    pub fn save_undoably(&mut self, setting: &Setting) -> Result<Option<SettingChange>, TextError> {
        let (old, before) = (self.clone(), bytes_of(&self.path));
        self.save(setting)?;
        let (after, lang) = (bytes_of(&self.path), Lang::current());
        Ok((*self != old).then_some(SettingChange {
            before,
            after,
            flags: old.flags,
            config: old.config,
            lang,
        }))
    }

    /// Returns false, with nothing changed, if somebody has edited the file since.
    pub fn undo(&mut self, change: &SettingChange) -> Result<bool, Text> {
        if bytes_of(&self.path) != change.after {
            return Ok(false);
        }
        let restored = match &change.before {
            Some(bytes) => write_whole(&self.path, bytes, Existing::Replace),
            None => fs::remove_file(&self.path).map_err(|cause| FileError::writing(&self.path, cause)),
        };
        restored.map_err(|error| text!("nothing was undone: {error}", "未能撤销：{error}", error = error))?;
        (self.flags, self.config) = (change.flags.clone(), change.config.clone());
        change.lang.choose();
        Ok(true)
    }
}

fn bytes_of(path: &Path) -> Option<Vec<u8>> {
    fs::read(path).ok()
}
