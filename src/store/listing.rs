//! What the store does to any file or folder: listing, naming, moving and loading.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, iter};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::{self, FileError};

/// What tells one version of a file from another. Renaming a file leaves it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// `None` unless `path` is a file.
    pub fn of(path: &Path) -> Option<Stamp> {
        let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Stamp { bytes: about.len(), modified: about.modified().ok() })
    }
}

/// The files in `folder` that are not hidden. A folder that does not exist has none.
pub fn files_in(folder: &Path) -> Result<BTreeMap<OsString, Stamp>, FileError> {
    let list =
        || -> io::Result<Vec<OsString>> { fs::read_dir(folder)?.map(|file| Ok(file?.file_name())).collect() };
    let names = or_absent(list()).map_err(|cause| FileError::reading(folder, cause))?.unwrap_or_default();
    let shown = names.into_iter().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    Ok(shown.filter_map(|name| Stamp::of(&folder.join(&name)).map(|stamp| (name, stamp))).collect())
}

/// `None` where the file was not there.
pub fn or_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// `name`, and then the same with `-2`, `-3` and so on before its extension.
pub fn numbered(name: &OsStr) -> impl Iterator<Item = OsString> {
    let with_number = move |number: u32| {
        let mut numbered = Path::new(name).file_stem().unwrap_or_default().to_owned();
        numbered.push(format!("-{number}."));
        numbered.push(Path::new(name).extension().unwrap_or_default());
        numbered
    };
    iter::once(name.to_owned()).chain((2..).map(with_number))
}

/// The first of `name`'s [`numbered`] forms that nothing in `folder` has, not even a link to nowhere.
pub fn free_name(folder: &Path, name: &OsStr) -> OsString {
    numbered(name)
        .find(|name| folder.join(name).symlink_metadata().is_err())
        .expect("a folder holds fewer files than there are numbers")
}

/// Succeeds if `from` is gone already: the user may have deleted it, or an earlier try moved it.
pub fn move_file(from: &Path, to: &Path) -> Result<(), FileError> {
    or_absent(files::rename(from, to)).map(drop).map_err(|cause| FileError::writing(from, cause))
}

/// Succeeds if the file is gone already.
pub fn delete_file(path: &Path) -> Result<(), FileError> {
    or_absent(fs::remove_file(path)).map(drop).map_err(|cause| FileError::writing(path, cause))
}

pub enum Loaded<T> {
    Whole(T),
    Absent,
    /// It was damaged, and is now at this path.
    SetAside(PathBuf),
}

/// A damaged file is moved out of the way, so that it is neither lost nor in the way of the next save.
pub fn load_json<T: DeserializeOwned>(path: &Path) -> Result<Loaded<T>, FileError> {
    let Some(bytes) = or_absent(fs::read(path)).map_err(|cause| FileError::reading(path, cause))? else {
        return Ok(Loaded::Absent);
    };
    if let Some(value) = parse_json(&bytes) {
        return Ok(Loaded::Whole(value));
    }
    let (folder, damaged) = (path.parent().unwrap_or(Path::new("")), path.with_extension("damaged.json"));
    let aside = folder.join(free_name(folder, damaged.file_name().unwrap_or_default()));
    move_file(path, &aside).map(|()| Loaded::SetAside(aside))
}

/// As [`load_json`], for a reader that may change nothing.
pub fn peek_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    parse_json(&fs::read(path).ok()?)
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).ok()
}
