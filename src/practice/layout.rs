//! Where the board and the panels beside it go in a picture. Rectangles are `[x, y, w, h]`.

use super::art::CARD_SHARE;
use crate::game::{Size, Square};

/// Places beside the board, from its top left corner, in board widths and heights. The counter's
/// digits and the preview are where the reader looks by default.
pub const COUNTER: [f32; 4] = [1.52, 0.018, 0.235, 0.09];
pub const PREVIEW: [f32; 4] = [1.16, 0.24, 0.56, 0.14];
pub const SCORE: [f32; 4] = [1.16, 0.47, 0.56, 0.11];
pub const GAME_OVER: [f32; 4] = [1.16, 0.67, 0.56, 0.13];
/// All that must be in the picture, margins included.
const STAGE: [f32; 4] = [-0.09, -0.085, 1.91, 1.17];

pub const PREVIEWED: usize = 4;

/// A place in pixels.
pub type Point = (f32, f32);
/// A place in cells, whole or not: `(column, row)`, with `(0, 0)` at the first cell's centre.
pub type Spot = (f32, f32);

pub fn spot_of(square: Square) -> Spot {
    (square.col as f32, square.row as f32)
}

pub fn centre_of([x, y, w, h]: [f32; 4]) -> Point {
    (x + w / 2.0, y + h / 2.0)
}

/// Cells are square and a whole number of pixels, so that one picture of a card serves everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    size: Size,
    corner: Point,
    pitch: f32,
}

impl Layout {
    /// The largest that fits, centred.
    pub fn new(size: Size, width: u32, height: u32) -> Layout {
        let [left, top, across, down] = STAGE;
        let (cols, rows) = (size.cols() as f32, size.rows() as f32);
        let pitch = (width as f32 / (across * cols)).min(height as f32 / (down * rows)).floor().max(1.0);
        let x = width as f32 / 2.0 - (left + across / 2.0) * cols * pitch;
        let y = height as f32 / 2.0 - (top + down / 2.0) * rows * pitch;
        Layout { size, corner: (x.round(), y.round()), pitch }
    }

    /// The width and height of the smallest picture whose cells are `pitch` pixels.
    pub fn picture_size(size: Size, pitch: u32) -> (u32, u32) {
        let [_, _, across, down] = STAGE;
        let side = |boards: f32, cells: usize| (boards * (cells as u32 * pitch) as f32) as u32 + 1;
        (side(across, size.cols()), side(down, size.rows()))
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    pub fn board(&self) -> [f32; 4] {
        let (x, y) = self.corner;
        [x, y, self.size.cols() as f32 * self.pitch, self.size.rows() as f32 * self.pitch]
    }

    /// One of the places above, in pixels.
    pub fn beside(&self, [x, y, w, h]: [f32; 4]) -> [f32; 4] {
        let [left, top, width, height] = self.board();
        [left + x * width, top + y * height, w * width, h * height]
    }

    /// The board's shorter side, which things that must not stretch are measured by.
    pub fn unit(&self) -> f32 {
        self.size.rows().min(self.size.cols()) as f32 * self.pitch
    }

    /// The side of a card in a cell of side `pitch`, with the same whole gap on all sides.
    pub fn card_side(pitch: f32) -> u32 {
        let margin = (pitch * (1.0 - CARD_SHARE) / 2.0).round().max(1.0);
        (pitch - 2.0 * margin).round().max(1.0) as u32
    }

    pub fn point(&self, (col, row): Spot) -> Point {
        (self.corner.0 + (col + 0.5) * self.pitch, self.corner.1 + (row + 0.5) * self.pitch)
    }

    pub fn spot(&self, (x, y): Point) -> Spot {
        ((x - self.corner.0) / self.pitch - 0.5, (y - self.corner.1) / self.pitch - 0.5)
    }

    /// The square under `point`, or `None` off the board.
    pub fn square(&self, point: Point) -> Option<Square> {
        let (col, row) = self.spot(point);
        let square = Square::new((row + 0.5) as usize, (col + 0.5) as usize);
        (col >= -0.5 && row >= -0.5 && self.size.contains(square)).then_some(square)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::Region;

    #[test]
    fn the_counter_and_the_preview_are_where_the_reader_looks() {
        assert_eq!(Region(COUNTER.into()), Region::COUNTER);
        assert_eq!(Region(PREVIEW.into()), Region::PREVIEW);
    }

    #[test]
    fn every_size_fits_every_window_and_its_squares_are_found_again() {
        let sizes = (3..=10).flat_map(|rows| (3..=10).filter_map(move |cols| Size::new(rows, cols)));
        for size in sizes {
            for (width, height) in [(960, 540), (333, 901), (2000, 200)] {
                let layout = Layout::new(size, width, height);
                for place in [[0.0, 0.0, 1.0, 1.0], COUNTER, PREVIEW, SCORE, GAME_OVER] {
                    let [x, y, w, h] = layout.beside(place);
                    assert!(x > 0.0 && y > 0.0 && x + w < width as f32 && y + h < height as f32, "{size}");
                }
                assert!(
                    size.squares().all(|square| layout.square(layout.point(spot_of(square))) == Some(square))
                );
                assert_eq!(layout.square(layout.point((-0.6, 0.0))), None);
            }
        }
    }
}
