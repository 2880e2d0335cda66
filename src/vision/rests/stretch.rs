//! A stretch of frames in which no cell changes its tile, and whether the board rested in it.
//!
//! A cell that is not read may be moving or only covered. It was only covered if it shows the same
//! tile before and after, so a rest lies between each cell's first naming and its last.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use crate::game::{Board, Cell, Square};

/// In recordings of other games a rest lasts half a second or more, and a board in mid-cascade
/// holds still for a tenth.
pub const SHORTEST_REST: Duration = Duration::from_millis(290);

pub struct Stretch {
    /// Each cell as it was named, if it ever was.
    board: Board,
    /// For each cell in reading order, from its first naming to the end of its last.
    named: Vec<Option<Range<Duration>>>,
    /// The cells that have looked empty.
    gaps: BTreeSet<Square>,
    /// When the rest began, and its board.
    rest: Option<(Duration, Board)>,
}

impl Stretch {
    pub fn new(like: &Board) -> Stretch {
        let size = like.size();
        Stretch {
            board: Board::from_fn(size, |_| Cell::Unknown),
            named: vec![None; size.area()],
            gaps: BTreeSet::new(),
            rest: None,
        }
    }

    pub fn goes_on_with(&self, board: &Board) -> bool {
        let agrees = |(square, cell): (Square, Cell)| {
            cell == Cell::Unknown || [Cell::Unknown, cell].contains(&self.board[square])
        };
        board.size() == self.board.size() && board.cells().all(agrees)
    }

    /// Takes in a board that was on screen `during` this time, and returns whether that was in a rest.
    /// None begins while a cell that has yet to be named `is_gap`.
    pub fn add(&mut self, board: &Board, during: Range<Duration>, is_gap: impl Fn(Square) -> bool) -> bool {
        for (square, cell) in board.cells().filter(|&(_, cell)| cell != Cell::Unknown) {
            self.board.put(square, cell, board.bonus(square).max(self.board.bonus(square)));
            self.named[board.size().index(square)].get_or_insert(during.clone()).end = during.end;
        }
        let start = self.named.iter().flatten().map(|span| span.start).max().unwrap_or(during.end);
        let end = self.named.iter().flatten().map(|span| span.end).min().unwrap_or(during.start);
        // A cell that is first named late in a rest has come out from under something.
        // What drifts over a gap can make it pass for a tile in some frames.
        self.gaps
            .extend(self.board.unknown().into_iter().filter(|&square| self.rest.is_none() && is_gap(square)));
        let begins =
            || end >= start + SHORTEST_REST && self.gaps.iter().all(|&gap| self.board[gap] != Cell::Unknown);
        let began = self.rest.as_ref().map(|(began, _)| *began).or_else(|| begins().then_some(start));
        if end > start {
            self.rest = began.map(|began| (began, self.board.clone()));
        }
        end == during.end
    }

    pub fn into_rest(self) -> Option<(Duration, Board)> {
        self.rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rest in frames of 100 ms that differ in their first row. Unread, its middle cell is a gap.
    fn rest(first_rows: &[&str]) -> Option<(u128, String)> {
        let board = |row: &str| format!("{row}\nB1 C1 A1\nC1 B1 C1").parse::<Board>().unwrap();
        let mut stretch = Stretch::new(&board(first_rows[0]));
        for (index, row) in (0..).zip(first_rows) {
            assert!(stretch.goes_on_with(&board(row)));
            let during = Duration::from_millis(100 * index)..Duration::from_millis(100 * index + 100);
            stretch.add(&board(row), during, |square| square.col == 1);
        }
        stretch.into_rest().map(|(at, board)| (at.as_millis(), board.rows().remove(0)))
    }

    #[test]
    fn a_rest_begins_when_the_last_tile_has_landed_and_outlasts_what_passes_over_it() {
        let (whole, left, right) = ("A1 A1 B1", "?? A1 B1", "A1 A1 ??");
        assert_eq!(rest(&[left, whole, whole, whole]), Some((100, whole.into())));
        assert_eq!(rest(&[whole, left, right, left, whole]), Some((0, whole.into())));
        assert_eq!(rest(&[left, left, left, left, whole]), Some((0, whole.into())));
        assert_eq!(rest(&[left, left, left]), Some((0, left.into())));
    }

    #[test]
    fn a_pause_in_a_cascade_is_no_rest_and_nor_are_its_gaps() {
        let (whole, gaps) = ("A1 A1 A1", "?? A1 ??");
        assert_eq!(rest(&[whole, whole]), None);
        let (held, filled) = ("A2 ?? B1", "A2 A1 B1");
        assert_eq!(rest(&[held; 6]), None);
        assert_eq!(rest(&[held, held, held, held, filled, filled, filled]), Some((400, filled.into())));
        assert_eq!(rest(&[whole, gaps, gaps, gaps, gaps, gaps]), None);
    }
}
