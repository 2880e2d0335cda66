//! Renaming several files of a folder so that all change their names or none does, even across a kill.
//!
//! The renames are written down, and each file goes to a hidden name. Renaming the list is the one
//! step that decides: before it they are undone, and after it they are finished.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::listing::{delete_file, free_name, move_file, or_absent};
use crate::files::{Existing, FileError, write_whole};

const BEGUN: &str = ".renames-begun.json";
const DECIDED: &str = ".renames-decided.json";
/// Keeps another zhaohe from taking renames that are under way for interrupted ones.
const LOCK: &str = ".renames.lock";

#[derive(Serialize, Deserialize)]
pub struct Renames {
    /// Each old name with the new one.
    pub files: Vec<(OsString, OsString)>,
    /// A text file that speaks of those names, and what it must then say.
    pub listing: Option<(OsString, String)>,
}

impl Renames {
    /// An error means that nothing has changed. After success, [`finish`] puts the files in place.
    pub fn decide(&self, folder: &Path) -> Result<(), FileError> {
        let _lock = lock(folder)?;
        let hide = || {
            write_whole(&folder.join(BEGUN), &serde_json::to_vec(self).expect("only names"), Existing::Keep)?;
            for (index, (from, _)) in self.files.iter().enumerate() {
                move_file(&folder.join(from), &hidden(folder, index))?;
            }
            move_file(&folder.join(BEGUN), &folder.join(DECIDED))
        };
        // If undoing fails too, `finish` does it later.
        hide().inspect_err(|_| drop(undo(folder)))
    }
}

/// Finishes the renames that were decided, and undoes those that were only begun.
pub fn finish(folder: &Path) -> Result<(), FileError> {
    if !folder.join(BEGUN).exists() && !folder.join(DECIDED).exists() {
        return Ok(());
    }
    let _lock = lock(folder)?;
    undo(folder)?;
    let Some(renames) = read(&folder.join(DECIDED))? else { return Ok(()) };
    if let Some((name, text)) = &renames.listing {
        write_whole(&inside(folder, name), text.as_bytes(), Existing::Replace)?;
    }
    unhide(folder, renames.files.iter().map(|(_, to)| to))?;
    delete_file(&folder.join(DECIDED))
}

fn undo(folder: &Path) -> Result<(), FileError> {
    let Some(renames) = read(&folder.join(BEGUN))? else { return Ok(()) };
    unhide(folder, renames.files.iter().map(|(from, _)| from))?;
    delete_file(&folder.join(BEGUN))
}

fn unhide<'a>(folder: &Path, names: impl Iterator<Item = &'a OsString>) -> Result<(), FileError> {
    names.enumerate().try_for_each(|(index, name)| {
        move_file(&hidden(folder, index), &inside(folder, &free_name(folder, name)))
    })
}

/// Folders of templates are passed around, so a list that came with one may name nothing outside it.
fn inside(folder: &Path, name: &OsString) -> PathBuf {
    folder.join(Path::new(name).file_name().unwrap_or_default())
}

fn hidden(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!(".renaming-{index}"))
}

fn read(path: &Path) -> Result<Option<Renames>, FileError> {
    let parse = |bytes: Vec<u8>| Ok(serde_json::from_slice(&bytes)?);
    or_absent(fs::read(path).and_then(parse)).map_err(|cause| FileError::reading(path, cause))
}

fn lock(folder: &Path) -> Result<File, FileError> {
    let path = folder.join(LOCK);
    let file = File::options().create(true).append(true).read(true).open(&path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(|cause| FileError::writing(&path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder with the files `a` and `b`, each holding its name, and their exchange.
    fn two_files() -> (tempfile::TempDir, Renames) {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a", "b", "list"] {
            fs::write(folder.path().join(name), name).unwrap();
        }
        let files = vec![("a".into(), "b".into()), ("b".into(), "a".into())];
        (folder, Renames { files, listing: Some(("list".into(), "exchanged".into())) })
    }

    fn contents(folder: &Path) -> [String; 3] {
        ["a", "b", "list"].map(|name| fs::read_to_string(folder.join(name)).unwrap())
    }

    #[test]
    fn a_kill_after_any_step_leaves_all_the_old_names_or_all_the_new() {
        let steps = [
            ("a", ".renaming-0"),
            ("b", ".renaming-1"),
            (BEGUN, DECIDED),
            (".renaming-0", "b"),
            (".renaming-1", "a"),
        ];
        for done in 0..=steps.len() {
            let (folder, renames) = two_files();
            let folder = folder.path();
            fs::write(folder.join(BEGUN), serde_json::to_vec(&renames).unwrap()).unwrap();
            for (from, to) in &steps[..done] {
                fs::rename(folder.join(from), folder.join(to)).unwrap();
            }
            finish(folder).unwrap();
            let expected = if done < 3 { ["a", "b", "list"] } else { ["b", "a", "exchanged"] };
            assert_eq!(contents(folder), expected, "after {done} steps");
        }
    }

    #[test]
    fn a_file_that_will_not_move_leaves_the_other_as_it_was() {
        let (folder, renames) = two_files();
        let folder = folder.path();
        let obstacle = hidden(folder, 1);
        fs::create_dir_all(obstacle.join("full")).unwrap();
        assert!(renames.decide(folder).is_err());
        assert_eq!(contents(folder), ["a", "b", "list"]);

        renames.decide(folder).and_then(|()| finish(folder)).unwrap();
        assert_eq!(contents(folder), ["b", "a", "exchanged"]);
    }
}
