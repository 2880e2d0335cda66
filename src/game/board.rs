//! A grid of cells. Any grid: one that holds a match or a `??` is a board too.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Index;

use super::{Cell, Family, Size, Square, Tile};

/// The cells of a board, and the `+N` badge on each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    cells: Vec<Cell>,
    bonuses: Vec<u32>,
}

impl Board {
    pub(crate) fn from_fn(size: Size, cell_at: impl FnMut(Square) -> Cell) -> Board {
        Board { size, cells: size.squares().map(cell_at).collect(), bonuses: vec![0; size.area()] }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// The cell on `square`, or `None` off the board.
    pub fn get(&self, square: Square) -> Option<Cell> {
        self.size.contains(square).then(|| self[square])
    }

    pub(crate) fn bonus(&self, square: Square) -> u32 {
        self.bonuses[self.size.index(square)]
    }

    /// Replaces what is on `square`, badge included.
    pub(crate) fn put(&mut self, square: Square, cell: Cell, bonus: u32) {
        let index = self.size.index(square);
        self.cells[index] = cell;
        self.bonuses[index] = bonus;
    }

    pub(crate) fn swap(&mut self, a: Square, b: Square) {
        let (a, b) = (self.size.index(a), self.size.index(b));
        self.cells.swap(a, b);
        self.bonuses.swap(a, b);
    }

    /// Every square with its cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Square, Cell)> + Clone + '_ {
        self.size.squares().zip(self.cells.iter().copied())
    }

    /// Every tile of a known kind, in reading order.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (Square, Tile)> + Clone + '_ {
        self.cells().filter_map(|(square, cell)| Some((square, cell.tile()?)))
    }

    /// The squares that hold `??`.
    pub(crate) fn unknown(&self) -> Vec<Square> {
        self.size.squares().filter(|&square| self[square] == Cell::Unknown).collect()
    }

    pub(crate) fn families(&self) -> BTreeSet<Family> {
        self.tiles().map(|(_, tile)| tile.family).collect()
    }

    /// Whether the two are the same but for badges, which change no match.
    pub(crate) fn same_cells(&self, other: &Board) -> bool {
        self.size == other.size && self.cells == other.cells
    }

    /// Whether the two have the same kinds in the same cells, whatever families they are taken to be of. A stone
    /// may stand for a hole, and a few `??` in `other` for anything.
    pub(crate) fn same_pattern(&self, other: &Board) -> bool {
        let cells = self.cells.iter().zip(&other.cells).filter(|(_, theirs)| **theirs != Cell::Unknown);
        let tiles = cells.clone().filter_map(|(ours, theirs)| ours.tile().zip(theirs.tile()));
        let is_alike = |(ours, theirs): (&Cell, &Cell)| {
            *ours != Cell::Unknown && ours.tile().map(|it| it.tier) == theirs.tile().map(|it| it.tier)
        };
        self.size == other.size
            && cells.clone().all(is_alike)
            && 4 * cells.count() > 3 * self.cells.len()
            && {
                let pairs: BTreeSet<(Tile, Tile)> = tiles.collect();
                let (ours, theirs): (BTreeSet<Tile>, BTreeSet<Tile>) = pairs.iter().copied().unzip();
                pairs.len() == ours.len() && pairs.len() == theirs.len()
            }
    }

    /// The rows as JSON gives them: single spaces and no bonuses.
    pub(crate) fn rows(&self) -> Vec<String> {
        let row = |cells: &[Cell]| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ");
        self.cells.chunks(self.size.cols()).map(row).collect()
    }

    pub(crate) fn bonus_rows(&self) -> Vec<Vec<u32>> {
        self.bonuses.chunks(self.size.cols()).map(<[u32]>::to_vec).collect()
    }

    /// The cell as a board file spells it, such as `C2+3`.
    pub(crate) fn token(&self, square: Square) -> String {
        match self.bonus(square) {
            0 => self[square].to_string(),
            bonus => format!("{}+{bonus}", self[square]),
        }
    }
}

impl Index<Square> for Board {
    type Output = Cell;

    fn index(&self, square: Square) -> &Cell {
        &self.cells[self.size.index(square)]
    }
}

/// The rows of a board file, with bonuses and the columns lined up.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, cols) = (self.size.rows(), self.size.cols());
        let token = |row, col| self.token(Square::new(row, col));
        let width = |col| (0..rows).map(|row| token(row, col).len()).max().unwrap_or(0);
        for row in 0..rows {
            let padded: String =
                (0..cols).map(|col| format!("{:1$} ", token(row, col), width(col))).collect();
            writeln!(f, "{}", padded.trim_end())?;
        }
        Ok(())
    }
}
