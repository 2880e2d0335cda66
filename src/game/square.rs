//! Places on a board, and a board's shape.

use std::fmt;

/// A place on the board, written `r2c5`. The fields count from 0, the written form from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub col: usize,
}

impl Square {
    /// The steps, down and to the right, along which a run can lie.
    pub(crate) const LINES: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

    pub const fn new(row: usize, col: usize) -> Square {
        Square { row, col }
    }

    /// The neighbour `(rows down, columns right)` away, which may be past the bottom or right edge.
    pub(crate) fn step(self, (down, right): (isize, isize)) -> Option<Square> {
        Some(Square::new(self.row.checked_add_signed(down)?, self.col.checked_add_signed(right)?))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.col + 1)
    }
}

/// A board's rows and columns, each from 3 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    rows: usize,
    cols: usize,
}

impl Size {
    pub const MIN_SIDE: usize = 3;
    pub const MAX_SIDE: usize = 10;
    /// The board of the real game's battles.
    pub const USUAL: Size = Size { rows: 6, cols: 6 };

    pub fn new(rows: usize, cols: usize) -> Option<Size> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        (sides.contains(&rows) && sides.contains(&cols)).then_some(Size { rows, cols })
    }

    pub fn rows(self) -> usize {
        self.rows
    }

    pub fn cols(self) -> usize {
        self.cols
    }

    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    pub fn contains(self, square: Square) -> bool {
        square.row < self.rows && square.col < self.cols
    }

    /// Every square, in reading order.
    pub fn squares(self) -> impl DoubleEndedIterator<Item = Square> + Clone {
        // Bytes divide several times faster than words, and searches ask for every square of every board.
        let cols = self.cols as u8;
        (0..self.area() as u8).map(move |index| Square::new((index / cols).into(), (index % cols).into()))
    }

    /// A square's place in reading order.
    pub fn index(self, square: Square) -> usize {
        assert!(self.contains(square), "{square} is off a {self} board");
        square.row * self.cols + square.col
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
