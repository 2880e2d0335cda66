//! `current-game.json`, beside the journals: the game in progress, and how far its journal must go.
//!
//! It is replaced before the journal grows, and holds the lines that are about to be added. So whenever
//! the program is killed, the next run can bring the journal level with it.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::journal_file::JournalFile;
use crate::advisor::SavedGame;
use crate::files::{Existing, FileError, write_whole};

pub(super) const FILE: &str = "current-game.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct CurrentGame {
    zhaohe_game: u32,
    pub game: Arc<SavedGame>,
    /// `None` until the first move.
    pub journal: Option<JournalFile>,
}

impl CurrentGame {
    pub fn new(game: Arc<SavedGame>, journal: Option<JournalFile>) -> CurrentGame {
        CurrentGame { zhaohe_game: VERSION, game, journal }
    }

    /// False if a newer zhaohe saved it.
    pub fn is_understood(&self) -> bool {
        self.zhaohe_game <= VERSION
    }

    pub fn save(&self, journals: &Path) -> Result<(), FileError> {
        let json = serde_json::to_vec(self).expect("a game holds only text and numbers");
        write_whole(&journals.join(FILE), &json, Existing::Replace)
    }
}
