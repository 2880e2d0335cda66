//! Capture on X11. Composite keeps a covered window's pixels, and Damage says when any have changed,
//! so a still screen costs one look at an empty socket per grab.

mod listing;
mod monitor;
mod text;
mod window;

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::composite::ConnectionExt as _;
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, Drawable, EventMask, ImageFormat, ImageOrder, Screen,
    Window,
};
use x11rb::rust_connection::RustConnection;

use crate::capture::Lost;
use crate::capture::shot::{Order, Shot};
pub use listing::{monitors, windows};
pub use monitor::MonitorCamera;
pub use window::WindowCamera;

const PACE: Duration = Duration::from_millis(15);
/// A picture is taken this often whatever Damage says, for the drivers that draw behind its back.
const REFRESH: Duration = Duration::from_secs(3);

macro_rules! refusals {
    ($($error:ty),+) => {$(
        impl From<$error> for Lost {
            fn from(cause: $error) -> Lost {
                match ReplyOrIdError::from(cause) {
                    // The details hold serial numbers, which would make each attempt a new cause.
                    ReplyOrIdError::X11Error(error) => Lost::Refused(format!("X11: {:?}", error.error_kind)),
                    other => Lost::Refused(format!("X11: {other}")),
                }
            }
        }
    )+};
}
refusals!(ConnectionError, ReplyError, ReplyOrIdError);

/// A connection to the X server, which frees whatever was made through it when it is dropped.
struct Display {
    x: RustConnection,
    screen: Screen,
}

impl Display {
    fn open() -> Result<Display, Lost> {
        let (x, number) = x11rb::connect(None).map_err(|cause| Lost::NoDesktop(cause.to_string()))?;
        let screen = x.setup().roots[number].clone();
        Ok(Display { x, screen })
    }

    fn atom(&self, name: &str) -> Result<u32, Lost> {
        Ok(self.x.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    /// Starts to follow a window's pixels, and the other `events` that call for a new picture.
    fn follow(&self, window: Window, events: EventMask) -> Result<Changes, Lost> {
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
    fn pixels(&self, drawable: Drawable, inset: i16, width: u16, height: u16) -> Result<Shot, Lost> {
        let image =
            self.x.get_image(ImageFormat::Z_PIXMAP, drawable, inset, inset, width, height, !0)?.reply()?;
        let usual =
            matches!(image.depth, 24 | 32) && self.x.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let shot = Shot::new(width.into(), height.into(), Order::Bgrx, image.data).filter(|_| usual);
        shot.ok_or_else(|| Lost::Refused(format!("X11: {}-bit colour", image.depth)))
    }
}

struct Changes {
    damage: Damage,
    due: Instant,
}

impl Changes {
    /// Whether a new picture is called for. What is drawn from here on counts towards the next one.
    fn take(&mut self, x: &RustConnection) -> Result<bool, Lost> {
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
