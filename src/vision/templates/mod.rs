//! The pictures that tiles are known by, kept the same in memory and in their folder.

mod builtin;
mod folder;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbImage;

use super::card::Card;
use super::digits::Digits;
use super::matching::{Leeway, Lighting, Loose, Matches, Patch, Pattern, Whole, match_cells};
use super::{Look, Rect, bounds, cores, cut};
use crate::files::{FileError, PictureError};
use crate::game::{Cell, Family};
use folder::Folder;

/// A template is shrunk to this many pixels across, so that a stray screenshot costs nothing.
const LARGEST_SIDE: u32 = 256;

/// One picture of one kind of cell. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name in the folder, such as `A1-2.png`.
    pub file: OsString,
    pub cell: Cell,
    pub picture: Arc<RgbImage>,
    /// Whether the name was given or proved, and not guessed.
    pub confirmed: bool,
    pattern: Arc<Pattern>,
}

impl Entry {
    fn new(file: OsString, cell: Cell, picture: RgbImage, confirmed: bool) -> Entry {
        let (width, height) = picture.dimensions();
        if (width, height) == (Look::SIDE, Look::SIDE) {
            return Entry::whole(file, cell, picture, confirmed);
        }
        let shrunk = |side: u32| {
            (u64::from(side) * u64::from(LARGEST_SIDE) / u64::from(width.max(height))).max(1) as u32
        };
        let picture = Arc::new(if width.max(height) > LARGEST_SIDE {
            cut(&picture, bounds(&picture), shrunk(width), shrunk(height))
        } else {
            picture
        });
        let pattern = Arc::new(Pattern::Loose(Loose::new(picture.clone())));
        Entry { file, cell, picture, confirmed, pattern }
    }

    fn whole(file: OsString, cell: Cell, picture: RgbImage, confirmed: bool) -> Entry {
        let patch = Patch::cut(&picture, bounds(&picture));
        let pattern = Arc::new(Pattern::Whole(Whole::new(&patch, &Card::of(&picture, &patch))));
        Entry { file, cell, picture: Arc::new(picture), confirmed, pattern }
    }
}

/// Why a folder of templates cannot be used.
#[derive(Debug)]
pub enum TemplatesError {
    Missing(PathBuf),
    File(FileError),
}

/// A picture in the folder that is not used.
#[derive(Debug)]
pub enum Skipped {
    Misnamed(PathBuf),
    Unreadable(PathBuf, PictureError),
    /// Too small or too narrow to show a tile.
    Sliver(PathBuf),
    Digits(PathBuf, PictureError),
}

#[derive(Clone, Debug, Default)]
pub struct Templates {
    entries: Vec<Entry>,
    /// Looks that read a board which `entries` do not. They are never listed or changed.
    fallback: &'static [Entry],
    digits: Digits,
    folder: Folder,
    skipped: Arc<Vec<Skipped>>,
}

impl Templates {
    /// No templates, and no folder: what is added stays in memory.
    pub fn empty() -> Templates {
        Templates::default()
    }

    /// The tiles of `practice` and `demo`.
    pub fn builtin() -> Templates {
        Templates { entries: builtin::entries().to_vec(), ..Templates::default() }
    }

    /// The templates in a folder that must exist.
    pub fn load(path: &Path) -> Result<Templates, TemplatesError> {
        if !path.exists() {
            return Err(TemplatesError::Missing(path.to_owned()));
        }
        Templates::open(path)
    }

    /// The templates in a folder that the first change creates if need be.
    pub fn open(path: &Path) -> Result<Templates, TemplatesError> {
        let folder = Folder::at(path);
        let (entries, mut skipped) = folder.read().map_err(TemplatesError::File)?;
        let digits = Digits::load(path).unwrap_or_else(|error| {
            skipped.push(Skipped::Digits(path.join("digits"), error));
            Digits::default()
        });
        Ok(Templates { entries, fallback: &[], digits, folder, skipped: Arc::new(skipped) })
    }

    /// These templates, with the built-in ones for a board that only they can read.
    pub fn or_builtin(self) -> Templates {
        Templates { fallback: builtin::entries(), ..self }
    }

    /// These templates, with no folder: changes stay in memory from here on.
    pub fn in_memory(self) -> Templates {
        Templates { folder: Folder::default(), ..self }
    }

    /// In the order of their cells.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What was left out on loading, for the user to be told.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The families that no template belongs to, in the order in which names are handed out.
    pub fn unused_families(&self) -> impl Iterator<Item = Family> + use<> {
        let used: BTreeSet<Family> =
            self.entries.iter().filter_map(|entry| Some(entry.cell.tile()?.family)).collect();
        Family::all().filter(move |family| !used.contains(family))
    }

    /// Whether no picture of `cell` is a guess, or one has been confirmed.
    pub fn is_confirmed(&self, cell: Cell) -> bool {
        let mut looks = self.entries.iter().filter(|entry| entry.cell == cell).peekable();
        looks.peek().is_none() || looks.any(|entry| entry.confirmed)
    }

    /// Stores a look of `cell` under a file name that is free. A look of `??` is not stored.
    pub fn add(&mut self, cell: Cell, look: &Look, confirmed: bool) -> Result<(), FileError> {
        if cell == Cell::Unknown {
            return Ok(());
        }
        let file = self.folder.free_name(cell, OsStr::new("png"), &self.entries);
        self.folder.write(&file, look.picture())?;
        self.entries.push(Entry::whole(file, cell, look.picture().clone(), confirmed));
        self.changed()
    }

    /// Gives every look of `from` the name `to`, beside any that `to` has already.
    pub fn rename(&mut self, from: Cell, to: Cell) -> Result<(), FileError> {
        self.move_looks(&self.looks_of(from), to)?;
        self.changed()
    }

    /// Gives the looks of each the other's name.
    pub fn exchange(&mut self, first: Cell, second: Cell) -> Result<(), FileError> {
        let (firsts, seconds) = (self.looks_of(first), self.looks_of(second));
        self.move_looks(&firsts, second)?;
        self.move_looks(&seconds, first)?;
        // The plain names were still taken when these moved.
        self.move_looks(&firsts, second)?;
        self.changed()
    }

    pub fn confirm(&mut self, cell: Cell) -> Result<(), FileError> {
        self.entries.iter_mut().filter(|entry| entry.cell == cell).for_each(|entry| entry.confirmed = true);
        self.changed()
    }

    /// Moves a template into `removed/`, and returns whether there was one of that name.
    pub fn remove(&mut self, file: impl AsRef<OsStr>) -> Result<bool, FileError> {
        let Some(index) = self.entries.iter().position(|entry| entry.file == file.as_ref()) else {
            return Ok(false);
        };
        self.folder.set_aside(file.as_ref())?;
        self.entries.remove(index);
        self.changed().map(|()| true)
    }

    /// Makes `look` read as `cell` from now on, on a user's word.
    pub fn relabel(&mut self, look: &Look, cell: Cell) -> Result<(), FileError> {
        let claims = self.claims(look, Lighting::Any);
        for (entry, _) in claims.iter().filter(|(entry, _)| entry.cell != cell) {
            self.remove(&entry.file)?;
        }
        match claims.iter().find(|(entry, _)| entry.cell == cell) {
            Some((entry, _)) => self.confirm_file(&entry.file),
            None => self.add(cell, look, true),
        }
    }

    /// Learns the digits of a counter known to show `value`, and returns whether that added any.
    pub fn learn_digits(
        &mut self,
        screenshot: &RgbImage,
        counter: Rect,
        value: u32,
    ) -> Result<bool, FileError> {
        let learnt = self.digits.learn(screenshot, counter, value);
        match self.folder.path() {
            Some(path) if learnt => self.digits.save(path).map(|()| true),
            _ => Ok(learnt),
        }
    }

    pub(super) fn confirm_file(&mut self, file: &OsStr) -> Result<(), FileError> {
        self.entries.iter_mut().filter(|entry| entry.file == file).for_each(|entry| entry.confirmed = true);
        self.changed()
    }

    /// The nearest template that `look` would pass for.
    pub(super) fn nearest(&self, look: &Look) -> Option<Entry> {
        self.claims(look, Lighting::Any).into_iter().next().map(|(entry, _)| entry)
    }

    /// The templates that `look` would pass for, the nearest first, and how far it differs from each.
    pub(super) fn claims(&self, look: &Look, lighting: Lighting) -> Vec<(Entry, f32)> {
        let matches = match_against(&self.entries, &[(look.patch(), Leeway::AT_REST)], lighting);
        matches[0].claims().map(|claim| (self.entries[claim.template].clone(), claim.difference)).collect()
    }

    /// Holds the cells of one screen against the templates.
    ///
    /// The fallback names all of a screen or none of it, since its `A` is not the folder's `A`.
    pub(super) fn match_cells(&self, screenshot: &RgbImage, cells: &[(Rect, Leeway)]) -> Vec<Matches> {
        if self.entries.is_empty() && self.fallback.is_empty() {
            return vec![Matches::default(); cells.len()];
        }
        let patches = cores::each(cells, |&(rect, _)| Patch::cut(screenshot, rect));
        let cells: &[_] = &patches.iter().zip(cells).map(|(patch, cell)| (patch, cell.1)).collect::<Vec<_>>();
        let named = |matches: &[Matches]| matches.iter().filter(|cell| cell.certain().is_some()).count();
        let own = match_against(&self.entries, cells, Lighting::Any);
        if self.fallback.is_empty() || named(&own) == cells.len() {
            return own;
        }
        let fallback = match_against(self.fallback, cells, Lighting::Any);
        if named(&fallback) > named(&own).max(cells.len() / 2) { fallback } else { own }
    }

    pub(super) fn digits(&self) -> &Digits {
        &self.digits
    }

    fn looks_of(&self, cell: Cell) -> Vec<usize> {
        (0..self.entries.len()).filter(|&index| self.entries[index].cell == cell).collect()
    }

    fn move_looks(&mut self, looks: &[usize], to: Cell) -> Result<(), FileError> {
        for &index in looks.iter().filter(|_| to != Cell::Unknown) {
            let old = Path::new(&self.entries[index].file);
            let file = self.folder.free_name(to, old.extension().unwrap_or_default(), &self.entries);
            self.folder.rename(old.as_os_str(), &file)?;
            (self.entries[index].file, self.entries[index].cell) = (file, to);
        }
        Ok(())
    }

    fn changed(&mut self) -> Result<(), FileError> {
        self.entries.sort_by_key(|entry| entry.cell);
        self.folder.record_guesses(&self.entries)
    }
}

fn match_against(entries: &[Entry], cells: &[(&Patch, Leeway)], lighting: Lighting) -> Vec<Matches> {
    let patterns: Vec<(Cell, &Pattern)> = entries.iter().map(|entry| (entry.cell, &*entry.pattern)).collect();
    match_cells(cells, &patterns, lighting)
}
