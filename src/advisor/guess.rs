//! Telling tiles that were never taught from things that cover the board.

use std::collections::BTreeMap;

use image::RgbImage;

use super::tracker::View;
use crate::follow::Observation;
use crate::game::{Board, Cell, MAX_FAMILIES, Square, Tier, Tile, regions};
use crate::vision::{Look, NewLook, Reader, work_out};

/// A fresh deal can have a white or two with no twin. A dialog cuts into many more.
const ODD_LOOKS_IN_A_DEAL: usize = 2;
/// Past this, something that stays put across moves is more likely a window than stones.
const MOST_LASTING_CELLS: usize = 5;
/// The share of cells in which a dimmed board repeats the pattern of the board beneath.
const SAME_PATTERN: f32 = 0.8;

/// A board whose unread cells have been given names, which nothing has confirmed yet.
#[derive(Clone)]
pub struct Guess {
    pub observation: Observation,
    pub looks: Vec<NewLook>,
    /// The cells that were unread, as they looked.
    unread: Vec<(Square, Look)>,
    cards: usize,
}

impl Guess {
    /// `None` unless naming the unread cells gives a board that can be played.
    pub fn of(image: &RgbImage, view: &View, reader: &Reader) -> Option<Guess> {
        let (board, looks) = work_out(image, &view.found, reader);
        if !board.unknown().is_empty() || !regions(&board).is_empty() {
            return None;
        }
        let look_at = |square| (square, Look::cut(image, view.found.lattice.cell(square)));
        let unread: Vec<(Square, Look)> = view.reading.board.unknown().into_iter().map(look_at).collect();
        let cards = view.reading.board.tiles().count()
            + unread.iter().filter(|(_, look)| look.card_tier().is_some()).count();
        Some(Guess { observation: Observation { board, ..view.observation() }, looks, unread, cards })
    }

    /// Whether the new looks can be believed with no move to vouch for them. `last_board` is the last
    /// one believed, and `earlier` the last guess that was refused.
    pub fn stands_alone(&self, last_board: Option<&Board>, earlier: Option<&Guess>) -> bool {
        let board = &self.observation.board;
        let cells = board.cells().filter(|&(_, cell)| cell != Cell::Hole).count();
        if self.cards * 3 < cells * 2 || board.families().len() > MAX_FAMILIES {
            return false;
        }
        if self.unread.len() * 2 >= cells {
            let one_look_of_stone = usize::from(self.squares_of(Cell::Stone).next().is_some());
            let dimmed = last_board.is_some_and(|last| same_pattern(board, last));
            return self.odd_looks() <= ODD_LOOKS_IN_A_DEAL + one_look_of_stone && !dimmed;
        }
        self.odd_looks() == 0
            || self.is_scattered_stones()
            || earlier.is_some_and(|earlier| self.outlasted_a_move(earlier))
    }

    fn squares_of(&self, cell: Cell) -> impl Iterator<Item = Square> + Clone {
        self.unread
            .iter()
            .map(|(square, _)| *square)
            .filter(move |&square| self.observation.board[square] == cell)
    }

    /// New looks that a patch of dialog or effect would give as readily as a tile would.
    fn odd_looks(&self) -> usize {
        let has_white = |family| self.observation.board.tiles().any(|(_, tile)| tile == Tile::white(family));
        let is_odd = |new: &&NewLook| match new.cell {
            Cell::Tile(tile) => {
                self.squares_of(new.cell).count() == 1
                    && (tile.tier == Tier::White || !has_white(tile.family))
            }
            _ => true,
        };
        self.looks.iter().filter(is_odd).count()
    }

    /// Nothing that covers a board shows the same picture in cells far apart.
    fn is_scattered_stones(&self) -> bool {
        let stones = self.squares_of(Cell::Stone);
        let far_apart =
            |a: Square| stones.clone().any(|b| a.row.abs_diff(b.row).max(a.col.abs_diff(b.col)) > 1);
        let touching =
            |a: Square| stones.clone().filter(|b| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 1).count();
        self.odd_looks() == 1 && stones.clone().any(|stone| far_apart(stone) && touching(stone) == 0)
    }

    fn outlasted_a_move(&self, earlier: &Guess) -> bool {
        let was_there =
            |(_, look): &(Square, Look)| earlier.unread.iter().any(|(_, other)| other.same_tile(look));
        let was_read =
            |square: Square| self.unread.iter().chain(&earlier.unread).all(|(unread, _)| *unread != square);
        let changed = |&(square, cell): &(Square, Cell)| {
            was_read(square) && earlier.observation.board.get(square) != Some(cell)
        };
        let stones_and_whites = |(square, _): &&(Square, Look)| {
            self.observation.board[*square].tile().is_none_or(|tile| tile.tier == Tier::White)
        };
        self.unread.len() <= MOST_LASTING_CELLS
            && self.observation.board.cells().filter(changed).count() >= 2
            && self.unread.iter().any(was_there)
            && self.unread.iter().filter(stones_and_whites).all(was_there)
    }
}

/// Whether cells that are alike on `board` were alike on `last`, whatever they are called.
fn same_pattern(board: &Board, last: &Board) -> bool {
    let mut pairs: BTreeMap<Cell, BTreeMap<Option<Cell>, usize>> = BTreeMap::new();
    for (square, cell) in board.cells() {
        *pairs.entry(cell).or_default().entry(last.get(square)).or_default() += 1;
    }
    let agreeing: usize = pairs.values().filter_map(|earlier| earlier.values().max()).sum();
    board.size() == last.size() && agreeing as f32 >= SAME_PATTERN * board.size().area() as f32
}
