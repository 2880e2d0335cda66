//! Windows and monitors. The default Linux build talks to X11 itself. Every other build takes monitors
//! and lists from xcap, and captures a window through GDI on Windows and through xcap elsewhere.

mod monitors;
mod own_windows;
mod wayland;
#[cfg(windows)]
mod win32;
mod window;
#[cfg(all(target_os = "linux", not(feature = "xcap")))]
mod x11;
#[cfg(not(all(target_os = "linux", not(feature = "xcap"))))]
mod xcap;
#[cfg(any(target_os = "macos", all(target_os = "linux", feature = "xcap")))]
mod xcap_window;

use std::time::Duration;

#[cfg(windows)]
use self::win32 as system;
#[cfg(all(target_os = "linux", not(feature = "xcap")))]
use self::x11 as system;
#[cfg(any(target_os = "macos", all(target_os = "linux", feature = "xcap")))]
use self::xcap_window as system;
use super::cancel::Cancel;
use super::error::CaptureError;
use super::frame::{Area, Placement, WindowId};
use super::reconnect::Reconnecting;
use super::source::Source;
use super::timeout::{Timeout, WithTimeout};
use own_windows::WithoutOurWindows;
pub use own_windows::{MarkPixel, blank_out, marks_get_into, watch_for_marks};
pub use system::{Stacking, monitors, windows};
pub use wayland::is_wayland;
pub use window::{OWN_WINDOW_TITLE, Window, best_match};

/// A capture takes some tens of milliseconds. This leaves over half of the 2 s in which another way
/// should have taken over; the first one also lists the windows.
const TIMEOUT: Timeout = Timeout {
    first: Duration::from_secs(3),
    later: Duration::from_millis(800),
    error: CaptureError::WindowHung,
};
/// A part of a window shows a picture if their proportions differ by less than this share, which is
/// rounding to whole pixels in a window of 200.
const PROPORTION_SLACK: f64 = 0.01;

/// The window whose title holds `title`. Once found it is kept while it lasts, whatever its title becomes.
pub fn window_titled(title: &str) -> Box<dyn Source> {
    let title = title.to_owned();
    let mut kept = None;
    window_source(&Cancel::default(), move || {
        let windows = windows()?;
        let window =
            windows.iter().find(|window| Some(window.id) == kept).or_else(|| best_match(&windows, &title));
        let window = window.ok_or_else(|| CaptureError::NoWindow(title.clone()))?;
        if window.minimised {
            return Err(CaptureError::Minimised);
        }
        kept = Some(window.id);
        Ok(window.id)
    })
}

pub fn window_with_id(id: WindowId, cancel: &Cancel) -> Box<dyn Source> {
    window_source(cancel, move || Ok(id))
}

/// A window's program is asked to draw it, and may never answer.
fn window_source(
    cancel: &Cancel,
    mut find: impl FnMut() -> Result<WindowId, CaptureError> + Send + 'static,
) -> Box<dyn Source> {
    let connect = move || system::WindowGrabber::open(find()?).map(WithoutOurWindows);
    Box::new(WithTimeout::new(TIMEOUT, cancel, |_| Reconnecting::new(connect)))
}

pub fn monitor(number: usize) -> Box<dyn Source> {
    Box::new(Reconnecting::new(move || {
        let monitors = monitors()?;
        let area = number.checked_sub(1).and_then(|index| monitors.get(index));
        let area = area.ok_or(CaptureError::NoMonitor { number, count: monitors.len() })?;
        system::MonitorGrabber::open(*area).map(WithoutOurWindows)
    }))
}

/// Where a window shows a picture of this size that was captured some other way, if it does.
pub fn place_in(window: WindowId, size: (u32, u32)) -> Option<Placement> {
    let area = area_showing(&system::inner_areas(window).ok()?, size)?;
    Some(Placement { area, window: Some(window), sees_our_windows: false })
}

/// `areas` are the inside of a window and then its parts. An emulator draws Android on a part of its
/// own, between its bars, and that fills most of the window.
fn area_showing(areas: &[Area], (width, height): (u32, u32)) -> Option<Area> {
    let whole = areas.first()?.pixels();
    let misfit = |area: &Area| {
        (f64::from(area.width) * f64::from(height) / (f64::from(area.height) * f64::from(width)) - 1.0).abs()
    };
    let fitting = areas.iter().filter(|area| area.pixels() * 4 >= whole && misfit(area) < PROPORTION_SLACK);
    // The window around it can have the same proportions by chance.
    fitting.min_by_key(|area| area.pixels()).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_placed_on_the_part_of_a_window_that_has_its_proportions() {
        let area = |x, y, width, height| Area { x, y, width, height };
        let (bar, icon, display) = (area(-900, 0, 640, 36), area(-890, 2, 32, 18), area(-900, 36, 576, 324));
        assert_eq!(area_showing(&[area(-900, 0, 640, 360), bar, icon, display], (1920, 1080)), Some(display));
        assert_eq!(area_showing(&[area(-900, 0, 640, 400), bar, icon], (1920, 1080)), None);
        assert_eq!(area_showing(&[area(0, 0, 0, 0)], (1920, 1080)), None);
    }
}
