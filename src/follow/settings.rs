//! What is said of a game before its screen is read.

use crate::game::{Board, Drops, DropsError, Goal, RuleChoice, Setup, Tile};

/// The flags and the config, with every gap filled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSettings {
    pub rules: RuleChoice,
    pub steps: u32,
    /// 0 for never.
    pub cycle: usize,
    pub drops: Vec<Option<Tile>>,
    pub goal: Option<Goal>,
}

impl GameSettings {
    pub fn setup(&self, board: Board) -> Result<Setup, DropsError> {
        Ok(Setup {
            board,
            rules: self.rules.rules(),
            steps: self.steps,
            drops: Drops::new(&self.drops, self.cycle)?,
            goal: self.goal,
        })
    }
}
