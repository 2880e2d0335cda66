//! The pictures of the cells last clicked. A dialog acts on its picture, whatever the cell holds by then.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::game::Cell;
use crate::vision::Look;

/// One for each dialog that may be open, in a few tabs.
const MOST_HELD: usize = 8;

/// Each with what it read as.
#[derive(Default)]
pub struct ClickedCells(Mutex<BTreeMap<u64, (Look, Cell)>>);

impl ClickedCells {
    /// Gives its id.
    pub fn hold(&self, clicked: (Look, Cell)) -> u64 {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let id = held.last_key_value().map_or(1, |(last, _)| last + 1);
        held.insert(id, clicked);
        held.retain(|other, _| other + MOST_HELD as u64 > id);
        id
    }

    pub fn get(&self, id: u64) -> Option<(Look, Cell)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&id).cloned()
    }
}
