//! The connection to the X server, and what windows and monitors both ask of it.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::ErrorKind;
use x11rb::protocol::composite::ConnectionExt as _;
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, Drawable, EventMask, GetPropertyReply,
    ImageFormat, ImageOrder, Screen, Window,
};
use x11rb::rust_connection::RustConnection;

use crate::capture::error::CaptureError;
use crate::capture::frame::Area;
use crate::capture::raw::{ByteOrder, RawFrame};

/// About one refresh of a 60 Hz screen.
pub const INTERVAL: Duration = Duration::from_millis(15);
/// A picture is taken this often whatever Damage says, for the drivers that draw behind its back.
const REFRESH: Duration = Duration::from_secs(3);

/// No title or window list is longer, in 32-bit words.
const LONGEST_PROPERTY: u32 = 4096;

macro_rules! refusals {
    ($($error:ty),+) => {$(
        impl From<$error> for CaptureError {
            fn from(cause: $error) -> CaptureError {
                match ReplyOrIdError::from(cause) {
                    ReplyOrIdError::X11Error(error) if error.error_kind == ErrorKind::Window => CaptureError::WindowClosed,
                    // The details hold serial numbers, which would make each attempt a new cause.
                    ReplyOrIdError::X11Error(error) => CaptureError::Refused(format!("X11: {:?}", error.error_kind)),
                    other => CaptureError::Refused(format!("X11: {other}")),
                }
            }
        }
    )+};
}
refusals!(ConnectionError, ReplyError, ReplyOrIdError);

/// A connection to the X server, which frees whatever was made through it when it is dropped.
pub struct Display {
    pub x: RustConnection,
    pub screen: Screen,
}

impl Display {
    pub fn open() -> Result<Display, CaptureError> {
        let (x, number) = x11rb::connect(None).map_err(|cause| CaptureError::NoDesktop(cause.to_string()))?;
        let screen = x.setup().roots[number].clone();
        Ok(Display { x, screen })
    }

    pub fn atom(&self, name: &str) -> Result<u32, CaptureError> {
        Ok(self.x.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    /// Where the inside of a window is on the desktop, and how wide a border surrounds it.
    pub fn area(&self, window: Window) -> Result<(Area, i16), CaptureError> {
        let size = self.x.get_geometry(window)?.reply()?;
        let corner = self.x.translate_coordinates(window, self.screen.root, 0, 0)?.reply()?;
        let (width, height) = (size.width.into(), size.height.into());
        Ok((Area { x: corner.dst_x.into(), y: corner.dst_y.into(), width, height }, size.border_width as i16))
    }

    pub fn property(&self, window: Window, name: Atom) -> Result<GetPropertyReply, CaptureError> {
        Ok(self.x.get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY)?.reply()?)
    }

    pub fn numbers(&self, window: Window, name: Atom) -> Result<Vec<u32>, CaptureError> {
        Ok(self.property(window, name)?.value32().into_iter().flatten().collect())
    }

    /// Starts to follow a window's pixels, and the other `events` that call for a new picture.
    pub fn follow(&self, window: Window, events: EventMask) -> Result<Changes, CaptureError> {
        // Each extension must be told which version its client speaks before anything else.
        self.x.composite_query_version(0, 4)?.reply()?;
        self.x.xfixes_query_version(2, 0)?.reply()?;
        self.x.damage_query_version(1, 1)?.reply()?;
        self.x
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?
            .check()?;
        let damage = self.x.generate_id()?;
        self.x.damage_create(damage, window, ReportLevel::NON_EMPTY)?.check()?;
        Ok(Changes { damage, due: Instant::now() })
    }

    /// The pixels of a rectangle that starts `inset` from the drawable's top left corner.
    pub fn pixels(
        &self,
        drawable: Drawable,
        inset: i16,
        width: u16,
        height: u16,
    ) -> Result<RawFrame, CaptureError> {
        let image =
            self.x.get_image(ImageFormat::Z_PIXMAP, drawable, inset, inset, width, height, !0)?.reply()?;
        let usual =
            matches!(image.depth, 24 | 32) && self.x.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let raw = RawFrame::new(width.into(), height.into(), ByteOrder::Bgrx, image.data).filter(|_| usual);
        raw.ok_or_else(|| CaptureError::Refused(format!("X11: {}-bit colour", image.depth)))
    }
}

pub struct Changes {
    damage: Damage,
    due: Instant,
}

impl Changes {
    /// Whether a new picture is called for. What is drawn from here on counts towards the next one.
    pub fn take(&mut self, x: &RustConnection) -> Result<bool, CaptureError> {
        let mut changed = Instant::now() >= self.due;
        while x.poll_for_event()?.is_some() {
            changed = true;
        }
        if changed {
            x.damage_subtract(self.damage, x11rb::NONE, x11rb::NONE)?;
            self.due = Instant::now() + REFRESH;
        }
        Ok(changed)
    }
}
