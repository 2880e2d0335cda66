//! The record of what a move did, for showing and animating it.

use super::{Board, Cell, Move, Square, Tile};

/// A move and everything that followed from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub(crate) played: Move,
    /// The tile that a drag took off the board.
    pub(crate) dragged: Option<Tile>,
    /// The points of the dragged tile; 0 for a swap.
    pub(crate) drag_points: u64,
    /// Whether the step was given back.
    pub(crate) free: bool,
    /// How the board closed the gap that a drag left; empty for a swap.
    pub(crate) falls: Vec<Fall>,
    pub(crate) waves: Vec<Wave>,
}

/// One round of merging, falling and refilling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Wave {
    /// The board with its regions still on it.
    pub before: Board,
    pub merges: Vec<Merge>,
    pub falls: Vec<Fall>,
}

/// A region becoming one tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Merge {
    /// What the region was made of.
    pub tile: Tile,
    pub squares: Vec<Square>,
    pub landing: Square,
    /// The new tile's badge.
    pub bonus: u32,
    pub points: u64,
}

/// A cell that moved down, or came from the queue. Drops are listed last, in the queue's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fall {
    /// `None` for a drop.
    pub from: Option<Square>,
    pub to: Square,
    pub cell: Cell,
}

impl Turn {
    /// All the points that the move earned.
    pub fn points(&self) -> u64 {
        self.drag_points + self.waves.iter().map(Wave::points).sum::<u64>()
    }

    /// What the move collects: the dragged tile, and each region's tile with the region's size.
    pub(crate) fn collected(&self) -> impl Iterator<Item = (Tile, u32)> + '_ {
        let merges = self.waves.iter().flat_map(|wave| &wave.merges);
        let merged = merges.map(|merge| (merge.tile, merge.squares.len() as u32));
        self.dragged.map(|tile| (tile, 1)).into_iter().chain(merged)
    }

    /// The cells drawn from the queue, in order.
    pub(crate) fn drops(&self) -> impl Iterator<Item = Cell> + '_ {
        let falls = self.falls.iter().chain(self.waves.iter().flat_map(|wave| &wave.falls));
        falls.filter(|fall| fall.from.is_none()).map(|fall| fall.cell)
    }
}

impl Wave {
    pub fn drops(&self) -> impl Iterator<Item = Cell> + '_ {
        self.falls.iter().filter(|fall| fall.from.is_none()).map(|fall| fall.cell)
    }

    pub fn points(&self) -> u64 {
        self.merges.iter().map(|merge| merge.points).sum()
    }
}
