//! Windows on Windows. xcap resizes a window's picture before it crops the frame off, which blurs it and
//! shifts it against the desktop, so a window is captured here.

mod grabber;
mod handle;
mod listing;

pub use super::xcap::{MonitorGrabber, monitors};
pub use grabber::WindowGrabber;
pub use listing::{Stacking, inner_areas, windows};
