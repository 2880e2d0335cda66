//! The player's changes that can be taken back, the newest last.

use crate::config::SettingChange;
use crate::lang::Text;
use crate::store::TileChange;

/// More than a player makes between noticing a mistake and looking for it.
const MOST_KEPT: usize = 50;

pub enum Change {
    Tiles(TileChange),
    Setting(Box<SettingChange>),
    /// The steps or the score, which the game's log has.
    Count,
}

/// A change as the page lists it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Undoable {
    pub id: u64,
    pub words: Text,
}

#[derive(Default)]
pub struct UndoList {
    entries: Vec<(Undoable, Change)>,
    last_id: u64,
}

impl UndoList {
    pub fn push(&mut self, words: Text, change: Change) {
        self.last_id += 1;
        self.entries.push((Undoable { id: self.last_id, words }, change));
        self.entries.drain(..self.entries.len().saturating_sub(MOST_KEPT));
    }

    /// The newest change, unless another `id` was meant.
    pub fn newest(&self, id: Option<u64>) -> Option<&(Undoable, Change)> {
        self.entries.last().filter(|(newest, _)| id.is_none_or(|id| id == newest.id))
    }

    pub fn pop(&mut self) {
        self.entries.pop();
    }

    /// For when another game begins.
    pub fn forget_counts(&mut self) {
        self.entries.retain(|(_, change)| !matches!(change, Change::Count));
    }

    /// Puts a folder's stored changes in the place of those to the tiles.
    pub fn take_tile_changes(&mut self, stored: &[TileChange]) {
        self.entries.retain(|(_, change)| !matches!(change, Change::Tiles(_)));
        stored.iter().for_each(|change| self.push(change.words.clone(), Change::Tiles(change.clone())));
    }

    pub fn tile_changes(&self) -> Vec<TileChange> {
        let of_tiles =
            |(_, change): &(_, Change)| if let Change::Tiles(it) = change { Some(it.clone()) } else { None };
        self.entries.iter().filter_map(of_tiles).collect()
    }

    /// The newest first.
    pub fn listed(&self) -> Vec<Undoable> {
        self.entries.iter().rev().map(|(undoable, _)| undoable.clone()).collect()
    }
}
