//! The pictures that tiles are known by. `store` keeps them in a folder.

mod builtin;
mod template;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use image::RgbImage;
pub use template::Template;

use super::digits::{DigitLook, Digits};
use super::filter::Filter;
use super::matching::{Covers, Leeway, Matched, Matches, Pattern, match_cells};
use super::memo::Memo;
use super::patch::Patch;
use super::{Look, Rect};
use crate::game::{Cell, Family, FamilyNames, fold};

/// What the files of a hole are called, since its token is no file name.
const HOLE: &str = "hole";

#[derive(Clone, Debug, Default)]
pub struct Templates {
    entries: Vec<Template>,
    /// Looks that read a board which `entries` do not. They are never changed.
    fallback: &'static [Template],
    digits: Digits,
    pub names: FamilyNames,
}

impl Templates {
    pub fn empty() -> Templates {
        Templates::default()
    }

    /// The tiles of `practice` and `demo`.
    pub fn builtin() -> Templates {
        Templates { entries: builtin::entries().to_vec(), ..Templates::default() }
    }

    pub fn new(mut entries: Vec<Template>, digits: Vec<DigitLook>) -> Templates {
        entries.sort_by_key(|entry| entry.cell);
        Templates { entries, digits: Digits::knowing(digits), ..Templates::default() }
    }

    /// These templates, with the built-in ones for a board that only they can read.
    pub fn or_builtin(self) -> Templates {
        Templates { fallback: builtin::entries(), ..self }
    }

    /// In the order of their cells.
    pub fn entries(&self) -> &[Template] {
        &self.entries
    }

    pub(crate) fn looks_of(&self, cell: Cell) -> impl Iterator<Item = &Template> {
        self.entries.iter().filter(move |entry| entry.cell == cell)
    }

    pub(crate) fn has_look_of(&self, cell: Cell) -> bool {
        self.looks_of(cell).next().is_some()
    }

    /// The built-in looks, where they may read a board.
    pub fn fallback(&self) -> &'static [Template] {
        self.fallback
    }

    /// Makes the built-in looks of `families`, and the stone's, its own, so that they can be changed.
    pub fn adopt(&mut self, families: &BTreeSet<Family>) {
        self.entries.retain(|entry| !entry.on_probation);
        let is_wanted = |it: &&Template| it.cell.tile().is_none_or(|tile| families.contains(&tile.family));
        for template in self.fallback.iter().filter(is_wanted) {
            let file = self.free_name(template.cell, OsStr::new("png"));
            self.entries.push(Template { file, ..template.clone() });
        }
        self.sort();
    }

    /// Adds `template` under its own file name. A template that has taken that name gets another.
    pub fn put_back(&mut self, template: Template) {
        let holder = self.entries.iter().position(|entry| entry.file.eq_ignore_ascii_case(&template.file));
        self.entries.push(template);
        holder.into_iter().for_each(|index| self.move_looks(&[index], self.entries[index].cell));
        self.sort();
    }

    /// The counter's digits, as learnt.
    pub fn digit_looks(&self) -> &[DigitLook] {
        self.digits.looks()
    }

    /// The families that no template belongs to, in the order in which names are handed out.
    pub fn unused_families(&self) -> impl Iterator<Item = Family> + use<> {
        let used: BTreeSet<Family> =
            self.entries.iter().filter_map(|entry| Some(entry.cell.tile()?.family)).collect();
        Family::all().filter(move |family| !used.contains(family))
    }

    /// Adds a look of `cell` under a file name that is free. A look of `??` is not added.
    pub fn add(&mut self, cell: Cell, look: &Look, confirmed: bool) {
        if cell != Cell::Unknown {
            let file = self.free_name(cell, OsStr::new("png"));
            self.entries.push(Template::whole(file, cell, look.picture().clone(), confirmed));
            self.sort();
        }
    }

    /// Adds `template` under a file name that is free, unless its picture is here already.
    pub fn insert(&mut self, template: Template) {
        if self.get(template.id).is_none() {
            self.entries
                .push(Template { file: self.free_name(template.cell, OsStr::new("png")), ..template });
            self.sort();
        }
    }

    pub fn get(&self, id: u64) -> Option<&Template> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// The pictures that read a board, by whether it [is built in](super::Reading::is_builtin).
    pub fn reading(&self, is_builtin: bool) -> &[Template] {
        if is_builtin { self.fallback } else { &self.entries }
    }

    /// Gives these pictures new names, all at once, so that two may exchange theirs.
    pub fn rename_each(&mut self, names: &[(u64, Cell)]) {
        let new_name =
            |entry: &Template| names.iter().find(|it| it.0 == entry.id && it.1 != entry.cell).map(|it| it.1);
        let (moved, staying): (Vec<_>, _) =
            self.entries.drain(..).partition(|entry| new_name(entry).is_some());
        self.entries = staying;
        for entry in moved {
            self.file(Template { cell: new_name(&entry).unwrap_or(entry.cell), ..entry });
        }
    }

    /// Has a picture stored, or taken out of the folder and back on probation.
    pub fn set_standing(&mut self, id: u64, is_stored: bool, confirmed: bool) {
        let Some(index) = self.entries.iter().position(|entry| entry.id == id) else { return };
        self.entries[index].confirmed = confirmed;
        if self.entries[index].on_probation == is_stored {
            let entry = self.entries.remove(index);
            self.file(Template { on_probation: !is_stored, ..entry });
        }
    }

    /// The plain file names go to the pictures that are stored.
    fn file(&mut self, template: Template) {
        let extension = Path::new(&template.file).extension().unwrap_or(OsStr::new("png")).to_owned();
        let among = if template.on_probation { self.clone() } else { self.kept() };
        self.put_back(Template { file: among.free_name(template.cell, &extension), ..template });
    }

    /// The templates that would name `look` with nothing left over.
    pub fn naming_clearly(&self, look: &Look) -> Vec<u64> {
        let cell = [(look.patch(), Leeway::AT_REST)];
        let matches = match_against(&self.entries, &cell, Covers::NONE, &mut Matched::default());
        let clear = matches[0].claims().filter(|claim| claim.is_clear() || claim.is_another_pose);
        clear.map(|claim| self.entries[claim.template].id).collect()
    }

    /// Without the looks on probation: what is to be stored.
    pub fn kept(&self) -> Templates {
        let mut kept = self.clone();
        kept.entries.retain(|entry| !entry.on_probation);
        kept
    }

    /// Gives every look of `from` the name `to`, beside any that `to` has already.
    pub fn rename(&mut self, from: Cell, to: Cell) {
        self.move_looks(&self.places_of(from), to);
        self.sort();
    }

    /// Gives the looks of each the other's name.
    pub fn exchange(&mut self, first: Cell, second: Cell) {
        let (firsts, seconds) = (self.places_of(first), self.places_of(second));
        self.move_looks(&firsts, second);
        self.move_looks(&seconds, first);
        // The plain names were still taken when these moved.
        self.move_looks(&firsts, second);
        self.sort();
    }

    /// Returns whether there was a template of that name.
    pub fn remove(&mut self, file: impl AsRef<OsStr>) -> bool {
        let index = self.entries.iter().position(|entry| entry.file == file.as_ref());
        index.map(|index| self.entries.remove(index)).is_some()
    }

    /// Learns the digits of a counter known to show `value`. False if it plainly shows something else.
    pub fn learn_digits(&mut self, screenshot: &RgbImage, counter: Rect, value: u32) -> bool {
        self.digits.learn(screenshot, counter, value)
    }

    pub(super) fn confirm_file(&mut self, file: &OsStr) {
        self.entries.iter_mut().filter(|entry| entry.file == file).for_each(Template::confirm);
    }

    /// The nearest template that `look` would pass for.
    pub(super) fn nearest(&self, look: &Look) -> Option<Template> {
        self.claims(look).into_iter().next().map(|(entry, _)| entry)
    }

    /// The templates that `look` would pass for, the nearest first, and how far it differs from each.
    pub(super) fn claims(&self, look: &Look) -> Vec<(Template, f32)> {
        let cell = [(look.patch(), Leeway::AT_REST)];
        let matches = match_against(&self.entries, &cell, Covers::NONE, &mut Matched::default());
        matches[0].claims().map(|claim| (self.entries[claim.template].clone(), claim.difference)).collect()
    }

    /// Holds the cells of a board against the templates, and gives the screen's filter too.
    pub(super) fn match_board(
        &self,
        screenshot: &RgbImage,
        cells: &[(Rect, Leeway)],
    ) -> (Vec<Matches>, Filter) {
        let mut memo = Memo::default();
        (self.match_under(Covers::NONE, screenshot, cells, &mut memo), memo.filter())
    }

    /// The same for a few places on a screen whose filter is known.
    pub(super) fn match_places(
        &self,
        screenshot: &RgbImage,
        places: &[(Rect, Leeway)],
        filter: Filter,
    ) -> Vec<Matches> {
        let patches: Vec<Patch> = places.iter().map(|place| Patch::cut(screenshot, place.0)).collect();
        let cells: Vec<_> = patches.iter().zip(places).map(|(patch, place)| (patch, place.1)).collect();
        let against = |entries| match_against(entries, &cells, Covers::NONE, &mut Matched::under(filter));
        let own = against(&self.entries);
        let fallback = (2 * named(&own) <= cells.len()).then(|| against(self.fallback));
        fallback.filter(|it| named(it) > named(&own).max(cells.len() / 2)).unwrap_or(own)
    }

    /// The fallback names all of a screen or none of it, since its `A` is not the folder's `A`.
    pub(super) fn match_under(
        &self,
        covers: Covers,
        screenshot: &RgbImage,
        cells: &[(Rect, Leeway)],
        memo: &mut Memo,
    ) -> Vec<Matches> {
        memo.is_builtin = false;
        memo.take(screenshot, cells.to_vec());
        let Memo { patches, matched: [own, fallback], is_builtin, .. } = memo;
        let cells: &[_] = &patches.iter().zip(cells).map(|(patch, cell)| (patch, cell.1)).collect::<Vec<_>>();
        let own = match_against(&self.entries, cells, covers, own.against(patterns(&self.entries)));
        if self.fallback.is_empty() || 2 * named(&own) > cells.len() {
            return own;
        }
        let fallback = match_against(self.fallback, cells, covers, fallback.against(patterns(self.fallback)));
        *is_builtin = named(&fallback) > named(&own).max(cells.len() / 2);
        if *is_builtin { fallback } else { own }
    }

    pub(super) fn digits(&self) -> &Digits {
        &self.digits
    }

    fn places_of(&self, cell: Cell) -> Vec<usize> {
        (0..self.entries.len()).filter(|&index| self.entries[index].cell == cell).collect()
    }

    fn move_looks(&mut self, looks: &[usize], to: Cell) {
        for &index in looks {
            let file =
                self.free_name(to, Path::new(&self.entries[index].file).extension().unwrap_or_default());
            (self.entries[index].file, self.entries[index].cell) = (file, to);
        }
    }

    /// `A1.png`, or else the first of `A1-2.png`, `A1-3.png` and so on that no template has.
    fn free_name(&self, cell: Cell, extension: &OsStr) -> OsString {
        let stem = if cell == Cell::Hole { HOLE.to_owned() } else { cell.to_string() };
        let stems = std::iter::once(stem.clone()).chain((2..).map(|number: u32| format!("{stem}-{number}")));
        stems
            .map(|stem| Path::new(&stem).with_extension(extension).into_os_string())
            .find(|name| self.entries.iter().all(|entry| !entry.file.eq_ignore_ascii_case(name)))
            .expect("there are fewer templates than numbers")
    }

    fn sort(&mut self) {
        self.entries.sort_by_key(|entry| entry.cell);
    }
}

/// The cell of a file such as `A1.png`, `b2-night.jpg`, `C3 (1).png` or `hole.png`.
pub fn cell_named_by(file: &OsStr) -> Option<Cell> {
    let file = fold(&file.to_string_lossy());
    let name = file.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
    if name.eq_ignore_ascii_case(HOLE) { Some(Cell::Hole) } else { name.parse().ok() }
}

fn named(matches: &[Matches]) -> usize {
    matches.iter().filter(|cell| cell.certain().is_some()).count()
}

fn patterns(entries: &[Template]) -> Vec<(Cell, Arc<Pattern>)> {
    entries.iter().map(|entry| (entry.cell, entry.pattern.clone())).collect()
}

fn match_against(
    entries: &[Template],
    cells: &[(&Patch, Leeway)],
    covers: Covers,
    earlier: &mut Matched,
) -> Vec<Matches> {
    let patterns: Vec<(Cell, &Pattern)> = entries.iter().map(|entry| (entry.cell, &*entry.pattern)).collect();
    match_cells(cells, &patterns, covers, earlier)
}
