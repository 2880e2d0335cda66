//! What the flags and the config come to, as far as the advisor cares.

use std::time::Duration;

use crate::follow::GameSettings;
use crate::solver::Options;
use crate::vision::Layout;

#[derive(Clone, Debug, PartialEq)]
pub struct AdvisorSettings {
    pub game: GameSettings,
    pub overrides: Overrides,
    pub layout: Layout,
    pub search: Options,
    /// The thinking time while some drops are not known.
    pub hidden_drops_time: Duration,
}

/// Which of the game's settings beat the screen, as flags do for one screenshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    pub counter: bool,
    pub preview: bool,
    /// Whether every board is of one game, however unlike the last it is.
    pub one_game: bool,
}
