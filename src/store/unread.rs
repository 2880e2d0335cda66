//! `unread/` beside the journals: frames that could not be read.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use image::RgbImage;

use crate::files::{Existing, FileError, encode_png, write_whole};

const UNREAD_FOLDER: &str = "unread";
const UNREAD_PREFIX: &str = "unread-";

/// Keeps `frame`, giving up the oldest frames kept so that all fit in `cap` bytes.
pub fn keep_unread(folder: &Path, frame: &RgbImage, cap: u64) -> Result<(), FileError> {
    let (folder, png) = (folder.join(UNREAD_FOLDER), encode_png(frame));
    let Some(mut room) = cap.checked_sub(png.len() as u64) else { return Ok(()) };
    let ours = |entry: fs::DirEntry| {
        entry
            .file_name()
            .to_str()?
            .starts_with(UNREAD_PREFIX)
            .then_some((entry.path(), entry.metadata().ok()?.len()))
    };
    let mut kept: Vec<(PathBuf, u64)> =
        fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(ours).collect();
    kept.sort();
    for (path, size) in kept.into_iter().rev() {
        if size > room {
            fs::remove_file(&path).map_err(|cause| FileError::writing(&path, cause))?;
        }
        room = room.saturating_sub(size);
    }
    let time = humantime::format_rfc3339_micros(SystemTime::now()).to_string().replace(':', "");
    write_whole(&folder.join(format!("{UNREAD_PREFIX}{time}.png")), &png, Existing::Keep)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unread_frames_stay_within_their_cap_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (frame, unread) = (RgbImage::new(40, 40), folder.path().join(UNREAD_FOLDER));
        write_whole(&unread.join("mine.png"), &[0; 9000], Existing::Keep).unwrap();
        let cap = encode_png(&frame).len() as u64 * 3;
        (0..7).for_each(|_| keep_unread(folder.path(), &frame, cap).unwrap());
        assert_eq!(fs::read_dir(&unread).unwrap().count(), 3 + 1);
        assert!(unread.join("mine.png").exists());
    }
}
