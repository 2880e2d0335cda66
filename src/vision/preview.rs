//! The slots in which the coming drops are shown.

use std::cmp::Reverse;

use image::RgbImage;

use super::geometry::SMALLEST_CELL;
use super::layout::{Layout, Slots};
use super::matching::Matches;
use super::{Rect, bounds};
use crate::game::Tile;

/// The most tiles that a preview shows.
const LONGEST: usize = 12;

/// The ways of dividing the preview into a row or a column of squares, the next drop first in each.
/// None unless the picture holds it.
///
/// A region is in board widths and heights, so beside an oblong board it is stretched. It may have
/// been marked there, or on a square board, and then the numbers of slots differ.
pub fn divisions(screenshot: &RgbImage, layout: &Layout, board: Rect) -> Vec<Vec<Rect>> {
    let (region, area) = (layout.preview, layout.preview.beside(board));
    if !bounds(screenshot).contains(area.scaled(0.95)) || area.w.min(area.h) < SMALLEST_CELL {
        return Vec::new();
    }
    if let Some(slots) = layout.slots {
        return vec![spread(area, slots)];
    }
    let count = |long: f32, short: f32| ((long / short).round() as usize).clamp(1, LONGEST);
    let mut counts =
        [area, region.0].map(|shape| (count(shape.w, shape.h), count(shape.h, shape.w))).to_vec();
    counts.dedup();
    counts.into_iter().map(|(across, down)| slots(area, across, down)).collect()
}

/// By the division of the preview in which most tiles are named, if any are.
pub fn drops(divisions: &[Vec<Rect>], matches: &[Matches]) -> Option<Vec<Option<Tile>>> {
    let mut tiles = matches.iter().map(|slot| slot.name().tile());
    let readings = divisions.iter().map(|slots| tiles.by_ref().take(slots.len()).collect::<Vec<_>>());
    let named = |drops: &Vec<Option<Tile>>| drops.iter().flatten().count();
    readings.filter(|drops| named(drops) > 0).max_by_key(|drops| (named(drops), Reverse(drops.len())))
}

fn spread(area: Rect, Slots { count, reversed }: Slots) -> Vec<Rect> {
    let side = area.w.min(area.h);
    let slot = |index: usize| {
        let share = if reversed { count - 1 - index } else { index } as f32 / (count - 1).max(1) as f32;
        Rect { x: area.x + share * (area.w - side), y: area.y + share * (area.h - side), w: side, h: side }
    };
    (0..count).map(slot).collect()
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
