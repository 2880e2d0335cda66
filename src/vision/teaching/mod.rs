//! Learning the tiles of a screenshot, with labels or without.

mod families;
mod kind;
mod labelled;
mod unlabelled;

pub use labelled::{Against, Contradiction, LabelsError, Trust, teach_labels};
pub use unlabelled::{NewLook, work_out, work_out_from};
