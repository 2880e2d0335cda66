//! Learning the tiles of a screenshot, with labels or without.

mod kind;
mod labelled;
mod shades;
mod survey;

pub use labelled::{Against, Contradiction, LabelsError, Trust, teach_labels};
pub use survey::{NewKind, Survey};
