//! Where frames come from: a window, a monitor, adb or a folder, behind one [`Source`] trait.

mod adb;
mod desktop;
mod discover;
mod emulators;
mod folder;
mod live;
mod lost;
mod patient;
pub mod recording;
mod shot;
mod spec;
mod survey_wording;
mod wording;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

pub use adb::{AdbTrouble, Device, DeviceState};
pub use desktop::{OWN_WINDOW_TITLE, Window, blank_out, is_wayland};
pub use discover::{Candidate, Survey, candidates, discover};
pub use emulators::{Brand, Emulator};
pub use lost::Lost;
pub use spec::{SourceSpec, SpecError};

/// One picture of the game.
#[derive(Clone, Debug)]
pub struct Frame {
    pub image: Arc<RgbImage>,
    /// Where the picture is on this desktop, if it is.
    pub placement: Option<Placement>,
}

/// A rectangle in the desktop's own units: points on macOS, pixels elsewhere. A monitor above or to
/// the left of the main one has negative coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

/// The part of the desktop that a frame shows. The frame may have another size, and is stretched over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub area: Area,
    /// Whether a window of ours on top of that area would be in the frame, unless the system keeps it out.
    pub sees_our_windows: bool,
}

/// A supply of frames that mends itself: after any [`Lost`], keep calling [`Source::grab`].
pub trait Source {
    /// The newest frame, or `None` if nothing has changed since the last one.
    fn grab(&mut self) -> Result<Option<Frame>, Lost>;

    /// How long to sleep before the next grab.
    fn pace(&self) -> Duration;

    /// False if each frame is a still that stands for itself, rather than a moment of an animation.
    fn is_live(&self) -> bool;

    /// For a recording, the time of the last grab on its own clock.
    fn clock(&self) -> Option<Duration> {
        None
    }

    /// Whether a recording has nothing more to show.
    fn has_ended(&self) -> bool {
        false
    }
}

/// Never fails: the first [`Source::grab`] says what is wrong. `adb` is the program that the user named.
pub fn open(spec: &SourceSpec, adb: Option<&Path>) -> Box<dyn Source> {
    match spec {
        SourceSpec::Window(title) => desktop::window(title),
        SourceSpec::Monitor(number) => desktop::monitor(*number),
        SourceSpec::Adb(serial) => adb::open(serial.clone(), adb.map(Path::to_owned)),
        SourceSpec::Recording(path) => Box::new(recording::Playback::open(path)),
        SourceSpec::Folder(path) => Box::new(folder::Folder::new(path)),
    }
}
