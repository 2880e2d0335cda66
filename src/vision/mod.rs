//! From pixels to a board: finding the lattice, matching its cells, reading numbers, teaching.

mod beside;
mod card;
mod colour;
mod cores;
mod counter;
mod digits;
mod evidence;
mod excerpt;
mod filter;
mod find;
mod framing;
mod geometry;
mod layout;
mod linear;
mod locate;
mod look;
mod marked;
mod matching;
mod memo;
mod orientation;
mod outline;
mod patch;
mod preview;
mod preview_search;
mod reader;
mod recent;
mod refine;
mod resample;
mod rule;
mod shades;
mod slant;
mod teaching;
mod templates;
#[cfg(test)]
mod tests;
mod tiers;
mod tuning;
mod upright;
mod wording;
mod writing;

pub use digits::{DigitLook, without_badge};
pub use evidence::{Evidence, Glimpse};
pub use excerpt::Excerpt;
pub use find::{Found, Guide, Side};
pub use framing::Framing;
pub use geometry::{Lattice, Rect, Region};
pub use layout::{Layout, Mark, Slots};
pub use locate::{FindError, Upright, missing_side};
pub use look::Look;
pub use marked::MarkFit;
pub use matching::{Covers, Mask};
pub use memo::{Memo, cells_in_motion};
pub use orientation::Orientation;
pub use reader::{Reader, Reading, Unread};
pub use recent::{Recent, moved_share, same_pixels};
pub use resample::{bounds, cut};
pub use rule::Rule;
pub use teaching::{
    Against, Contradiction, LabelsError, NewKind, Stage, Survey, Trust, look_alikes, teach_labels,
};
pub use templates::{Template, Templates, cell_named_by};
