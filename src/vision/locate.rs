//! Where the board is in a screenshot, by the finder and by what was taught.

use image::RgbImage;

use super::find::{self, Found, Guide};
use super::geometry::SMALLEST_CELL;
use super::{Reader, Rect, bounds, refine};
use crate::game::Square;

/// The share of a cell by which a rectangle that the user gave may pass the picture's edge.
const OVERHANG: f32 = 0.5;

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

impl Reader {
    /// The board in a screenshot. Of several, it is the one whose tiles have been taught.
    pub fn find(&self, screenshot: &RgbImage) -> Result<Found, FindError> {
        let guide = self.layout().guide;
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
        let found = refine::choose(screenshot, candidates, &guide, self.templates()).ok_or(none)?;
        let cell = found.lattice.cell(Square::new(0, 0));
        if cell.w.min(cell.h) < SMALLEST_CELL { Err(FindError::CellsTooSmall) } else { Ok(found) }
    }
}
