//! Naming the tiles of screenshots that nobody has taught, alike in all of them, with nothing stored.

use super::locate::Upright;
use super::orientation::Orientation;
use super::reader::{Reader, Reading};
use super::teaching::work_out;
use super::templates::Templates;

/// The names that have been guessed so far, on top of the taught ones.
pub struct Naming {
    taught: Reader,
    reader: Reader,
    /// The same for `practice`'s own art, whose `A` is not the taught `A`.
    builtin: Reader,
    /// Whether the unknown tiles of a partly known board are guessed too.
    completes: bool,
}

impl Naming {
    pub fn new(reader: &Reader, completes: bool) -> Naming {
        let builtin = Reader::new(Templates::builtin(), reader.layout().clone());
        Naming { taught: reader.clone(), reader: reader.clone(), builtin, completes }
    }

    /// The reader with no guesses.
    pub fn taught(&self) -> &Reader {
        &self.taught
    }

    /// Whether a screenshot that the taught templates read so has tiles to be guessed.
    pub fn is_needed(&self, taught: &Reading) -> bool {
        taught.unread().is_some_and(|unread| unread.all || self.completes)
    }

    /// Guesses the unknown tiles of a screenshot that the taught templates read as `taught`, and
    /// gives the reader that knows them. `None` if none is unknown, or they are not to be guessed.
    /// The screenshot is turned if the tiles guessed from earlier ones show that it should be.
    pub fn guess(&mut self, upright: &mut Upright, taught: &Reading) -> Option<&Reader> {
        let unread = taught.unread().filter(|_| self.is_needed(taught))?;
        let has_guessed = self.reader.templates().entries().len() > self.taught.templates().entries().len();
        if upright.orientation == Orientation::UPRIGHT && unread.all && has_guessed {
            let orientation = self.reader.orientation(&upright.picture, &upright.found);
            *upright =
                self.reader.turn(std::mem::take(&mut upright.picture), upright.found.clone(), orientation);
        }
        let Upright { picture, found, .. } = upright;
        let is_builtin = !unread.all && self.builtin.read(picture, found).board.same_cells(&taught.board);
        let reader = if is_builtin { &mut self.builtin } else { &mut self.reader };
        for new in work_out(picture, found, reader).1 {
            reader.templates_mut().add(new.cell, &new.look, false);
        }
        Some(reader)
    }

    /// What [`Naming::guess`] makes of the screenshot, if that names any more cells.
    pub fn read(&mut self, upright: &mut Upright, taught: &Reading) -> Option<Reading> {
        let reading = self.guess(upright, taught)?.read(&upright.picture, &upright.found);
        (reading.board.unknown().len() < taught.board.unknown().len()).then_some(reading)
    }
}
