//! Users' files: reading them as they come, and writing them whole or not at all.

pub mod batch;
mod board_file;
mod fault;
mod goal_entry;
mod moves_text;
mod picture;
mod plan_file;
pub mod recording;
pub mod rules_entry;
mod text;
pub mod value;
mod wording;
mod write;
pub mod yaml;

use std::io;
use std::path::{Path, PathBuf};

pub use board_file::{BoardFile, GameChoices, replay_moves, replay_moves_file};
pub use fault::{Fault, FaultKind, Wanted};
pub use moves_text::WrittenMove;
pub use picture::{
    MAX_MEGAPIXELS, PictureError, decode_picture, encode_png, has_picture_extension,
    has_unsupported_extension, has_video_extension, holds_picture, holds_video, load_picture,
};
#[cfg(test)]
pub use text::tests::ENCODINGS;
pub use text::{MAX_TEXT_BYTES, TextError, TextFile, load_text};
pub use write::{Existing, rename, write_whole};

/// A file that the system would not read or write.
#[derive(Debug)]
pub struct FileError {
    pub path: PathBuf,
    pub access: Access,
    pub cause: io::Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl FileError {
    pub fn reading(path: &Path, cause: io::Error) -> FileError {
        FileError { path: path.to_owned(), access: Access::Read, cause }
    }

    pub fn writing(path: &Path, cause: io::Error) -> FileError {
        FileError { path: path.to_owned(), access: Access::Write, cause }
    }
}
