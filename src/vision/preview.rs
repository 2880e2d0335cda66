//! The slots in which the coming drops are shown.

use image::RgbImage;

use super::geometry::SMALLEST_CELL;
use super::{Rect, Region, bounds};

/// The most tiles that a preview shows.
const LONGEST: usize = 12;

/// The ways of dividing the preview into a row or a column of squares, the next drop first in each.
/// None unless the picture holds it.
///
/// A region is in board widths and heights, so beside an oblong board it is stretched. It may have
/// been marked there, or on a square board, and then the numbers of slots differ.
pub fn divisions(screenshot: &RgbImage, region: Region, board: Rect) -> Vec<Vec<Rect>> {
    let area = region.beside(board);
    if !bounds(screenshot).contains(area.scaled(0.95)) || area.w.min(area.h) < SMALLEST_CELL {
        return Vec::new();
    }
    let count = |long: f32, short: f32| ((long / short).round() as usize).clamp(1, LONGEST);
    let mut counts =
        [area, region.0].map(|shape| (count(shape.w, shape.h), count(shape.h, shape.w))).to_vec();
    counts.dedup();
    counts.into_iter().map(|(across, down)| slots(area, across, down)).collect()
}

fn slots(area: Rect, across: usize, down: usize) -> Vec<Rect> {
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
