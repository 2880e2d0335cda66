//! `current-game.json`, beside the journals: the log of the game in progress, and which journal is its own.
//!
//! It is replaced before the journal is, so whenever the program is killed the next run can bring that level.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::first_game_format::FirstFormat;
use super::journal_file::JournalFile;
use crate::advisor::SavedGame;
use crate::files::{Existing, FileError, write_whole};
use crate::vision::Templates;

pub(super) const FILE: &str = "current-game.json";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct CurrentGame {
    zhaohe_game: u32,
    pub game: Arc<SavedGame>,
    /// `None` until the first move.
    pub journal: Option<JournalFile>,
}

/// The file as any version may have saved it.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(super) enum AnyVersion {
    First(Box<FirstFormat>),
    Present(CurrentGame),
    Newer,
}

impl TryFrom<serde_json::Value> for AnyVersion {
    type Error = serde_json::Error;

    fn try_from(file: serde_json::Value) -> Result<AnyVersion, serde_json::Error> {
        match u32::deserialize(&file["zhaohe_game"])? {
            ..VERSION => serde_json::from_value(file).map(AnyVersion::First),
            VERSION => serde_json::from_value(file).map(AnyVersion::Present),
            _ => Ok(AnyVersion::Newer),
        }
    }
}

impl AnyVersion {
    pub fn upgraded(self, templates: &Templates, journals: &Path) -> Option<CurrentGame> {
        match self {
            AnyVersion::First(first) => {
                let (game, journal) = first.upgraded(templates, journals);
                Some(CurrentGame::new(Arc::new(game), journal))
            }
            AnyVersion::Present(current) => Some(current),
            AnyVersion::Newer => None,
        }
    }
}

impl CurrentGame {
    pub fn new(game: Arc<SavedGame>, journal: Option<JournalFile>) -> CurrentGame {
        CurrentGame { zhaohe_game: VERSION, game, journal }
    }

    pub fn save(&self, journals: &Path) -> Result<(), FileError> {
        let json = serde_json::to_vec(self).expect("a game holds only text and numbers");
        write_whole(&journals.join(FILE), &json, Existing::Replace)
    }
}
