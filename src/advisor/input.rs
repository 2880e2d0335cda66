//! All that can happen to the advisor.

use std::sync::Arc;

use image::RgbImage;

use super::command::Command;
use super::effect::SearchId;
use super::plan_entry::PlanEntry;
use super::settings::AdvisorSettings;
use crate::lang::Text;
use crate::solver::{Advice, SolveError};
use crate::vision::Templates;

#[allow(clippy::large_enum_variant, reason = "each is made, moved once and used, never stored")]
pub enum Input {
    /// A picture that differs from the last. A `still` is a screenshot, which stands for itself.
    Frame {
        image: Arc<RgbImage>,
        still: bool,
    },
    /// The source looked, and its picture is as it was. Only this lets a board come to rest.
    Unchanged,
    /// No source was named, and none was found.
    NoSource,
    /// The source has no picture, for this reason.
    SourceLost(Text),
    /// Frames will come from elsewhere, and may show another game.
    SourceChanged,
    /// The answer to a search. It may come after the search was cancelled.
    Searched(SearchId, Result<Advice, SolveError>),
    /// A search ended with no answer.
    SearchFailed(SearchId),
    Command(Command),
    Settings(AdvisorSettings),
    /// The user has changed the templates folder.
    Templates(Templates),
    /// The kept plans have changed.
    Plans(Arc<[PlanEntry]>),
}
