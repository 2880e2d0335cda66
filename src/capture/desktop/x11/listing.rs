//! The windows and monitors that the X server has.

use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, MapState};

use super::display::Display;
use super::text;
use crate::capture::desktop::monitors::in_order;
use crate::capture::desktop::window::Window;
use crate::capture::error::CaptureError;
use crate::capture::frame::{Area, WindowId};

x11rb::atom_manager! {
    pub Atoms: AtomsCookie { _NET_ACTIVE_WINDOW, _NET_CLIENT_LIST, _NET_WM_NAME, _NET_WM_PID, _NET_WM_STATE, _NET_WM_STATE_HIDDEN, }
}

pub fn windows() -> Result<Vec<Window>, CaptureError> {
    let display = Display::open()?;
    let atoms = Atoms::new(&display.x)?.reply()?;
    let root = display.screen.root;
    let managed = display.numbers(root, atoms._NET_CLIENT_LIST)?;
    let unmanaged = managed.is_empty();
    // With no window manager the windows are the root's children, and none is ever minimised.
    let ids = if unmanaged { display.x.query_tree(root)?.reply()?.children } else { managed };
    let windows = ids.into_iter().filter_map(|id| display.describe(id, &atoms).ok());
    Ok(windows.filter(|window| !(window.title.is_empty() || unmanaged && window.minimised)).collect())
}

pub fn monitors() -> Result<Vec<Area>, CaptureError> {
    Display::open()?.monitors()
}

/// Where a window may be showing a picture: X11 programs draw it on the window itself.
pub fn inner_areas(window: WindowId) -> Result<Vec<Area>, CaptureError> {
    Ok(vec![Display::open()?.area(window)?.0])
}

impl Display {
    pub(super) fn monitors(&self) -> Result<Vec<Area>, CaptureError> {
        let listed =
            self.x.randr_get_monitors(self.screen.root, true).ok().and_then(|asked| asked.reply().ok());
        let monitors = listed.into_iter().flat_map(|reply| reply.monitors).map(|it| {
            (
                it.primary,
                Area { x: it.x.into(), y: it.y.into(), width: it.width.into(), height: it.height.into() },
            )
        });
        let monitors = in_order(monitors.collect());
        Ok(if monitors.is_empty() { vec![self.area(self.screen.root)?.0] } else { monitors })
    }

    fn describe(&self, id: xproto::Window, atoms: &Atoms) -> Result<Window, CaptureError> {
        let mut title = self.property(id, atoms._NET_WM_NAME)?.value;
        if title.is_empty() {
            title = self.property(id, AtomEnum::WM_NAME.into())?.value;
        }
        let class = self.property(id, AtomEnum::WM_CLASS.into())?.value;
        Ok(Window {
            id,
            title: text::decode(&title),
            // The instance's name comes first, then the program's.
            app: class.split(|&byte| byte == 0).nth(1).map(text::decode).unwrap_or_default(),
            pid: self.numbers(id, atoms._NET_WM_PID)?.first().copied(),
            area: self.area(id)?.0,
            minimised: self.is_minimised(id, atoms)?,
            focused: self.numbers(self.screen.root, atoms._NET_ACTIVE_WINDOW)?.contains(&id),
        })
    }

    /// Compositing window managers keep a minimised window mapped, and only mark it.
    pub(super) fn is_minimised(&self, window: xproto::Window, atoms: &Atoms) -> Result<bool, CaptureError> {
        Ok(self.x.get_window_attributes(window)?.reply()?.map_state != MapState::VIEWABLE
            || self.numbers(window, atoms._NET_WM_STATE)?.contains(&atoms._NET_WM_STATE_HIDDEN))
    }
}
