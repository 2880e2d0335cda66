//! Rows and columns of known tiles outside the board, any of which may be the preview.

use image::RgbImage;

use super::colour::Colour;
use super::geometry::SMALLEST_CELL;
use super::layout::Slots;
use super::matching::Leeway;
use super::resample::resample;
use super::{Lattice, Reading, Rect, Region, Templates, bounds};
use crate::game::{Board, Tier, Tile};

/// The sizes at which tiles are sought, in cells. The matcher bridges the steps between them.
const SIZES: [f32; 7] = [0.4, 0.48, 0.57, 0.68, 0.81, 0.96, 1.12];
/// A tile is first compared as this many blocks each way, which leave out half a block all round.
const BLOCKS: usize = 4;
/// The places tried across a tile. Two make a block.
const STEPS: usize = 2 * (BLOCKS + 1);
/// A place is worth matching if its blocks differ from a tile's by less than this share of that
/// tile's own variation. A plain patch of the card's colour differs by all of it.
const ALIKE: f32 = 0.6;
/// The most places that are matched, which bounds the work beside a gallery.
const MOST_PLACES: usize = 32;
/// The furthest that one slot is from the next, in tiles.
const WIDEST_PITCH: f32 = 1.8;
/// How far a slot may be out of line or of another size, in tiles.
const ASKEW: f32 = 0.2;

type Blocks = [Colour; BLOCKS * BLOCKS];

/// Each row or column of two or more of the tiles that can drop onto `board`, read both ways.
pub fn tile_rows(
    templates: &Templates,
    picture: &RgbImage,
    &Reading { lattice, ref board, filter, .. }: &Reading,
) -> Vec<(Region, Slots)> {
    let places: Vec<_> =
        likely_places(picture, lattice, board).into_iter().map(|it| (it, Leeway::WIDE)).collect();
    let matches = templates.match_places(picture, &places, filter);
    let named = matches.iter().zip(&places).filter_map(|(matches, (place, _))| {
        matches
            .certain()
            .filter(|found| found.name.tile().is_some())
            .map(|found| found.pose.applied_to(*place))
    });
    let mut tiles: Vec<Rect> = named.collect();
    tiles.sort_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y)));

    let mut rows = Vec::new();
    for (right, down) in [(1.0, 0.0), (0.0, 1.0)] {
        let follows = |from: &Rect, to: &Rect| {
            let (dx, dy) = ((to.x - from.x) / from.w, (to.y - from.y) / from.h);
            (1.0 - ASKEW..WIDEST_PITCH).contains(&(dx * right + dy * down))
                && (dx * down + dy * right).abs().max((to.w / from.w - 1.0).abs()) <= ASKEW
        };
        for &first in tiles.iter().filter(|tile| !tiles.iter().any(|before| follows(before, tile))) {
            let next = |last: &Rect| tiles.iter().copied().find(|tile| follows(last, tile));
            let row: Vec<Rect> = std::iter::successors(Some(first), next).collect();
            let region = Region::of(row.iter().copied().fold(first, Rect::union), lattice.rect);
            let ways = [false, true].map(|reversed| (region, Slots { count: row.len(), reversed }));
            rows.extend(ways.into_iter().filter(|_| row.len() > 1));
        }
    }
    rows
}

/// The places that look most like a white or green tile of the board, none overlapping another.
fn likely_places(picture: &RgbImage, lattice: Lattice, board: &Board) -> Vec<Rect> {
    let Some(area) = Region::SURROUNDINGS.beside(lattice.rect).within(bounds(picture)) else {
        return Vec::new();
    };
    let mut kinds: Vec<(Tile, Blocks, f32)> = Vec::new();
    for (square, tile) in board.tiles().filter(|(_, tile)| tile.tier <= Tier::Green) {
        if kinds.iter().all(|kind| kind.0 != tile) {
            let middle = lattice.cell(square).scaled(BLOCKS as f32 / (BLOCKS + 1) as f32);
            let samples = resample(picture, middle, BLOCKS, BLOCKS);
            let mean = samples.iter().copied().sum::<Colour>() / samples.len() as f32;
            let variation = samples.iter().map(|&colour| (colour - mean).energy()).sum();
            kinds.push((tile, std::array::from_fn(|index| samples[index]), variation));
        }
    }

    let cell = lattice.rect.h / lattice.size.rows() as f32;
    let mut places: Vec<(f32, Rect)> = Vec::new();
    for side in SIZES.map(|size| size * cell).into_iter().filter(|&side| side >= SMALLEST_CELL) {
        let step = side / STEPS as f32;
        let (across, down) = ((area.w / step) as usize, (area.h / step) as usize);
        if across.min(down) < STEPS {
            continue;
        }
        let covered = Rect { w: across as f32 * step, h: down as f32 * step, ..area };
        let samples = resample(picture, covered, across, down);
        let block = |at: usize| {
            (samples[at] + samples[at + 1] + samples[at + across] + samples[at + across + 1]) / 4.0
        };
        let blocks: Vec<Colour> = (0..samples.len() - across - 1).map(block).collect();
        for (x, y) in (0..=down - STEPS).flat_map(|y| (0..=across - STEPS).map(move |x| (x, y))) {
            let rect = Rect { x: area.x + x as f32 * step, y: area.y + y as f32 * step, w: side, h: side };
            let seen =
                |index: usize| blocks[(y + 1 + 2 * (index / BLOCKS)) * across + x + 1 + 2 * (index % BLOCKS)];
            let unlikeness = |(_, kind, variation): &(Tile, Blocks, f32)| {
                let sum = kind.iter().enumerate().try_fold(0.0, |sum, (index, &colour)| {
                    Some(sum + (seen(index) - colour).energy()).filter(|&sum| sum < ALIKE * variation)
                });
                Some(sum? / variation)
            };
            if rect.scaled(0.7).within(lattice.rect).is_none() {
                places
                    .extend(kinds.iter().filter_map(unlikeness).reduce(f32::min).map(|least| (least, rect)));
            }
        }
    }
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best: Vec<Rect> = Vec::new();
    for (_, rect) in places {
        if best.len() < MOST_PLACES
            && best.iter().all(|other| other.scaled(0.7).within(rect.scaled(0.7)).is_none())
        {
            best.push(rect);
        }
    }
    best
}
