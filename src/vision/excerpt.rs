//! What of a frame is surely the game. Any source may show something private, beside the game or in its place.

use image::{Rgb, RgbImage};

use super::find::Found;
use super::matching::{GRID, Mask};
use super::patch::CELL;
use super::{Reader, Reading, Rect, bounds, counter};
use crate::game::Cell;

/// A frame that is black but for what was read in it. Only a reader can make one, from the very frame that it read.
pub struct Excerpt {
    picture: RgbImage,
    reading: Reading,
}

impl Excerpt {
    pub fn picture(&self) -> &RgbImage {
        &self.picture
    }

    /// Whether all that was read in it was read so in `earlier`, as when a tile is held over the board.
    pub fn adds_nothing_to(&self, earlier: &Excerpt) -> bool {
        let (ours, theirs) = (&self.reading, &earlier.reading);
        let is_known = |(square, cell)| cell == Cell::Unknown || theirs.board[square] == cell;
        ours.board.size() == theirs.board.size()
            && ours.board.cells().all(is_known)
            && (ours.steps.is_none() || ours.steps == theirs.steps)
            && (ours.drops.is_none() || ours.drops == theirs.drops)
    }
}

impl Reader {
    /// `None` if the upright `frame` shows no board where one was `found`.
    pub fn excerpt(&self, frame: &RgbImage, found: &Found) -> Option<Excerpt> {
        let reading = Some(self.read(frame, found)).filter(Reading::shows_a_board)?;
        let (board, mut picture) = (reading.lattice.rect, RgbImage::new(frame.width(), frame.height()));
        for (square, _) in reading.board.cells().filter(|&(_, cell)| cell != Cell::Unknown) {
            copy(frame, &mut picture, reading.lattice.cell(square), reading.evidence_at(square).cover);
        }
        let counter = counter::read(self.templates().digits(), frame, self.layout(), board);
        let preview = reading.drops.as_ref().map(|_| self.layout().preview.beside(board));
        for area in counter.map(|number| number.area).into_iter().chain(preview) {
            copy(frame, &mut picture, area, Mask::NONE);
        }
        Some(Excerpt { picture, reading })
    }
}

/// A `cover` is left out, since it may be the edge of a message or of another window.
fn copy(from: &RgbImage, to: &mut RgbImage, area: Rect, cover: Mask) {
    let Some(inside) = area.within(bounds(from)) else { return };
    let point = |share: f32| ((share * CELL as f32) as usize).saturating_sub((CELL - GRID) / 2).min(GRID - 1);
    for y in inside.y.round() as u32..inside.bottom().round() as u32 {
        let row = point((y as f32 - area.y) / area.h);
        for x in inside.x.round() as u32..inside.right().round() as u32 {
            let is_covered = cover.has(row, point((x as f32 - area.x) / area.w));
            to[(x, y)] = if is_covered { Rgb([0; 3]) } else { from[(x, y)] };
        }
    }
}
