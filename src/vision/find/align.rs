//! A grid's exact pitch and the place of its borders, from the edges summed along its rows or columns.

use crate::vision::rule::Rule;
use std::ops::Range;

use image::RgbImage;

use super::grid::{Axis, Grid, X, Y};
use super::pyramid::{HALF_EDGE, Plane};
use crate::vision::tuning::align::*;

/// How much of an edge is met at each step along one axis of a grid.
pub struct Profile {
    values: Vec<f32>,
    /// Where the first value lies, and the step to the next, in the screenshot's pixels.
    origin: f32,
    step: f32,
    axis: Axis,
}

impl Profile {
    /// Of the edges that are met when going along `heading`.
    pub fn of_edges(edges: &Plane, grid: Grid, axis: usize, heading: usize) -> Profile {
        let span =
            [(X, edges.width), (Y, edges.height)].map(|(axis, len)| pixels(grid.0[axis], edges.scale, len));
        let mut values = vec![0.0; span[axis].len()];
        for (y, row) in span[Y].clone().map(|y| edges.row(y)).enumerate() {
            for (x, pixel) in row[span[X].clone()].iter().enumerate() {
                values[[x, y][axis]] += pixel[heading];
            }
        }
        let origin = (span[axis].start as f32 + 0.5) * edges.scale;
        Profile { values, origin, step: edges.scale, axis: grid.0[axis] }
    }

    /// At the screenshot's own resolution, where the straight sides of cards stand out sharply.
    pub fn of_image(image: &RgbImage, grid: Grid, axis: usize) -> Profile {
        let span = [(X, image.width()), (Y, image.height())]
            .map(|(axis, len)| pixels(grid.0[axis], 1.0, len as usize));
        let (along, across) = (span[axis].clone(), span[1 - axis].clone());
        let (colours, _) = image.as_raw().as_chunks::<3>();
        let strides = [1, image.width() as usize];
        let mut values = vec![0.0; along.len().saturating_sub(1)];
        for line in across.clone().step_by(across.len() / MAX_LINES + 1) {
            for (value, at) in values.iter_mut().zip(along.clone()) {
                let index = line * strides[1 - axis] + at * strides[axis];
                let steps = colours[index].iter().zip(colours[index + strides[axis]]);
                let step = steps.map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>() as f32 / 3.0;
                // Squared, or the faint grid of JPEG's blocks would add up to lines.
                *value += step * step / (step * step + HALF_EDGE * HALF_EDGE);
            }
        }
        Profile { values, origin: along.start as f32 + 1.0, step: 1.0, axis: grid.0[axis] }
    }

    /// Drops what varies slowly, such as sprites that sit low on their cards, and keeps sharp lines.
    pub fn sharpened(mut self) -> Profile {
        let reach = (self.axis.pitch / self.step / 16.0).ceil() as usize;
        let above_surroundings = |at: usize| {
            let near = &self.values[at.saturating_sub(reach)..self.values.len().min(at + reach + 1)];
            (self.values[at] - near.iter().sum::<f32>() / near.len() as f32).max(0.0)
        };
        let peaks: Vec<f32> = (0..self.values.len()).map(above_surroundings).collect();
        for (at, value) in self.values.iter_mut().enumerate() {
            *value = *value / 3.0 + Rule::SharpLines.weight(peaks[at]);
        }
        self
    }

    /// Takes the pitch, within `slack` of the present one, at which the profile best repeats.
    pub fn tuned(mut self, slack: f32) -> Profile {
        let (len, pitch) = (self.values.len(), self.axis.pitch / self.step);
        let repeats = ((len as f32 - 3.0) / (pitch * (1.0 + slack)) - 0.5) as usize;
        if repeats == 0 || pitch < 3.0 {
            return self;
        }
        let difference = |shift: usize| {
            let pairs = self.values.iter().zip(&self.values[shift..]);
            pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>() / (len - shift) as f32
        };
        let differences: Vec<f32> = (0..len).map(difference).collect();
        let misfit = |pitch: f32| -> f32 {
            (1..=repeats)
                .map(|n| (repeats + 1 - n) as f32 * interpolate(&differences, n as f32 * pitch))
                .sum()
        };
        // Fine enough that the far end moves by a tenth of a sample.
        let tries = (slack * len as f32 * 10.0).ceil() as i32;
        let pitches = (-tries..=tries).map(|index| pitch * (1.0 + slack * index as f32 / tries as f32));
        let best = super::scoring::best(pitches, |&pitch| -misfit(pitch)).unwrap_or(pitch);
        self.axis = Axis::around(self.axis.middle(), best * self.step, self.axis.count);
        self
    }

    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// The axis, moved by at most `slack` cells to where the average cell is most like its mirror
    /// image. That holds of a cell's border and of its middle alike.
    pub fn centred(&self, slack: f32) -> Axis {
        let cell = self.folded();
        self.shifted_to_best(slack, |twice| symmetry(&cell, twice))
    }

    /// `score` is given a shift in half bins.
    fn shifted_to_best(&self, slack: f32, score: impl Fn(i32) -> f32) -> Axis {
        let reach = (slack * 2.0 * BINS as f32) as i32;
        // Nearest first, so that a featureless profile stays put.
        let shifts = (0..=reach).flat_map(|twice| [twice, -twice]);
        let twice = super::scoring::best(shifts, |&twice| score(twice)).unwrap_or(0);
        self.axis.shifted(twice as f32 / (2 * BINS) as f32)
    }

    /// The average cell, about its mean and scaled to unit variance.
    fn folded(&self) -> [f32; BINS] {
        let cell: [f32; BINS] = std::array::from_fn(|bin| {
            let places =
                (0..self.axis.count).map(|cell| self.axis.at(cell as f32 + bin as f32 / BINS as f32));
            let inside = places
                .map(|place| (place - self.origin) / self.step)
                .filter(|&at| at >= 0.0 && at <= self.values.len() as f32 - 1.0);
            let (sum, count) =
                inside.fold((0.0, 0), |(sum, n), at| (sum + interpolate(&self.values, at), n + 1));
            sum / count.max(1) as f32
        });
        let mean = cell.iter().sum::<f32>() / BINS as f32;
        let deviation = (cell.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / BINS as f32).sqrt();
        cell.map(|value| (value - mean) / deviation.max(f32::EPSILON))
    }
}

/// One axis of `grid`, moved by at most `slack` cells to where tiles meet: the average cell is
/// symmetric about that line, and few edges cross it.
pub fn border(edges: &Plane, grid: Grid, axis: usize, slack: f32) -> Axis {
    let profile = Profile::of_edges(edges, grid, axis, axis);
    let (sides, crossing) = (profile.folded(), Profile::of_edges(edges, grid, axis, 1 - axis).folded());
    profile.shifted_to_best(slack, |twice| {
        let crossed = crossing[(twice / 2).rem_euclid(BINS as i32) as usize];
        symmetry(&sides, twice) + symmetry(&crossing, twice)
            - Rule::Crossing.weight(CROSSING_WEIGHT) * crossed
    })
}

/// The correlation of a folded cell with its mirror image about bin `twice / 2`.
fn symmetry(cell: &[f32; BINS], twice: i32) -> f32 {
    let mirrored = |bin: usize| (twice - bin as i32).rem_euclid(BINS as i32) as usize;
    (0..BINS).map(|bin| cell[bin] * cell[mirrored(bin)]).sum::<f32>() / BINS as f32
}

/// The pixels that `axis` covers in a plane `len` long.
fn pixels(axis: Axis, scale: f32, len: usize) -> Range<usize> {
    let pixel = |place: f32| ((place / scale).round() as usize).min(len);
    pixel(axis.start)..pixel(axis.end())
}

/// Catmull-Rom, since a straight line between samples would put every extreme on a whole pixel.
fn interpolate(values: &[f32], at: f32) -> f32 {
    let (index, t) = (at as usize, at.fract());
    let [a, b, c, d] =
        [index.max(1) - 1, index, index + 1, index + 2].map(|i| values[i.min(values.len() - 1)]);
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
