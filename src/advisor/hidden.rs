//! The cells that a picture does not show: whether they are a dialog's, and what they held before.

use crate::game::{Board, Cell, Square};
use crate::vision::{Glimpse, Reading};

/// More than one cell in this many with nothing of a tile to be seen is a dialog, whatever the rules
/// say of them. A banner across one row is not.
const HIDDEN_ONE_IN: usize = 6;
/// So is something that lies on this many of the 570 points of more than half the cells.
const MOSTLY_COVERED: usize = 300;

pub fn is_under_a_dialog(reading: &Reading) -> bool {
    let area = reading.board.size().area();
    let is_hidden = |&square: &Square| reading.evidence_at(square).glimpse.is_none();
    let hidden = reading.board.unknown().into_iter().filter(is_hidden).count();
    let covered = reading.evidence.iter().filter(|cell| cell.cover.count() >= MOSTLY_COVERED).count();
    hidden * HIDDEN_ONE_IN > area || 2 * (covered + reading.board.unknown().len()) > area
}

/// Whether the two are the same wherever both are known.
pub fn agree(a: &Board, b: &Board) -> bool {
    a.size() == b.size()
        && a.cells()
            .all(|(square, cell)| cell == b[square] || cell == Cell::Unknown || b[square] == Cell::Unknown)
}

/// Where nothing beneath a cell has changed, and the tile that it held is still the likeliest, it is there.
pub fn keep_unmoved(board: &mut Board, last: &Board, reading: &Reading) {
    for square in board.unknown().into_iter().rev().filter(|_| last.size() == reading.board.size()) {
        let mut beneath = (square.row + 1..last.size().rows()).map(|row| Square::new(row, square.col));
        let evidence = reading.evidence_at(square);
        let likeliest = evidence.likenesses.first().filter(|_| evidence.glimpse == Some(Glimpse::UnderCover));
        if likeliest.is_some_and(|&(cell, _)| cell == last[square]) && beneath.all(|at| board[at] == last[at])
        {
            board.put(square, last[square], last.bonus(square));
        }
    }
}

pub fn fill(board: &mut Board, from: &Board) {
    board.unknown().into_iter().for_each(|square| board.put(square, from[square], from.bonus(square)));
}
