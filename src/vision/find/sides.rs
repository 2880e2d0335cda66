//! Whether a board really ends at its sides. Tiles may go on past one, off the picture or under a
//! cover; and its outermost row may be no tiles at all, but portraits or buttons.

use image::RgbImage;

use super::grid::{Axis, Grid, X, Y};
use crate::vision::colour::Colour;
use crate::vision::resample::resample;
use crate::vision::tuning::sides::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Left, Side::Right, Side::Top, Side::Bottom];

    /// The axis along which it is crossed.
    pub(super) fn axis(self) -> usize {
        if matches!(self, Side::Left | Side::Right) { X } else { Y }
    }

    fn is_far(self) -> bool {
        matches!(self, Side::Right | Side::Bottom)
    }

    /// `grid` with `lines` more rows or columns on this side.
    pub(super) fn moved(self, mut grid: Grid, lines: isize) -> Grid {
        let axis = &mut grid.0[self.axis()];
        axis.count = axis.count.saturating_add_signed(lines);
        *axis = axis.shifted(if self.is_far() { 0.0 } else { -lines as f32 });
        grid
    }

    /// The outermost row or column of `grid`.
    pub(super) fn line(self, mut grid: Grid) -> Grid {
        let axis = &mut grid.0[self.axis()];
        let first = if self.is_far() { axis.count - 1 } else { 0 };
        *axis = axis.part(first..first + 1);
        grid
    }
}

/// What lies just past one side of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    Nothing,
    /// More tiles, which the picture's edge cuts.
    CutTiles,
    /// More tiles, partly under something.
    CoveredTiles,
}

pub fn beyond(image: &RgbImage, board: Grid, side: Side) -> Beyond {
    let line = side.line(side.moved(board, 1));
    let (across, limit) = (line.0[side.axis()], [image.width(), image.height()][side.axis()] as f32);
    let shown = if side.is_far() { limit - across.start } else { across.end() } / across.pitch;
    let repeats = |from, to| Slices { image, side, from, to }.repeat(line, board);
    if shown >= 1.0 - RIM {
        let is_covered = repeats(RIM, UNCOVERED) || repeats(1.0 - UNCOVERED, 1.0 - RIM);
        if is_covered { Beyond::CoveredTiles } else { Beyond::Nothing }
    } else if shown >= THINNEST && repeats(RIM, shown.min(THICKEST)) {
        Beyond::CutTiles
    } else {
        Beyond::Nothing
    }
}

/// Whether the outermost line of `board` shows tiles like the others through or around a cover.
pub fn shows_covered_tiles(image: &RgbImage, board: Grid, side: Side) -> bool {
    let (line, rest) = (side.line(board), side.moved(board, -1));
    let slices = |from, to| Slices { image, side, from, to };
    let whole = slices(RIM, 1.0 - RIM);
    slices(RIM, THINNEST).repeat(line, rest)
        || slices(1.0 - THINNEST, 1.0 - RIM).repeat(line, rest)
        || most_have_a_match(&whole.of(line), &whole.of(rest), |a, b| correlation(a, b) >= SAME_SHAPE)
}

/// The same slice of every cell, parallel to a side: `from` and `to` are shares of a cell, outwards.
struct Slices<'a> {
    image: &'a RgbImage,
    side: Side,
    from: f32,
    to: f32,
}

struct Slice {
    samples: Vec<Colour>,
    /// The squared variation along the side. A frame or a horizon has none.
    detail: f32,
}

impl Slices<'_> {
    /// Whether most cells of `line` show in this slice what some cell of `board` does.
    fn repeat(&self, line: Grid, board: Grid) -> bool {
        most_have_a_match(&self.of(line), &self.of(board), |a, b| {
            let difference: f32 = a.samples.iter().zip(&b.samples).map(|(&a, &b)| (a - b).energy()).sum();
            let plain = 3.0 * PLAIN * PLAIN * a.samples.len() as f32;
            a.detail.min(b.detail) >= plain && difference <= SAME_SLICE * (a.detail + b.detail)
        })
    }

    fn of(&self, grid: Grid) -> Vec<Slice> {
        grid.places().map(|place| self.slice(grid.cell(place))).collect()
    }

    fn slice(&self, mut cell: Grid) -> Slice {
        let (axis, thickness) = (self.side.axis(), self.to - self.from);
        let start = cell.0[axis].at(if self.side.is_far() { self.from } else { 1.0 - self.to });
        cell.0[axis] = Axis { start, pitch: thickness * cell.0[axis].pitch, count: 1 };
        let mut counts = [SAMPLES as usize; 2];
        counts[axis] = (thickness * SAMPLES).ceil() as usize;
        let samples = resample(self.image, cell.rect(), counts[X], counts[Y]);
        let layer_of = |index: usize| [index % counts[X], index / counts[X]][axis];
        let variation = |layer: usize| {
            let colours =
                || samples.iter().enumerate().filter(|(at, _)| layer_of(*at) == layer).map(|(_, &it)| it);
            let mean = colours().sum::<Colour>() / SAMPLES;
            colours().map(|colour| (colour - mean).energy()).sum::<f32>()
        };
        Slice { detail: (0..counts[axis]).map(variation).sum(), samples }
    }
}

fn most_have_a_match(line: &[Slice], board: &[Slice], matches: impl Fn(&Slice, &Slice) -> bool) -> bool {
    2 * line.iter().filter(|ours| board.iter().any(|theirs| matches(ours, theirs))).count() >= line.len()
}

fn correlation(a: &Slice, b: &Slice) -> f32 {
    let mean = |slice: &Slice| slice.samples.iter().copied().sum::<Colour>() / slice.samples.len() as f32;
    let (mean_a, mean_b) = (mean(a), mean(b));
    let (mut own_a, mut own_b, mut apart) = (0.0, 0.0, 0.0);
    for (&a, &b) in a.samples.iter().zip(&b.samples) {
        own_a += (a - mean_a).energy();
        own_b += (b - mean_b).energy();
        apart += ((a - mean_a) - (b - mean_b)).energy();
    }
    (own_a + own_b - apart) / (2.0 * (own_a * own_b).sqrt()).max(f32::EPSILON)
}
