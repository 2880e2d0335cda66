//! What is said of a game before its screen is read.

use crate::game::{Board, Drops, DropsError, Goal, Preset, RuleChoice, Setup, Tile};

/// The flags and the config, with every gap filled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSettings {
    pub rules: RuleChoice,
    pub steps: u32,
    /// 0 for never.
    pub cycle: usize,
    pub drops: Vec<Option<Tile>>,
    pub goal: Option<Goal>,
    /// Whether nothing was said of the rules or the drops, so that the game itself must show its mode.
    pub mode_is_open: bool,
    /// Whether `steps` is the user's word for this game, and no mere default.
    pub steps_are_given: bool,
}

impl GameSettings {
    /// A mode and its steps, and nothing more.
    pub fn of(preset: Preset, steps: u32) -> GameSettings {
        let (rules, cycle) = (preset.into(), preset.cycle());
        GameSettings {
            rules,
            steps,
            cycle,
            drops: Vec::new(),
            goal: None,
            mode_is_open: false,
            steps_are_given: false,
        }
    }

    pub fn setup(&self, board: Board) -> Result<Setup, DropsError> {
        Ok(Setup {
            board,
            rules: self.rules.rules(),
            steps: self.steps,
            drops: Drops::new(&self.drops, self.cycle)?,
            goal: self.goal,
            unsure: Default::default(),
        })
    }
}
