//! Lifting the digits of a gold `+N` off the bottom right corner of a card, and off the sprite under it.

use image::RgbImage;

use super::crop::{Colour, Crop};
use super::glyph::Blob;
use crate::vision::colour::quantile;
use crate::vision::{Rect, Region};

/// Where a badge may be, in cell widths and heights.
pub const CORNER: Region = Region(Rect { x: 0.26, y: 0.62, w: 0.73, h: 0.37 });
const CROP_HEIGHT: u32 = 46;
/// Where its last digit is sure to be, and the height in pixels of a first, cheap look there.
const LAST_DIGIT: Region = Region(Rect { x: 0.72, y: 0.74, w: 0.18, h: 0.16 });
const GLANCE_HEIGHT: u32 = 8;
/// The least gold, of 255, in a badge on a dimmed screen.
const MIN_GOLD: f32 = 140.0;
/// How far from a plus sign's middle its arms are probed, in the crop's pixels.
const ARMS: [usize; 3] = [4, 5, 7];
/// How much darker than its arms the corners between them are, at least.
const MIN_CROSS: f32 = 25.0;
/// Below this height, in the screenshot's pixels, a cell's badge is a smudge.
const MIN_CELL: f32 = 40.0;
/// A digit covers less than two thirds of its place, so a pixel this low in the order is the ground.
const GROUND_QUANTILE: f32 = 0.3;
/// Where ink is cut off between the ground and the sign's middle: as usual, thicker and thinner.
const INK_LEVELS: [f32; 3] = [0.55, 0.4, 0.7];

/// A badge is set flush right, so its last digit ends within this share of the corner from the cell's side.
const FLUSH: f32 = 0.25;
/// Where this share of the place of one more digit has the sign's own colour, to within so many levels, there is one.
const GOES_ON: (f32, f32) = (0.22, 32.0);

/// What may set a badge apart from its card: its gold, or on an orange card its lightness.
pub const MEASURES: [fn(Colour) -> f32; 2] = [gold, |[_, green, _]| green];

/// The corner of `cell`, unless a glance shows that it has no badge.
pub fn corner(image: &RgbImage, cell: Rect) -> Option<Crop> {
    let glance = Crop::new(image, LAST_DIGIT.beside(cell), GLANCE_HEIGHT).filter(|_| cell.h >= MIN_CELL)?;
    let stands_out = |measure: fn(Colour) -> f32| {
        let ground = quantile(glance.colours.iter().copied().map(measure), GROUND_QUANTILE);
        glance
            .colours
            .iter()
            .filter(|&&colour| is_gold(colour) && measure(colour) > ground + MIN_CROSS)
            .count()
            >= 3
    };
    MEASURES.into_iter().any(stands_out).then(|| Crop::new(image, CORNER.beside(cell), CROP_HEIGHT))?
}

/// What lies to the right of a plus sign.
pub struct Badge<'a> {
    corner: &'a Crop,
    width: u32,
    height: u32,
    ink: Vec<f32>,
    plus: Plus,
}

impl<'a> Badge<'a> {
    /// What follows each cross, from the left: a 4 holds a cross too, and so may a gold sprite.
    pub fn candidates(corner: &'a Crop, measure: fn(Colour) -> f32) -> impl Iterator<Item = Badge<'a>> {
        let ink: Vec<f32> = corner.colours.iter().copied().map(measure).collect();
        pluses(corner, &ink).into_iter().filter_map(move |plus| Badge::after(plus, corner, &ink))
    }

    fn after(plus: Plus, corner: &'a Crop, ink: &[f32]) -> Option<Badge<'a>> {
        let width = corner.width as usize;
        // The sign ends where its right arm fades, or is thinnest before it meets a digit.
        let thickness =
            |x: usize| (plus.y - plus.arm..=plus.y + plus.arm).map(|y| ink[y * width + x]).sum::<f32>();
        let ends = plus.x + plus.arm..width.min(plus.x + plus.arm * 5 / 2);
        let start = ends.min_by(|&a, &b| thickness(a).total_cmp(&thickness(b)))?;
        let mut ink: Vec<f32> = ink.chunks(width).flat_map(|row| &row[start..]).copied().collect();
        // The card under the digits may be lighter than the sprite under the sign.
        let ground = plus.ground.max(quantile(ink.iter().copied(), 0.5));
        ink.iter_mut().step_by(width - start).for_each(|gap| *gap = 0.0);
        let badge = Badge {
            corner,
            width: (width - start) as u32,
            height: corner.height,
            ink,
            plus: Plus { ground, ..plus },
        };
        (plus.peak - ground >= MIN_CROSS).then_some(badge)
    }

    /// The ways of seeing the digits, bolder and thinner.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Blob>> {
        let Plus { peak, ground, .. } = self.plus;
        INK_LEVELS.into_iter().filter_map(move |share| self.line(ground + (peak - ground) * share))
    }

    /// The blobs above `level` that follow the sign, if they are placed as digits would be.
    fn line(&self, level: f32) -> Option<Vec<Blob>> {
        let (middle, arm) = (self.plus.y as i32, self.plus.arm);
        let mut blobs = Blob::all(self.width, self.height, |index| self.ink[index] > level);
        blobs.retain(|blob| blob.y.contains(&middle) && blob.height() > arm);
        let height = blobs.first()?.height() as i32;
        let mut end = 0;
        let follows = |blob: &Blob| blob.x.start - std::mem::replace(&mut end, blob.x.end) <= height / 2;
        let line: Vec<Blob> = blobs.into_iter().take_while(follows).collect();
        let whole = Blob::joined(&line)?;
        let centred = (whole.y.start + whole.y.end - 2 * middle).abs() <= height / 2;
        let sized = (5 * arm / 2..=6 * arm).contains(&whole.height());
        (centred && sized && !whole.is_cut(self.width, self.height) && self.is_all_of_it(&whole))
            .then_some(line)
    }

    /// Whether the number neither goes on after these `digits`, nor began before what was taken for its sign.
    fn is_all_of_it(&self, digits: &Blob) -> bool {
        let (Crop { width, colours, .. }, Plus { x, y, arm, .. }) = (self.corner, self.plus);
        let (width, height) = (*width as i32, digits.height() as i32);
        let is_ink = |at: i32| {
            let apart = (0..3).map(|channel| {
                (colours[at as usize][channel] - colours[y * width as usize + x][channel]).powi(2)
            });
            apart.sum::<f32>() <= GOES_ON.1 * GOES_ON.1
        };
        let goes_on = |from: i32| {
            let columns = from.max(0)..(from + height / 2).min(width);
            let ink = digits
                .y
                .clone()
                .flat_map(|row| columns.clone().map(move |col| row * width + col))
                .filter(|&at| is_ink(at));
            ink.count() as f32 >= GOES_ON.0 * (height * height / 2) as f32
        };
        let end = digits.x.end + width - self.width as i32;
        // A stroke from the digits' top to their foot is a 1 or a 4 that was taken for the sign.
        let is_a_stroke = |col: i32| {
            let rows: Vec<i32> = digits.y.clone().filter(|row| is_ink(row * width + col)).collect();
            3 * rows.len() as i32 >= 2 * height && 5 * (rows[rows.len() - 1] - rows[0]) >= 4 * (height - 1)
        };
        let start = digits.x.start + width - self.width as i32;
        !(x as i32 - 1..start - 1).any(is_a_stroke)
            && (width - end) as f32 <= FLUSH * width as f32
            && !goes_on(end + 2)
            && !goes_on(x as i32 - 2 * arm as i32 - height / 2)
    }
}

/// High for light yellow, and lower for white, green, red and the darker golds of sprites.
fn gold([r, g, b]: Colour) -> f32 {
    r.min(g + 60.0) - (b + 50.0 - r).clamp(0.0, 50.0)
}

fn is_gold(colour @ [r, _, b]: Colour) -> bool {
    gold(colour) >= MIN_GOLD && r > b + 15.0
}

#[derive(Clone, Copy)]
struct Plus {
    x: usize,
    y: usize,
    arm: usize,
    /// The ink at its middle, in its faintest arm, and between its arms.
    peak: f32,
    faintest: f32,
    ground: f32,
}

/// The gold crosses in `crop`, from left to right.
fn pluses(crop: &Crop, ink: &[f32]) -> Vec<Plus> {
    let (width, height) = (crop.width as usize, crop.height as usize);
    let mut crosses = Vec::new();
    for index in (0..ink.len()).filter(|&index| is_gold(crop.colours[index])) {
        let (x, y) = (index % width, index / width);
        for arm in ARMS.into_iter().filter(|&arm| x >= arm && y >= arm && x + arm < width && y + arm < height)
        {
            let (up, down) = (index - arm * width, index + arm * width);
            let faintest = [index, index - arm, index + arm, up, down]
                .map(|at| ink[at])
                .into_iter()
                .fold(255.0, f32::min);
            let mut corners = [up - arm, up + arm, down - arm, down + arm].map(|at| ink[at]);
            if corners.iter().all(|&corner| corner < faintest) {
                corners.sort_by(f32::total_cmp);
                crosses.push(Plus {
                    x,
                    y,
                    arm,
                    peak: ink[index],
                    faintest,
                    ground: (corners[1] + corners[2]) / 2.0,
                });
            }
        }
    }
    crosses.retain(|cross| cross.contrast() >= MIN_CROSS);
    crosses.sort_by(|a, b| b.contrast().total_cmp(&a.contrast()));
    let mut pluses: Vec<Plus> = Vec::new();
    for cross in crosses {
        // A fainter cross on a sign, or in line after it, is that sign again or a part of its digits.
        let shadows =
            |plus: &Plus| cross.x + plus.arm >= plus.x && plus.y.abs_diff(cross.y) <= plus.arm + cross.arm;
        if !pluses.iter().any(shadows) {
            pluses.push(cross);
        }
    }
    pluses.sort_by_key(|plus| plus.x);
    pluses
}

impl Plus {
    fn contrast(&self) -> f32 {
        self.faintest - self.ground
    }
}
