//! What the advisor knows when it starts.

use std::collections::BTreeSet;
use std::sync::Arc;

use data_encoding::BASE64;
use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::hint::Hint;
use crate::follow::{Cycles, Follower, GameSettings, SavedFollower, Spelt};
use crate::game::{Cell, Goal, Move, Plan};
use crate::vision::{Look, Templates};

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
    /// The game is spelt in their names too, so it cannot go on without them. They stay on probation.
    #[serde(default)]
    looks_on_probation: Vec<SavedLook>,
    /// The same position under the names that its tiles had before, for when an edit of them is undone.
    #[serde(default)]
    before_edits: Vec<SavedFollower>,
    /// The names that edits have given or taken, and of which the screen has yet to show the outcome.
    #[serde(default)]
    unsettled: Vec<Spelt<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLook {
    cell: Spelt<Cell>,
    /// Its red, green and blue bytes row by row, in Base64.
    pixels: String,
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
        earlier: &[Follower],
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
        let is_by_the_same_rules = |it: &&Follower| it.theory() == follower.theory();
        SavedGame {
            follower: SavedFollower::of(follower, settings),
            plan,
            goal,
            looks_on_probation: Vec::new(),
            unsettled: Vec::new(),
            before_edits: earlier
                .iter()
                .filter(is_by_the_same_rules)
                .map(|it| SavedFollower::of(it, settings))
                .collect(),
        }
    }

    /// Adds what the game's names rest on, besides the templates folder.
    pub(super) fn note_names(&mut self, templates: &Templates, unsettled: &BTreeSet<Cell>) {
        self.unsettled = unsettled.iter().copied().map(Spelt).collect();
        let looks = templates.entries().iter().filter(|entry| entry.on_probation);
        self.looks_on_probation = looks
            .map(|look| SavedLook { cell: Spelt(look.cell), pixels: BASE64.encode(look.picture.as_raw()) })
            .collect();
    }

    /// `stored`, with the looks that were on probation.
    pub(super) fn with_probation(&self, stored: Templates) -> Templates {
        let mut earlier = Templates::empty();
        for SavedLook { cell, pixels } in &self.looks_on_probation {
            let pixels = BASE64.decode(pixels.as_bytes()).unwrap_or_default();
            if let Some(picture) = RgbImage::from_raw(Look::SIDE, Look::SIDE, pixels) {
                earlier.add_on_probation(cell.0, &Look::of(&picture));
            }
        }
        stored.with_probation_of(&earlier)
    }

    pub(super) fn unsettled(&self) -> BTreeSet<Cell> {
        self.unsettled.iter().map(|name| name.0).collect()
    }

    pub(super) fn before_edits(&self, settings: &GameSettings) -> Vec<Follower> {
        self.before_edits.iter().filter_map(|saved| saved.restore(settings)).collect()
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
