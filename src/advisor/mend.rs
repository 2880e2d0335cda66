//! What a player can change by pointing. Each change applies at once and is saved.

use std::collections::BTreeMap;
use std::time::Instant;

use super::lesson::Lesson;
use super::reload::Watched;
use super::{Advisor, Waiting};
use crate::capture::SourceSpec;
use crate::config::Setting;
use crate::files::{FileError, TextError};
use crate::game::{Cell, Preset, Size, Square};
use crate::lang::Lang;
use crate::vision::{Look, Rect, Region, Templates};

/// `None` hands the matter back to the advisor.
pub enum Mend {
    Source(Option<SourceSpec>),
    Mode(Preset),
    Overlay(bool),
    Lang(Lang),
    Board(Option<(Rect, Size)>),
    /// In the frame's pixels.
    Counter(Option<Rect>),
    Preview(Option<Rect>),
    Steps(u32),
    Cell(Square, Cell),
    /// Exchanges the two names, or with `join` gives both kinds the second.
    Tile {
        from: Cell,
        to: Cell,
        join: bool,
    },
    /// A template's file name.
    Forget(String),
    /// Takes the unread cells for new tiles, whatever the advisor's doubts.
    Learn,
    Pause(bool),
}

pub enum MendError {
    NoBoard,
    NoGame,
    NoSuchTile,
    /// Naming the unread cells gives no board that can be played.
    NothingToLearn,
    Config(TextError),
    File(FileError),
}

impl Advisor {
    pub fn mend(&mut self, mend: Mend) -> Result<(), MendError> {
        match mend {
            Mend::Source(spec) => self.save(Setting::Source(spec))?,
            Mend::Mode(preset) => self.save(Setting::Mode(preset))?,
            Mend::Overlay(shown) => self.save(Setting::Overlay(shown))?,
            Mend::Lang(lang) => self.save(Setting::Lang(lang))?,
            Mend::Board(place) => self.save(Setting::Board(place))?,
            Mend::Counter(rect) => self.save(Setting::Counter(self.region(rect)?))?,
            Mend::Preview(rect) => self.save(Setting::Preview(self.region(rect)?))?,
            Mend::Steps(steps) => {
                self.game.as_mut().ok_or(MendError::NoGame)?.follower.set_steps(steps);
                self.learn_counter(steps);
                self.advise();
            }
            Mend::Cell(square, cell) => self.name_cell(square, cell)?,
            Mend::Tile { from, to, join } => {
                if self.templates().entries().iter().all(|entry| entry.cell != from) {
                    return Err(MendError::NoSuchTile);
                }
                self.teach(|templates| {
                    if join {
                        templates.rename(from, to)
                    } else {
                        templates.exchange(from, to)
                    };
                    templates.confirm(to)
                })?;
            }
            Mend::Forget(file) => {
                self.teach(|templates| templates.remove(file))?.then_some(()).ok_or(MendError::NoSuchTile)?
            }
            Mend::Learn => {
                let (frame, view) = self.eyes.frame().zip(self.eyes.view()).ok_or(MendError::NoBoard)?;
                let lesson =
                    Lesson::draft(&frame.image, view, &self.eyes.reader).ok_or(MendError::NothingToLearn)?;
                self.teach(|templates| {
                    lesson.looks.iter().for_each(|new| templates.add(new.cell, &new.look, false))
                })?;
            }
            Mend::Pause(paused) => {
                self.paused = paused;
                if paused { self.wait(Waiting::Paused) } else { self.eyes.reread(false, Instant::now()) }
            }
        }
        Ok(())
    }

    fn save(&mut self, setting: Setting) -> Result<(), MendError> {
        let mut settings = self.settings.clone();
        settings.save(&setting).map_err(MendError::Config)?;
        self.apply(settings);
        Ok(())
    }

    fn region(&self, rect: Option<Rect>) -> Result<Option<Region>, MendError> {
        let board = self.eyes.view().map(|view| view.found.lattice.rect);
        rect.map(|rect| board.map(|board| Region::of(rect, board)).ok_or(MendError::NoBoard)).transpose()
    }

    fn name_cell(&mut self, square: Square, cell: Cell) -> Result<(), MendError> {
        let (frame, view) = self.eyes.frame().cloned().zip(self.eyes.view()).ok_or(MendError::NoBoard)?;
        let (board, lattice) = (view.reading.board.clone(), view.found.lattice);
        let old = board.get(square).ok_or(MendError::NoBoard)?;
        let look_at = |square| Look::cut(&frame.image, lattice.cell(square));
        self.teach(|templates| templates.relabel(&look_at(square), cell))?;

        // The built-in tiles name all of a board or none, so to be overruled they must be taught first.
        if self.eyes.view().is_some_and(|view| view.reading.board.get(square) != Some(cell)) {
            let others = board.cells().filter(|&(_, other)| other != old && other != Cell::Unknown);
            let kinds: BTreeMap<Cell, Square> = others.map(|(square, other)| (other, square)).collect();
            self.teach(|templates| {
                kinds.into_iter().for_each(|(other, square)| templates.relabel(&look_at(square), other))
            })?;
        }
        Ok(())
    }

    fn teach<T>(&mut self, edit: impl FnOnce(&mut Templates) -> T) -> Result<T, MendError> {
        let outcome = edit(self.eyes.reader.templates_mut());
        let outcome = self.folder.save(self.eyes.reader.templates()).map(|()| outcome);
        self.templates_folder = Watched::new(&self.settings.templates_folder());
        self.look_anew(false);
        outcome.map_err(MendError::File)
    }
}
