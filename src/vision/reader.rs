//! From a screenshot to what it shows, doubts included.

use std::sync::Arc;

use image::RgbImage;

use super::evidence::Evidence;
use super::filter::Filter;
use super::find::Found;
use super::matching::{Covers, Leeway, Matches};
use super::memo::Memo;
use super::resample::{bounds, cut_without};
use super::shades::Shades;
use super::{Lattice, Layout, Look, Rect, Templates, cores, counter, preview};
use crate::game::{Board, Cell, MAX_STEPS, Square, Tile};

/// What a screen showed. It may hold doubts and matches, so it is no position yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub lattice: Lattice,
    /// `??` where in doubt.
    pub board: Board,
    /// For each cell in reading order: 0.5 to 1 if it was named, and less if not.
    pub confidence: Vec<f32>,
    /// For each cell in reading order.
    pub evidence: Vec<Evidence>,
    pub steps: Option<u32>,
    pub drops: Option<Vec<Option<Tile>>>,
    /// Whether the letters are those of the built-in tiles, and not the folder's.
    pub is_builtin: bool,
    /// What the screen does to the game's colours.
    pub filter: Filter,
}

/// The cells of a reading that have no name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub squares: Vec<Square>,
    /// Whether no tile at all was named.
    pub all: bool,
    /// Whether the screen's filter hides what tier a card is.
    pub for_colour: bool,
}

impl Reading {
    /// Of a board that has been found, and not read yet.
    pub fn unread_at(lattice: Lattice) -> Reading {
        let (board, cells) = (Board::from_fn(lattice.size, |_| Cell::Unknown), lattice.size.area());
        let (confidence, evidence) = (vec![0.0; cells], vec![Evidence::default(); cells]);
        Reading {
            lattice,
            board,
            confidence,
            evidence,
            steps: None,
            drops: None,
            is_builtin: false,
            filter: Filter::default(),
        }
    }

    /// The picture of a cell of the `screenshot` that was read, in the game's own colours.
    pub fn look(&self, screenshot: &RgbImage, square: Square) -> Look {
        Look::without(&self.filter, screenshot, self.lattice.cell(square))
    }

    /// The cells that something lies on, named or not.
    pub fn covered(&self) -> Unread {
        let is_covered = |&square: &Square| {
            self.board[square] == Cell::Unknown || self.evidence_at(square).cover.count() > 0
        };
        Unread {
            squares: self.board.size().squares().filter(is_covered).collect(),
            all: false,
            for_colour: false,
        }
    }

    /// Whether more tiles are named than cells are unread.
    pub fn shows_a_board(&self) -> bool {
        self.board.tiles().count() > self.board.unknown().len()
    }

    pub fn evidence_at(&self, square: Square) -> &Evidence {
        &self.evidence[self.board.size().index(square)]
    }

    pub fn unread(&self) -> Option<Unread> {
        let squares = self.board.unknown();
        let (all, for_colour) = (self.board.tiles().next().is_none(), self.filter.doubts_tiers());
        (!squares.is_empty()).then_some(Unread { squares, all, for_colour })
    }
}

#[derive(Clone, Debug)]
pub struct Reader {
    templates: Templates,
    layout: Layout,
}

impl Reader {
    pub fn new(templates: Templates, layout: Layout) -> Reader {
        Reader { templates, layout }
    }

    pub fn templates(&self) -> &Templates {
        &self.templates
    }

    pub fn templates_mut(&mut self) -> &mut Templates {
        &mut self.templates
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn read(&self, screenshot: &RgbImage, found: &Found) -> Reading {
        self.read_under(Covers::ANY, screenshot, found)
    }

    /// The parts of a screenshot that a reading depends on.
    pub fn watched(&self, found: &Found) -> [Rect; 3] {
        let board = found.lattice.rect;
        [board, self.layout.counter.beside(board), self.layout.preview.beside(board)]
    }

    pub fn read_under(&self, covers: Covers, screenshot: &RgbImage, found: &Found) -> Reading {
        self.read_with(covers, screenshot, found, &mut Memo::default())
    }

    /// As [`Reader::read_under`], for one frame after another.
    pub fn read_next(
        &self,
        covers: Covers,
        frame: &Arc<RgbImage>,
        found: &Found,
        memo: &mut Memo,
    ) -> Reading {
        memo.check_counter(frame, counter::searched(&self.layout, found.lattice.rect));
        let reading = self.read_with(covers, frame, found, memo);
        memo.keep(frame);
        reading
    }

    fn read_with(&self, covers: Covers, screenshot: &RgbImage, found: &Found, memo: &mut Memo) -> Reading {
        let lattice = found.lattice;
        let previews = preview::divisions(screenshot, &self.layout, lattice.rect);
        let cells = lattice.size.squares().map(|square| (lattice.cell(square), Leeway::AT_REST));
        let slots = previews.iter().flatten().map(|&slot| (slot, Leeway::WIDE));
        let places: Vec<_> = cells.chain(slots).collect();
        let matches = self.templates.match_under(covers, screenshot, &places, memo);
        let filter = memo.filter();
        let (on_board, in_previews) = matches.split_at(lattice.size.area());

        let mut board = Board::from_fn(lattice.size, |square| on_board[lattice.size.index(square)].name());
        let mut confidence: Vec<f32> = on_board.iter().map(Matches::confidence).collect();
        for &square in &found.holes {
            let index = lattice.size.index(square);
            // The board may have been found in mid-move, with a gap where a card has fallen since.
            let look = || Look::without(&filter, screenshot, lattice.cell(square));
            if on_board[index].claims().next().is_none() && !Shades::USUAL.is_surely_a_card(&look()) {
                board.put(square, Cell::Hole, 0);
                confidence[index] = 0.5;
            }
        }
        let digits = self.templates.digits();
        // A frame that is only glanced at for what has changed needs no badges.
        let is_wanted = covers.most == usize::MAX || board.unknown().is_empty();
        let tiles: Vec<(Square, Tile)> = board.tiles().filter(|_| is_wanted).collect();
        let badges = cores::each(&tiles, |&(square, _)| {
            let known = memo.badges[lattice.size.index(square)];
            known.unwrap_or_else(|| match lattice.cell(square) {
                cell if filter.changes_nothing() => digits.read_badge(screenshot, cell).unwrap_or(0),
                // A badge is told by its gold.
                cell => {
                    let card = cut_without(&filter, screenshot, cell, cell.h as u32, cell.h as u32);
                    digits.read_badge(&card, bounds(&card)).unwrap_or(0)
                }
            })
        });
        for ((square, tile), badge) in tiles.into_iter().zip(badges) {
            board.put(square, Cell::Tile(tile), badge);
            memo.badges[lattice.size.index(square)] = Some(badge);
        }
        let read_counter = || counter::read(digits, screenshot, &self.layout, lattice.rect);
        let steps = memo.counter.get_or_insert_with(read_counter).map(|number| number.value);
        Reading {
            lattice,
            board,
            confidence,
            evidence: on_board.iter().map(Evidence::of).collect(),
            steps: steps.filter(|&steps| steps <= MAX_STEPS),
            drops: preview::drops(&previews, in_previews),
            is_builtin: memo.is_builtin,
            filter,
        }
    }
}
