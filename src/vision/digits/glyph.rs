//! Patches of ink, and what of their shape survives a change of font.

use std::ops::Range;

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};

/// A blob is stretched to this many samples, inside a margin.
const COLS: usize = 16;
const ROWS: usize = 24;
const MARGIN: usize = 2;
/// A blob narrower than this many heights is padded, so that a one stays thin.
const MIN_ASPECT: f32 = 0.48;
/// The outline's directions are counted in overlapping zones this many samples apart.
const ZONE: usize = 4;
const ZONE_COLS: usize = COLS / ZONE + 1;
const ZONE_ROWS: usize = ROWS / ZONE + 1;
const DIRECTIONS: usize = 8;
/// The length of a glyph as a vector. Whole numbers are compared four times as fast as floats.
const UNIT: f32 = 16384.0;

/// Some inked pixels and their bounds. Never empty.
#[derive(Clone, Debug)]
pub struct Blob {
    pixels: Vec<(i32, i32)>,
    pub x: Range<i32>,
    pub y: Range<i32>,
}

impl Blob {
    pub fn new(pixels: Vec<(i32, i32)>) -> Option<Blob> {
        let &(x, y) = pixels.first()?;
        let stretch = |span: Range<i32>, at: i32| span.start.min(at)..span.end.max(at + 1);
        let (x, y) = pixels.iter().fold((x..x, y..y), |(xs, ys), &(x, y)| (stretch(xs, x), stretch(ys, y)));
        Some(Blob { pixels, x, y })
    }

    /// All the light pixels of `mask`.
    pub fn of(mask: &GrayImage) -> Option<Blob> {
        let light = mask.enumerate_pixels().filter(|(_, _, value)| value[0] > 127);
        Blob::new(light.map(|(x, y, _)| (x as i32, y as i32)).collect())
    }

    /// The connected patches where `is_ink` holds, from left to right.
    pub fn all(width: u32, height: u32, is_ink: impl Fn(usize) -> bool) -> Vec<Blob> {
        let mask = GrayImage::from_fn(width, height, |x, y| Luma([is_ink((y * width + x) as usize).into()]));
        let labels = connected_components(&mask, Connectivity::Eight, Luma([0]));
        let mut patches = vec![Vec::new(); labels.iter().max().map_or(0, |&last| last as usize)];
        for (y, row) in labels.chunks(width.max(1) as usize).enumerate() {
            for (x, &label) in row.iter().enumerate().filter(|(_, label)| **label > 0) {
                patches[label as usize - 1].push((x as i32, y as i32));
            }
        }
        let mut blobs: Vec<Blob> = patches.into_iter().filter_map(Blob::new).collect();
        blobs.sort_by_key(|blob| blob.x.start);
        blobs
    }

    pub fn joined<'a>(blobs: impl IntoIterator<Item = &'a Blob>) -> Option<Blob> {
        Blob::new(blobs.into_iter().flat_map(|blob| blob.pixels.iter().copied()).collect())
    }

    pub fn width(&self) -> usize {
        self.x.len()
    }

    pub fn height(&self) -> usize {
        self.y.len()
    }

    pub fn area(&self) -> usize {
        self.pixels.len()
    }

    pub fn aspect(&self) -> f32 {
        self.width() as f32 / self.height() as f32
    }

    /// Whether it reaches the border of a picture of this size.
    pub fn is_cut(&self, width: u32, height: u32) -> bool {
        self.x.start == 0 || self.y.start == 0 || self.x.end == width as i32 || self.y.end == height as i32
    }

    pub fn pixels(&self) -> impl Iterator<Item = (i32, i32)> {
        self.pixels.iter().copied()
    }

    /// The patches of paper that it encloses, counted from its corner.
    fn enclosed(&self) -> Vec<Blob> {
        let mask = self.mask();
        let mut paper = Blob::all(mask.width(), mask.height(), |index| mask.as_raw()[index] == 0);
        paper.retain(|patch| !patch.is_cut(mask.width(), mask.height()));
        paper
    }

    pub fn loops(&self) -> usize {
        self.enclosed().len()
    }

    /// Whether its loops together run down its middle, as a 0's does, and are more than pinholes.
    pub fn is_ring(&self) -> bool {
        let height = self.height() as i32;
        Blob::joined(&self.enclosed()).is_some_and(|loops| {
            let is_centred = (loops.y.start + loops.y.end - height).abs() * 6 <= height;
            is_centred && loops.height() * 5 >= self.height() * 2 && loops.area() * 40 >= self.area()
        })
    }

    /// The ink in each of its columns.
    pub fn columns(&self) -> Vec<usize> {
        let mut ink = vec![0; self.width()];
        self.pixels.iter().for_each(|&(x, _)| ink[(x - self.x.start) as usize] += 1);
        ink
    }

    pub fn part(&self, columns: Range<i32>, rows: Range<i32>) -> Option<Blob> {
        Blob::new(
            self.pixels.iter().copied().filter(|(x, y)| columns.contains(x) && rows.contains(y)).collect(),
        )
    }

    /// Set upright, if it leans right by `slant` pixels a row.
    pub fn unslanted(&self, slant: f32) -> Blob {
        self.moved(|x, y| (x + (y as f32 * slant + 0.5) as i32, y))
    }

    pub fn upside_down(&self) -> Blob {
        self.moved(|x, y| (-x, -y))
    }

    fn moved(&self, to: impl Fn(i32, i32) -> (i32, i32)) -> Blob {
        Blob::new(self.pixels.iter().map(|&(x, y)| to(x, y)).collect()).expect("a blob has pixels")
    }

    /// White on black, cut to its bounds.
    pub fn mask(&self) -> GrayImage {
        let mut mask = GrayImage::new(self.width() as u32, self.height() as u32);
        for &(x, y) in &self.pixels {
            mask.put_pixel((x - self.x.start) as u32, (y - self.y.start) as u32, Luma([255]));
        }
        mask
    }
}

/// How much of a blob's outline faces each way in each zone. It changes little with the pen's weight.
#[derive(Clone, Debug)]
pub struct Glyph([i16; DIRECTIONS * ZONE_COLS * ZONE_ROWS]);

impl Glyph {
    pub fn of(blob: &Blob) -> Glyph {
        let ink = stretched(blob);
        let mut zones = [[0.0; DIRECTIONS]; ZONE_COLS * ZONE_ROWS];
        for y in 1..ink.len() - 1 {
            for x in 1..ink[y].len() - 1 {
                let [above, here, below] = [&ink[y - 1], &ink[y], &ink[y + 1]];
                let column = |x: usize| above[x] + 2.0 * here[x] + below[x];
                let row = |row: &[f32]| row[x - 1] + 2.0 * row[x] + row[x + 1];
                let (dx, dy) = (column(x + 1) - column(x - 1), row(below) - row(above));
                if dx == 0.0 && dy == 0.0 {
                    continue;
                }
                // The gradient is split between the nearest axis and the nearest diagonal.
                let axis =
                    if dx.abs() > dy.abs() { usize::from(dx > 0.0) } else { 2 + usize::from(dy > 0.0) };
                let diagonal = 4 + usize::from(dx > 0.0) + 2 * usize::from(dy > 0.0);
                let straight = (dx.abs() - dy.abs()).abs();
                let slanted = dx.abs().min(dy.abs()) * std::f32::consts::SQRT_2;
                for (row, down) in nearest_zones(y, ZONE_ROWS) {
                    for (col, across) in nearest_zones(x, ZONE_COLS) {
                        let zone = &mut zones[row * ZONE_COLS + col];
                        zone[axis] += straight * down * across;
                        zone[diagonal] += slanted * down * across;
                    }
                }
            }
        }
        let sum = zones.as_flattened().iter().sum::<f32>().max(f32::EPSILON);
        Glyph(std::array::from_fn(|index| ((zones.as_flattened()[index] / sum).sqrt() * UNIT + 0.5) as i16))
    }

    /// From 0 to 1, which is the same shape.
    pub fn likeness(&self, other: &Glyph) -> f32 {
        let products =
            self.0.iter().zip(&other.0).map(|(&ours, &theirs)| i32::from(ours) * i32::from(theirs));
        products.sum::<i32>() as f32 / (UNIT * UNIT)
    }
}

/// The two zones that share sample `at`, each with its share.
fn nearest_zones(at: usize, zones: usize) -> [(usize, f32); 2] {
    let place = ((at as f32 + 0.5 - MARGIN as f32) / ZONE as f32).clamp(0.0, zones as f32 - 1.001);
    let zone = place as usize;
    [(zone, zone as f32 + 1.0 - place), (zone + 1, place - zone as f32)]
}

/// The share of each sample that is inked.
fn stretched(blob: &Blob) -> [[f32; COLS + 2 * MARGIN]; ROWS + 2 * MARGIN] {
    let (width, height) = (blob.width() as f32, blob.height() as f32);
    let padded = width.max(height * MIN_ASPECT);
    // For each pixel along an axis, the samples that it overlaps and by how much.
    let overlaps = |pixels: usize, offset: f32, scale: f32| -> Vec<(usize, Vec<f32>)> {
        let overlap = |pixel: usize| {
            let from = MARGIN as f32 + (pixel as f32 + offset) * scale;
            let samples = from as usize..=(from + scale) as usize;
            (
                from as usize,
                samples.map(|at| (from + scale).min(at as f32 + 1.0) - from.max(at as f32)).collect(),
            )
        };
        (0..pixels).map(overlap).collect()
    };
    let across = overlaps(blob.width(), (padded - width) / 2.0, COLS as f32 / padded);
    let mut rows = vec![[0.0; COLS + 2 * MARGIN]; blob.height()];
    for &(x, y) in &blob.pixels {
        let (first, shares) = &across[(x - blob.x.start) as usize];
        let row = &mut rows[(y - blob.y.start) as usize][*first..];
        row.iter_mut().zip(shares).for_each(|(sample, share)| *sample += share);
    }
    let mut ink = [[0.0; COLS + 2 * MARGIN]; ROWS + 2 * MARGIN];
    for (row, (first, shares)) in rows.iter().zip(overlaps(blob.height(), 0.0, ROWS as f32 / height)) {
        for (samples, share) in ink[first..].iter_mut().zip(shares) {
            samples.iter_mut().zip(row).for_each(|(sample, value)| *sample += value * share);
        }
    }
    ink
}
