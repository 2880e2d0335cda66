//! Reading numbers: the steps counter and the `+N` badges. `docs/finding.md` has the method.

mod badge;
mod counter;
mod crop;
mod glyph;
mod shapes;
mod spell;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use image::buffer::ConvertBuffer;
use image::{RgbImage, imageops};

use self::badge::Badge;
use self::counter::Plate;
use self::glyph::{Blot, Glyph};
use self::spell::{Look, Mark, Spelling, likeliest};
use super::Rect;
use crate::files::{Existing, FileError, PictureError, encode_png, load_picture, write_whole};

/// The folder of learned looks, inside a folder of templates.
const FOLDER: &str = "digits";
/// The most looks kept of each digit.
const MAX_LOOKS: usize = 6;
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
    learned: Vec<Look>,
}

impl Digits {
    /// With the looks saved under the folder `templates`, if there are any.
    pub fn load(templates: &Path) -> Result<Digits, PictureError> {
        let mut digits = Digits::default();
        for (digit, number) in (0..10).flat_map(|digit| (1..=MAX_LOOKS).map(move |number| (digit, number))) {
            let path = look_path(templates, digit, number);
            if path.is_file() {
                digits.learned.extend(load_look(&path, digit)?);
            }
        }
        Ok(digits)
    }

    /// Adds the looks that the folder `templates` lacks and has room for. No file is replaced.
    pub fn save(&self, templates: &Path) -> Result<(), FileError> {
        for look in &self.learned {
            let mut picture = look.blot.mask();
            imageops::invert(&mut picture);
            let png = encode_png(&picture.convert());
            let paths = || (1..=MAX_LOOKS).map(|number| look_path(templates, look.digit, number));
            let holds_it = |path: PathBuf| {
                load_look(&path, look.digit).is_ok_and(|old| old.is_some_and(|old| look.repeats(&old)))
            };
            if !paths().any(holds_it)
                && let Some(free) = paths().find(|path| !path.exists())
            {
                write_whole(&free, &png, Existing::Keep)?;
            }
        }
        Ok(())
    }

    /// The number that stands alone in `area`, on a plain plate. None if there is any doubt.
    pub fn read_counter(&self, image: &RgbImage, area: Rect) -> Option<u32> {
        agreed(&self.spell(Plate::find(image, area)?.lines()))
    }

    /// The N of a `+N` in the bottom right corner of `cell`. None if there is none, or any doubt.
    pub fn read_badge(&self, image: &RgbImage, cell: Rect) -> Option<u32> {
        let corner = badge::corner(image, cell)?;
        let read = |measure| agreed(&self.spell(Badge::find(&corner, measure)?.lines()));
        badge::MEASURES.into_iter().find_map(read).filter(|&bonus| bonus > 0)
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
        let Some(Spelling(marks)) = likeliest(spellings.iter()) else { return false };
        let allows = |(mark, &digit): (&Mark, &u8)| {
            mark.likeness[digit as usize] >= MIN_TAUGHT && (mark.look.digit == digit || !mark.is_sure())
        };
        if marks.len() != digits.len() || !marks.iter().zip(&digits).all(allows) {
            return false;
        }
        for (mark, digit) in marks.iter().zip(digits) {
            let look = Look { digit, ..mark.look.clone() };
            let known = || self.learned.iter().filter(|known| known.digit == digit);
            if known().count() < MAX_LOOKS && !known().any(|known| look.repeats(known)) {
                self.learned.push(look);
            }
        }
        true
    }

    /// Reads one view of a line after another, until one reads plainly.
    fn spell(&self, views: impl IntoIterator<Item = Vec<Blot>>) -> Vec<Spelling> {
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

impl Look {
    fn repeats(&self, other: &Look) -> bool {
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

fn look_path(templates: &Path, digit: u8, number: usize) -> PathBuf {
    templates.join(FOLDER).join(format!("{digit}-{number}.png"))
}

/// The dark pixels of a picture. None if it has none.
fn load_look(path: &Path, digit: u8) -> Result<Option<Look>, PictureError> {
    let mut mask = imageops::grayscale(&load_picture(path)?);
    imageops::invert(&mut mask);
    Ok(Blot::of(&mask).map(|blot| Look { digit, glyph: Glyph::of(&blot), blot }))
}
