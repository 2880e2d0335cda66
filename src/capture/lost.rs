//! Why a source has no frame to give just now.

use std::path::PathBuf;
use std::sync::Arc;

use super::AdbTrouble;
use crate::files::PictureError;

/// Equal for as long as the cause lasts, so that it can be reported once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lost {
    /// The desktop cannot be reached, in the system's words.
    NoDesktop(String),
    /// macOS has not been told to allow screen recording.
    #[cfg(target_os = "macos")]
    NoPermission,
    NoWindow(String),
    Minimised,
    NoMonitor {
        number: usize,
        count: usize,
    },
    Black,
    /// The system refused a capture, in its words.
    Refused(String),
    Adb(AdbTrouble),
    NoFolder(PathBuf),
    UnreadableFolder(PathBuf, std::io::ErrorKind),
    EmptyFolder(PathBuf),
    BadPicture(BadPicture),
    /// A recording, or one of its frames, cannot be read.
    Recording(crate::lang::Text),
}

/// One failure to read a screenshot. It equals only its own clones: the next bad file is news again.
#[derive(Clone, Debug)]
pub struct BadPicture {
    pub file: PathBuf,
    pub cause: Arc<PictureError>,
}

impl PartialEq for BadPicture {
    fn eq(&self, other: &BadPicture) -> bool {
        Arc::ptr_eq(&self.cause, &other.cause)
    }
}

impl Eq for BadPicture {}

impl From<AdbTrouble> for Lost {
    fn from(trouble: AdbTrouble) -> Lost {
        Lost::Adb(trouble)
    }
}
