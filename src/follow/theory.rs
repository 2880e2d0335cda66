//! The rules that the game might really be using.

use super::settings::GameSettings;
use crate::game::{Fill, Landing, RuleChoice, Rules, Stones};

/// Rules, and whether the drops repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theory {
    pub rules: Rules,
    pub cycle: Option<usize>,
}

impl Theory {
    pub fn told(game: &GameSettings) -> Theory {
        Theory { rules: game.rules.rules(), cycle: Some(game.cycle).filter(|&cycle| cycle > 0) }
    }

    /// This theory under every landing rule, fill order and stone behaviour that the user left open.
    pub fn variants(self, choice: &RuleChoice) -> Vec<Theory> {
        fn open<T: Copy>(chosen: Option<T>, all: &[T]) -> Vec<T> {
            chosen.map_or(all.to_vec(), |rule| vec![rule])
        }
        let mut variants = Vec::new();
        for landing in open(choice.landing, Landing::ALL) {
            for fill in open(choice.fill, Fill::ALL) {
                for stones in open(choice.stones, Stones::ALL) {
                    variants.push(Theory { rules: Rules { landing, fill, stones, ..self.rules }, ..self });
                }
            }
        }
        variants.sort_by(|a, b| self.cost_of(a).total_cmp(&self.cost_of(b)));
        variants
    }

    pub fn without_cycle(self) -> Theory {
        Theory { cycle: None, ..self }
    }

    /// How many more moves `other` must explain than this theory does, to take its place.
    ///
    /// A skill hardly ever mimics another landing or a falling stone to the cell, so one move is
    /// enough for those. One odd refill can be anything, so the other two take two.
    pub fn cost_of(self, other: &Theory) -> f32 {
        let differences = [
            (self.rules.landing != other.rules.landing, 0.4),
            (self.rules.stones != other.rules.stones, 0.4),
            (self.rules.fill != other.rules.fill, 1.2),
            (self.cycle != other.cycle, 1.5),
        ];
        differences.into_iter().filter(|(differs, _)| *differs).map(|(_, cost)| cost).sum()
    }
}
