//! One cell of a trial grid, sampled so that it can be compared with the others.

use super::grid::{Axis, Grid, X, Y};
use super::pyramid::{Pyramid, Quad, add, distance, dot, mean, times, total};
use super::scoring::ramp;
use crate::vision::tuning::faces::*;

/// The samples across a cell's outline, and the pixels wanted across a cell to take them.
pub const OUTLINE_SIDE: usize = 20;
pub const OUTLINE_PIXELS: f32 = 18.0;
/// The samples across a cell's face, and the share of the cell that it spans.
pub const FACE_SIDE: usize = 8;
const FACE_SHARE: f32 = 0.8;

/// A cell's edges, about their mean.
pub struct Outline {
    pub samples: Vec<Quad>,
    /// The strength of the edges that run out through its sides, and of those anywhere in it.
    pub crossing: [f32; 2],
    pub level: [f32; 2],
}

impl Outline {
    pub fn of(pyramid: &Pyramid, cell: Grid) -> Outline {
        let mut samples = pyramid.level_for(cell, OUTLINE_PIXELS).edges.patch(cell, OUTLINE_SIDE);
        let level = mean(&samples);
        let crossing = [X, Y].map(|axis| {
            let sides = [0, OUTLINE_SIDE - 1].into_iter().flat_map(|at| line(OUTLINE_SIDE, 1 - axis, at));
            sides.map(|index| samples[index][1 - axis]).sum::<f32>() / (2 * OUTLINE_SIDE) as f32
        });
        samples.iter_mut().for_each(|sample| *sample = add(*sample, level, -1.0));
        Outline { samples, crossing, level: [level[Y], level[X]] }
    }

    /// The correlation with `other`, leaving out lines along `axis`, which repeat at any pitch.
    pub fn likeness_along(&self, other: &Outline, axis: usize) -> f32 {
        let [ours, theirs] = [self, other]
            .map(|outline| (&outline.samples, line_sums::<OUTLINE_SIDE>(&outline.samples, axis)));
        let product = |a: &(&Vec<Quad>, [Quad; OUTLINE_SIDE]), b: &(&Vec<Quad>, [Quad; OUTLINE_SIDE])| {
            dot(a.0, b.0) - dot(&a.1, &b.1) / OUTLINE_SIDE as f32
        };
        2.0 * product(&ours, &theirs) / (product(&ours, &ours) + product(&theirs, &theirs) + 1.0)
    }
}

/// The middle of a cell, in colour.
pub struct Face {
    pub samples: Vec<Quad>,
    /// How much it varies both across and down. A frame or a horizon varies only one way.
    detail: f32,
}

impl Face {
    pub fn of(pyramid: &Pyramid, cell: Grid) -> Face {
        let middle = Grid(cell.0.map(|axis| Axis::around(axis.middle(), axis.pitch * FACE_SHARE, 1)));
        let samples = pyramid.level_for(cell, FACE_SIDE as f32).colours.patch(middle, FACE_SIDE);
        let [across, down] = [X, Y].map(|axis| {
            let sums = line_sums::<FACE_SIDE>(&samples, axis);
            dot(&samples, &samples) - dot(&sums, &sums) / FACE_SIDE as f32
        });
        Face { detail: across.min(down), samples }
    }

    /// From 0 to 1: how surely the two show the same picture.
    pub fn twinship(&self, other: &Face) -> f32 {
        if self.detail.min(other.detail) < 3.0 * (FACE_SIDE as f32 * PLAIN).powi(2) {
            return 0.0;
        }
        ramp(distance(&self.samples, &other.samples) / (self.detail + other.detail), TWIN_DIFFERENCE)
    }

    /// How far along `axis` the picture of its twin lies from its own, in cells: one Lucas–Kanade step.
    pub fn offset(&self, twin: &Face, axis: usize) -> f32 {
        let stride = [1, FACE_SIDE][axis];
        let (mut moved, mut steepness) = (0.0, f32::EPSILON);
        for first in (0..FACE_SIDE - 1).flat_map(|at| line(FACE_SIDE, 1 - axis, at)) {
            let [a, b, c, d] = [
                self.samples[first],
                self.samples[first + stride],
                twin.samples[first],
                twin.samples[first + stride],
            ];
            let slope = add(add(b, d, 1.0), add(a, c, 1.0), -1.0);
            let change = add(add(a, b, 1.0), add(c, d, 1.0), -1.0);
            moved += total(times(slope, change));
            steepness += total(times(slope, slope));
        }
        moved / steepness * FACE_SHARE / FACE_SIDE as f32
    }
}

/// The indices of the `at`th line along `axis`, in a square of `side` by `side` samples.
fn line(side: usize, axis: usize, at: usize) -> impl Iterator<Item = usize> {
    let strides = [1, side];
    (0..side).map(move |step| step * strides[axis] + at * strides[1 - axis])
}

fn line_sums<const SIDE: usize>(samples: &[Quad], axis: usize) -> [Quad; SIDE] {
    std::array::from_fn(|at| line(SIDE, axis, at).fold([0.0; 4], |sum, index| add(sum, samples[index], 1.0)))
}
