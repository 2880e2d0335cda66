//! What every command starts from: the global flags, the settings, and a board file's game.

use std::path::{Path, PathBuf};

use super::flags::Flags;
use super::output::Failure;
use crate::config::{Choices, Settings};
use crate::files::BoardFile;
use crate::game::{DropsError, Position, Setup, SetupError};
use crate::lang::{Lang, Say, text};

/// The flags that every command has.
pub struct Context {
    pub json: bool,
    pub verbosity: u8,
    pub config: Option<PathBuf>,
    pub lang: Option<Lang>,
}

impl Context {
    /// The command's own flags, laid over the config file.
    pub fn settings(&self, groups: &[&dyn Flags]) -> Result<Settings, Failure> {
        let mut choices = Choices { lang: self.lang, ..Choices::default() };
        groups.iter().for_each(|group| group.choose(&mut choices));
        Ok(Settings::load(self.config.as_deref(), choices)?)
    }
}

/// The game that `file` describes. A refusal names `path`, and the line where there is one.
pub fn position_of(file: BoardFile, path: &Path, settings: &Settings) -> Result<Position, Failure> {
    game_of(file, path, settings, Position::new)
}

/// As [`position_of`], with another `check` of the game.
pub fn game_of<T>(
    file: BoardFile,
    path: &Path,
    settings: &Settings,
    check: impl FnOnce(Setup) -> Result<T, SetupError>,
) -> Result<T, Failure> {
    let is_from_file = settings.flags.game.drops.is_none() && file.game.drops.is_some();
    let setup = settings.game(&file.game).setup(file.board).map_err(|error| match is_from_file {
        true => error.say().in_file(path, file.lines.drops).into(),
        false => bad_drops(error, settings),
    })?;
    check(Setup { unsure: file.unsure, ..setup })
        .map_err(|error| error.say().in_file(path, file.lines.of(&error)).into())
}

/// For drops that came from the flag or the config.
pub fn bad_drops(error: DropsError, settings: &Settings) -> Failure {
    match settings.flags.game.drops {
        Some(_) => Failure::Usage(text!("--drops: {error}", "--drops：{error}", error = error)),
        None => error.say().in_file(&settings.path, None).into(),
    }
}
