//! Writing a file so that no crash or Ctrl-C leaves half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::FileError;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Keep,
    Replace,
}

impl Existing {
    pub fn replace_if(forced: bool) -> Existing {
        if forced { Existing::Replace } else { Existing::Keep }
    }

    /// Fails now as the write would fail later, so that no long job runs in vain.
    pub fn check(self, path: &Path) -> Result<(), FileError> {
        if self == Existing::Keep && path.exists() {
            return Err(FileError::writing(path, io::ErrorKind::AlreadyExists.into()));
        }
        Ok(())
    }
}

/// Writes a hidden file beside `path` and renames it into place, creating folders as needed.
pub fn write_whole(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), FileError> {
    let write = || -> io::Result<()> {
        // Renaming over a link would cut it, and over a device would remove it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&path).ok();
        if existing == Existing::Replace && old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(&path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
            _ => cause,
        })?;
        // Created as any other file is, since a temporary file's own permissions are private.
        let mut draft = tempfile::Builder::new()
            .prefix(".zhaohe-")
            .make_in(folder, |draft| fs::File::create_new(draft))?;
        draft.write_all(bytes)?;
        match existing {
            Existing::Keep => draft.persist_noclobber(&path)?,
            Existing::Replace => {
                if let Some(old) = old {
                    draft.as_file().set_permissions(old.permissions())?;
                }
                draft.persist(&path)?
            }
        };
        Ok(())
    };
    write().map_err(|cause| FileError::writing(path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_only_on_request_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("棋盘/a.yaml");
        write_whole(&path, b"first", Existing::Keep).unwrap();
        let refusal = write_whole(&path, b"second", Existing::Keep).unwrap_err();
        assert_eq!(refusal.cause.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write_whole(&path, b"third", Existing::Replace).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
