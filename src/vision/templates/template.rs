//! One picture that a tile is known by.

use std::ffi::OsString;
use std::sync::Arc;

use image::RgbImage;

use crate::game::Cell;
use crate::vision::card::Card;
use crate::vision::look::Look;
use crate::vision::matching::{Loose, Pattern, Whole};
use crate::vision::patch::Patch;
use crate::vision::resample::{bounds, cut};

/// A template is shrunk to this many pixels across, so that a stray screenshot costs nothing.
const LARGEST_SIDE: u32 = 256;

/// One picture of one kind of cell. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Template {
    /// A fingerprint of its pixels, which is the same under any name and in every version of the program.
    pub id: u64,
    /// Its name in the folder, such as `A1-2.png`.
    pub file: OsString,
    pub cell: Cell,
    pub picture: Arc<RgbImage>,
    /// Whether the name was given or proved, and not guessed.
    pub confirmed: bool,
    /// Whether it is a guess that play has not borne out yet. Such a one lives in memory only.
    pub on_probation: bool,
    /// Its sprite's colours. The dot product of two is their likeness, from 0 to 1.
    pub palette: Arc<[f32]>,
    pub(crate) pattern: Arc<Pattern>,
}

impl Template {
    pub(super) fn confirm(&mut self) {
        (self.confirmed, self.on_probation) = (true, false);
    }

    pub fn new(file: OsString, cell: Cell, picture: RgbImage, confirmed: bool) -> Template {
        let (width, height) = picture.dimensions();
        if (width, height) == (Look::SIDE, Look::SIDE) {
            return Template::whole(file, cell, picture, confirmed);
        }
        let shrunk = |side: u32| {
            (u64::from(side) * u64::from(LARGEST_SIDE) / u64::from(width.max(height))).max(1) as u32
        };
        let picture = Arc::new(if width.max(height) > LARGEST_SIDE {
            cut(&picture, bounds(&picture), shrunk(width), shrunk(height))
        } else {
            picture
        });
        let pattern = Arc::new(Pattern::Loose(Box::new(Loose::new(picture.clone()))));
        let (id, palette) = (fingerprint(&picture), Arc::from(Look::of(&picture).card().palette));
        Template { id, file, cell, picture, confirmed, on_probation: false, palette, pattern }
    }

    pub(super) fn whole(file: OsString, cell: Cell, picture: RgbImage, confirmed: bool) -> Template {
        let patch = Patch::cut(&picture, bounds(&picture));
        let card = Card::of(&picture, &patch);
        let pattern = Arc::new(Pattern::Whole(Box::new(Whole::new(&patch, card.backing()))));
        let (id, palette) = (fingerprint(&picture), Arc::from(card.palette));
        Template {
            id,
            file,
            cell,
            picture: Arc::new(picture),
            confirmed,
            on_probation: false,
            palette,
            pattern,
        }
    }

    /// A picture that lives in memory until play bears it out. It may have no name yet.
    pub fn on_probation(cell: Cell, picture: RgbImage) -> Template {
        Template { on_probation: true, ..Template::whole(OsString::new(), cell, picture, false) }
    }
}

/// FNV-1a, since the standard library's hashes may change between releases.
fn fingerprint(picture: &RgbImage) -> u64 {
    picture
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &level| (hash ^ u64::from(level)).wrapping_mul(0x100_0000_01b3))
}
