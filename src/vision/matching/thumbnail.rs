//! A tile at 6×6, cheap enough to compare every template with every cell.

use crate::vision::colour::Colour;
use crate::vision::patch::{Between, CELL, Patch, Pose, SIDE, interpolate};
use crate::vision::tuning::thumbnail::*;

/// Boxes across a thumbnail.
pub const BOXES: usize = 6;

/// The boxes' colours less their mean and scaled to unit length, then that mean, then zeros.
#[derive(Clone, Debug)]
pub struct Thumbnail([f32; (3 * (BOXES * BOXES + 1)).next_multiple_of(LANES)]);

impl Thumbnail {
    /// From the mean colours of `BOXES` by `BOXES` boxes.
    pub fn new(boxes: &[Colour]) -> Thumbnail {
        let mean = boxes.iter().copied().sum::<Colour>() / boxes.len() as f32;
        let energy = boxes.iter().map(|&colour| (colour - mean) * (colour - mean)).sum::<Colour>().total();
        let scale = (energy + (3 * boxes.len()) as f32 * NOISE * NOISE).sqrt().recip();
        let mut numbers = [0.0; _];
        let (triples, _) = numbers.as_chunks_mut::<3>();
        for (triple, &colour) in triples.iter_mut().zip(boxes) {
            *triple = ((colour - mean) * scale).channels();
        }
        triples[BOXES * BOXES] = (mean * COLOUR_WEIGHT).channels();
        Thumbnail(numbers)
    }

    /// 1 for the same picture, and about 0 for an unrelated one.
    pub fn similarity(&self, other: &Thumbnail) -> f32 {
        let mut sums = [0f32; LANES];
        for (ours, theirs) in self.0.as_chunks::<LANES>().0.iter().zip(other.0.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                sums[lane] += (ours[lane] - theirs[lane]) * (ours[lane] - theirs[lane]);
            }
        }
        1.0 - sums.iter().sum::<f32>() / 2.0
    }
}

/// A patch's summed-area table, from which the thumbnail of any window is quick.
pub struct Sums(Box<[[Colour; SIDE + 1]; SIDE + 1]>);

impl Sums {
    pub fn of(patch: &Patch) -> Sums {
        let mut sums = Box::new([[Colour::BLACK; SIDE + 1]; SIDE + 1]);
        for y in 0..SIDE {
            let mut along = Colour::BLACK;
            for x in 0..SIDE {
                along += patch.at(x, y);
                sums[y + 1][x + 1] = sums[y][x + 1] + along;
            }
        }
        Sums(sums)
    }

    /// The tile's thumbnail, supposing that it has this pose.
    pub fn tile(&self, pose: Pose) -> Thumbnail {
        let side = TILE_WINDOW * CELL as f32;
        self.window(pose.x, pose.y, side * pose.width, side * pose.height)
    }

    /// The thumbnail of the window whose centre is `x` and `y` samples from the cell's.
    pub fn window(&self, x: f32, y: f32, width: f32, height: f32) -> Thumbnail {
        let edges = |centre: f32, length: f32| -> [Between<{ SIDE + 1 }>; BOXES + 1] {
            std::array::from_fn(|at| {
                Between::at(SIDE as f32 / 2.0 + centre + length * (at as f32 / BOXES as f32 - 0.5))
            })
        };
        let (columns, rows) = (edges(x, width), edges(y, height));
        let per_sample = (BOXES * BOXES) as f32 / (width * height);
        let mut corners = [[Colour::BLACK; BOXES + 1]; BOXES + 1];
        for (line, row) in corners.iter_mut().zip(rows) {
            for (corner, column) in line.iter_mut().zip(columns) {
                *corner = interpolate(&self.0, column, row) * per_sample;
            }
        }
        let mut boxes = [[Colour::BLACK; BOXES]; BOXES];
        for (line, edges) in boxes.iter_mut().zip(corners.windows(2)) {
            for (col, colour) in line.iter_mut().enumerate() {
                *colour = edges[1][col + 1] - edges[1][col] - edges[0][col + 1] + edges[0][col];
            }
        }
        Thumbnail::new(boxes.as_flattened())
    }
}
