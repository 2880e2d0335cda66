//! A folder that frames are recorded into, which stays within its size by giving up the oldest.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbImage;

use super::listing::{delete_file, files_in};
use crate::files::recording::{FrameNote, encode_frame, frame_name, frame_time};
use crate::files::{Existing, FileError, write_whole};

#[derive(Debug)]
pub enum RecordingError {
    /// This folder holds a recording already.
    Taken(PathBuf),
    File(FileError),
}

pub struct RecordingFolder {
    path: PathBuf,
    most_bytes: u64,
    /// The size of each frame that this run has written and kept.
    frames: BTreeMap<Duration, u64>,
}

impl RecordingFolder {
    pub fn create(path: &Path, most_bytes: u64) -> Result<RecordingFolder, RecordingError> {
        let files = files_in(path).map_err(RecordingError::File)?;
        if files.keys().any(|name| frame_time(name).is_some()) {
            return Err(RecordingError::Taken(path.to_owned()));
        }
        fs::create_dir_all(path).map_err(|cause| RecordingError::File(FileError::writing(path, cause)))?;
        Ok(RecordingFolder { path: path.to_owned(), most_bytes, frames: BTreeMap::new() })
    }

    /// Returns whether older frames had to go to make room.
    pub fn add(&mut self, time: Duration, image: &RgbImage, note: &FrameNote) -> Result<bool, FileError> {
        let png = encode_frame(image, note);
        let (mut total, count) = (self.frames.values().sum::<u64>() + png.len() as u64, self.frames.len());
        while total > self.most_bytes && !self.frames.is_empty() {
            total -= self.drop_oldest()?;
        }
        let gave_way = self.frames.len() < count || total > self.most_bytes;
        if total <= self.most_bytes {
            write_whole(&self.path.join(frame_name(time)), &png, Existing::Replace)?;
            self.frames.insert(time, png.len() as u64);
        }
        Ok(gave_way)
    }

    /// Returns its size.
    fn drop_oldest(&mut self) -> Result<u64, FileError> {
        let Some(&oldest) = self.frames.keys().next() else { return Ok(0) };
        delete_file(&self.path.join(frame_name(oldest)))?;
        Ok(self.frames.remove(&oldest).unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_frames_give_way_and_no_other_file_or_recording_does() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), [0; 9000]).unwrap();
        let (frame, note) = (RgbImage::new(40, 40), FrameNote::default());
        let mut recording =
            RecordingFolder::create(folder.path(), encode_frame(&frame, &note).len() as u64 * 2).unwrap();
        let gave_way =
            [0, 40, 1250].map(|millis| recording.add(Duration::from_millis(millis), &frame, &note).unwrap());
        assert_eq!(gave_way, [false, false, true]);
        let names: Vec<_> = files_in(folder.path()).unwrap().into_keys().collect();
        assert_eq!(names, ["0000040.png", "0001250.png", "notes.txt"]);
        assert!(matches!(RecordingFolder::create(folder.path(), 1), Err(RecordingError::Taken(_))));
    }
}
