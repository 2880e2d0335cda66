//! What a player can do.

use std::fmt;

use super::Square;

/// One move, written `swap r2c5 r6c1` or `drag r4c4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Exchanges two different tiles, however far apart.
    Swap(Square, Square),
    /// Takes a tile off the board, for its points.
    Drag(Square),
}

impl Move {
    /// The one or two squares that the player touches.
    pub(crate) fn squares(self) -> Vec<Square> {
        match self {
            Move::Swap(a, b) => vec![a, b],
            Move::Drag(square) => vec![square],
        }
    }

    /// The same move with its squares in reading order, so that equal moves compare equal.
    pub(crate) fn ordered(self) -> Move {
        match self {
            Move::Swap(a, b) => Move::Swap(a.min(b), a.max(b)),
            drag => drag,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Swap(a, b) => write!(f, "swap {a} {b}"),
            Move::Drag(square) => write!(f, "drag {square}"),
        }
    }
}
