//! When no move leads to the board as it was read, asking which reading a move would contradict.
//!
//! Each weak reading is left out in turn. If a move then fits all the rest, and says what those cells
//! held, it has the last word.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ffi::OsString;

use super::game::Game;
use super::rest::Rest;
use crate::follow::{Account, Inference, Observation};
use crate::game::{Board, Cell, Move, Square, Tier, Tile};
use crate::vision::{Found, Look, NewLook, Reader, Reading};

/// Junk names a cell or two. With more left out, some move fits anything.
const MOST_LEFT_OUT: usize = 4;
/// Each costs a search of some 20 ms.
const MOST_SUSPECTS: usize = 6;

pub enum SecondThought {
    /// This guessed template is no tile of its own, and the last board was `last`.
    Withdraw { file: OsString, last: Board },
    /// The board is this, which takes these looks to read.
    Overrule { board: Board, looks: Vec<NewLook> },
}

pub struct Doubts<'a> {
    pub game: &'a Game,
    pub rest: &'a Rest,
    pub found: &'a Found,
    /// With the looks that are new on this board.
    pub reader: &'a Reader,
    /// What the pixels say now, and said of the last board.
    pub reading: &'a Reading,
    pub last_reading: Option<&'a Reading>,
    pub seen: &'a Observation,
}

impl Doubts<'_> {
    pub fn consider(&self) -> Option<SecondThought> {
        self.stone()
            .or_else(|| self.junk())
            .or_else(|| self.overruled(self.strangers()))
            .or_else(|| self.overruled(self.products()))
            .or_else(|| self.overruled(self.covered()))
    }

    fn last(&self) -> &Board {
        &self.game.follower.observation().board
    }

    fn account(&self, before: &Board, after: Board) -> Option<Account> {
        let after = Observation { board: after, ..self.seen.clone() };
        match self.game.follower.infer(before, &after, &[], self.game.planner.plan()) {
            Inference::Move(account) => Some(*account),
            _ => None,
        }
    }

    fn look_at(&self, square: Square) -> Look {
        Look::cut(&self.rest.picture, self.found.lattice.cell(square))
    }

    /// An unread cell that tiles have fallen past is a stone.
    fn stone(&self) -> Option<SecondThought> {
        let has_stayed = |&square: &Square| {
            self.last()[square] == Cell::Unknown && self.look_at(square).tier_among_cards().is_none()
        };
        let stayed: Vec<Square> = self.seen.board.unknown().into_iter().filter(has_stayed).collect();
        stayed.iter().find_map(|&square| {
            let as_stone = |board: &Board| with(board, &[square], Cell::Stone);
            let account = self.account(&as_stone(self.last()), as_stone(&self.seen.board))?;
            let looks = vec![NewLook { cell: Cell::Stone, look: self.look_at(square) }];
            // The account takes the others for tiles, and they may be stones as well.
            let board = as_stone(&with(&account.after, &stayed, Cell::Unknown));
            Some(SecondThought::Overrule { board, looks })
        })
    }

    /// A guessed look whose cells a move shows to be other tiles.
    fn junk(&self) -> Option<SecondThought> {
        let entries = self.reader.templates().entries();
        let named_by = |reading: &Reading, board: &Board, template: usize| -> Vec<Square> {
            let is_named = |&square: &Square| {
                reading.evidence_at(square).template == Some(template)
                    && board[square] == entries[template].cell
            };
            board.size().squares().filter(is_named).collect()
        };
        let readings = [Some(self.reading), self.last_reading];
        let used: BTreeSet<usize> = readings
            .into_iter()
            .flatten()
            .flat_map(|it| it.evidence.iter().filter_map(|cell| cell.template))
            .collect();
        let guessed =
            used.into_iter().filter(|&template| entries.get(template).is_some_and(|entry| !entry.confirmed));
        let mut suspects: Vec<(usize, Vec<Square>, Vec<Square>)> = guessed
            .map(|template| {
                let before =
                    self.last_reading.map_or(Vec::new(), |reading| named_by(reading, self.last(), template));
                (template, before, named_by(self.reading, &self.seen.board, template))
            })
            .filter(|(_, before, after)| (1..=MOST_LEFT_OUT).contains(&before.len().max(after.len())))
            .collect();
        // Whites and stones first: that is what covers and gaps get taken for.
        suspects.sort_by_key(|(template, before, after)| {
            (entries[*template].cell.tile().map(|tile| tile.tier), before.len() + after.len())
        });
        suspects.into_iter().take(MOST_SUSPECTS).find_map(|(template, before, after)| {
            let name = entries[template].cell;
            let account = self.account(
                &with(self.last(), &before, Cell::Unknown),
                with(&self.seen.board, &after, Cell::Unknown),
            )?;
            // A swap with a cell that is left out accounts for any one misread cell, so it shows nothing.
            let has_stayed = |square: &Square| before.contains(square) && after.contains(square);
            if matches!(account.played, Move::Swap(a, b) if has_stayed(&a) || has_stayed(&b)) {
                return None;
            }
            let were = before.iter().map(|&square| account.before[square]);
            // A cover can make a card look white, but gives it no other tier's colour.
            let shown =
                Look::of(&entries[template].picture).tier_among_cards().filter(|&it| it > Tier::White);
            let is_another = |cell: Cell| {
                cell != name
                    && cell.tile().is_some_and(|tile| shown.is_none_or(|tier| tier == tile.tier))
                    && self.reader.templates().has_look_of(cell)
            };
            let is_contradicted = name == Cell::Stone
                || were.chain(after.iter().map(|&square| account.after[square])).any(is_another);
            is_contradicted.then(|| SecondThought::Withdraw {
                file: entries[template].file.clone(),
                last: account.before,
            })
        })
    }

    /// The cells that were named through a cover, the most covered first.
    fn covered(&self) -> Vec<Square> {
        let cover = |square: Square| self.reading.evidence_at(square).cover.count();
        let mut covered: Vec<Square> =
            self.seen.board.size().squares().filter(|&square| cover(square) > 0).collect();
        covered.sort_by_key(|&square| Reverse(cover(square)));
        covered
    }

    /// The cells of families that were not in play. A kind that has no look yet can pass for another game's.
    fn strangers(&self) -> Vec<Square> {
        let in_play = self.game.follower.observation().families();
        let tiles = self.seen.board.tiles();
        tiles.filter(|(_, tile)| !in_play.contains(&tile.family)).map(|(square, _)| square).collect()
    }

    /// The cells of merged kinds that have become more, the highest tier first. A merge's score pops up on
    /// what it makes, so a look that was learnt there can pass for the next product, whatever that is.
    fn products(&self) -> Vec<Square> {
        let count = |board: &Board, kind: Tile| board.tiles().filter(|&(_, tile)| tile == kind).count();
        let mut products: Vec<(Square, Tile)> = self.seen.board.tiles().collect();
        products.retain(|&(square, tile)| {
            tile.tier > Tier::White
                && count(&self.seen.board, tile) > count(self.last(), tile)
                && !self.reading.evidence_at(square).is_nearly_exact
        });
        products.sort_by_key(|&(_, tile)| Reverse(tile.tier));
        products.into_iter().map(|(square, _)| square).collect()
    }

    /// The board, if a move shows some of the first few `doubted` cells to be other tiles.
    fn overruled(&self, mut doubted: Vec<Square>) -> Option<SecondThought> {
        if doubted.is_empty() {
            return None;
        }
        doubted.truncate(MOST_LEFT_OUT);
        let account = self.account(self.last(), with(&self.seen.board, &doubted, Cell::Unknown))?;
        let (mut board, mut looks) = (self.seen.board.clone(), Vec::new());
        for square in doubted.into_iter().filter(|&square| account.after[square] != self.seen.board[square]) {
            // A product with no look of its own yet is a look-alike. Otherwise the two witnesses disagree.
            let (made, look) = (account.after[square], self.look_at(square));
            let is_new = !self.reader.templates().has_look_of(made);
            if is_new && made.tile().is_some_and(|tile| look.tier_among_cards() == Some(tile.tier)) {
                board.put(square, made, board.bonus(square));
                looks.push(NewLook { cell: made, look });
            } else if made != Cell::Unknown {
                board.put(square, Cell::Unknown, 0);
            }
        }
        (board != self.seen.board).then_some(SecondThought::Overrule { board, looks })
    }
}

fn with(board: &Board, squares: &[Square], cell: Cell) -> Board {
    let mut board = board.clone();
    squares.iter().for_each(|&square| board.put(square, cell, 0));
    board
}
