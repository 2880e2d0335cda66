//! One picture that a tile is known by.

use std::ffi::OsString;
use std::sync::Arc;

use image::RgbImage;

use crate::game::Cell;
use crate::vision::card::Card;
use crate::vision::look::Look;
use crate::vision::matching::{Loose, Patch, Pattern, Whole};
use crate::vision::resample::{bounds, cut};

/// A template is shrunk to this many pixels across, so that a stray screenshot costs nothing.
const LARGEST_SIDE: u32 = 256;

/// One picture of one kind of cell. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Template {
    /// Its name in the folder, such as `A1-2.png`.
    pub file: OsString,
    pub cell: Cell,
    pub picture: Arc<RgbImage>,
    /// Whether the name was given or proved, and not guessed.
    pub confirmed: bool,
    /// Whether it is a guess that play has not borne out yet. Such a one lives in memory only.
    pub on_probation: bool,
    pub(super) pattern: Arc<Pattern>,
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
        Template { file, cell, picture, confirmed, on_probation: false, pattern }
    }

    pub(super) fn whole(file: OsString, cell: Cell, picture: RgbImage, confirmed: bool) -> Template {
        let patch = Patch::cut(&picture, bounds(&picture));
        let pattern =
            Arc::new(Pattern::Whole(Box::new(Whole::new(&patch, Card::of(&picture, &patch).backing()))));
        Template { file, cell, picture: Arc::new(picture), confirmed, on_probation: false, pattern }
    }
}
