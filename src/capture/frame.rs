//! A picture of the game, and where it is on the desktop.

use std::sync::Arc;

use image::RgbImage;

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

impl Area {
    pub fn pixels(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

/// The system's own number for a window. Windows keeps its handles within 32 bits, so that 32-bit
/// programs can share them.
pub type WindowId = u32;

/// The part of the desktop that a frame shows. The frame may have another size, and is stretched over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub area: Area,
    /// The window that shows the game there; `None` for a monitor.
    pub window: Option<WindowId>,
    /// Whether a window of ours on top of that area would be in the frame, unless the system keeps it out.
    pub sees_our_windows: bool,
}
