//! Naming the tiles of screenshots. Each is a game of one rest.

use std::collections::BTreeSet;

use image::RgbImage;

use super::observe::Screen;
use super::tiles;
use crate::follow::{Follower, GameSettings, PictureId};
use crate::game::{Cell, DEFAULT_STEPS, Preset, Square, Tile};
use crate::vision::{Found, Orientation, Reader, Reading, Stage, Templates, Upright};

/// A board as far as one picture of it explains it.
#[derive(Clone)]
pub struct Named {
    pub reading: Reading,
    /// The kinds on it whose family is a guess.
    pub unsure: BTreeSet<Tile>,
    /// Whether some of its tiles were never taught.
    pub guessed: bool,
    /// The templates that read it so. What is new in them is as if it had been stored as a guess.
    pub templates: Templates,
    /// The cells that show no card, nor anything of a known tile.
    pub(super) blank: Vec<Square>,
}

/// `reading` is what `reader` makes of the board. Unless it `may_guess`, tiles that are new stay `??`.
pub fn name_board(
    picture: &RgbImage,
    found: &Found,
    reader: &Reader,
    reading: &Reading,
    may_guess: bool,
) -> Named {
    name_screen(Screen { picture, found, covers: &[], restless: &[] }, reader, reading, may_guess)
}

pub(super) fn name_screen(screen: Screen, reader: &Reader, reading: &Reading, may_guess: bool) -> Named {
    let observed = screen.observe(reader, reading, Stage::Alone, &[], &Templates::empty());
    let told = GameSettings::of(Preset::Boss, DEFAULT_STEPS);
    let facts = Follower::begin(observed.observation, observed.library, &told).facts().clone();
    let (mut reading, mut templates) = (observed.reading, reader.templates().clone());
    let mut new = BTreeSet::new();
    for template in observed.templates.entries() {
        let name = facts.pictures.get(&PictureId(template.id)).map_or(Cell::Unknown, |it| it.name);
        if reader.templates().get(template.id).is_none() && name != Cell::Unknown {
            new.insert(name);
            templates.insert(crate::vision::Template { cell: name, ..template.clone() });
            templates.set_standing(template.id, true, false);
        }
    }
    // One picture proves no link, so the names that are stored stay, and a new kind takes none of them.
    let clashes: Vec<Tile> =
        new.iter().filter(|&&it| reader.templates().has_look_of(it)).filter_map(|it| it.tile()).collect();
    if !clashes.is_empty() {
        tiles::learn(&mut templates, &facts);
    }
    reading.board = facts.setup.board.clone();
    reading.drops = reading.drops.map(|_| facts.preview.clone());
    let is_new = |tile: Tile| new.contains(&Cell::Tile(tile));
    let guessed: Vec<Square> = reading.board.tiles().filter(|it| is_new(it.1)).map(|it| it.0).collect();
    let mut unsure = facts.setup.unsure.clone();
    if !may_guess {
        guessed.iter().for_each(|&square| reading.board.put(square, Cell::Unknown, 0));
        reading.drops.iter_mut().flatten().for_each(|drop| _ = drop.take_if(|tile| is_new(*tile)));
        unsure.retain(|&tile| !is_new(tile));
        templates = reader.templates().clone();
    }
    for (confidence, (_, cell)) in reading.confidence.iter_mut().zip(reading.board.cells()) {
        *confidence = if cell == Cell::Unknown { confidence.min(0.49) } else { confidence.max(0.5) };
    }
    Named { reading, unsure, guessed: may_guess && !guessed.is_empty(), templates, blank: observed.blank }
}

/// Names the tiles of several screenshots alike, on top of the taught ones, with nothing stored.
pub struct Naming {
    taught: Reader,
    /// With the pictures that have been guessed so far.
    reader: Reader,
    /// Whether the unknown tiles of a partly known board are guessed too.
    completes: bool,
}

impl Naming {
    pub fn new(reader: &Reader, completes: bool) -> Naming {
        Naming { taught: reader.clone(), reader: reader.clone(), completes }
    }

    /// The reader with no guesses.
    pub fn taught(&self) -> &Reader {
        &self.taught
    }

    /// The board by the taught templates alone, unless it has tiles that are to be guessed.
    pub fn without_guessing(&self, Upright { picture, found, .. }: &Upright) -> Option<Named> {
        let reading = self.taught.read(picture, found);
        let is_needed = reading.unread().is_some_and(|unread| unread.all || self.completes);
        (!is_needed).then(|| name_board(picture, found, &self.taught, &reading, false))
    }

    /// The screenshot is turned if the tiles guessed from earlier ones show that it should be.
    pub fn guess(&mut self, upright: &mut Upright) -> Named {
        let has_guessed = self.reader.templates().entries().len() > self.taught.templates().entries().len();
        if upright.framing.orientation == Orientation::UPRIGHT && has_guessed {
            let orientation = self.reader.orientation(&upright.picture, &upright.found);
            *upright = self.reader.turn(upright.clone(), orientation);
        }
        let Upright { picture, found, .. } = upright;
        let named = name_board(picture, found, &self.reader, &self.reader.read(picture, found), true);
        *self.reader.templates_mut() = named.templates.clone();
        Named { guessed: has_guesses(&named, self.taught.templates()), ..named }
    }
}

/// Whether a picture that `taught` lacks names a tile of the board.
pub(super) fn has_guesses(named: &Named, taught: &Templates) -> bool {
    let mut guesses = named.templates.entries().iter().filter(|it| taught.get(it.id).is_none());
    !named.reading.is_builtin
        && guesses.any(|it| named.reading.board.tiles().any(|(_, tile)| Cell::Tile(tile) == it.cell))
}
