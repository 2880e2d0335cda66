//! Keeping a folder that the user also writes to within a bound, by deleting only what we made.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::listing::{Stamp, delete_file, numbered};
use crate::files::{Existing, FileError, write_whole};

/// Lists our files, the oldest first. Without it nothing counts as ours, and nothing is deleted.
const LIST: &str = ".made-by-zhaohe.json";
/// What `teach` writes for a long evening's screenshots.
const MOST_FOR_REVIEW: usize = 100;
/// Five times the tiles of a whole game.
const MOST_REMOVED: usize = 200;

/// A folder in which a file stays ours only until the user changes or renames it.
pub struct OwnFiles {
    folder: PathBuf,
    /// `None` in a folder that the user named, where all that is written is theirs.
    most: Option<usize>,
}

impl OwnFiles {
    /// What `teach` writes for a person to look over: in `named`, else in the templates' `review/`.
    pub fn review(templates: &Path, named: Option<&Path>) -> OwnFiles {
        match named {
            Some(folder) => OwnFiles { folder: folder.to_owned(), most: None },
            None => OwnFiles { folder: templates.join("review"), most: Some(MOST_FOR_REVIEW) },
        }
    }

    pub(super) fn removed(templates: &Path) -> OwnFiles {
        OwnFiles { folder: templates.join("removed"), most: Some(MOST_REMOVED) }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes under the first numbered name that is free, unless one holds these very bytes: an
    /// earlier file may have the user's corrections in it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let will_do = |name: &OsString| {
            let path = self.folder.join(name);
            path.symlink_metadata().is_err() || fs::read(path).is_ok_and(|old| old == bytes)
        };
        let name = numbered(name.as_ref()).find(will_do).expect("some number is free");
        let path = self.folder.join(&name);
        if !path.exists() {
            write_whole(&path, bytes, Existing::Keep)?;
            self.claim(&name)?;
        }
        Ok(path)
    }

    /// Counts the file `name` as ours, and deletes the oldest of ours beyond the bound.
    pub(super) fn claim(&self, name: &OsStr) -> Result<(), FileError> {
        let Some(most) = self.most else { return Ok(()) };
        let list = self.folder.join(LIST);
        let listed = fs::read(&list).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut ours: Vec<(String, Stamp)> = listed.unwrap_or_default();
        let name = name.to_string_lossy().into_owned();
        ours.retain(|(other, stamp)| {
            let is_here = Path::new(other).file_name() == Some(other.as_ref());
            is_here && *other != name && Stamp::of(&self.folder.join(other)) == Some(*stamp)
        });
        ours.extend(Stamp::of(&self.folder.join(&name)).map(|stamp| (name, stamp)));
        for (old, _) in ours.drain(..ours.len().saturating_sub(most)) {
            delete_file(&self.folder.join(old))?;
        }
        write_whole(&list, &serde_json::to_vec(&ours).expect("names and numbers"), Existing::Replace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::listing::files_in;

    #[test]
    fn only_our_own_unchanged_files_give_way() {
        let folder = tempfile::tempdir().unwrap();
        let files = OwnFiles { folder: folder.path().to_owned(), most: Some(3) };
        fs::write(folder.path().join("mine.yaml"), "the user's").unwrap();
        fs::write(files.write("corrected.yaml", b"ours").unwrap(), "ours, and then corrected").unwrap();
        for number in 0..8 {
            files.write(&format!("{number}.yaml"), b"ours").unwrap();
        }
        let names: Vec<OsString> = files_in(folder.path()).unwrap().into_keys().collect();
        assert_eq!(names, ["5.yaml", "6.yaml", "7.yaml", "corrected.yaml", "mine.yaml"]);
    }

    #[test]
    fn other_bytes_get_another_name_and_the_same_bytes_none() {
        let folder = tempfile::tempdir().unwrap();
        let files = OwnFiles::review(folder.path(), None);
        let names = [b"one", b"two", b"one"].map(|bytes| files.write("a.yaml", bytes).unwrap());
        assert_eq!(names.each_ref().map(|path| path.file_name().unwrap()), ["a.yaml", "a-2.yaml", "a.yaml"]);
    }
}
