//! A folder of templates on disk. Nothing here replaces or deletes a picture.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use image::RgbImage;

use super::{Entry, Skipped};
use crate::files::{Existing, FileError, encode_png, has_picture_extension, load_picture, write_whole};
use crate::game::{Cell, fold};

/// Lists the files whose names are guesses. A file that the user renames is thereby confirmed.
const GUESSES: &str = "unconfirmed.txt";
const GUESSES_HEADER: &str = "# These names are guesses. Delete a line to confirm it, or rename the file to correct it.\n\
                              # 以下名称是推测的。删除某行即表示确认；重命名文件即可更正。\n";
const REMOVED: &str = "removed";
const HOLE: &str = "hole";
/// A template has at least this many pixels across, and is at most this many times as long as wide.
const SLIVER: (u32, u32) = (12, 3);

/// Where templates are kept. With no path, every change succeeds and touches nothing.
#[derive(Clone, Debug, Default)]
pub struct Folder(Option<PathBuf>);

impl Folder {
    pub fn at(path: &Path) -> Folder {
        Folder(Some(path.to_owned()))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// The templates, and the pictures that are none. Other files and subfolders are passed over.
    pub fn read(&self) -> Result<(Vec<Entry>, Vec<Skipped>), FileError> {
        let Some(folder) = self.path().filter(|folder| folder.exists()) else {
            return Ok(Default::default());
        };
        let listing =
            fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.file_name())).collect());
        let mut files: Vec<OsString> = listing.map_err(|cause| FileError::reading(folder, cause))?;
        // By stem, so that `A1.png` comes before `A1-2.png`.
        files.sort_by(|a, b| (Path::new(a).file_stem(), a).cmp(&(Path::new(b).file_stem(), b)));
        let guesses = self.guesses();
        let (mut entries, mut skipped) = (Vec::new(), Vec::new());
        for file in files {
            let path = folder.join(&file);
            let hidden = file.as_encoded_bytes().starts_with(b".");
            if hidden || !has_picture_extension(&path) || path.is_dir() {
                continue;
            }
            match read_template(path) {
                Ok((cell, picture)) => {
                    let confirmed = !guesses.contains(&*file.to_string_lossy());
                    entries.push(Entry::new(file, cell, picture, confirmed));
                }
                Err(reason) => skipped.push(reason),
            }
        }
        entries.sort_by_key(|entry| entry.cell);
        Ok((entries, skipped))
    }

    /// `A1.png`, or else the first of `A1-2.png`, `A1-3.png` and so on that nothing has.
    pub fn free_name(&self, cell: Cell, extension: &OsStr, entries: &[Entry]) -> OsString {
        let stem = if cell == Cell::Hole { HOLE.to_owned() } else { cell.to_string() };
        first_free(OsStr::new(&stem), extension, |name| {
            entries.iter().any(|entry| entry.file.eq_ignore_ascii_case(name))
                || self.path().is_some_and(|folder| is_taken(&folder.join(name)))
        })
    }

    pub fn write(&self, file: &OsStr, picture: &RgbImage) -> Result<(), FileError> {
        self.path()
            .map_or(Ok(()), |folder| write_whole(&folder.join(file), &encode_png(picture), Existing::Keep))
    }

    /// `to` must be a free name.
    pub fn rename(&self, from: &OsStr, to: &OsStr) -> Result<(), FileError> {
        self.path().map_or(Ok(()), |folder| move_file(&folder.join(from), &folder.join(to)))
    }

    pub fn set_aside(&self, file: &OsStr) -> Result<(), FileError> {
        let Some(folder) = self.path() else { return Ok(()) };
        let (removed, file) = (folder.join(REMOVED), Path::new(file));
        fs::create_dir_all(&removed).map_err(|cause| FileError::writing(&removed, cause))?;
        let (stem, extension) = (file.file_stem().unwrap_or_default(), file.extension().unwrap_or_default());
        let name = first_free(stem, extension, |name| is_taken(&removed.join(name)));
        move_file(&folder.join(file), &removed.join(name))
    }

    /// Brings the list of guesses up to date, touching it only if it differs.
    pub fn record_guesses(&self, entries: &[Entry]) -> Result<(), FileError> {
        let Some(path) = self.path().map(|folder| folder.join(GUESSES)) else { return Ok(()) };
        let guessed = entries.iter().filter(|entry| !entry.confirmed);
        let guesses: BTreeSet<String> =
            guessed.map(|entry| entry.file.to_string_lossy().into_owned()).collect();
        if guesses == self.guesses() {
            return Ok(());
        }
        if guesses.is_empty() {
            return fs::remove_file(&path).map_err(|cause| FileError::writing(&path, cause));
        }
        let text = guesses.iter().fold(GUESSES_HEADER.to_owned(), |text, file| text + file + "\n");
        write_whole(&path, text.as_bytes(), Existing::Replace)
    }

    fn guesses(&self) -> BTreeSet<String> {
        let bytes = self.path().and_then(|folder| fs::read(folder.join(GUESSES)).ok()).unwrap_or_default();
        // Notepad may have saved it with a byte order mark, or as UTF-16.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.map(str::to_owned).collect()
    }
}

fn read_template(path: PathBuf) -> Result<(Cell, RgbImage), Skipped> {
    let Some(cell) = path.file_name().and_then(cell_named_by) else { return Err(Skipped::Misnamed(path)) };
    let picture = match load_picture(&path) {
        Ok(picture) => picture,
        Err(error) => return Err(Skipped::Unreadable(path, error)),
    };
    let (short, long) = (picture.width().min(picture.height()), picture.width().max(picture.height()));
    if short < SLIVER.0 || long > short * SLIVER.1 { Err(Skipped::Sliver(path)) } else { Ok((cell, picture)) }
}

/// The cell of a file such as `A1.png`, `b2-night.jpg`, `C3 (1).png` or `hole.png`.
pub fn cell_named_by(file: &OsStr) -> Option<Cell> {
    let file = fold(&file.to_string_lossy());
    let name = file.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
    if name.eq_ignore_ascii_case(HOLE) { Some(Cell::Hole) } else { name.parse().ok() }
}

fn first_free(stem: &OsStr, extension: &OsStr, is_taken: impl Fn(&OsStr) -> bool) -> OsString {
    let numbered = |number: u32| {
        let mut name = stem.to_owned();
        name.push(if number == 1 { ".".to_owned() } else { format!("-{number}.") });
        name.push(extension);
        name
    };
    (1..)
        .map(numbered)
        .find(|name| !is_taken(name))
        .expect("a folder holds fewer files than there are numbers")
}

/// A link that leads nowhere takes a name too.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn move_file(from: &Path, to: &Path) -> Result<(), FileError> {
    match fs::rename(from, to) {
        // The user has deleted it meanwhile, and there is nothing left to move.
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        moved => moved.map_err(|cause| FileError::writing(from, cause)),
    }
}
