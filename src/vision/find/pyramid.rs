//! The screenshot at halving sizes, each with a map of its edges.

use std::array;

use image::RgbImage;

use super::grid::{Axis, Grid, X, Y};
use crate::vision::tuning::pyramid::*;

/// Four numbers for a pixel, which the compiler handles as one vector.
pub type Quad = [f32; 4];

/// The colour step, of 255, that counts as half an edge. Stronger steps count little more, so that
/// an outline weighs the same whatever the colours on its two sides.
pub const HALF_EDGE: f32 = 24.0;

pub struct Plane {
    pub width: usize,
    pub height: usize,
    /// The screenshot's pixels to one of this plane's.
    pub scale: f32,
    pixels: Vec<Quad>,
}

impl Plane {
    /// The image's colours, averaged over squares of `factor` pixels.
    fn reduced(image: &RgbImage, factor: usize) -> Plane {
        let (width, height) = (image.width() as usize / factor, image.height() as usize / factor);
        let stride = image.width() as usize * 3;
        let share = 1.0 / (factor * factor) as f32;
        let mut pixels = Vec::with_capacity(width * height);
        let mut sums = vec![0.0; stride];
        for band in image.as_raw().chunks_exact(stride * factor).take(height) {
            sums.fill(0.0);
            for row in band.chunks_exact(stride) {
                sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f32::from(value));
            }
            pixels.extend(sums.chunks_exact(3 * factor).map(|square| {
                let colours = square.as_chunks::<3>().0.iter();
                colours.fold([0.0; 4], |sum, &[r, g, b]| add(sum, [r, g, b, 0.0], share))
            }));
        }
        Plane { width, height, scale: factor as f32, pixels }
    }

    pub fn row(&self, y: usize) -> &[Quad] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// Smoothed first, so that a thin line looks the same wherever it falls between pixels.
    fn halved(&self) -> Plane {
        let (width, height) = (self.width / 2, self.height / 2);
        let taps =
            |at: usize, len: usize| [(2 * at).max(1) - 1, 2 * at, 2 * at + 1, (2 * at + 2).min(len - 1)];
        let blend = |[a, b, c, d]: [Quad; 4]| array::from_fn(|k| (a[k] + d[k] + 3.0 * (b[k] + c[k])) / 8.0);
        let mut pixels = Vec::with_capacity(width * height);
        let mut line: Vec<Quad> = Vec::new();
        for y in 0..height {
            let [a, b, c, d] = taps(y, self.height).map(|y| self.row(y));
            line.clear();
            line.extend((0..self.width).map(|x| blend([a[x], b[x], c[x], d[x]])));
            pixels.extend((0..width).map(|x| {
                let [a, b, c, d] = taps(x, self.width);
                blend([line[a], line[b], line[c], line[d]])
            }));
        }
        Plane { width, height, scale: self.scale * 2.0, pixels }
    }

    /// How much of an edge is met at each pixel going right, going down, and along each diagonal.
    fn edges(&self) -> Plane {
        let mut pixels = Vec::with_capacity(self.pixels.len());
        for y in 0..self.height {
            let (above, here) = (self.row(y.max(1) - 1), self.row(y));
            let below = self.row((y + 1).min(self.height - 1));
            pixels.extend((0..self.width).map(|x| {
                let across = add(here[(x + 1).min(self.width - 1)], here[x.max(1) - 1], -1.0);
                let down = add(below[x], above[x], -1.0);
                let product = |a: Quad, b: Quad| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
                let (xx, yy, xy) = (product(across, across), product(down, down), product(across, down));
                let gain = 1.0 / (xx + yy + 3.0 * HALF_EDGE * HALF_EDGE);
                [xx * gain, yy * gain, ((xx + yy) / 2.0 + xy) * gain, ((xx + yy) / 2.0 - xy) * gain]
            }));
        }
        Plane { pixels, ..*self }
    }

    /// `side` by `side` evenly spread samples of the area that `grid` covers, in reading order.
    pub fn patch(&self, grid: Grid, side: usize) -> Vec<Quad> {
        let taps = |axis: Axis, len: usize| {
            let step = axis.length() / side as f32;
            (0..side).map(move |index| {
                let at = (axis.start + (index as f32 + 0.5) * step) / self.scale - 0.5;
                let at = at.clamp(0.0, (len - 1) as f32);
                (at as usize, (at as usize + 1).min(len - 1), at - (at as usize) as f32)
            })
        };
        let mix = |a: Quad, b: Quad, share: f32| add(a, add(b, a, -1.0), share);
        let columns: Vec<_> = taps(grid.0[X], self.width).collect();
        let mut patch = Vec::with_capacity(side * side);
        for (top, bottom, down) in taps(grid.0[Y], self.height) {
            let (top, bottom) = (self.row(top), self.row(bottom));
            patch.extend(columns.iter().map(|&(left, right, along)| {
                mix(mix(top[left], top[right], along), mix(bottom[left], bottom[right], along), down)
            }));
        }
        patch
    }
}

pub struct Level {
    pub colours: Plane,
    pub edges: Plane,
}

pub struct Pyramid {
    /// The finest first. Never empty.
    pub levels: Vec<Level>,
    /// The screenshot's width and height.
    pub limits: [f32; 2],
}

impl Pyramid {
    /// None if nothing is left of the image at the finest level.
    pub fn new(image: &RgbImage) -> Option<Pyramid> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let factor = (1..).find(|factor| (width / factor) * (height / factor) <= MAX_PIXELS)?;
        if width.min(height) / factor == 0 {
            return None;
        }
        let planes = std::iter::successors(Some(Plane::reduced(image, factor)), |plane| {
            (plane.width.min(plane.height) / 2 >= MIN_SIDE).then(|| plane.halved())
        });
        let levels = planes.map(|colours| Level { edges: colours.edges(), colours }).collect();
        Some(Pyramid { levels, limits: [width as f32, height as f32] })
    }

    /// The coarsest level on which a cell of `grid` is at least `pixels` across, or else the finest.
    pub fn level_for(&self, grid: Grid, pixels: f32) -> &Level {
        let fine_enough = |level: &&Level| grid.pitch() / level.edges.scale >= pixels;
        self.levels.iter().rfind(fine_enough).unwrap_or(&self.levels[0])
    }
}

/// `a + b × weight`.
#[inline(always)]
pub fn add(a: Quad, b: Quad, weight: f32) -> Quad {
    [a[0] + b[0] * weight, a[1] + b[1] * weight, a[2] + b[2] * weight, a[3] + b[3] * weight]
}

#[inline(always)]
pub fn times(a: Quad, b: Quad) -> Quad {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]]
}

#[inline(always)]
pub fn total(a: Quad) -> f32 {
    (a[0] + a[2]) + (a[1] + a[3])
}

pub fn mean(pixels: &[Quad]) -> Quad {
    let share = 1.0 / pixels.len() as f32;
    pixels.iter().fold([0.0; 4], |sum, &pixel| add(sum, pixel, share))
}

/// The sum of squared differences.
#[inline]
pub fn distance(a: &[Quad], b: &[Quad]) -> f32 {
    total(a.iter().zip(b).fold([0.0; 4], |sum, (&a, &b)| {
        let step = add(a, b, -1.0);
        add(sum, times(step, step), 1.0)
    }))
}

pub fn dot(a: &[Quad], b: &[Quad]) -> f32 {
    total(a.iter().zip(b).fold([0.0; 4], |sum, (&a, &b)| add(sum, times(a, b), 1.0)))
}
