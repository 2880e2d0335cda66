//! What a game has scored by each mode's points, for when its mode is changed after its first moves are forgotten.

use serde::{Deserialize, Serialize};

use super::observation::Change;
use crate::game::{Preset, RuleChoice, Rules, Turn};

/// A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    king: u64,
    boss: u64,
    sequel: u64,
    /// Whether some of the points were estimated.
    pub is_rough: bool,
}

impl Tally {
    /// For a game whose earlier moves were never tallied.
    pub fn roughly(score: u64) -> Tally {
        Tally { king: score, boss: score, sequel: score, is_rough: score > 0 }
    }

    pub fn of(&mut self, preset: Preset) -> &mut u64 {
        match preset {
            Preset::King => &mut self.king,
            Preset::Boss => &mut self.boss,
            Preset::Sequel => &mut self.sequel,
        }
    }

    /// `turns` are those behind `change`, if any are known.
    pub fn add(&mut self, change: &Change, turns: &[Turn], choice: RuleChoice) {
        for &preset in Preset::ALL {
            let rules = RuleChoice { preset, ..choice }.rules();
            *self.of(preset) += match turns {
                [] => change.estimated_points(&rules),
                _ => turns.iter().map(|turn| points(turn, &rules)).sum(),
            };
            // A turn does not record the badge of the tile that it dragged.
            self.is_rough |= turns.is_empty() || rules.counts_bonuses();
        }
    }
}

fn points(turn: &Turn, rules: &Rules) -> u64 {
    let merges = turn.waves.iter().flat_map(|wave| &wave.merges);
    let merged: u64 = merges.map(|merge| rules.region_points(merge.tile, merge.squares.len())).sum();
    merged + turn.dragged.map_or(0, |tile| rules.drag_points(tile, 0))
}
