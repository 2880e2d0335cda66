//! From a screenshot to what it shows, doubts included.

use image::RgbImage;

use super::find::{self, Found, Guide};
use super::matching::{Leeway, Matches, Patch};
use super::{Lattice, Look, Rect, Region, Templates, bounds, refine};
use crate::game::{Board, Cell, MAX_STEPS, Square, Tile};

/// A cell smaller than this many pixels shows too little to be read.
const SMALLEST_CELL: f32 = 12.0;
/// The share of a cell by which a rectangle that the user gave may pass the picture's edge.
const OVERHANG: f32 = 0.5;
/// The most tiles that a preview shows.
const LONGEST_PREVIEW: usize = 12;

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
        let cells = lattice.size.squares().map(|square| (lattice.cell(square), Leeway::AT_REST));
        let slots = self.preview_slots(screenshot, &lattice).into_iter().map(|slot| (slot, Leeway::WIDE));
        let patches: Vec<_> =
            cells.chain(slots).map(|(rect, leeway)| (Patch::cut(screenshot, rect), leeway)).collect();
        let matches = self
            .templates
            .match_cells(&patches.iter().map(|(patch, leeway)| (patch, *leeway)).collect::<Vec<_>>());
        let (on_board, in_preview) = matches.split_at(lattice.size.area());

        let digits = self.templates.digits();
        let mut board = Board::from_fn(lattice.size, |_| Cell::Unknown);
        let mut confidence: Vec<f32> = on_board.iter().map(Matches::confidence).collect();
        for (square, matches) in lattice.size.squares().zip(on_board) {
            match matches.name() {
                Cell::Unknown
                    if found.holes.contains(&square)
                        && matches.claims().next().is_none()
                        && !is_card(screenshot, lattice.cell(square)) =>
                {
                    board.put(square, Cell::Hole, 0);
                    confidence[lattice.size.index(square)] = 0.5;
                }
                tile @ Cell::Tile(_) => {
                    board.put(square, tile, digits.read_badge(screenshot, lattice.cell(square)).unwrap_or(0))
                }
                other => board.put(square, other, 0),
            }
        }
        let steps = digits.read_counter(screenshot, self.layout.counter.beside(lattice.rect));
        let drops: Vec<Option<Tile>> = in_preview.iter().map(|slot| slot.name().tile()).collect();
        Reading {
            lattice,
            board,
            confidence,
            steps: steps.filter(|&steps| steps <= MAX_STEPS),
            drops: drops.iter().any(Option::is_some).then_some(drops),
        }
    }

    /// What the preview's slots show, next first, be it tiles or only scenery.
    pub fn preview_looks(&self, screenshot: &RgbImage, lattice: &Lattice) -> Vec<Look> {
        self.preview_slots(screenshot, lattice).into_iter().map(|slot| Look::cut(screenshot, slot)).collect()
    }

    /// Empty unless the picture holds them all.
    fn preview_slots(&self, screenshot: &RgbImage, lattice: &Lattice) -> Vec<Rect> {
        let area = self.layout.preview.beside(lattice.rect);
        if !bounds(screenshot).contains(area.scaled(0.95)) || area.w.min(area.h) < SMALLEST_CELL {
            return Vec::new();
        }
        let count = |long: f32, short: f32| ((long / short).round() as usize).clamp(1, LONGEST_PREVIEW);
        let (across, down) = (count(area.w, area.h), count(area.h, area.w));
        let (w, h) = (area.w / across as f32, area.h / down as f32);
        let side = w.min(h);
        let slot = |index: usize| {
            let (col, row) = ((index % across) as f32, (index / across) as f32);
            Rect {
                x: area.x + (col + 0.5) * w - side / 2.0,
                y: area.y + (row + 0.5) * h - side / 2.0,
                w: side,
                h: side,
            }
        };
        (0..across * down).map(slot).collect()
    }
}

/// An untaught card is `??`, however unlike the other cells the finder thought it.
fn is_card(screenshot: &RgbImage, cell: Rect) -> bool {
    Look::cut(screenshot, cell).card_tier().is_some()
}
