//! What sets a board apart from other things that repeat: text, wallpaper, walls, rows of icons.

use super::cell::FACE_SIDE;
use super::grid::{Grid, X, Y};
use super::occupancy::{Cell, Occupancy};
use super::pyramid::{Quad, add, times, total};
use super::scoring::ramp;
use crate::vision::rule::Rule;
use crate::vision::tuning::board_evidence::*;

/// Enough tiles that what is measured over them is no accident.
pub const MANY_TILES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    tiles: usize,
    cells: usize,
    worth: f32,
    /// How alike the outlines of neighbours are, on the worse axis. Low at a wrong pitch.
    regularity: f32,
    /// The share of tiles that have a twin. Low when cells straddle tiles, and in a gallery.
    twins: f32,
    /// The edges that run from cell to cell, to one inside a cell. High when cells straddle tiles.
    crossing: f32,
    variety: f32,
    colourfulness: f32,
    /// The share of the fullest row or column just outside that holds tiles too.
    spill: f32,
}

impl Evidence {
    /// For `part` of the examined grid being a board.
    pub fn of(occupancy: &Occupancy, part: Grid) -> Evidence {
        let cells: Vec<&Cell> = occupancy.inside(part).collect();
        let tiles: Vec<&Cell> = cells.iter().copied().filter(|cell| cell.is_tile()).collect();
        let crossing = [X, Y].map(|axis| {
            average(tiles.iter().map(|cell| cell.outline.crossing[axis]))
                / average(tiles.iter().map(|cell| cell.outline.level[axis])).max(f32::EPSILON)
        });
        let beside = [X, Y].into_iter().flat_map(|axis| {
            [-1.0, part.0[axis].count as f32].map(|cells| {
                let mut line = part;
                line.0[axis] = part.0[axis].shifted(cells).part(0..1);
                average(occupancy.inside(line).map(|cell| cell.presence))
            })
        });
        // Where most have twins, a stray icon among them must not pass for their variety.
        let twinned: Vec<&Cell> = tiles.iter().copied().filter(|cell| cell.twin > 0.5).collect();
        let (variety, colourfulness) = variety(if twinned.len() >= MANY_TILES { &twinned } else { &tiles });
        Evidence {
            tiles: tiles.len(),
            cells: cells.len(),
            worth: cells.iter().map(|cell| cell.worth()).sum(),
            regularity: regularity(&tiles, X).min(regularity(&tiles, Y)),
            twins: average(tiles.iter().map(|cell| cell.twin)),
            crossing: (crossing[X] + crossing[Y]) / 2.0,
            variety,
            colourfulness,
            spill: beside.fold(0.0, f32::max),
        }
    }

    /// Grows with the evidence; only its order means anything.
    pub fn strength(&self) -> f32 {
        let factor = |value, (ends, least): (_, f32)| least + (1.0 - least) * ramp(value, ends);
        let (colour, whole) = (factor(self.colourfulness, BY_COLOURFULNESS), factor(self.spill, BY_SPILL));
        let parted =
            if Rule::Straddling.holds() { STRADDLING_WEIGHT + ramp(self.crossing, CROSSING) } else { 1.0 };
        self.worth.max(0.0)
            * self.regularity.max(0.0)
            * (TWINLESS_WEIGHT + self.twins)
            * parted
            * colour
            * whole
    }

    pub fn is_framed(&self) -> bool {
        self.regularity >= FRAMED
    }

    pub fn is_board(&self) -> bool {
        let filled = self.tiles >= MIN_TILES && self.tiles as f32 >= MIN_FILL * self.cells as f32;
        let least_variety = if self.is_colourful() { MIN_VARIETY } else { MIN_GREY_VARIETY };
        // The more tiles and twins there are, the less the tiles need share an outline.
        let least_regularity = if self.tiles >= MANY_TILES { 0.75 * FRAMED } else { FRAMED };
        let regular = self.regularity >= least_regularity * ramp(self.twins, TWINS_FOR_OUTLINE);
        let parted = self.crossing <= MAX_CROSSING;
        filled
            && self.variety >= least_variety
            && regular
            && parted
            && self.strength() >= MIN_STRENGTH * self.cells as f32
    }

    pub fn is_colourful(&self) -> bool {
        self.colourfulness >= MIN_COLOURFULNESS
    }

    /// Whether the tiles go on past its sides.
    pub fn spills(&self) -> bool {
        self.spill > SPILLS
    }

    pub fn has_twins(&self) -> bool {
        self.twins > MOST_TWINNED
    }

    /// Whether a better alignment could make a board of it.
    pub fn is_promising(&self) -> bool {
        self.variety >= MIN_VARIETY && self.strength() >= MIN_STRENGTH
    }

    /// Whether these are surely the cells of something, be it only a table of letters.
    pub fn is_clear(&self) -> bool {
        let full = self.tiles >= MANY_TILES && 4 * self.tiles >= 3 * self.cells;
        full && self.has_twins() && self.regularity > CLEAR_REGULARITY && self.crossing < CLEAR_CROSSING
    }

    /// Whether a better board is unlikely to be found.
    pub fn is_conclusive(&self) -> bool {
        self.is_clear() && self.is_board() && self.is_colourful() && !self.spills()
    }
}

fn regularity(tiles: &[&Cell], axis: usize) -> f32 {
    average(tiles.iter().filter_map(|cell| {
        let mut place = cell.place;
        place[axis] += 1;
        let next = tiles.iter().find(|other| other.place == place)?;
        Some(cell.outline.likeness_along(&next.outline, axis))
    }))
}

/// How far faces deviate from their average: in all, and apart from their principal direction in colour.
fn variety(tiles: &[&Cell]) -> (f32, f32) {
    let share = 1.0 / tiles.len().max(1) as f32;
    let mut covariance = [[0.0; 4]; 3];
    for index in 0..FACE_SIDE * FACE_SIDE {
        let samples = || tiles.iter().map(|cell| cell.face.samples[index]);
        let usual = samples().fold([0.0; 4], |sum, sample| add(sum, sample, share));
        for step in samples().map(|sample| add(sample, usual, -1.0)) {
            for (channel, row) in covariance.iter_mut().enumerate() {
                *row = add(*row, step, step[channel] * share / (3 * FACE_SIDE * FACE_SIDE) as f32);
            }
        }
    }
    let (mut direction, mut principal): (Quad, f32) = ([1.0, 0.7, 0.4, 0.0], 0.0);
    for _ in 0..8 {
        let next = (0..3).fold([0.0; 4], |sum, channel| add(sum, covariance[channel], direction[channel]));
        principal = total(times(next, next)).sqrt();
        direction = next.map(|value| value / principal.max(f32::EPSILON));
    }
    let all = covariance[0][0] + covariance[1][1] + covariance[2][2];
    (all.sqrt(), (all - principal).max(0.0).sqrt())
}

/// 0 for no values.
fn average(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}
