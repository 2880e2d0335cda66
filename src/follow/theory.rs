//! The rules that the game might really be using.

use super::costs::{COSTS, Cost};
use super::settings::GameSettings;
use crate::game::{Fill, Landing, Preset, Rules, Stones};

/// Rules, and whether the drops repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theory {
    pub rules: Rules,
    pub cycle: Option<usize>,
}

/// The mode that a game is taken to be in, by what shows it. Only 消除王 previews its drops and repeats them,
/// and it has at most 50 steps. The two games' battles differ in where a merge lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeTaken {
    KingByDefault,
    KingByPreview,
    KingByCycle,
    BossBySteps,
    BossByDrops,
    SequelByLanding,
}

impl Theory {
    pub const MOST_KING_STEPS: u32 = 50;

    pub fn told(game: &GameSettings) -> Theory {
        Theory { rules: game.rules.rules(), cycle: Some(game.cycle).filter(|&cycle| cycle > 0) }
    }

    /// With this cycle. Where the user chose no mode, it has the points of the mode that it then is.
    pub fn with_cycle(self, cycle: Option<usize>, told: &GameSettings) -> Theory {
        let Rules { landing, fill, stones, .. } = self.rules;
        let preset = match (cycle, landing) {
            _ if !told.mode_is_open => return Theory { cycle, ..self },
            (Some(_), _) => Preset::King,
            (None, Landing::Highest) => Preset::Boss,
            (None, Landing::StackOrder) => Preset::Sequel,
        };
        Theory { rules: Rules { landing, fill, stones, ..told.rules.in_mode(Some(preset)).rules() }, cycle }
    }

    /// Every theory that the user has left open, this one included, the nearest first.
    pub fn rivals(self, told: &GameSettings) -> Vec<Theory> {
        fn open<T: Copy>(chosen: Option<T>, all: &[T]) -> Vec<T> {
            chosen.map_or(all.to_vec(), |rule| vec![rule])
        }
        let mut rivals = Vec::new();
        for landing in open(told.rules.landing, Landing::ALL) {
            for fill in open(told.rules.fill, Fill::ALL) {
                for stones in open(told.rules.stones, Stones::ALL) {
                    let rival = Theory { rules: Rules { landing, fill, stones, ..self.rules }, ..self };
                    rivals.push(rival.with_cycle(self.cycle, told));
                    rivals.extend(self.cycle.map(|_| rival.with_cycle(None, told)));
                }
            }
        }
        rivals.sort_by_key(|rival| self.cost_of(rival));
        rivals
    }

    /// How much better `other` must explain a game than this theory does, to take its place.
    pub fn cost_of(self, other: &Theory) -> Cost {
        let differences = [
            (self.rules.landing != other.rules.landing, COSTS.other_rule),
            (self.rules.stones != other.rules.stones, COSTS.other_rule),
            (self.rules.fill != other.rules.fill, COSTS.other_drops - 1),
            (self.cycle != other.cycle, COSTS.other_drops),
        ];
        differences.into_iter().filter(|(differs, _)| *differs).map(|(_, cost)| cost).sum()
    }

    /// As a [`super::log::Precedent`] has the rules.
    pub fn names(rules: &Rules) -> [String; 4] {
        [rules.preset.name(), rules.landing.name(), rules.fill.name(), rules.stones.name()].map(str::to_owned)
    }
}
