//! Why a source has no frame to give just now.

use std::path::PathBuf;
use std::sync::Arc;

use crate::files::PictureError;
use crate::lang::Text;

/// Equal for as long as the cause lasts, so that it can be reported once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CaptureError {
    /// No source was named, and no emulator, phone or likely window is here.
    NoSource,
    /// The desktop cannot be reached, in the system's words.
    NoDesktop(String),
    /// macOS has not been told to allow screen recording.
    #[cfg(target_os = "macos")]
    NoPermission,
    NoWindow(String),
    WindowClosed,
    Minimised,
    /// The window's program has stopped answering the system.
    WindowHung,
    /// The picture stands still while another way shows the game going on.
    Stale,
    NoMonitor {
        number: usize,
        count: usize,
    },
    Black,
    /// The system refused a capture, in its words.
    Refused(String),
    Adb(AdbError),
    MuMu(MuMuError),
    NoFolder(PathBuf),
    UnreadableFolder(PathBuf, std::io::ErrorKind),
    EmptyFolder(PathBuf),
    BadPicture(BadPicture),
    /// A recording, or one of its frames, cannot be read.
    Recording(Text),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AdbError {
    NotInstalled(PathBuf),
    WillNotStart(PathBuf, std::io::ErrorKind),
    NoAnswer,
    /// Another version of adb is running, and each stops the other's server.
    VersionClash,
    /// With the serial that was asked for, if any.
    NoDevice(Option<String>),
    Offline(String),
    Unauthorised(String),
    /// MuMu runs the game on a display of its own, and adb sees only the launcher.
    KeepAlive,
    /// With what adb printed.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MuMuError {
    /// With the instance that was asked for, if any.
    NotRunning(Option<u32>),
    /// This version of MuMu has no capture library.
    NoLibrary,
    /// The library or the process that loads it would not start, in the system's words.
    WillNotLoad(String),
    /// The library cannot reach the instance, as while Android is starting.
    NotConnected,
    /// With the library's own code.
    CaptureFailed(i32),
    Crashed,
    NoAnswer,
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

impl From<AdbError> for CaptureError {
    fn from(error: AdbError) -> CaptureError {
        CaptureError::Adb(error)
    }
}

impl From<MuMuError> for CaptureError {
    fn from(error: MuMuError) -> CaptureError {
        CaptureError::MuMu(error)
    }
}
