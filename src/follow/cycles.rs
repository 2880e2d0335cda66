//! The drop cycles of boards that were played before.

use serde::{Deserialize, Serialize};

use crate::game::{Board, Drops, Tile, parse_drop};

/// 消除王 sets one board a period, so this is years of them.
const MOST_CYCLES: usize = 200;

/// The newest first. As JSON it is `cycles.json`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycles(Vec<Remembered>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Remembered {
    grid: Vec<String>,
    drops: Vec<String>,
}

impl Cycles {
    /// What was learnt of the cycle when a game last started on `board`.
    pub fn recall(&self, board: &Board) -> Option<Vec<Option<Tile>>> {
        let rows = board.rows();
        let known = self.0.iter().find(|known| known.grid == rows)?;
        known.drops.iter().map(|token| parse_drop(token).ok()).collect()
    }

    /// `None` forgets it.
    pub fn remember(&mut self, board: &Board, cycle: Option<&Drops>) {
        let grid = board.rows();
        self.0.retain(|other| other.grid != grid);
        self.0.splice(..0, cycle.map(|cycle| Remembered { grid, drops: cycle.tokens() }));
        self.0.truncate(MOST_CYCLES);
    }
}
