//! `undo.json`, among the templates: the player's last changes to them, each with what takes it back.
//!
//! A change knows its pictures by their pixels. So it is undone whatever they have been called since,
//! and tiles that were learnt meanwhile stay. A family that has taken its letter meanwhile gets another.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::listing::{Loaded, delete_file, load_json};
use crate::files::{Existing, FileError, decode_picture, encode_png, has_picture_extension, write_whole};
use crate::follow::Spelt;
use crate::game::{Cell, Family, FamilyNames, Tier, Tile};
use crate::lang::Text;
use crate::vision::{Look, Template, Templates, cell_named_by};

const FILE: &str = "undo.json";

/// A stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TileChange {
    pub words: Text,
    pictures: Vec<PictureChange>,
    /// The white of each family whose name changed, with the name that it had.
    names: Vec<(Spelt<Cell>, Option<String>)>,
    /// The fingerprint of each picture that outlasted the change, with the name that it was left with.
    /// Earlier releases did not say.
    #[serde(default)]
    stayed: Option<Vec<(u64, Spelt<Cell>)>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PictureChange {
    fingerprint: u64,
    /// `None` for one that the change added.
    before: Option<Filed>,
    /// `None` for one that it removed.
    after: Option<Filed>,
    /// For one that it took out of the folder: as a PNG file, in Base64.
    png: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Filed {
    file: String,
    confirmed: bool,
    on_probation: bool,
}

impl TileChange {
    /// `None` if nothing changed.
    pub fn between(before: &Templates, after: &Templates, words: Text) -> Option<TileChange> {
        let twin = |it: &Template, among: &Templates| {
            among.entries().iter().find(|other| Arc::ptr_eq(&other.picture, &it.picture)).map(Filed::of)
        };
        let old = before.entries().iter().map(|it| (it, Some(Filed::of(it)), twin(it, after)));
        let added = after.entries().iter().filter(|it| twin(it, before).is_none());
        let changed =
            old.chain(added.map(|it| (it, None, Some(Filed::of(it))))).filter(|(_, old, new)| old != new);
        let change = |(template, before, after): (&Template, _, Option<Filed>)| PictureChange {
            fingerprint: template.id,
            png: after
                .as_ref()
                .is_none_or(|it| it.on_probation && !template.on_probation)
                .then(|| BASE64.encode(&encode_png(&template.picture))),
            before,
            after,
        };
        let name =
            |family| (Spelt(Cell::Tile(Tile::white(family))), before.names.get(family).map(str::to_owned));
        let pictures: Vec<_> = changed.map(change).collect();
        let names: Vec<_> = before.names.differing(&after.names).into_iter().map(name).collect();
        let stayed =
            after.entries().iter().filter(|it| it.cell != Cell::Unknown && twin(it, before).is_some());
        let stayed = Some(stayed.map(|it| (it.id, Spelt(it.cell))).collect());
        (!pictures.is_empty() || !names.is_empty()).then_some(TileChange { words, pictures, names, stayed })
    }

    /// `templates` without this change.
    pub fn undone_in(&self, templates: &Templates) -> Templates {
        let mut undone = templates.clone();
        let taken: Vec<_> = self.pictures.iter().map(|change| change.take_from(&mut undone)).collect();
        let (mut returning, mut relearnt) = (Vec::new(), BTreeSet::new());
        for (change, taken) in self.pictures.iter().zip(taken) {
            let was_gone = taken.is_none();
            let Some(template) = change.as_it_was(taken) else { continue };
            // A picture that was forgotten may have been learnt again, and two names for it would leave it unread.
            let look = Look::of(&template.picture);
            let later = templates.entries().iter().filter(|it| was_gone && self.came_later(it, &template));
            for twin in later.filter(|it| Look::of(&it.picture).same_tile(&look)) {
                relearnt.extend(family_of(twin).filter(|_| twin.cell == template.cell));
                file_in(&undone, twin).into_iter().for_each(|file| _ = undone.remove(file));
            }
            returning.push(template);
        }
        let letters: BTreeSet<Family> = returning.iter().filter_map(family_of).collect();
        for &letter in letters.difference(&relearnt) {
            let free = undone.unused_families().find(|it| !letters.contains(it));
            if let Some(free) = free.filter(|_| self.has_lost(letter, templates)) {
                move_family(&mut undone, letter, free);
            }
        }
        returning.into_iter().for_each(|template| undone.put_back(template));
        for (Spelt(white), name) in &self.names {
            let name = name.as_deref().and_then(FamilyNames::checked);
            white.tile().into_iter().for_each(|white| undone.names.set(white.family, name.clone()));
        }
        undone
    }

    /// Whether `template` was learnt after the change took `forgotten` away.
    fn came_later(&self, template: &Template, forgotten: &Template) -> bool {
        match &self.stayed {
            Some(stayed) => stayed.iter().all(|(id, _)| *id != template.id),
            None => !template.confirmed || template.file == forgotten.file,
        }
    }

    /// Whether the pictures that have `letter` now are another family than the change took pictures from.
    fn has_lost(&self, letter: Family, now: &Templates) -> bool {
        let holders: Vec<_> = now.entries().iter().filter(|it| family_of(it) == Some(letter)).collect();
        let white = Cell::Tile(Tile::white(letter));
        let has_left = match &self.stayed {
            Some(stayed) => !stayed.iter().any(|(id, Spelt(cell))| {
                cell.tile().is_some_and(|tile| tile.family == letter) && holders.iter().any(|it| it.id == *id)
            }),
            // Two signs are left: a name goes with its family's last picture, and a new white takes the plain file.
            None => {
                let is_replaced = |old: &Filed| {
                    let is_a_stranger =
                        |it: &Template| self.pictures.iter().all(|own| own.fingerprint != it.id);
                    holders.iter().any(|it| it.cell == white && it.file == *old.file && is_a_stranger(it))
                };
                let has_letter = |it: &Filed| {
                    cell_named_by(it.file.as_ref())
                        .and_then(Cell::tile)
                        .is_some_and(|tile| tile.family == letter)
                };
                let lost_its_name =
                    self.names.iter().any(|(Spelt(cell), name)| *cell == white && name.is_some());
                !self.pictures.iter().filter_map(|it| it.after.as_ref()).any(has_letter)
                    && (lost_its_name
                        || self.pictures.iter().filter_map(|it| it.before.as_ref()).any(is_replaced))
            }
        };
        has_left && !holders.is_empty()
    }
}

fn family_of(template: &Template) -> Option<Family> {
    Some(template.cell.tile()?.family)
}

fn move_family(templates: &mut Templates, from: Family, to: Family) {
    for tier in Tier::ALL {
        templates.rename(Cell::Tile(Tile { family: from, tier }), Cell::Tile(Tile { family: to, tier }));
    }
    templates.names.set(to, templates.names.get(from).map(str::to_owned));
    templates.names.set(from, None);
}

fn file_in(templates: &Templates, template: &Template) -> Option<OsString> {
    let same = templates.entries().iter().find(|it| Arc::ptr_eq(&it.picture, &template.picture));
    same.map(|it| it.file.clone())
}

impl PictureChange {
    /// Takes the picture out of `templates`, if the change left it there.
    fn take_from(&self, templates: &mut Templates) -> Option<Template> {
        let after = self.after.as_ref()?;
        let same = templates.entries().iter().filter(|it| it.id == self.fingerprint);
        let template = same.max_by_key(|it| it.file == *after.file)?.clone();
        templates.remove(&template.file);
        Some(template)
    }

    fn as_it_was(&self, taken: Option<Template>) -> Option<Template> {
        let Filed { file, confirmed, on_probation } = self.before.clone()?;
        // Folders of templates are passed around, so a list that came with one may name nothing outside it.
        let is_plain =
            Path::new(&file).file_name() == Some(OsStr::new(&file)) && has_picture_extension(file.as_ref());
        let cell = cell_named_by(file.as_ref()).filter(|_| is_plain)?;
        let removed = || decode_picture(&BASE64.decode(self.png.as_ref()?.as_bytes()).ok()?).ok();
        let mut template =
            taken.or_else(|| Some(Template::new(Default::default(), cell, removed()?, false)))?;
        (template.file, template.cell) = (file.into(), cell);
        (template.confirmed, template.on_probation) = (confirmed, on_probation);
        Some(template)
    }
}

impl Filed {
    fn of(Template { file, confirmed, on_probation, .. }: &Template) -> Filed {
        Filed {
            file: file.to_string_lossy().into_owned(),
            confirmed: *confirmed,
            on_probation: *on_probation,
        }
    }
}

/// The changes, oldest first, and where a damaged file has been set aside.
pub(super) fn load(templates: &Path) -> Result<(Vec<TileChange>, Option<PathBuf>), FileError> {
    Ok(match load_json(&templates.join(FILE))? {
        Loaded::Whole(changes) => (changes, None),
        Loaded::Absent => (Vec::new(), None),
        Loaded::SetAside(path) => (Vec::new(), Some(path)),
    })
}

pub(super) fn save(templates: &Path, changes: &[TileChange]) -> Result<(), FileError> {
    let json = serde_json::to_vec(changes).expect("changes hold only text and numbers");
    match changes {
        [] => delete_file(&templates.join(FILE)),
        _ => write_whole(&templates.join(FILE), &json, Existing::Replace),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;

    use super::*;
    use crate::store::TemplateFolder;
    use crate::store::listing::files_in;

    fn cell(name: &str) -> Cell {
        name.parse().unwrap()
    }

    fn look(name: &str) -> Look {
        Look::of(&Templates::builtin().entries().iter().find(|it| it.cell == cell(name)).unwrap().picture)
    }

    fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
        let names = files_in(folder).unwrap().into_keys();
        names.map(|name| (name.clone(), fs::read(folder.join(name)).unwrap())).collect()
    }

    /// Opens the folder anew, as after a restart, and gives the change as it is stored.
    fn edit(path: &Path, change: impl FnOnce(&mut Templates)) -> TileChange {
        let (mut folder, before) = TemplateFolder::open(path).unwrap();
        let mut after = before.clone();
        change(&mut after);
        folder.save(&after).unwrap();
        let change = TileChange::between(&before, &after, Text::default()).unwrap();
        serde_json::from_value(serde_json::to_value(change).unwrap()).unwrap()
    }

    #[test]
    fn changes_undone_newest_first_give_back_every_file_byte_for_byte() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path();
        edit(path, |it| {
            ["A1", "A2", "B2"].into_iter().for_each(|name| it.add(cell(name), &look(name), name == "A1"))
        });
        look("C1").picture().save(path.join("c1-night.jpg")).unwrap();
        let edits: [&dyn Fn(&mut Templates); 7] = [
            &|it| it.names.set(Family::FIRST, Some("猫咪".to_owned())),
            &|it| it.rename(cell("A2"), cell("B2")),
            &|it| it.set_standing(it.looks_of(cell("B2")).last().unwrap().id, true, true),
            &|it| it.exchange(cell("A1"), cell("B2")),
            &|it| assert!(it.remove("c1-night.jpg")),
            &|it| it.rename_each(&[(it.naming_clearly(&look("A1"))[0], Cell::Stone)]),
            &|it| it.add(cell("D1"), &look("D1"), false),
        ];
        let made: Vec<_> = edits.iter().map(|change| (contents(path), edit(path, change))).collect();
        for (number, (before, change)) in made.iter().enumerate().rev() {
            edit(path, |it| *it = change.undone_in(it));
            assert!(contents(path) == *before, "edit {number}: {:?}", contents(path).keys());
        }
    }

    #[test]
    fn what_was_learnt_since_stays_unless_it_is_the_forgotten_tile() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path();
        edit(path, |it| it.add(cell("A1"), &look("A1"), true));
        let forgetting = edit(path, |it| assert!(it.remove("A1.png")));
        edit(path, |it| {
            [("A1", "B1"), ("C1", "A1")]
                .into_iter()
                .for_each(|(name, of)| it.add(cell(name), &look(of), false))
        });
        edit(path, |it| *it = forgetting.undone_in(it));
        let (_, templates) = TemplateFolder::open(path).unwrap();
        let shown = |file: &str, name: &str| {
            templates.entries().iter().any(|it| it.file == file && *it.picture == *look(name).picture())
        };
        assert!(templates.entries().len() == 2 && shown("A1.png", "A1") && shown("B1.png", "B1"));
    }

    #[test]
    fn a_family_that_took_the_letter_moves_with_its_name_unless_it_is_the_forgotten_one() {
        let cases = [(["C1", "C2"], ["A1", "B1", "B2"].as_slice(), "B"), (["A1", "A2"], &["A1", "A2"], "A")];
        for (is_of_old_release, (learnt, wanted, named)) in
            [false, true].into_iter().flat_map(|old| cases.map(|it| (old, it)))
        {
            let home = tempfile::tempdir().unwrap();
            let path = home.path();
            edit(path, |it| it.add(cell("A1"), &look("A1"), true));
            let mut forgetting = edit(path, |it| assert!(it.remove("A1.png")));
            forgetting.stayed.take_if(|_| is_of_old_release);
            edit(path, |it| {
                it.add(cell("A1"), &look(learnt[0]), true);
                it.add(cell("A2"), &look(learnt[1]), true);
                it.names.set(Family::FIRST, Some("Owl".to_owned()));
            });
            let undone = forgetting.undone_in(&TemplateFolder::open(path).unwrap().1);
            let names: Vec<_> = undone.entries().iter().map(|it| it.cell.to_string()).collect();
            assert_eq!(names, wanted);
            assert!(*undone.entries()[0].picture == *look("A1").picture());
            assert_eq!(undone.names.iter().collect::<Vec<_>>(), [(Family::named(named).unwrap(), "Owl")]);
        }
    }
}
