//! Where the board is in a screenshot, by the finder and by what was taught.

use image::RgbImage;

use super::find::{self, Found, Guide, Oversized, Side};
use super::geometry::SMALLEST_CELL;
use super::slant::Slant;
use super::tuning::slant::LOSES_LINES;
use super::{Framing, Orientation, Reader, Rect, bounds, refine, upright};
use crate::game::{Board, Cell, Square};

/// The share of a cell by which a rectangle that the user gave may pass the picture's edge.
const OVERHANG: f32 = 0.5;
/// A smaller board is a part of a larger one if this share of its tiles is the same there. A move
/// leaves more than that, and two deals of three families share about a third.
const SAME_TILES: f32 = 0.6;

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
    /// Straightening it failed, and as it lies only a part of it may have been found.
    Askew,
    /// The picture's edge cuts a row or a column on this side.
    CutOff(Side),
    TooLarge(Oversized),
}

/// A screenshot that has been set upright, and the board in it.
#[derive(Clone)]
pub struct Upright {
    pub picture: RgbImage,
    pub found: Found,
    /// What was done to the screenshot.
    pub framing: Framing,
}

impl Upright {
    /// Where the board is in the screenshot as it came, if that had to be turned or straightened.
    pub fn turned_from(&self) -> Option<Rect> {
        (!self.framing.is_as_it_came())
            .then(|| self.framing.source(self.found.lattice.rect, bounds(&self.picture)))
    }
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
        let candidates = find::boards(screenshot, &guide).map_err(FindError::TooLarge)?;
        let none = if guide == Guide::default() { FindError::NoBoard } else { FindError::NoSuchBoard(guide) };
        let found = refine::choose(screenshot, candidates, &guide, self.templates()).ok_or(none)?;
        let cell = found.lattice.cell(Square::new(0, 0));
        if cell.w.min(cell.h) < SMALLEST_CELL {
            return Err(FindError::CellsTooSmall);
        }
        if guide == Guide::default() {
            found.completed(screenshot).map_err(FindError::CutOff)
        } else {
            Ok(found)
        }
    }

    /// The board in a screenshot that may be askew.
    pub fn find_straight(&self, screenshot: RgbImage) -> Result<Upright, FindError> {
        let found = self.find(&screenshot);
        Ok(match self.straighten(&screenshot, &found)? {
            Some(straight) => straight,
            None => Upright { picture: screenshot, found: found?, framing: Framing::default() },
        })
    }

    /// The board in a screenshot that may be askew, turned or flipped.
    pub fn find_upright(&self, screenshot: RgbImage) -> Result<Upright, FindError> {
        let straight = self.find_straight(screenshot)?;
        let orientation = self.orientation(&straight.picture, &straight.found);
        Ok(self.turn(straight, orientation))
    }

    /// The screenshot straightened, if that shows more of a board than was `found` in it as it lies.
    pub fn straighten(
        &self,
        screenshot: &RgbImage,
        found: &Result<Found, FindError>,
    ) -> Result<Option<Upright>, FindError> {
        let around = |found: &Found| {
            let cell = found.lattice.cell(Square::new(0, 0));
            found.lattice.rect.grown(cell.w / 4.0, cell.h / 4.0).within(bounds(screenshot))
        };
        let area = found.as_ref().ok().and_then(around).unwrap_or(bounds(screenshot));
        let is_free = self.layout().guide.rect.is_none();
        let Some(rough) = is_free.then(|| Slant::of(screenshot, area)).flatten() else { return Ok(None) };
        let by = |slant: Slant| {
            let picture = slant.straightened(screenshot);
            let framing = Framing { slant: Some(slant), ..Framing::default() };
            self.find(&picture).map(|found| Upright { picture, found, framing })
        };
        // The first area was the whole picture, or a part of the board.
        let straight = by(rough).map(|first| {
            let rest = around(&first.found).and_then(|area| Slant::of(&first.picture, area));
            rest.and_then(|rest| by(rough.then(rest)).ok()).unwrap_or(first)
        });
        match (straight, found) {
            (Ok(straight), Ok(found)) if straight.found.strength < found.strength => Ok(None),
            (Ok(straight), _) => Ok(Some(straight)),
            (Err(FindError::NoBoard), Ok(_)) if rough.moves(area) >= LOSES_LINES => Err(FindError::Askew),
            (Err(cut @ FindError::CutOff(_)), _) => Err(cut),
            (Err(_), _) => Ok(None),
        }
    }

    /// What sets upright the screenshot in which the board was `found`.
    pub fn orientation(&self, screenshot: &RgbImage, found: &Found) -> Orientation {
        upright::orientation(screenshot, found.lattice, self.templates(), self.layout())
    }

    /// Turns a screenshot and the board that was found in it.
    pub fn turn(&self, upright: Upright, orientation: Orientation) -> Upright {
        if orientation == Orientation::UPRIGHT {
            return upright;
        }
        let Upright { picture: screenshot, found, framing } = upright;
        let turned = Found {
            lattice: orientation.lattice(found.lattice, bounds(&screenshot)),
            holes: found.holes.iter().map(|&hole| orientation.square(hole, found.lattice.size)).collect(),
            ..found
        };
        let picture = orientation.picture(screenshot);
        // Only now can the templates centre the grid on the tiles.
        let refined = refine::choose(&picture, vec![turned.clone()], &self.layout().guide, self.templates());
        Upright { picture, found: refined.unwrap_or(turned), framing: framing.turned(orientation) }
    }
}

/// A side on which `part` lacks rows or columns, if it is `whole` without some, give or take a move.
pub fn missing_side(part: &Board, whole: &Board) -> Option<Side> {
    let rows = whole.size().rows().checked_sub(part.size().rows())?;
    let cols = whole.size().cols().checked_sub(part.size().cols())?;
    let shared = |&(down, right): &(usize, usize)| {
        let is_there =
            |&(at, tile): &(Square, _)| whole[Square::new(at.row + down, at.col + right)] == Cell::Tile(tile);
        part.tiles().filter(is_there).count()
    };
    let (down, right) =
        (0..=rows).flat_map(|down| (0..=cols).map(move |right| (down, right))).max_by_key(shared)?;
    let is_part = shared(&(down, right)) as f32 >= SAME_TILES * part.size().area() as f32;
    let sides =
        [(Side::Top, down), (Side::Bottom, rows - down), (Side::Left, right), (Side::Right, cols - right)];
    sides.into_iter().find(|&(_, lines)| is_part && lines > 0).map(|(side, _)| side)
}

#[cfg(test)]
mod tests;
