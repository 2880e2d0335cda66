//! Where frames come from: MuMu, a window, a monitor, adb, a folder or a recording, behind one [`Source`]
//! trait. With no source named, [`automatic`] chooses among them by what works.

mod adb;
mod auto;
mod cancel;
mod child;
mod desktop;
mod emulators;
mod error;
mod folder;
mod frame;
mod inventory;
mod inventory_wording;
mod mumu;
mod open;
mod raw;
mod reconnect;
pub mod recording;
mod source;
mod spec;
mod timeout;
mod ways;
mod wording;

pub use auto::{BoardPlace, FindBoard, Trial, automatic, try_source, try_way, way_to_take};
#[cfg(target_os = "linux")]
pub use desktop::is_wayland;
pub use desktop::{MarkPixel, OWN_WINDOW_TITLE, Stacking, blank_out, marks_get_into, watch_for_marks};
pub use error::CaptureError;
pub use frame::{Area, Frame, Placement};
pub use inventory::{Candidate, Inventory, candidates};
pub use mumu::serve_if_asked as serve_mumu_helper_if_asked;
pub use open::open;
pub use source::{Source, WayInUse};
pub use spec::SourceSpec;
pub use ways::{Route, Way};
