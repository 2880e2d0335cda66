//! A first impression of a tile, cheap enough to hold every template against every cell.

use super::patch::{CELL, Patch, Pose, SIDE, interpolate};
use crate::vision::colour::Colour;

/// Boxes across a glance.
pub const BOXES: usize = 6;
/// The part of a cell that a glance at a whole tile takes in, in samples.
const TILE_WINDOW: f32 = 0.75 * CELL as f32;
/// Contrast below this many levels is noise, and is not stretched to look like a shape.
const NOISE: f32 = 4.0;
/// Shape decides, since light changes colour; colour only orders templates of like shape.
const COLOUR_WEIGHT: f32 = 0.4 / 255.0;

#[derive(Clone, Debug)]
pub struct Glance {
    /// The boxes' colours less their mean, scaled to unit length.
    shape: [Colour; BOXES * BOXES],
    mean: Colour,
}

impl Glance {
    /// From the mean colours of `BOXES` by `BOXES` boxes.
    pub fn new(colour_of: impl FnMut(usize) -> Colour) -> Glance {
        let mut shape: [Colour; BOXES * BOXES] = std::array::from_fn(colour_of);
        let mean = shape.iter().copied().sum::<Colour>() / shape.len() as f32;
        let energy = shape.iter().map(|&colour| (colour - mean) * (colour - mean)).sum::<Colour>().total();
        let scale = (energy + (3 * shape.len()) as f32 * NOISE * NOISE).sqrt().recip();
        shape.iter_mut().for_each(|colour| *colour = (*colour - mean) * scale);
        Glance { shape, mean: mean * COLOUR_WEIGHT }
    }

    /// 1 for the same picture, and about 0 for an unrelated one.
    pub fn similarity(&self, other: &Glance) -> f32 {
        let squared = |a: Colour, b: Colour| (a - b) * (a - b);
        // Four sums, so that no addition waits for the one before.
        let mut sums = [squared(self.mean, other.mean), Colour::BLACK, Colour::BLACK, Colour::BLACK];
        for (ours, theirs) in self.shape.as_chunks::<4>().0.iter().zip(other.shape.as_chunks::<4>().0) {
            for lane in 0..4 {
                sums[lane] += squared(ours[lane], theirs[lane]);
            }
        }
        1.0 - sums.into_iter().sum::<Colour>().total() / 2.0
    }
}

/// A patch's summed-area table, from which a glance at any window is quick.
pub struct Windows(Box<[[Colour; SIDE + 1]; SIDE + 1]>);

impl Windows {
    pub fn of(patch: &Patch) -> Windows {
        let mut sums = Box::new([[Colour::BLACK; SIDE + 1]; SIDE + 1]);
        for y in 0..SIDE {
            let mut along = Colour::BLACK;
            for x in 0..SIDE {
                along += patch.at(x, y);
                sums[y + 1][x + 1] = sums[y][x + 1] + along;
            }
        }
        Windows(sums)
    }

    /// A glance at the tile, supposing that it has this pose.
    pub fn tile(&self, pose: Pose) -> Glance {
        self.glance(pose.x, pose.y, TILE_WINDOW * pose.width, TILE_WINDOW * pose.height)
    }

    /// A glance at the window whose centre is `x` and `y` samples from the cell's.
    pub fn glance(&self, x: f32, y: f32, width: f32, height: f32) -> Glance {
        let edge = |centre: f32, length: f32, at: usize| {
            SIDE as f32 / 2.0 + centre + length * (at as f32 / BOXES as f32 - 0.5)
        };
        let corners: [[Colour; BOXES + 1]; BOXES + 1] = std::array::from_fn(|row| {
            std::array::from_fn(|col| interpolate(&self.0, edge(x, width, col), edge(y, height, row)))
        });
        let per_sample = (BOXES * BOXES) as f32 / (width * height);
        Glance::new(|index| {
            let (row, col) = (index / BOXES, index % BOXES);
            (corners[row + 1][col + 1] - corners[row + 1][col] - corners[row][col + 1] + corners[row][col])
                * per_sample
        })
    }
}
