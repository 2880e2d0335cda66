//! What the flags and the config come to, as far as the advisor cares.

use std::time::Duration;

use crate::follow::{GameSettings, Observation};
use crate::solver::Options;
use crate::vision::Layout;

#[derive(Clone, Debug, PartialEq)]
pub struct AdvisorSettings {
    pub game: GameSettings,
    pub overrides: Overrides,
    pub layout: Layout,
    pub guessing: Guessing,
    pub search: Options,
    /// The thinking time while some drops are not known.
    pub hidden_drops_time: Duration,
}

/// When cells that no template reads may be taken for new tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guessing {
    Always,
    /// For one screenshot, where no move can bear a guess out.
    IfNoTileIsKnown,
}

/// Which of the game's settings beat the screen, as flags do for one screenshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    pub counter: bool,
    pub preview: bool,
}

impl Overrides {
    /// `observation` without what is overridden.
    pub(super) fn apply(self, mut observation: Observation) -> Observation {
        observation.counter.take_if(|_| self.counter);
        observation.preview.retain(|_| !self.preview);
        observation
    }
}
