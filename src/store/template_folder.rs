//! A folder of templates, brought in line with the templates in memory. No picture is ever replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbImage;

use super::listing::{Stamp, delete_file, files_in, free_name, move_file};
use super::names_file;
use super::own_files::OwnFiles;
use super::renames::{self, Renames};
use crate::config::Settings;
use crate::files::{
    Existing, FileError, PictureError, encode_png, has_picture_extension, load_picture, write_whole,
};
use crate::game::{Cell, FamilyNames};
use crate::vision::{DigitLook, Template, Templates, cell_named_by};

/// Lists the files whose names are guesses. A file that the user renames is thereby confirmed.
const GUESSES: &str = "unconfirmed.txt";
const GUESSES_HEADER: &str = "# These names are guesses. Delete a line to confirm it, or rename the file to correct it.\n\
                              # 以下名称是推测的。删除某行即表示确认；重命名文件即可更正。\n";
const DIGITS: &str = "digits";
/// In pixels: the smallest cell that the reader takes.
const NARROWEST: u32 = 12;
/// A card with its shadow is nearly square, so a picture this many times as long as wide shows no tile.
const MOST_OBLONG: u32 = 3;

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
}

/// The folder, and what it held when it was last read or written.
pub struct TemplateFolder {
    path: PathBuf,
    saved: Vec<Saved>,
    saved_digits: Vec<DigitLook>,
    saved_names: FamilyNames,
    /// Every picture, used or not, by its path inside the folder.
    stamps: BTreeMap<PathBuf, Stamp>,
    skipped: Vec<Skipped>,
}

/// A template that is on disk.
struct Saved {
    template: Template,
    /// The template's own file name, unless something else in the folder had that.
    file: OsString,
}

impl TemplateFolder {
    /// The folder that `--templates` names; without that flag, the usual one and the built-in tiles.
    pub fn for_learning(settings: &Settings) -> Result<(TemplateFolder, Templates), TemplatesError> {
        let (folder, templates) = TemplateFolder::open(&settings.templates_folder())?;
        Ok((folder, if settings.flags.templates.is_some() { templates } else { templates.or_builtin() }))
    }

    /// As [`TemplateFolder::for_learning`], but a folder that `--templates` names must exist.
    pub fn for_reading(settings: &Settings) -> Result<(TemplateFolder, Templates), TemplatesError> {
        match &settings.flags.templates {
            Some(path) => TemplateFolder::load(path),
            None => TemplateFolder::for_learning(settings),
        }
    }

    /// The templates in a folder that must exist.
    pub fn load(path: &Path) -> Result<(TemplateFolder, Templates), TemplatesError> {
        if !path.exists() {
            return Err(TemplatesError::Missing(path.to_owned()));
        }
        TemplateFolder::open(path)
    }

    /// The templates in a folder that the first save creates if need be.
    pub fn open(path: &Path) -> Result<(TemplateFolder, Templates), TemplatesError> {
        let stamps = renames::finish(path).and_then(|()| pictures_in(path)).map_err(TemplatesError::File)?;
        let mut files: Vec<&PathBuf> = stamps.keys().collect();
        // By stem, so that `A1.png` comes before `A1-2.png`.
        files.sort_by_key(|file| file.file_stem());
        let guesses = guesses_in(path);
        let (mut tiles, mut digits, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for file in files {
            let read = match file.starts_with(DIGITS) {
                true => read_digit(path.join(file)).map(|look| digits.extend(look)),
                false => read_tile(path.join(file)).map(|(cell, picture)| {
                    let confirmed = !guesses.contains(&*file.to_string_lossy());
                    tiles.push(Template::new(file.into(), cell, picture, confirmed));
                }),
            };
            skipped.extend(read.err());
        }
        let saved =
            tiles.iter().map(|template| Saved { file: template.file.clone(), template: template.clone() });
        let folder = TemplateFolder {
            path: path.to_owned(),
            saved: saved.collect(),
            saved_digits: digits.clone(),
            saved_names: names_file::read(path),
            stamps,
            skipped,
        };
        let mut templates = Templates::new(tiles, digits);
        templates.names = folder.saved_names.clone();
        Ok((folder, templates))
    }

    /// A folder that is known to hold nothing yet.
    pub(super) fn empty(path: &Path) -> TemplateFolder {
        let (saved, saved_digits, saved_names, stamps, skipped) = Default::default();
        TemplateFolder { path: path.to_owned(), saved, saved_digits, saved_names, stamps, skipped }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What was left out on opening, for the user to be told.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Whether someone else has changed what opening the folder would give.
    pub fn has_changed(&self) -> bool {
        let guesses = guesses_in(&self.path);
        let is_guess = |saved: &Saved| guesses.contains(&*saved.file.to_string_lossy());
        pictures_in(&self.path).ok().as_ref() != Some(&self.stamps)
            || names_file::read(&self.path) != self.saved_names
            || self.saved.iter().any(|saved| is_guess(saved) == saved.template.confirmed)
    }

    /// Writes whatever differs from the last save. After an error, another call does what is left.
    pub fn save(&mut self, templates: &Templates) -> Result<(), FileError> {
        renames::finish(&self.path)?;
        let wanted = templates.entries();
        let listed = guesses_in(&self.path);
        self.set_aside(wanted)?;
        self.rename(wanted)?;
        self.confirm(wanted, &listed)?;
        self.add(wanted)?;
        if self.saved_names != templates.names {
            names_file::write(&self.path, &self.saved_names, &templates.names)?;
            self.saved_names = templates.names.clone();
        }
        self.add_digits(templates.digit_looks())
    }

    /// Moves the templates that are wanted no more into `removed/`.
    fn set_aside(&mut self, wanted: &[Template]) -> Result<(), FileError> {
        let removed = OwnFiles::removed(&self.path);
        while let Some(index) = self.saved.iter().position(|saved| saved.among(wanted).is_none()) {
            let (file, folder) = (self.saved[index].file.clone(), removed.folder());
            fs::create_dir_all(folder).map_err(|cause| FileError::writing(folder, cause))?;
            let name = free_name(folder, &file);
            move_file(&self.path.join(&file), &folder.join(&name))?;
            self.stamps.remove(Path::new(&file));
            // A confirmed picture may be one that the user made or taught, and is kept for good.
            if !self.saved.remove(index).template.confirmed {
                self.list_guess(&file, false)?;
                removed.claim(&name)?;
            }
        }
        Ok(())
    }

    fn rename(&mut self, wanted: &[Template]) -> Result<(), FileError> {
        let renamed: Vec<(usize, &Template)> = (self.saved.iter().enumerate())
            .filter_map(|(index, saved)| Some((index, saved.among(wanted)?)))
            .filter(|(index, new)| self.saved[*index].template.file != new.file)
            .collect();
        if renamed.is_empty() {
            return Ok(());
        }
        let old_names: Vec<OsString> =
            renamed.iter().map(|(index, _)| self.saved[*index].file.clone()).collect();
        let new_name = |(_, new): &(usize, &Template)| match old_names.contains(&new.file) {
            true => new.file.clone(),
            false => free_name(&self.path, &new.file),
        };
        let files: Vec<(OsString, OsString)> =
            old_names.iter().cloned().zip(renamed.iter().map(new_name)).collect();

        let listed = guesses_in(&self.path);
        let mut guesses = listed.clone();
        guesses.retain(|guess| old_names.iter().all(|old| old.to_string_lossy() != **guess));
        let still_guessed = files.iter().zip(&renamed).filter(|(_, (_, new))| !new.confirmed);
        guesses.extend(still_guessed.map(|((_, to), _)| to.to_string_lossy().into_owned()));
        let listing = (guesses != listed).then(|| (GUESSES.into(), guesses_text(&guesses)));
        Renames { files: files.clone(), listing }.decide(&self.path)?;

        let stamps: Vec<Option<Stamp>> =
            old_names.iter().map(|old| self.stamps.remove(Path::new(old))).collect();
        for (((index, new), (_, file)), stamp) in renamed.into_iter().zip(files).zip(stamps) {
            self.stamps.extend(stamp.map(|stamp| (PathBuf::from(&file), stamp)));
            self.saved[index] = Saved { template: new.clone(), file };
        }
        renames::finish(&self.path)
    }

    /// Changes only the lines of templates that changed, since the user may be editing the others.
    fn confirm(&mut self, wanted: &[Template], listed: &BTreeSet<String>) -> Result<(), FileError> {
        for index in 0..self.saved.len() {
            let saved = &self.saved[index];
            if let Some(new) = saved.among(wanted).filter(|new| new.confirmed != saved.template.confirmed) {
                self.list_guess(&saved.file, !new.confirmed)?;
                self.saved[index].template = new.clone();
            }
        }
        match !listed.is_empty() && guesses_in(&self.path).is_empty() {
            true => delete_file(&self.path.join(GUESSES)),
            false => Ok(()),
        }
    }

    fn add(&mut self, wanted: &[Template]) -> Result<(), FileError> {
        for template in wanted {
            if self.saved.iter().all(|saved| !Arc::ptr_eq(&saved.template.picture, &template.picture)) {
                let file = free_name(&self.path, &template.file);
                // Listed first, or a kill in between would leave a guess confirmed.
                self.list_guess(&file, !template.confirmed)?;
                match self.removed_file_of(template) {
                    Some(removed) => {
                        let path = self.path.join(&file);
                        move_file(&removed, &path)?;
                        self.stamps.extend(Stamp::of(&path).map(|stamp| (PathBuf::from(&file), stamp)));
                    }
                    None => self.write(Path::new(&file), &template.picture)?,
                }
                self.saved.push(Saved { template: template.clone(), file });
            }
        }
        Ok(())
    }

    /// Where this very picture was set aside. That file may be the user's own, in another format or size.
    fn removed_file_of(&self, template: &Template) -> Option<PathBuf> {
        let removed = OwnFiles::removed(&self.path);
        let names = files_in(removed.folder()).ok()?.into_keys();
        let is_it = |path: &PathBuf| {
            let as_template = |(cell, picture)| Template::new(OsString::new(), cell, picture, false);
            path.extension() == Path::new(&template.file).extension()
                && read_tile(path.clone()).is_ok_and(|tile| as_template(tile).picture == template.picture)
        };
        let of_its_kind = names.filter(|name| cell_named_by(name) == Some(template.cell));
        of_its_kind.map(|name| removed.folder().join(name)).find(is_it)
    }

    fn add_digits(&mut self, looks: &[DigitLook]) -> Result<(), FileError> {
        for look in looks {
            if self.saved_digits.iter().all(|saved| !look.repeats(saved)) {
                let mut names = (1..=DigitLook::MOST).map(|number| digit_file(look.digit(), number));
                if let Some(free) = names.find(|name| !self.path.join(name).exists()) {
                    self.write(&free, &look.picture())?;
                }
                self.saved_digits.push(look.clone());
            }
        }
        Ok(())
    }

    fn write(&mut self, file: &Path, picture: &RgbImage) -> Result<(), FileError> {
        let path = self.path.join(file);
        write_whole(&path, &encode_png(picture), Existing::Keep)?;
        self.stamps.extend(Stamp::of(&path).map(|stamp| (file.to_owned(), stamp)));
        Ok(())
    }

    fn list_guess(&self, file: &OsStr, is_guess: bool) -> Result<(), FileError> {
        let (mut guesses, name) = (guesses_in(&self.path), file.to_string_lossy());
        match if is_guess { guesses.insert(name.into_owned()) } else { guesses.remove(&*name) } {
            true => {
                write_whole(&self.path.join(GUESSES), guesses_text(&guesses).as_bytes(), Existing::Replace)
            }
            false => Ok(()),
        }
    }
}

impl Saved {
    /// This picture among `templates`, whatever it is called there.
    fn among<'a>(&self, templates: &'a [Template]) -> Option<&'a Template> {
        templates.iter().find(|other| Arc::ptr_eq(&other.picture, &self.template.picture))
    }
}

/// Other files and subfolders are passed over.
fn pictures_in(folder: &Path) -> Result<BTreeMap<PathBuf, Stamp>, FileError> {
    let tiles = files_in(folder)?.into_iter().map(|(name, stamp)| (PathBuf::from(name), stamp));
    let digits = (0..10).flat_map(|digit| (1..=DigitLook::MOST).map(move |number| digit_file(digit, number)));
    let digits = digits.filter_map(|file| Stamp::of(&folder.join(&file)).map(|stamp| (file, stamp)));
    Ok(tiles.filter(|(file, _)| has_picture_extension(file)).chain(digits).collect())
}

fn digit_file(digit: u8, number: usize) -> PathBuf {
    Path::new(DIGITS).join(format!("{digit}-{number}.png"))
}

fn guesses_in(folder: &Path) -> BTreeSet<String> {
    let bytes = fs::read(folder.join(GUESSES)).unwrap_or_default();
    // Notepad may have saved it with a byte order mark, or as UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(str::to_owned).collect()
}

fn guesses_text(guesses: &BTreeSet<String>) -> String {
    guesses.iter().fold(GUESSES_HEADER.to_owned(), |text, file| text + file + "\n")
}

fn read_tile(path: PathBuf) -> Result<(Cell, RgbImage), Skipped> {
    let Some(cell) = path.file_name().and_then(cell_named_by) else { return Err(Skipped::Misnamed(path)) };
    let picture = load_picture(&path).map_err(|error| Skipped::Unreadable(path.clone(), error))?;
    let (short, long) = (picture.width().min(picture.height()), picture.width().max(picture.height()));
    if short < NARROWEST || long > short * MOST_OBLONG {
        Err(Skipped::Sliver(path))
    } else {
        Ok((cell, picture))
    }
}

/// `path` ends in a [`digit_file`].
fn read_digit(path: PathBuf) -> Result<Option<DigitLook>, Skipped> {
    let digit = path.file_name().unwrap_or_default().as_encoded_bytes()[0] - b'0';
    let picture = load_picture(&path).map_err(|error| Skipped::Unreadable(path, error))?;
    Ok(DigitLook::of_picture(digit, &picture))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Preset};
    use crate::practice::{Scene, Skin};
    use crate::vision::{Look, Rect, Region};

    fn cell(name: &str) -> Cell {
        name.parse().unwrap()
    }

    fn look(name: &str) -> Look {
        Look::of(&Templates::builtin().entries().iter().find(|it| it.cell == cell(name)).unwrap().picture)
    }

    fn contents(templates: &Templates) -> Vec<(Cell, bool, Arc<RgbImage>)> {
        templates.entries().iter().map(|it| (it.cell, it.confirmed, it.picture.clone())).collect()
    }

    #[test]
    fn every_edit_reaches_the_folder_and_is_no_outside_change() {
        let home = tempfile::tempdir().unwrap();
        let (mut folder, mut templates) = TemplateFolder::open(&home.path().join("new")).unwrap();
        let edits: [&dyn Fn(&mut Templates); 6] = [
            &|it| {
                ["A1", "B2", "C1"].into_iter().for_each(|name| it.add(cell(name), &look(name), name == "A1"))
            },
            &|it| it.exchange(cell("A1"), cell("B2")),
            &|it| it.rename(cell("C1"), cell("D1")),
            &|it| it.set_standing(it.looks_of(cell("D1")).last().unwrap().id, true, true),
            &|it| assert!(it.remove("A1.png")),
            &|it| it.add(cell("A1"), &look("E1"), true),
        ];
        for (number, edit) in edits.iter().enumerate() {
            edit(&mut templates);
            folder.save(&templates).unwrap();
            assert!(!folder.has_changed(), "edit {number}");
            assert!(
                contents(&TemplateFolder::open(folder.path()).unwrap().1) == contents(&templates),
                "edit {number}"
            );
        }
        assert!(folder.path().join("removed/A1.png").exists() && !folder.path().join(GUESSES).exists());
        fs::rename(folder.path().join("A1.png"), folder.path().join("K1.png")).unwrap();
        assert!(folder.has_changed());
    }

    #[test]
    fn a_save_that_failed_is_made_good_by_the_next_and_no_file_of_the_users_is_replaced() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("tiles");
        let (mut folder, mut templates) = TemplateFolder::open(&path).unwrap();
        fs::write(&path, "in the way").unwrap();
        templates.add(cell("A1"), &look("A1"), false);
        assert!(folder.save(&templates).is_err());

        fs::remove_file(&path).unwrap();
        write_whole(&path.join("A1.png"), b"the user's", Existing::Keep).unwrap();
        folder.save(&templates).unwrap();
        assert!(contents(&TemplateFolder::open(&path).unwrap().1) == contents(&templates));
        assert_eq!(fs::read(path.join("A1.png")).unwrap(), b"the user's");
    }

    #[test]
    fn a_learnt_digit_is_stored_once() {
        let home = tempfile::tempdir().unwrap();
        let position = Deal { steps: 7, ..Deal::new(Preset::King.rules()) }.position(0);
        let scene = Scene::new(Skin::builtin(), position.board().size(), 1280, 600);
        let counter = Region::COUNTER.beside(Rect::from(scene.board_rect()));
        for is_new in [true, false] {
            let (mut folder, mut templates) = TemplateFolder::open(home.path()).unwrap();
            assert_eq!(templates.digit_looks().is_empty(), is_new);
            assert!(templates.learn_digits(&scene.still(&position), counter, 7));
            folder.save(&templates).unwrap();
            assert_eq!(
                files_in(&home.path().join(DIGITS)).unwrap().into_keys().collect::<Vec<_>>(),
                ["7-1.png"]
            );
        }
    }
}
