//! Lifting a line of digits off a plain plate, whatever their colours.

use image::RgbImage;

use super::crop::{Colour, Crop};
use super::glyph::Blob;
use crate::vision::Rect;
use crate::vision::colour::quantile;

const CROP_HEIGHT: u32 = 64;
/// The least difference between ink and plate, of 255.
const MIN_CONTRAST: f32 = 25.0;
/// The least height of digits, as a share of the area's and in the screenshot's pixels.
const MIN_SHARE: f32 = 0.22;
const MIN_PIXELS: f32 = 7.0;
/// The most that the plate's own colour may usually vary, as a share of the contrast.
const MAX_GRAIN: f32 = 0.22;
/// The share of its height by which an area that cuts its digits is grown on each side.
const LEEWAY: f32 = 0.15;
/// The ink's contrast is that of its boldest pixels but for specks, and the plate's grain that of a usual pixel.
const INK_QUANTILE: f32 = 0.98;
const GRAIN_QUANTILE: f32 = 0.6;
/// The share of the contrast that a serif's hairline still has.
const HAIRLINE: f32 = 0.2;
/// Ink is first cut off at half the contrast, then at these shares, which thin and thicken it.
const OTHER_INK_LEVELS: [f32; 2] = [0.68, 0.35];
/// The darkest and lightest shades of outlined writing, without specks, and the levels tried between them.
const SHADE_QUANTILES: [f32; 2] = [0.03, 0.97];
const FILLING_LEVELS: [f32; 3] = [0.5, 0.25, 0.75];
/// What a difference in hue counts, where one in lightness counts 1.
const HUE_WEIGHT: f32 = 0.15;

/// A plain plate on which one line of writing stands alone.
pub struct Plate {
    crop: Crop,
    /// How far each pixel is from the plate's colour, and how far the writing is.
    ink: Vec<f32>,
    contrast: f32,
    /// The writing, with any outline.
    line: Vec<Blob>,
    figure: Blob,
}

impl Plate {
    pub fn find(image: &RgbImage, area: Rect) -> Option<Plate> {
        let grown = area.grown(LEEWAY * area.h, LEEWAY * area.h);
        [area, grown].into_iter().find_map(|area| Plate::inside(image, area))
    }

    fn inside(image: &RgbImage, area: Rect) -> Option<Plate> {
        let crop = Crop::new(image, area, CROP_HEIGHT)?;
        let plate = plate_colour(&crop);
        let ink: Vec<f32> = crop.colours.iter().map(|&colour| difference(colour, plate)).collect();
        // The middle, since the plate's rim or a label may be bolder than the digits.
        let middle = &ink[ink.len() * 3 / 10..ink.len() * 7 / 10];
        let contrast = quantile(middle.iter().copied(), INK_QUANTILE);
        let grain = quantile(ink.iter().copied().filter(|&ink| ink < contrast / 2.0), GRAIN_QUANTILE);
        if contrast < MIN_CONTRAST || grain > MAX_GRAIN * contrast {
            return None;
        }

        let blobs = crop.blobs(&ink, contrast / 2.0);
        let line = line(&crop, &blobs)?;
        let figure = Blob::joined(&line)?;
        let share = figure.height() as f32 / CROP_HEIGHT as f32;
        // What the area cuts off beside the line may be one more digit.
        let is_cut_neighbour =
            |blob: &Blob| blob.is_cut(crop.width, crop.height) && stands_beside(blob, &figure);
        if share < MIN_SHARE || share * area.h < MIN_PIXELS || blobs.iter().any(is_cut_neighbour) {
            return None;
        }
        // A serif's ball hangs on by a faint hairline, and a decimal point does not.
        let has_point = |blobs: &[Blob]| blobs.iter().any(|blob| is_point(blob, &line));
        if has_point(&blobs) && has_point(&crop.blobs(&ink, contrast * HAIRLINE)) {
            return None;
        }

        Some(Plate { crop, ink, contrast, line, figure })
    }

    /// The ways of seeing the writing: as all that is not plate, then as a light or a dark filling
    /// inside an outline.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Blob>> {
        let bolder =
            OTHER_INK_LEVELS.into_iter().map(|share| self.crop.blobs(&self.ink, self.contrast * share));
        let fillings = [1.0, -1.0].into_iter().flat_map(|sign| self.fillings(sign));
        let lines = bolder.chain(fillings).filter_map(|blobs| line(&self.crop, &blobs));
        let whole = lines.filter(|line| Blob::joined(line).is_some_and(|line| fills(&line, &self.figure)));
        std::iter::once(self.line.clone()).chain(whole)
    }

    /// The blobs lighter than each of a few levels, or darker if `sign` is negative.
    fn fillings(&self, sign: f32) -> impl Iterator<Item = Vec<Blob>> {
        let shade: Vec<f32> = self.crop.colours.iter().map(|&colour| sign * lightness(colour)).collect();
        let row = |y: i32| self.figure.x.clone().map(move |x| (y * self.crop.width as i32 + x) as usize);
        let [low, high] = SHADE_QUANTILES
            .map(|share| quantile(self.figure.y.clone().flat_map(row).map(|at| shade[at]), share));
        FILLING_LEVELS.into_iter().map(move |share| {
            let mut blobs = self.crop.blobs(&shade, low + (high - low) * share);
            blobs.retain(|blob| !self.is_enclosed_plate(blob));
            blobs
        })
    }

    /// Whether `blob` is a bit of the plate, shut in between outlines that touch.
    fn is_enclosed_plate(&self, blob: &Blob) -> bool {
        let ink = blob.pixels().map(|(x, y)| self.ink[(y * self.crop.width as i32 + x) as usize]);
        blob.height() * 3 < self.figure.height() * 2 && quantile(ink, 0.1) < self.contrast / 2.0
    }
}

/// The tallest whole blob and those level with it, without specks and the insides of loops.
fn line(crop: &Crop, blobs: &[Blob]) -> Option<Vec<Blob>> {
    let whole = || blobs.iter().filter(|blob| !blob.is_cut(crop.width, crop.height));
    let tallest = whole().max_by_key(|blob| blob.height())?;
    let level = |blob: &&Blob| tallest.y.contains(&((blob.y.start + blob.y.end) / 2));
    let sizeable = |blob: &&Blob| blob.area() * 50 >= tallest.height().pow(2);
    let inside = |a: &Blob, b: &Blob| {
        a.x.start > b.x.start && a.x.end < b.x.end && a.y.start > b.y.start && a.y.end < b.y.end
    };
    let outermost = |blob: &&Blob| !whole().any(|other| inside(blob, other));
    Some(whole().filter(level).filter(sizeable).filter(outermost).cloned().collect())
}

/// Whether `blob` has ink enough for a digit's side within a digit's width of `figure`.
fn stands_beside(blob: &Blob, figure: &Blob) -> bool {
    let reach = figure.height() as i32;
    let near = blob.part(figure.x.start - reach..figure.x.end + reach, figure.y.clone());
    near.is_some_and(|near| near.height() * 3 >= figure.height())
}

/// Whether `blob` stands at the foot of a gap between the tall blobs of `line`, as a decimal point does.
fn is_point(blob: &Blob, line: &[Blob]) -> bool {
    let tall: Vec<&Blob> = line.iter().filter(|other| other.height() > 3 * blob.height()).collect();
    tall.windows(2).any(|pair| {
        let in_gap = blob.x.start >= pair[0].x.end && blob.x.end <= pair[1].x.start;
        in_gap && blob.height() * 12 >= pair[0].height() && blob.y.contains(&(pair[0].y.end - 3))
    })
}

/// Whether `line` is all of `figure`, but for an outline.
fn fills(line: &Blob, figure: &Blob) -> bool {
    let slack = figure.height() as i32 / 6;
    let ends = [
        line.x.start - figure.x.start,
        line.x.end - figure.x.end,
        line.y.start - figure.y.start,
        line.y.end - figure.y.end,
    ];
    ends.iter().all(|apart| apart.abs() <= slack)
}

/// The usual colour along the crop's border.
fn plate_colour(crop: &Crop) -> Colour {
    let (width, height) = (crop.width as usize, crop.height as usize);
    let rim = |at: usize, len: usize| at < 4 || at + 4 >= len;
    let border =
        || (0..width * height).filter(|index| rim(index % width, width) || rim(index / width, height));
    [0, 1, 2].map(|channel| quantile(border().map(|index| crop.colours[index][channel]), 0.5))
}

fn lightness([r, g, b]: Colour) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

/// Hue counts for less than lightness, because JPEG and video smear it.
fn difference(a: Colour, b: Colour) -> f32 {
    let step = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    let light = lightness(step);
    (light * light + HUE_WEIGHT * ((step[0] - light).powi(2) + (step[2] - light).powi(2))).sqrt()
}
