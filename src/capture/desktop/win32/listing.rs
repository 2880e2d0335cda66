//! The windows that there are, their parts, and which lie above which.

use windows_sys::Win32::UI::WindowsAndMessaging::{WS_EX_LAYERED, WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT};

use super::handle::Handle;
use crate::capture::desktop::window::Window;
use crate::capture::desktop::xcap;
use crate::capture::error::CaptureError;
use crate::capture::frame::{Area, WindowId};

pub fn windows() -> Result<Vec<Window>, CaptureError> {
    let listed = xcap::windows()?;
    if !listed.is_empty() {
        return Ok(listed);
    }
    // xcap leaves out a window whose bounds the compositor does not give, and Wine 8's gives none.
    let describe = |handle: Handle| {
        Some(Window {
            id: handle.0,
            title: Some(handle.title()).filter(|title| !title.is_empty())?,
            app: String::new(),
            pid: Some(handle.pid()),
            area: handle.outline()?,
            minimised: handle.is_minimised(),
            focused: handle.is_focused(),
        })
    };
    Ok(others_windows().filter_map(describe).collect())
}

/// From the top down.
fn others_windows() -> impl Iterator<Item = Handle> {
    Handle::top_level().into_iter().filter(|handle| handle.is_visible() && handle.pid() != std::process::id())
}

/// Where a window may be showing a picture: its inside, and then that of each of its child windows.
pub fn inner_areas(window: WindowId) -> Result<Vec<Area>, CaptureError> {
    xcap::prepare()?;
    let window = Handle(window);
    if window.is_minimised() || !window.is_visible() {
        return Err(CaptureError::Minimised);
    }
    let parts = window.descendants().into_iter().filter(|part| part.is_visible());
    Ok([window].into_iter().chain(parts).filter_map(Handle::client_area).collect())
}

pub struct Stacking;

impl Stacking {
    pub fn open() -> Result<Stacking, CaptureError> {
        xcap::prepare().map(|()| Stacking)
    }

    /// The outlines of other programs' windows that are showing above `window`.
    pub fn above(&self, window: WindowId) -> Result<Vec<Area>, CaptureError> {
        let window = Handle(window);
        // These are mostly clear: a graphics driver's overlay, a shadow, the emulator's own key labels.
        let is_see_through = |other: Handle| {
            other.has_extended_style(WS_EX_LAYERED)
                && (other.has_extended_style(WS_EX_TRANSPARENT)
                    || other.has_extended_style(WS_EX_TOOLWINDOW)
                    || other.pid() == window.pid())
        };
        let higher = others_windows().take_while(|&other| other != window);
        Ok(higher
            .filter(|&other| !other.is_minimised() && !is_see_through(other))
            .filter_map(Handle::outline)
            .collect())
    }
}
