//! Keeping the data folder to its user.

use std::fs;
use std::path::Path;

use crate::files::recording::FRAMES;

pub(super) const RECENT: &str = "recent";

/// Shuts others out of `folder` if it exists, and deletes the whole frames that releases up to 2355aa5 left there.
/// What fails is tried again by the next command.
pub fn secure_data_folder(folder: &Path) {
    make_private(folder);
    let _ = fs::remove_dir_all(folder.join(RECENT).join(FRAMES));
}

/// A sticky folder, such as `/tmp`, is everybody's and stays so.
#[cfg(unix)]
pub(super) fn make_private(folder: &Path) {
    use std::os::unix::fs::PermissionsExt;

    const STICKY: u32 = 0o1000;
    const OTHERS: u32 = 0o077;
    let mode = fs::metadata(folder).map_or(0, |about| about.permissions().mode());
    if mode & OTHERS != 0 && mode & STICKY == 0 {
        // A disk that has no permissions refuses.
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(mode & !OTHERS));
    }
}

/// On Windows a folder takes after the user's profile, which is private.
#[cfg(not(unix))]
pub(super) fn make_private(_: &Path) {}
