//! One window through xcap.

use std::time::{Duration, Instant};

use super::window::OWN_WINDOW_TITLE;
use super::xcap::{INTERVAL, placed, prepare, window_area};
pub use super::xcap::{MonitorGrabber, monitors, windows};
use crate::capture::error::CaptureError;
use crate::capture::frame::{Area, Placement, WindowId};
use crate::capture::raw::RawFrame;
use crate::capture::reconnect::Grabber;

/// How long a window's place is trusted. On macOS each of its five getters copies the list of all windows.
const PLACE_LIFE: Duration = Duration::from_millis(if cfg!(target_os = "macos") { 500 } else { 0 });

pub struct WindowGrabber {
    window: xcap::Window,
    id: WindowId,
    place: Option<(Area, Instant)>,
}

impl WindowGrabber {
    pub fn open(id: WindowId) -> Result<WindowGrabber, CaptureError> {
        prepare()?;
        let window = xcap::Window::all()?.into_iter().find(|window| window.id().is_ok_and(|its| its == id));
        window.map(|window| WindowGrabber { window, id, place: None }).ok_or(CaptureError::WindowClosed)
    }

    fn area(&mut self) -> Result<Area, CaptureError> {
        if let Some((area, _)) = self.place.filter(|(_, at)| at.elapsed() < PLACE_LIFE) {
            return Ok(area);
        }
        // A minimised window would yield its title bar.
        if self.window.is_minimized()? {
            return Err(CaptureError::Minimised);
        }
        Ok(self.place.insert((window_area(&self.window)?, Instant::now())).0)
    }
}

impl Grabber for WindowGrabber {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        // macOS draws the window by itself. X11 copies from the screen, covers and all.
        let (area, window) = (self.area()?, Some(self.id));
        placed(
            self.window.capture_image()?,
            Placement { area, window, sees_our_windows: cfg!(target_os = "linux") },
        )
    }

    fn interval(&self) -> Duration {
        INTERVAL
    }
}

/// Where a window may be showing a picture. xcap knows of no parts.
pub fn inner_areas(window: WindowId) -> Result<Vec<Area>, CaptureError> {
    Ok(vec![window_area(&WindowGrabber::open(window)?.window)?])
}

pub struct Stacking {
    monitors: Vec<Area>,
}

impl Stacking {
    pub fn open() -> Result<Stacking, CaptureError> {
        Ok(Stacking { monitors: monitors()? })
    }

    /// The outlines of other programs' windows that are showing above `window`. xcap lists from the top.
    pub fn above(&self, window: WindowId) -> Result<Vec<Area>, CaptureError> {
        let higher = xcap::Window::all()?.into_iter().take_while(|other| other.id().ok() != Some(window));
        let showing = higher.filter(|other| {
            other.is_minimized().is_ok_and(|minimised| !minimised)
                && other.title().is_ok_and(|title| title != OWN_WINDOW_TITLE)
        });
        // On macOS the Dock and the notifications are clear windows as large as their monitor.
        Ok(showing
            .filter_map(|other| window_area(&other).ok())
            .filter(|area| !self.monitors.contains(area))
            .collect())
    }
}
