//! Learning the tiles of a screenshot, with labels or without.

mod kind;
mod labelled;
mod look_alikes;
mod survey;

pub use labelled::{Against, Contradiction, LabelsError, Trust, teach_labels};
pub use look_alikes::look_alikes;
pub use survey::{NewKind, Stage, Survey};
