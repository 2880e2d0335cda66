//! Reading numbers: the steps counter and the `+N` badges. `docs/finding.md` has the method.
//!
//! The thresholds in this folder were set by trial on the fonts of `tests/fonts.rs` and the worn copies
//! of `zhaohe bench reader`, which also check a change to them.

mod badge;
mod counter;
mod crop;
mod glyph;
mod shapes;
mod spell;
#[cfg(test)]
mod tests;

use image::buffer::ConvertBuffer;
use image::{RgbImage, imageops};

use self::badge::Badge;
use self::counter::Plate;
use self::glyph::{Blob, Glyph};
pub use self::spell::DigitLook;
use self::spell::{Candidate, Spelling, likeliest};
use super::Rect;

/// A look this like a known one adds nothing.
const KNOWN_LOOK: f32 = 0.985;
/// A look is not learned as a digit that it is less like than this.
const MIN_TAUGHT: f32 = 0.7;
/// Another reading of the same line casts doubt unless it is this much worse.
const RIVAL_MARGIN: f32 = 0.025;
/// Wider, because what is left of any faded digit looks like a one.
const RIVAL_MARGIN_OF_ONE: f32 = 0.08;

/// A reader of numbers up to 999. It knows the digits' shapes, and can learn one font's exactly.
#[derive(Clone, Debug, Default)]
pub struct Digits {
    learned: Vec<DigitLook>,
}

impl Digits {
    pub fn knowing(learned: Vec<DigitLook>) -> Digits {
        Digits { learned }
    }

    pub fn looks(&self) -> &[DigitLook] {
        &self.learned
    }

    /// The number that stands alone in `area`, on a plain plate. None if there is any doubt.
    pub fn read_counter(&self, image: &RgbImage, area: Rect) -> Option<u32> {
        agreed(&self.spell(Plate::find(image, area)?.lines()))
    }

    /// The N of a `+N` in the bottom right corner of `cell`. None if there is none, or any doubt.
    pub fn read_badge(&self, image: &RgbImage, cell: Rect) -> Option<u32> {
        let corner = badge::corner(image, cell)?;
        let read = |badge: Badge| {
            let value = agreed(&self.spell(badge.lines()))?;
            // The strokes of a broken digit look like ones, but not at two levels of ink.
            let views = badge.lines().filter_map(|line| Spelling::of(&line, &self.learned));
            (!value.to_string()[1..].contains('1') || views.filter(|it| it.value() == value).nth(1).is_some())
                .then_some(value)
        };
        badge::MEASURES
            .into_iter()
            .flat_map(|measure| Badge::candidates(&corner, measure))
            .find_map(read)
            .filter(|&bonus| bonus > 0)
    }

    /// Takes the counter in `area` to show `value`, and keeps its digits' looks. False, with nothing
    /// kept, if it has another number of digits or plainly shows other ones.
    pub fn learn(&mut self, image: &RgbImage, area: Rect, value: u32) -> bool {
        let Some(plate) = Plate::find(image, area) else { return false };
        let spellings = self.spell(plate.lines());
        if agreed(&spellings).is_some_and(|read| read != value) {
            return false;
        }
        let digits: Vec<u8> = value.to_string().bytes().map(|digit| digit - b'0').collect();
        let Some(Spelling(candidates)) = likeliest(spellings.iter()) else { return false };
        let allows = |(candidate, &digit): (&Candidate, &u8)| {
            candidate.likeness[digit as usize] >= MIN_TAUGHT
                && (candidate.look.digit == digit || !candidate.is_sure())
        };
        if candidates.len() != digits.len() || !candidates.iter().zip(&digits).all(allows) {
            return false;
        }
        for (candidate, digit) in candidates.iter().zip(digits) {
            let look = DigitLook { digit, ..candidate.look.clone() };
            let known = || self.learned.iter().filter(|known| known.digit == digit);
            if known().count() < DigitLook::MOST && !known().any(|known| look.repeats(known)) {
                self.learned.push(look);
            }
        }
        true
    }

    /// Reads one view of a line after another, until one reads plainly.
    fn spell(&self, views: impl IntoIterator<Item = Vec<Blob>>) -> Vec<Spelling> {
        let mut spellings = Vec::new();
        for spelling in views.into_iter().filter_map(|line| Spelling::of(&line, &self.learned)) {
            if spelling.is_plain() {
                return vec![spelling];
            }
            spellings.push(spelling);
        }
        spellings
    }
}

impl DigitLook {
    /// The most looks kept of each digit.
    pub const MOST: usize = 6;

    /// The dark pixels of a picture. None if it has none.
    pub fn of_picture(digit: u8, picture: &RgbImage) -> Option<DigitLook> {
        let mut mask = imageops::grayscale(picture);
        imageops::invert(&mut mask);
        Blob::of(&mask).map(|blob| DigitLook { digit, glyph: Glyph::of(&blob), blob })
    }

    pub fn digit(&self) -> u8 {
        self.digit
    }

    /// Black on white.
    pub fn picture(&self) -> RgbImage {
        let mut picture = self.blob.mask();
        imageops::invert(&mut picture);
        picture.convert()
    }

    pub fn repeats(&self, other: &DigitLook) -> bool {
        self.glyph.likeness(&other.glyph) >= KNOWN_LOOK
    }
}

/// The value of the best sure spelling, unless one about as good says otherwise.
fn agreed(spellings: &[Spelling]) -> Option<u32> {
    let best = likeliest(spellings.iter().filter(|spelling| spelling.is_sure()))?;
    let margin = if best.value() == 1 { RIVAL_MARGIN_OF_ONE } else { RIVAL_MARGIN };
    let rival = |other: &Spelling| {
        other.value() != best.value() && other.likeness() > best.likeness() - margin && other.has_its_loops()
    };
    (!spellings.iter().any(rival)).then(|| best.value())
}

/// The picture of one cell as it would look with no badge. Creatures stand in the middle of their cards, so the
/// other corner is mirrored over it.
pub fn without_badge(cell: &RgbImage) -> RgbImage {
    let (mut plain, (width, height)) = (cell.clone(), cell.dimensions());
    let Some(bonus) = Digits::default().read_badge(cell, super::bounds(cell)) else { return plain };
    let corner = badge::CORNER.beside(super::bounds(cell));
    // A long number reaches past the middle.
    let last_clear = match bonus {
        ..10 => width / 2,
        10..100 => width * 36 / 100,
        _ => corner.x as u32,
    };
    for (x, y) in (corner.y as u32..height).flat_map(|y| (last_clear..width).map(move |x| (x, y))) {
        plain.put_pixel(x, y, *cell.get_pixel((width - 1 - x).min(last_clear), y));
    }
    plain
}
