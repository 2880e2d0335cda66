//! The one interface to every supply of frames.

use std::time::Duration;

use super::error::CaptureError;
use super::frame::Frame;
use super::spec::SourceSpec;

/// A supply of frames that recovers by itself: after any error, keep calling [`Source::grab`].
pub trait Source {
    /// The newest frame, or `None` if nothing has changed since the last one.
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError>;

    /// How long to sleep before the next grab.
    fn pace(&self) -> Duration;

    /// False if each frame is a still that stands for itself, rather than a moment of an animation.
    fn is_live(&self) -> bool;

    /// Says whether the latest frames show a board. Without one a source may look less often, or
    /// elsewhere. A source that is never told assumes that they do.
    fn set_board_in_view(&mut self, _in_view: bool) {}

    /// Where the frames come from at present, for a source that chooses that by itself.
    fn way_in_use(&self) -> Option<WayInUse> {
        None
    }

    /// For a recording, the time of the last grab on its own clock.
    fn clock(&self) -> Option<Duration> {
        None
    }

    /// Whether a recording has nothing more to show.
    fn has_ended(&self) -> bool {
        false
    }
}

/// The way to the game's picture that was chosen, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WayInUse {
    pub spec: SourceSpec,
    pub reason: Reason,
    /// One way to each other instance that shows a board, for the player to choose from.
    pub also_showing: Vec<SourceSpec>,
}

impl WayInUse {
    /// Whether the player has more to learn from this than from `told`.
    pub fn is_news_after(&self, told: &WayInUse) -> bool {
        (&self.spec, &self.reason) != (&told.spec, &told.reason)
            || self.also_showing.len() > told.also_showing.len()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is the fastest that shows a board.
    Fastest,
    /// None shows a board, and this is the likeliest to.
    Likeliest,
    /// Moves are being made on its board.
    BeingPlayed,
    /// The way that was in use has failed; with no cause, it shows no board.
    Replaces { way: SourceSpec, cause: Option<CaptureError> },
}
