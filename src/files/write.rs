//! Writing a file so that no crash or Ctrl-C leaves half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::FileError;

/// The waits between tries at a rename, in milliseconds. A scanner holds a small file for moments; all
/// of them together stay within the 5 s that Windows allows after its console is closed.
const RETRY_WAITS_MS: [u64; 7] = [10, 20, 40, 80, 160, 320, 640];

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
        if let Some(old) = old.filter(|_| existing == Existing::Replace) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let mut draft = Some(draft);
        retry_while(is_held_open, || {
            let file = draft.take().expect("a failed try gives the draft back");
            let moved =
                if existing == Existing::Keep { file.persist_noclobber(&path) } else { file.persist(&path) };
            moved.map(drop).map_err(|failure| {
                draft = Some(failure.file);
                failure.error
            })
        })
    };
    write().map_err(|cause| FileError::writing(path, cause))
}

/// As [`fs::rename`], tried again while a scanner or a viewer has either file open.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while(is_held_open, || fs::rename(from, to))
}

/// Only Windows refuses to rename an open file, with one of these errors.
fn is_held_open(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

fn retry_while(
    will_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for wait in RETRY_WAITS_MS {
        match attempt() {
            Err(cause) if will_pass(&cause) => thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_passing_failure_is_tried_again_and_not_for_ever() {
        let is_busy = |cause: &io::Error| cause.kind() == io::ErrorKind::ResourceBusy;
        for (kind, failures, tries, succeeds) in [
            (io::ErrorKind::ResourceBusy, 2, 3, true),
            (io::ErrorKind::ResourceBusy, 99, RETRY_WAITS_MS.len() + 1, false),
            (io::ErrorKind::NotFound, 2, 1, false),
        ] {
            let mut tried = 0;
            let outcome = retry_while(is_busy, || {
                tried += 1;
                if tried > failures { Ok(()) } else { Err(kind.into()) }
            });
            assert_eq!((tried, outcome.is_ok()), (tries, succeeds));
        }
    }

    #[test]
    fn a_file_is_replaced_only_on_request_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("沙盘/a.yaml");
        write_whole(&path, b"first", Existing::Keep).unwrap();
        let refusal = write_whole(&path, b"second", Existing::Keep).unwrap_err();
        assert_eq!(refusal.cause.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write_whole(&path, b"third", Existing::Replace).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
