//! From a screenshot to what it shows, doubts included.

use std::cmp::Reverse;

use image::RgbImage;

use super::find::{self, Found, Guide};
use super::matching::{Leeway, Matches};
use super::{Lattice, Look, Rect, Region, Templates, bounds, cores, preview, refine};
use crate::game::{Board, Cell, MAX_STEPS, Square, Tile};

/// A cell smaller than this many pixels shows too little to be read.
pub(super) const SMALLEST_CELL: f32 = 12.0;
/// The share of a cell by which a rectangle that the user gave may pass the picture's edge.
const OVERHANG: f32 = 0.5;

/// Where things are on the screen, as far as that is known beforehand.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub guide: Guide,
    pub counter: Region,
    /// A row or a column of square slots, the next drop leftmost or on top.
    pub preview: Region,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { guide: Guide::default(), counter: Region::COUNTER, preview: Region::PREVIEW }
    }
}

/// What a screen showed. It may hold doubts and matches, so it is no position yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub lattice: Lattice,
    /// `??` where in doubt.
    pub board: Board,
    /// For each cell in reading order: 0.5 to 1 if it was named, and less if not.
    pub confidence: Vec<f32>,
    pub steps: Option<u32>,
    pub drops: Option<Vec<Option<Tile>>>,
}

/// The cells of a reading that have no name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub squares: Vec<Square>,
    /// Whether no tile at all was named.
    pub all: bool,
}

impl Reading {
    pub fn unread(&self) -> Option<Unread> {
        let squares = self.board.unknown();
        (!squares.is_empty()).then(|| Unread { squares, all: self.board.tiles().next().is_none() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum FindError {
    NoBoard,
    /// None in the rectangle, or of the size, that the user gave.
    NoSuchBoard(Guide),
    /// The rectangle that the user gave is not inside a picture of this size.
    RectOutside {
        rect: Rect,
        width: u32,
        height: u32,
    },
    CellsTooSmall,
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

    /// The board in a screenshot. Of several, it is the one whose tiles have been taught.
    pub fn find(&self, screenshot: &RgbImage) -> Result<Found, FindError> {
        let guide = self.layout.guide;
        if let Some(rect) = guide.rect {
            let cells = guide.size.map_or(6, |size| size.rows().max(size.cols())) as f32;
            if !bounds(screenshot).contains(rect.scaled(1.0 - 2.0 * OVERHANG / cells)) {
                return Err(FindError::RectOutside {
                    rect,
                    width: screenshot.width(),
                    height: screenshot.height(),
                });
            }
        }
        let candidates = find::boards(screenshot, &guide);
        let none = if guide == Guide::default() { FindError::NoBoard } else { FindError::NoSuchBoard(guide) };
        let found = refine::choose(screenshot, candidates, &guide, &self.templates).ok_or(none)?;
        let cell = found.lattice.cell(Square::new(0, 0));
        if cell.w.min(cell.h) < SMALLEST_CELL { Err(FindError::CellsTooSmall) } else { Ok(found) }
    }

    pub fn read(&self, screenshot: &RgbImage, found: &Found) -> Reading {
        let lattice = found.lattice;
        let previews = preview::divisions(screenshot, self.layout.preview, lattice.rect);
        let cells = lattice.size.squares().map(|square| (lattice.cell(square), Leeway::AT_REST));
        let slots = previews.iter().flatten().map(|&slot| (slot, Leeway::WIDE));
        let matches = self.templates.match_cells(screenshot, &cells.chain(slots).collect::<Vec<_>>());
        let (on_board, in_previews) = matches.split_at(lattice.size.area());

        let mut board = Board::from_fn(lattice.size, |square| on_board[lattice.size.index(square)].name());
        let mut confidence: Vec<f32> = on_board.iter().map(Matches::confidence).collect();
        for &square in &found.holes {
            let index = lattice.size.index(square);
            if on_board[index].claims().next().is_none() && !is_untaught_card(screenshot, &lattice, square) {
                board.put(square, Cell::Hole, 0);
                confidence[index] = 0.5;
            }
        }
        let digits = self.templates.digits();
        let tiles: Vec<(Square, Tile)> = board.tiles().collect();
        let badges = cores::each(&tiles, |&(square, _)| digits.read_badge(screenshot, lattice.cell(square)));
        for ((square, tile), badge) in tiles.into_iter().zip(badges) {
            board.put(square, Cell::Tile(tile), badge.unwrap_or(0));
        }
        let steps = digits.read_counter(screenshot, self.layout.counter.beside(lattice.rect));
        Reading {
            lattice,
            board,
            confidence,
            steps: steps.filter(|&steps| steps <= MAX_STEPS),
            drops: drops(&previews, in_previews),
        }
    }
}

/// By the division of the preview in which most tiles are named, if any are.
fn drops(divisions: &[Vec<Rect>], matches: &[Matches]) -> Option<Vec<Option<Tile>>> {
    let mut tiles = matches.iter().map(|slot| slot.name().tile());
    let readings = divisions.iter().map(|slots| tiles.by_ref().take(slots.len()).collect::<Vec<_>>());
    let named = |drops: &Vec<Option<Tile>>| drops.iter().flatten().count();
    readings.filter(|drops| named(drops) > 0).max_by_key(|drops| (named(drops), Reverse(drops.len())))
}

/// On a board of cards, a card is `??` however unlike the other cells the finder thought it.
fn is_untaught_card(screenshot: &RgbImage, lattice: &Lattice, square: Square) -> bool {
    let is_card = |&square: &Square| Look::cut(screenshot, lattice.cell(square)).card_tier().is_some();
    let middle_row = || lattice.size.squares().filter(|square| square.row == lattice.size.rows() / 2);
    is_card(&square) && 2 * middle_row().filter(is_card).count() >= lattice.size.cols()
}
