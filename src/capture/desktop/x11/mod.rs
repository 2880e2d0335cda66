//! Capture on X11. Composite keeps a covered window's pixels, and Damage says when any have changed,
//! so a still screen costs one look at an empty socket per grab.

mod display;
mod listing;
mod monitor;
mod stacking;
mod text;
mod window;

pub use listing::{inner_areas, monitors, windows};
pub use monitor::MonitorGrabber;
pub use stacking::Stacking;
pub use window::WindowGrabber;
