//! One window's own pixels, wherever it is and whatever lies on top of it.

use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, Window};

use super::display::{Changes, Display, INTERVAL};
use super::listing::Atoms;
use crate::capture::error::CaptureError;
use crate::capture::frame::Placement;
use crate::capture::raw::RawFrame;
use crate::capture::reconnect::Grabber;

pub struct WindowGrabber {
    display: Display,
    window: Window,
    changes: Changes,
    atoms: Atoms,
}

impl WindowGrabber {
    pub fn open(window: Window) -> Result<WindowGrabber, CaptureError> {
        let display = Display::open()?;
        // The window manager tells a window of its moves, and marks it when it is minimised.
        let changes = display.follow(window, EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE)?;
        display.x.composite_redirect_window(window, Redirect::AUTOMATIC)?.check()?;
        let atoms = Atoms::new(&display.x)?.reply()?;
        Ok(WindowGrabber { display, window, changes, atoms })
    }
}

impl Grabber for WindowGrabber {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        let x = &self.display.x;
        if !self.changes.take(x)? {
            return Ok(None);
        }
        if self.display.is_minimised(self.window, &self.atoms)? {
            return Err(CaptureError::Minimised);
        }
        let (area, border) = self.display.area(self.window)?;
        // The window's pixmap, unlike the window, can be read where it hangs over the screen's edge.
        let pixmap = x.generate_id()?;
        x.composite_name_window_pixmap(self.window, pixmap)?;
        let raw = self.display.pixels(pixmap, border, area.width as u16, area.height as u16)?;
        x.free_pixmap(pixmap)?;
        x.flush()?;
        Ok(Some(raw.placed(Placement { area, window: Some(self.window), sees_our_windows: false })))
    }

    fn interval(&self) -> Duration {
        INTERVAL
    }

    fn is_told_of_changes(&self) -> bool {
        true
    }
}
