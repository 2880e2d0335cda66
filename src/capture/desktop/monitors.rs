//! How monitors are numbered.

use crate::capture::frame::Area;

/// The main monitor first, then the others from left to right.
pub fn in_order(mut monitors: Vec<(bool, Area)>) -> Vec<Area> {
    monitors.sort_by_key(|&(main, area)| (!main, area.x, area.y));
    monitors.into_iter().map(|(_, area)| area).collect()
}
