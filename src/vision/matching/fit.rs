//! A stencil laid on a cell, and how far the two differ.

use super::light::{Evidence, Light};
use super::patch::{CELL, Patch, Pose};
use super::stencil::{Point, Stencil};
use crate::vision::colour::Colour;

/// The greatest difference between two pictures of one tile.
pub const SAME: f32 = 0.30;
/// Below this difference nothing is in the way, so no pointer is looked for.
const CLEAN: f32 = 0.15;
/// Contrast that is added to every tile's, so that noise on a plain one is no great difference.
const NOISE: f32 = 8.0;
/// A single tile may glow or dim: its contrast by this share, and its level by this much.
const GLOW: (f32, f32) = (0.15, 20.0);
/// A mouse pointer's width and height, in blocks of two samples.
const POINTER: (usize, usize) = (4, 6);
/// What is left beside a pointer must fit this much better than a whole tile need.
const POINTER_PENALTY: f32 = 1.5;
/// A pointer is black and white, so it adds no more chroma than this to what it covers.
const POINTER_CHROMA: f32 = 16.0;
const BLOCKS: usize = CELL / 2;

pub struct Fit<'a> {
    pub pose: Pose,
    points: &'a [Point],
    seen: Vec<Colour>,
}

/// A point as it should look, as it does look, and whether it counts (1) or is hidden (0).
#[derive(Clone, Copy)]
struct Pair {
    expected: Colour,
    seen: Colour,
    weight: f32,
}

impl<'a> Fit<'a> {
    pub fn new(stencil: &'a Stencil, patch: &Patch, start: Pose) -> Fit<'a> {
        let pose = stencil.slide(patch, start);
        Fit { pose, points: stencil.points(), seen: stencil.seen(patch, pose) }
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::of(self.points.iter().zip(&self.seen).map(|(point, &seen)| (point.colour, seen)))
    }

    /// The error as a share of the tiles' own contrast: 0 for equal, over 1 for unrelated.
    pub fn difference(&self, light: Light) -> f32 {
        let pair = |(point, &seen): (&Point, _)| Pair { expected: light.on(point.colour), seen, weight: 1.0 };
        let mut pairs: Vec<Pair> = self.points.iter().zip(&self.seen).map(pair).collect();
        let plain = difference(&pairs);
        if plain < CLEAN {
            return plain;
        }
        self.hide_pointer(&mut pairs);
        plain.min((difference(&pairs) * POINTER_PENALTY).max(CLEAN))
    }

    /// Leaves out the pointer-sized spot where a pointer would explain the most.
    fn hide_pointer(&self, pairs: &mut [Pair]) {
        let block = |at: f32| ((at + CELL as f32 / 2.0) as i32 / 2) as usize;
        let could_be_pointer = |pair: &Pair| pair.seen.chroma() <= pair.expected.chroma() + POINTER_CHROMA;
        let mut errors = [[0f32; BLOCKS]; BLOCKS];
        for (point, pair) in self.points.iter().zip(&*pairs).filter(|(_, pair)| could_be_pointer(pair)) {
            errors[block(point.y)][block(point.x)] += (pair.seen - pair.expected).energy();
        }
        let (width, height) = POINTER;
        let mut worst = (0.0, 0, 0);
        for (top, rows) in errors.windows(height).enumerate() {
            let columns: [f32; BLOCKS] = std::array::from_fn(|x| rows.iter().map(|row| row[x]).sum());
            for (left, spot) in columns.windows(width).enumerate() {
                let error: f32 = spot.iter().sum();
                if error > worst.0 {
                    worst = (error, left, top);
                }
            }
        }
        let (_, left, top) = worst;
        for (point, pair) in self.points.iter().zip(pairs) {
            let inside = (left..left + width).contains(&block(point.x))
                && (top..top + height).contains(&block(point.y));
            if inside && could_be_pointer(pair) {
                pair.weight = 0.0;
            }
        }
    }
}

fn difference(pairs: &[Pair]) -> f32 {
    let mut count = f32::EPSILON;
    let [mut expected, mut seen, mut expected_squared, mut seen_squared, mut product] = [Colour::BLACK; 5];
    for pair in pairs {
        let (ours, theirs) = (pair.expected * pair.weight, pair.seen * pair.weight);
        count += pair.weight;
        expected += ours;
        seen += theirs;
        expected_squared += ours * ours;
        seen_squared += theirs * theirs;
        product += ours * theirs;
    }
    let (expected, seen) = (expected / count, seen / count);
    let expected_variance = expected_squared.total() / count - expected.energy();
    let seen_variance = seen_squared.total() / count - seen.energy();
    let covariance = product.total() / count - expected.dot(seen);

    let gain = (covariance / expected_variance.max(1.0)).clamp(1.0 - GLOW.0, 1.0 + GLOW.0);
    let shape_error = seen_variance - 2.0 * gain * covariance + gain * gain * expected_variance;
    let shift = seen - expected;
    let colour_error = (shift - Colour::grey((shift.total() / 3.0).clamp(-GLOW.1, GLOW.1))).energy();
    let contrast = (expected_variance + seen_variance) / 2.0 + 3.0 * NOISE * NOISE;
    ((shape_error + colour_error).max(0.0) / contrast).sqrt()
}
