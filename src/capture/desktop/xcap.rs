//! Capture through xcap. It cannot tell when a picture has changed, so it is asked less often while none does.

use std::time::Duration;

use xcap::XCapError;
use xcap::image::RgbaImage;

use super::{Window, in_order};
use crate::capture::live::Camera;
use crate::capture::shot::{Order, Shot};
use crate::capture::{Area, Lost, Placement};

const BUSY_PACE: Duration = Duration::from_millis(30);
const IDLE_PACE: Duration = Duration::from_millis(200);
const IDLE_AFTER: Duration = Duration::from_secs(1);

impl From<XCapError> for Lost {
    fn from(cause: XCapError) -> Lost {
        Lost::Refused(cause.to_string())
    }
}

pub fn windows() -> Result<Vec<Window>, Lost> {
    prepare()?;
    let describe = |window: &xcap::Window| {
        Some(Window {
            id: window.id().ok()?,
            title: window.title().ok().filter(|title| !title.is_empty())?,
            app: window.app_name().unwrap_or_default(),
            pid: window.pid().ok(),
            area: window_area(window).ok()?,
            minimised: window.is_minimized().unwrap_or(false),
        })
    };
    Ok(xcap::Window::all().map_err(no_desktop)?.iter().filter_map(describe).collect())
}

pub fn monitors() -> Result<Vec<Area>, Lost> {
    prepare()?;
    let describe = |monitor: &xcap::Monitor| Some((monitor.is_primary().ok()?, monitor_area(monitor).ok()?));
    Ok(in_order(xcap::Monitor::all().map_err(no_desktop)?.iter().filter_map(describe).collect()))
}

pub struct WindowCamera(xcap::Window);

impl WindowCamera {
    pub fn open(id: u32) -> Result<WindowCamera, Lost> {
        let window = xcap::Window::all()?.into_iter().find(|window| window.id().is_ok_and(|its| its == id));
        window.map(WindowCamera).ok_or_else(|| XCapError::new("the window has closed").into())
    }
}

impl Camera for WindowCamera {
    fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
        // A minimised window would yield its title bar.
        if self.0.is_minimized()? {
            return Err(Lost::Minimised);
        }
        // Windows and macOS draw the window by itself. X11 copies from the screen, covers and all.
        let placement =
            Placement { area: window_area(&self.0)?, sees_our_windows: cfg!(target_os = "linux") };
        shot(self.0.capture_image()?, placement)
    }

    fn pace(&self, still: Duration) -> Duration {
        pace(still)
    }
}

pub struct MonitorCamera(xcap::Monitor);

impl MonitorCamera {
    pub fn open(area: Area) -> Result<MonitorCamera, Lost> {
        let monitor =
            xcap::Monitor::all()?.into_iter().find(|it| monitor_area(it).is_ok_and(|its| its == area));
        monitor.map(MonitorCamera).ok_or_else(|| XCapError::new("the monitor was unplugged").into())
    }
}

impl Camera for MonitorCamera {
    fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
        shot(self.0.capture_image()?, Placement { area: monitor_area(&self.0)?, sees_our_windows: true })
    }

    fn pace(&self, still: Duration) -> Duration {
        pace(still)
    }
}

fn pace(still: Duration) -> Duration {
    if still < IDLE_AFTER { BUSY_PACE } else { IDLE_PACE }
}

fn shot(image: RgbaImage, placement: Placement) -> Result<Option<Shot>, Lost> {
    let shot = Shot::new(image.width(), image.height(), Order::Rgbx, image.into_raw()).ok_or(Lost::Black)?;
    Ok(Some(shot.placed(placement)))
}

fn window_area(window: &xcap::Window) -> Result<Area, XCapError> {
    Ok(Area { x: window.x()?, y: window.y()?, width: window.width()?, height: window.height()? })
}

fn monitor_area(monitor: &xcap::Monitor) -> Result<Area, XCapError> {
    Ok(Area { x: monitor.x()?, y: monitor.y()?, width: monitor.width()?, height: monitor.height()? })
}

fn no_desktop(cause: XCapError) -> Lost {
    Lost::NoDesktop(cause.to_string())
}

/// Readies the process for capturing, before the system is first asked for a size or a place.
fn prepare() -> Result<(), Lost> {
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
            return Err(Lost::NoPermission);
        }
    }
    Ok(())
}
