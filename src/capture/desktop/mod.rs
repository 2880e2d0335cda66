//! Windows and monitors. The default Linux build talks to X11 itself; every other build uses xcap.

mod titles;
#[cfg(all(target_os = "linux", not(feature = "xcap")))]
mod x11;
#[cfg(not(all(target_os = "linux", not(feature = "xcap"))))]
mod xcap;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

#[cfg(all(target_os = "linux", not(feature = "xcap")))]
use self::x11 as system;
#[cfg(not(all(target_os = "linux", not(feature = "xcap"))))]
use self::xcap as system;
use super::live::{Camera, Live};
use super::shot::Shot;
use super::{Area, Lost, Source};
pub use system::{monitors, windows};
pub use titles::{OWN_WINDOW_TITLE, best_match};

/// An application's window, as the system lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub id: u32,
    pub title: String,
    /// The program's name, as far as the system tells it.
    pub app: String,
    pub pid: Option<u32>,
    pub area: Area,
    pub minimised: bool,
}

pub fn window(title: &str) -> Box<dyn Source> {
    let title = title.to_owned();
    Box::new(Live::new(move || {
        let windows = windows()?;
        match best_match(&windows, &title) {
            None => Err(Lost::NoWindow(title.clone())),
            Some(window) if window.minimised => Err(Lost::Minimised),
            Some(window) => system::WindowCamera::open(window.id).map(Blanking),
        }
    }))
}

pub fn monitor(number: usize) -> Box<dyn Source> {
    Box::new(Live::new(move || {
        let monitors = monitors()?;
        let area = number.checked_sub(1).and_then(|index| monitors.get(index));
        let area = area.ok_or(Lost::NoMonitor { number, count: monitors.len() })?;
        system::MonitorCamera::open(*area).map(Blanking)
    }))
}

/// On Wayland only the windows of X11 programs can be captured, and no window can place itself.
pub fn is_wayland() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
}

static BLANKED: Mutex<Option<Area>> = Mutex::new(None);

/// Paints an area black in every frame that would show our windows there. The companion window holds
/// a picture of the board, which must never be taken for the board.
pub fn blank_out(area: Option<Area>) {
    *BLANKED.lock().unwrap_or_else(PoisonError::into_inner) = area;
}

/// A camera that obeys [`blank_out`].
struct Blanking<C>(C);

impl<C: Camera> Camera for Blanking<C> {
    fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
        let Some(mut shot) = self.0.shoot()? else { return Ok(None) };
        let blanked = *BLANKED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(area) = blanked.filter(|_| shot.placement.is_some_and(|at| at.sees_our_windows)) {
            shot.blank(area);
        }
        Ok(Some(shot))
    }

    fn pace(&self, still: Duration) -> Duration {
        self.0.pace(still)
    }
}

/// The main monitor first, then the others from left to right.
fn in_order(mut monitors: Vec<(bool, Area)>) -> Vec<Area> {
    monitors.sort_by_key(|&(main, area)| (!main, area.x, area.y));
    monitors.into_iter().map(|(_, area)| area).collect()
}
