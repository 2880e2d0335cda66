//! Monitors and lists through xcap, and on macOS windows too.

use std::time::Duration;

use xcap::XCapError;
use xcap::image::RgbaImage;

use super::monitors::in_order;
use super::window::Window;
use crate::capture::error::CaptureError;
use crate::capture::frame::{Area, Placement};
use crate::capture::raw::{ByteOrder, RawFrame};
use crate::capture::reconnect::Grabber;

/// Nothing tells us of a change here, so pictures are compared. With a capture's own time of about
/// one 60 Hz refresh, this notices a change within 50 ms.
pub const INTERVAL: Duration = Duration::from_millis(30);

impl From<XCapError> for CaptureError {
    fn from(cause: XCapError) -> CaptureError {
        CaptureError::Refused(cause.to_string())
    }
}

pub fn windows() -> Result<Vec<Window>, CaptureError> {
    prepare()?;
    let describe = |window: &xcap::Window| {
        Some(Window {
            id: window.id().ok()?,
            title: window.title().ok().filter(|title| !title.is_empty())?,
            app: window.app_name().unwrap_or_default(),
            pid: window.pid().ok(),
            area: window_area(window).ok()?,
            minimised: window.is_minimized().unwrap_or(false),
            focused: window.is_focused().unwrap_or(false),
        })
    };
    Ok(xcap::Window::all().map_err(no_desktop)?.iter().filter_map(describe).collect())
}

pub fn monitors() -> Result<Vec<Area>, CaptureError> {
    prepare()?;
    let describe = |monitor: &xcap::Monitor| Some((monitor.is_primary().ok()?, monitor_area(monitor).ok()?));
    Ok(in_order(xcap::Monitor::all().map_err(no_desktop)?.iter().filter_map(describe).collect()))
}

pub struct MonitorGrabber(xcap::Monitor);

impl MonitorGrabber {
    pub fn open(area: Area) -> Result<MonitorGrabber, CaptureError> {
        let monitor =
            xcap::Monitor::all()?.into_iter().find(|it| monitor_area(it).is_ok_and(|its| its == area));
        monitor.map(MonitorGrabber).ok_or_else(|| XCapError::new("the monitor was unplugged").into())
    }
}

impl Grabber for MonitorGrabber {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        let placement = Placement { area: monitor_area(&self.0)?, window: None, sees_our_windows: true };
        placed(self.0.capture_image()?, placement)
    }

    fn interval(&self) -> Duration {
        INTERVAL
    }
}

pub fn placed(image: RgbaImage, placement: Placement) -> Result<Option<RawFrame>, CaptureError> {
    let raw = RawFrame::new(image.width(), image.height(), ByteOrder::Rgbx, image.into_raw())
        .ok_or(CaptureError::Black)?;
    Ok(Some(raw.placed(placement)))
}

pub fn window_area(window: &xcap::Window) -> Result<Area, XCapError> {
    Ok(Area { x: window.x()?, y: window.y()?, width: window.width()?, height: window.height()? })
}

fn monitor_area(monitor: &xcap::Monitor) -> Result<Area, XCapError> {
    Ok(Area { x: monitor.x()?, y: monitor.y()?, width: monitor.width()?, height: monitor.height()? })
}

fn no_desktop(cause: XCapError) -> CaptureError {
    CaptureError::NoDesktop(cause.to_string())
}

/// Readies the process for capturing, before the system is first asked for a size or a place.
pub fn prepare() -> Result<(), CaptureError> {
    #[cfg(windows)]
    {
        use windows_sys::Win32::UI::HiDpi;
        // Otherwise Windows reports scaled coordinates, and pads or resamples pictures to fit them.
        // SAFETY: the call takes no pointer. Once the awareness is set, it fails and changes nothing.
        unsafe { HiDpi::SetProcessDpiAwarenessContext(HiDpi::DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
    }
    #[cfg(target_os = "macos")]
    {
        // Without the permission, captures succeed and show only the wallpaper.
        static ASKED: std::sync::Once = std::sync::Once::new();
        if !objc2_core_graphics::CGPreflightScreenCaptureAccess() {
            ASKED.call_once(|| _ = objc2_core_graphics::CGRequestScreenCaptureAccess());
            return Err(CaptureError::NoPermission);
        }
    }
    Ok(())
}
