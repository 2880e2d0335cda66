//! The windows and monitors that the X server has.

use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, MapState};

use super::{Display, text};
use crate::capture::desktop::{Window, in_order};
use crate::capture::{Area, Lost};

/// No title or window list is longer, in 32-bit words.
const LONGEST_PROPERTY: u32 = 4096;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie { _NET_CLIENT_LIST, _NET_WM_NAME, _NET_WM_PID, _NET_WM_STATE, _NET_WM_STATE_HIDDEN, }
}

pub fn windows() -> Result<Vec<Window>, Lost> {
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

pub fn monitors() -> Result<Vec<Area>, Lost> {
    Display::open()?.monitors()
}

impl Display {
    pub(super) fn monitors(&self) -> Result<Vec<Area>, Lost> {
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

    fn describe(&self, id: xproto::Window, atoms: &Atoms) -> Result<Window, Lost> {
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
        })
    }

    /// Compositing window managers keep a minimised window mapped, and only mark it.
    pub(super) fn is_minimised(&self, window: xproto::Window, atoms: &Atoms) -> Result<bool, Lost> {
        Ok(self.x.get_window_attributes(window)?.reply()?.map_state != MapState::VIEWABLE
            || self.numbers(window, atoms._NET_WM_STATE)?.contains(&atoms._NET_WM_STATE_HIDDEN))
    }

    /// Where the inside of a window is on the desktop, and how wide a border surrounds it.
    pub(super) fn area(&self, window: xproto::Window) -> Result<(Area, i16), Lost> {
        let size = self.x.get_geometry(window)?.reply()?;
        let corner = self.x.translate_coordinates(window, self.screen.root, 0, 0)?.reply()?;
        let (width, height) = (size.width.into(), size.height.into());
        Ok((Area { x: corner.dst_x.into(), y: corner.dst_y.into(), width, height }, size.border_width as i16))
    }

    pub(super) fn property(&self, window: xproto::Window, name: Atom) -> Result<GetPropertyReply, Lost> {
        Ok(self.x.get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY)?.reply()?)
    }

    pub(super) fn numbers(&self, window: xproto::Window, name: Atom) -> Result<Vec<u32>, Lost> {
        Ok(self.property(window, name)?.value32().into_iter().flatten().collect())
    }
}
