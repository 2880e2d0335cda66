//! What the advisor knows when it starts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hint::Hint;
use crate::follow::{Cycles, Follower, GameSettings, SavedFollower, Spelt};
use crate::game::{Goal, Move, Plan};
use crate::vision::Templates;

/// All that earlier runs have saved. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub templates: Templates,
    pub cycles: Arc<Cycles>,
    pub plans: Arc<[Plan]>,
    pub game: Option<Arc<SavedGame>>,
}

/// The game in progress, in its stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    follower: SavedFollower,
    plan: Option<SavedPlan>,
    #[serde(default)]
    goal: Option<SavedGoal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedGoal {
    /// The goal as the settings gave it.
    told: String,
    /// How many of each kind are still wanted; `None` once the game is played for points.
    left: Option<Vec<u16>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPlan {
    moves: Vec<Spelt<Move>>,
    gain: u64,
    exact: bool,
    #[serde(default)]
    is_kept: bool,
}

impl SavedGame {
    pub(super) fn of(
        follower: &Follower,
        hint: Option<&Hint>,
        goal_left: Option<Goal>,
        settings: &GameSettings,
    ) -> SavedGame {
        let plan = hint.map(|Hint { advice, is_kept, .. }| SavedPlan {
            moves: advice.moves.iter().copied().map(Spelt).collect(),
            gain: advice.score,
            exact: advice.exact,
            is_kept: *is_kept,
        });
        let left = goal_left.map(|goal| goal.wanted().map(|(_, count)| count).collect());
        let goal = settings.goal.map(|told| SavedGoal { told: told.to_string(), left });
        SavedGame { follower: SavedFollower::of(follower, settings), plan, goal }
    }

    pub(super) fn is_on_kept_plan(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.is_kept)
    }

    /// A goal that has been set since is wanted in full.
    pub(super) fn goal_left(&self, settings: &GameSettings) -> Option<Goal> {
        let told = settings.goal?;
        match self.goal.as_ref().filter(|saved| saved.told == told.to_string()) {
            Some(saved) => Some(told.leaving(saved.left.as_ref()?)),
            None => Some(told),
        }
    }

    pub(super) fn restore(&self, settings: &GameSettings) -> Option<(Follower, Option<Hint>)> {
        let follower = self.follower.restore(settings)?;
        let hint = self.plan.as_ref().and_then(|plan| {
            let moves = plan.moves.iter().map(|planned| planned.0).collect();
            let mut hint =
                Hint::of_plan(follower.position().ok()?, follower.score(), moves, plan.gain, plan.exact)?;
            // The points or the steps may have been set otherwise since.
            hint.advice.exact &= hint.plan().map(|(_, turn)| turn.points()).sum::<u64>() == plan.gain;
            Some(hint)
        });
        Some((follower, hint))
    }
}
