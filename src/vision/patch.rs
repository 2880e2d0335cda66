//! A cell and a little of what is around it, at the one resolution at which all cells are compared.

use image::RgbImage;

use super::Rect;
use super::colour::Colour;
use super::filter::{Filter, Light};
use super::resample::resample;

/// Samples across a cell: enough to tell stripes apart, too few to see JPEG's noise.
pub const CELL: usize = 32;
/// Samples kept on each side of the cell, for a tile that is off centre.
pub const MARGIN: usize = 5;
pub const SIDE: usize = CELL + 2 * MARGIN;
/// The index, along either axis, of the cell's centre.
pub const CENTRE: f32 = (SIDE - 1) as f32 / 2.0;

#[derive(Clone, Debug)]
pub struct Patch {
    samples: Box<[[Colour; SIDE]; SIDE]>,
    /// In the picture's pixels.
    pub cell: Rect,
    /// What has been taken out of its colours.
    pub light: Option<Light>,
}

impl Patch {
    pub fn cut(picture: &RgbImage, cell: Rect) -> Patch {
        let sharp = resample(picture, cell.scaled(SIDE as f32 / CELL as f32), SIDE, SIDE);
        let (sharp, _) = sharp.as_chunks::<SIDE>();
        // Blurred, a tile looks the same at any scale, and its slopes lead to it from further off.
        let blur = |before: Colour, here: Colour, after: Colour| (before + after) * 0.25 + here * 0.5;
        let mut samples = Box::new([[Colour::BLACK; SIDE]; SIDE]);
        // With its ends repeated.
        let mut line = [Colour::BLACK; SIDE + 2];
        for (y, row) in samples.iter_mut().enumerate() {
            let (above, below) = (&sharp[y.saturating_sub(1)], &sharp[(y + 1).min(SIDE - 1)]);
            for x in 0..SIDE {
                line[x + 1] = blur(above[x], sharp[y][x], below[x]);
            }
            (line[0], line[SIDE + 1]) = (line[1], line[SIDE]);
            for x in 0..SIDE {
                row[x] = blur(line[x], line[x + 1], line[x + 2]);
            }
        }
        Patch { samples, cell, light: None }
    }

    /// In the game's own colours.
    pub fn without(&self, filter: &Filter) -> Patch {
        let mut patch = self.clone();
        patch.light =
            filter.undo(patch.samples.as_flattened_mut(), self.cell.scaled(SIDE as f32 / CELL as f32), SIDE);
        patch
    }

    /// The cell's width over its height.
    pub fn aspect(&self) -> f32 {
        self.cell.w / self.cell.h
    }

    #[inline(always)]
    pub fn at(&self, x: usize, y: usize) -> Colour {
        self.samples[y][x]
    }

    /// The colour `x` and `y` samples from the cell's centre.
    #[inline(always)]
    pub fn around_centre(&self, x: f32, y: f32) -> Colour {
        interpolate(&self.samples, Between::at(x + CENTRE), Between::at(y + CENTRE))
    }

    /// The colours where the `columns` cross the `rows`, all in samples from the cell's centre.
    pub fn crossings<const N: usize>(&self, columns: [f32; N], rows: [f32; N]) -> Box<[[Colour; N]; N]> {
        let [columns, rows] = [columns, rows].map(|places| places.map(|place| Between::at(place + CENTRE)));
        let mut colours = Box::new([[Colour::BLACK; N]; N]);
        for (line, row) in colours.iter_mut().zip(rows) {
            for (colour, column) in line.iter_mut().zip(columns) {
                *colour = interpolate(&self.samples, column, row);
            }
        }
        colours
    }

    /// The colour at a point of a tile that has this pose.
    #[inline(always)]
    pub fn under(&self, x: f32, y: f32, pose: Pose) -> Colour {
        self.around_centre(pose.x + pose.width * x, pose.y + pose.height * y)
    }
}

/// A place between two of `N` entries, or at the first or last.
#[derive(Clone, Copy)]
pub struct Between<const N: usize> {
    before: usize,
    share: f32,
}

impl<const N: usize> Between<N> {
    #[inline(always)]
    pub fn at(place: f32) -> Between<N> {
        let place = place.clamp(0.0, (N - 1) as f32);
        let before = (place as u8).min(N as u8 - 2);
        Between { before: usize::from(before), share: place - f32::from(before) }
    }
}

#[inline(always)]
pub fn interpolate<const N: usize>(table: &[[Colour; N]; N], x: Between<N>, y: Between<N>) -> Colour {
    let along = |row: &[Colour; N]| row[x.before].towards(row[x.before + 1], x.share);
    along(&table[y.before]).towards(along(&table[y.before + 1]), y.share)
}

/// Where a tile sits in its cell: samples right and down from the centre, and its width and height
/// against the taught ones. The real game's sprites breathe, so the two sizes differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Pose {
    pub const CENTRED: Pose = Pose::new(0.0, 0.0, 1.0);

    pub const fn new(x: f32, y: f32, zoom: f32) -> Pose {
        Pose { x, y, width: zoom, height: zoom }
    }

    /// The rectangle that the tile would be centred in, if this is its pose in `cell`.
    pub fn applied_to(self, cell: Rect) -> Rect {
        let ((x, y), w, h) = (cell.centre(), cell.w * self.width, cell.h * self.height);
        let moved = |by: f32, side: f32| by * side / CELL as f32;
        Rect { x: x + moved(self.x, cell.w) - w / 2.0, y: y + moved(self.y, cell.h) - h / 2.0, w, h }
    }

    pub fn inverse(self) -> Pose {
        let (width, height) = (self.width.recip(), self.height.recip());
        Pose { x: -self.x * width, y: -self.y * height, width, height }
    }
}
