//! Lifting a line of digits off a plain plate, whatever their colours.

use image::RgbImage;

use super::crop::{Colour, Crop, quantile};
use super::glyph::Blot;
use crate::vision::Rect;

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

/// A plain plate on which one line of writing stands alone.
pub struct Plate {
    crop: Crop,
    /// How far each pixel is from the plate's colour, and how far the writing is.
    ink: Vec<f32>,
    contrast: f32,
    /// The writing, with any outline.
    line: Vec<Blot>,
    figure: Blot,
}

impl Plate {
    pub fn find(image: &RgbImage, area: Rect) -> Option<Plate> {
        let grow = area.h * LEEWAY;
        let grown =
            Rect { x: area.x - grow, y: area.y - grow, w: area.w + 2.0 * grow, h: area.h + 2.0 * grow };
        [area, grown].into_iter().find_map(|area| Plate::inside(image, area))
    }

    fn inside(image: &RgbImage, area: Rect) -> Option<Plate> {
        let crop = Crop::new(image, area, CROP_HEIGHT)?;
        let plate = plate_colour(&crop);
        let ink: Vec<f32> = crop.colours.iter().map(|&colour| difference(colour, plate)).collect();
        // The middle, since the plate's rim or a label may be bolder than the digits.
        let middle = &ink[ink.len() * 3 / 10..ink.len() * 7 / 10];
        let contrast = quantile(middle.iter().copied(), 0.98);
        let grain = quantile(ink.iter().copied().filter(|&ink| ink < contrast / 2.0), 0.6);
        if contrast < MIN_CONTRAST || grain > MAX_GRAIN * contrast {
            return None;
        }

        let blots = crop.blots(&ink, contrast / 2.0);
        let line = line(&crop, &blots)?;
        let figure = Blot::joined(&line)?;
        let share = figure.height() as f32 / CROP_HEIGHT as f32;
        // What the area cuts off beside the line may be one more digit.
        let crowds = |blot: &Blot| blot.is_cut(crop.width, crop.height) && stands_beside(blot, &figure);
        if share < MIN_SHARE || share * area.h < MIN_PIXELS || blots.iter().any(crowds) {
            return None;
        }
        // A serif's ball hangs on by a faint hairline, and a decimal point does not.
        let has_point = |blots: &[Blot]| blots.iter().any(|blot| is_point(blot, &line));
        if has_point(&blots) && has_point(&crop.blots(&ink, contrast / 5.0)) {
            return None;
        }

        Some(Plate { crop, ink, contrast, line, figure })
    }

    /// The ways of seeing the writing: as all that is not plate, then as a light or a dark filling
    /// inside an outline.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Blot>> {
        let bolder = [0.68, 0.35].into_iter().map(|share| self.crop.blots(&self.ink, self.contrast * share));
        let fillings = [1.0, -1.0].into_iter().flat_map(|sign| self.fillings(sign));
        let lines = bolder.chain(fillings).filter_map(|blots| line(&self.crop, &blots));
        let whole = lines.filter(|line| Blot::joined(line).is_some_and(|line| fills(&line, &self.figure)));
        std::iter::once(self.line.clone()).chain(whole)
    }

    /// The blots lighter than each of a few levels, or darker if `sign` is negative.
    fn fillings(&self, sign: f32) -> impl Iterator<Item = Vec<Blot>> {
        let shade: Vec<f32> = self.crop.colours.iter().map(|&colour| sign * lightness(colour)).collect();
        let row = |y: i32| self.figure.x.clone().map(move |x| (y * self.crop.width as i32 + x) as usize);
        let [low, high] = [0.03, 0.97]
            .map(|share| quantile(self.figure.y.clone().flat_map(row).map(|at| shade[at]), share));
        [0.5, 0.25, 0.75].into_iter().map(move |share| {
            let mut blots = self.crop.blots(&shade, low + (high - low) * share);
            blots.retain(|blot| !self.is_pocket(blot));
            blots
        })
    }

    /// Whether `blot` is a bit of the plate, shut in between outlines that touch.
    fn is_pocket(&self, blot: &Blot) -> bool {
        let ink = blot.pixels().map(|(x, y)| self.ink[(y * self.crop.width as i32 + x) as usize]);
        blot.height() * 3 < self.figure.height() * 2 && quantile(ink, 0.1) < self.contrast / 2.0
    }
}

/// The tallest whole blot and those level with it, without specks and the insides of loops.
fn line(crop: &Crop, blots: &[Blot]) -> Option<Vec<Blot>> {
    let whole = || blots.iter().filter(|blot| !blot.is_cut(crop.width, crop.height));
    let tallest = whole().max_by_key(|blot| blot.height())?;
    let level = |blot: &&Blot| tallest.y.contains(&((blot.y.start + blot.y.end) / 2));
    let sizeable = |blot: &&Blot| blot.area() * 50 >= tallest.height().pow(2);
    let inside = |a: &Blot, b: &Blot| {
        a.x.start > b.x.start && a.x.end < b.x.end && a.y.start > b.y.start && a.y.end < b.y.end
    };
    let outermost = |blot: &&Blot| !whole().any(|other| inside(blot, other));
    Some(whole().filter(level).filter(sizeable).filter(outermost).cloned().collect())
}

/// Whether `blot` has ink enough for a digit's side within a digit's width of `figure`.
fn stands_beside(blot: &Blot, figure: &Blot) -> bool {
    let reach = figure.height() as i32;
    let near = blot.part(figure.x.start - reach..figure.x.end + reach, figure.y.clone());
    near.is_some_and(|near| near.height() * 3 >= figure.height())
}

/// Whether `blot` stands at the foot of a gap between the tall blots of `line`, as a decimal point does.
fn is_point(blot: &Blot, line: &[Blot]) -> bool {
    let tall: Vec<&Blot> = line.iter().filter(|other| other.height() > 3 * blot.height()).collect();
    tall.windows(2).any(|pair| {
        let in_gap = blot.x.start >= pair[0].x.end && blot.x.end <= pair[1].x.start;
        in_gap && blot.height() * 12 >= pair[0].height() && blot.y.contains(&(pair[0].y.end - 3))
    })
}

/// Whether `line` is all of `figure`, but for an outline.
fn fills(line: &Blot, figure: &Blot) -> bool {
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
    (light * light + 0.15 * ((step[0] - light).powi(2) + (step[2] - light).powi(2))).sqrt()
}
