//! Which windows lie above another.

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, Window, WindowClass};

use super::display::Display;
use crate::capture::desktop::window::OWN_WINDOW_TITLE;
use crate::capture::error::CaptureError;
use crate::capture::frame::Area;

pub struct Stacking(Display);

impl Stacking {
    pub fn open() -> Result<Stacking, CaptureError> {
        Display::open().map(Stacking)
    }

    /// The outlines of other programs' windows that are showing above `window`.
    pub fn above(&self, window: Window) -> Result<Vec<Area>, CaptureError> {
        let Display { x, screen } = &self.0;
        // The window manager wraps a window in a frame, and it is the frames that are stacked.
        let mut frame = window;
        while let parent = x.query_tree(frame)?.reply()?.parent
            && parent != screen.root
        {
            frame = parent;
        }
        let from_the_bottom = x.query_tree(screen.root)?.reply()?.children;
        let higher = from_the_bottom.into_iter().skip_while(|&other| other != frame).skip(1);
        // A window may close at any moment, and then covers nothing.
        Ok(higher.filter_map(|other| self.outline(other).ok()?).collect())
    }

    fn outline(&self, window: Window) -> Result<Option<Area>, CaptureError> {
        let about = self.0.x.get_window_attributes(window)?.reply()?;
        let covers = about.map_state == MapState::VIEWABLE
            && about.class != WindowClass::INPUT_ONLY
            && self.0.property(window, AtomEnum::WM_NAME.into())?.value != OWN_WINDOW_TITLE.as_bytes();
        covers.then(|| Ok(self.0.area(window)?.0)).transpose()
    }
}
