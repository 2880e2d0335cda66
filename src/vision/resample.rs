//! Cutting a rectangle with fractional edges out of a picture, at another size.
//!
//! `image`'s own resizing takes whole pixels only, and half a pixel matters in a 40-pixel cell.

use image::{Rgb, RgbImage};

use super::Rect;
use super::colour::Colour;
use super::filter::Filter;

/// What the weights of a sample sum to: the most that lets a sum of bytes fit 16 bits.
const WHOLE: f32 = 256.0;

/// The pixels along one axis that each sample averages.
struct Taps {
    /// For each sample, its first pixel and where its weights end.
    samples: Vec<(usize, usize)>,
    weights: Vec<u16>,
}

impl Taps {
    fn new(start: f32, length: f32, count: usize, pixels: u32) -> Taps {
        let step = length / count as f32;
        // A box of one pixel interpolates linearly, which is what enlarging needs.
        let width = step.max(1.0).min(pixels as f32);
        let mut taps = Taps { samples: Vec::with_capacity(count), weights: Vec::with_capacity(count * 6) };
        for sample in 0..count {
            let centre = start + (sample as f32 + 0.5) * step;
            let from = (centre - width / 2.0).max(0.0).min(pixels as f32 - width);
            let (first, to) = (from as usize, from + width);
            let last = (to as usize).min(pixels as usize - 1);
            // Rounding the running total makes the weights sum to exactly `WHOLE`.
            let before =
                |pixel: usize| (((pixel as f32 - from) / width).clamp(0.0, 1.0) * WHOLE + 0.5) as u16;
            taps.weights.extend((first..=last).map(|pixel| before(pixel + 1) - before(pixel)));
            taps.samples.push((first, taps.weights.len()));
        }
        taps
    }

    /// Each sample's first pixel and weights.
    fn iter(&self) -> impl Iterator<Item = (usize, &[u16])> {
        let mut start = 0;
        self.samples
            .iter()
            .map(move |&(first, end)| (first, &self.weights[std::mem::replace(&mut start, end)..end]))
    }
}

/// The mean colours of `rect` divided into `across` by `down`, row by row. Past the picture's edge,
/// the edge repeats.
pub fn resample(picture: &RgbImage, rect: Rect, across: usize, down: usize) -> Vec<Colour> {
    if picture.is_empty() {
        return vec![Colour::BLACK; across * down];
    }
    let columns = Taps::new(rect.x, rect.w, across, picture.width());
    let rows = Taps::new(rect.y, rect.h, down, picture.height());
    let left = columns.iter().map(|(first, _)| first).min().unwrap_or(0);
    let right = columns.iter().map(|(first, weights)| first + weights.len()).max().unwrap_or(0);

    let mut samples = Vec::with_capacity(across * down);
    // Rows are summed first, since that runs over plain bytes and so vectorises.
    let length = (right - left) * 3;
    let (mut sums, mut line) = (vec![0u16; length], vec![0f32; length + 1]);
    for (top, weights) in rows.iter() {
        sums.fill(0);
        for (row, &weight) in (top..).zip(weights) {
            let bytes = &picture.as_raw()[(row * picture.width() as usize + left) * 3..];
            sums.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += weight * u16::from(byte));
        }
        line.iter_mut().zip(&sums).for_each(|(level, &sum)| *level = f32::from(sum));
        for (first, weights) in columns.iter() {
            // Four levels at a time, of which the last is the next pixel's and is dropped.
            let pixels = &line[(first - left) * 3..][..weights.len() * 3 + 1];
            let mut total = [0f32; 4];
            for (tap, &weight) in weights.iter().enumerate() {
                let pixel = &pixels[tap * 3..tap * 3 + 4];
                (0..4).for_each(|lane| total[lane] += f32::from(weight) * pixel[lane]);
            }
            samples.push(Colour::new(total[0], total[1], total[2]) / (WHOLE * WHOLE));
        }
    }
    samples
}

/// `rect` as a picture of its own.
pub fn cut(picture: &RgbImage, rect: Rect, width: u32, height: u32) -> RgbImage {
    cut_without(&Filter::default(), picture, rect, width, height)
}

/// The same in the game's own colours, from a screen that has this filter.
pub fn cut_without(filter: &Filter, picture: &RgbImage, rect: Rect, width: u32, height: u32) -> RgbImage {
    let mut samples = resample(picture, rect, width as usize, height as usize);
    filter.undo(&mut samples, rect, width as usize);
    RgbImage::from_fn(width, height, |x, y| {
        Rgb(samples[(y * width + x) as usize].channels().map(|level| (level + 0.5) as u8))
    })
}

/// The whole of a picture.
pub fn bounds(picture: &RgbImage) -> Rect {
    Rect { x: 0.0, y: 0.0, w: picture.width() as f32, h: picture.height() as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp() -> RgbImage {
        RgbImage::from_fn(20, 10, |x, y| Rgb([10 * x as u8, 20 * y as u8, 7]))
    }

    #[test]
    fn a_cut_at_the_same_size_changes_nothing_and_half_a_pixel_counts() {
        assert_eq!(cut(&ramp(), bounds(&ramp()), 20, 10), ramp());
        let between = cut(&ramp(), Rect { x: 2.5, y: 1.0, w: 2.0, h: 2.0 }, 1, 1);
        assert_eq!(between[(0, 0)], Rgb([30, 30, 7]));
    }

    #[test]
    fn the_edge_repeats_however_far_off_the_rectangle_is() {
        let far = cut(&ramp(), Rect { x: 1e9, y: -1e9, w: 2.0, h: 2.0 }, 2, 2);
        assert!(far.pixels().all(|&pixel| pixel == Rgb([190, 0, 7])));
    }
}
