//! One window's own pixels, wherever it is and whatever lies on top of it.

use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, Window};

use super::listing::Atoms;
use super::{Changes, Display, PACE};
use crate::capture::live::Camera;
use crate::capture::shot::Shot;
use crate::capture::{Lost, Placement};

pub struct WindowCamera {
    display: Display,
    window: Window,
    changes: Changes,
    atoms: Atoms,
}

impl WindowCamera {
    pub fn open(window: Window) -> Result<WindowCamera, Lost> {
        let display = Display::open()?;
        // The window manager tells a window of its moves, and marks it when it is minimised.
        let changes = display.follow(window, EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE)?;
        display.x.composite_redirect_window(window, Redirect::AUTOMATIC)?.check()?;
        let atoms = Atoms::new(&display.x)?.reply()?;
        Ok(WindowCamera { display, window, changes, atoms })
    }
}

impl Camera for WindowCamera {
    fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
        let x = &self.display.x;
        if !self.changes.take(x)? {
            return Ok(None);
        }
        if self.display.is_minimised(self.window, &self.atoms)? {
            return Err(Lost::Minimised);
        }
        let (area, border) = self.display.area(self.window)?;
        // The window's pixmap, unlike the window, can be read where it hangs over the screen's edge.
        let pixmap = x.generate_id()?;
        x.composite_name_window_pixmap(self.window, pixmap)?;
        let shot = self.display.pixels(pixmap, border, area.width as u16, area.height as u16)?;
        x.free_pixmap(pixmap)?;
        x.flush()?;
        Ok(Some(shot.placed(Placement { area, sees_our_windows: false })))
    }

    fn pace(&self, _still: Duration) -> Duration {
        PACE
    }
}
