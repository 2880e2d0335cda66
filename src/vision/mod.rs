//! From pixels to a board: finding the lattice, matching its cells, reading numbers, teaching.

mod card;
mod colour;
mod cores;
mod digits;
mod find;
mod geometry;
mod layout;
mod locate;
mod look;
mod matching;
mod preview;
mod reader;
mod refine;
mod resample;
mod teaching;
mod templates;
mod wording;

pub use digits::DigitLook;
pub use find::{Found, Guide};
pub use geometry::{Lattice, Rect, Region};
pub use layout::Layout;
pub use locate::FindError;
pub use look::Look;
pub use reader::{Reader, Reading, Unread};
pub use resample::{bounds, cut};
pub use teaching::{Against, Contradiction, LabelsError, NewLook, Trust, teach_labels, work_out};
pub use templates::{Template, Templates, cell_named_by};
