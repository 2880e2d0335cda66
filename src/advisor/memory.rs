//! What the advisor knows when it starts.

use std::sync::Arc;

use data_encoding::BASE64;
use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::hint::Hint;
use super::plan_entry::PlanEntry;
use crate::follow::{Cycles, Facts, Follower, GameSettings, Log, Spelt};
use crate::game::{Cell, Goal, Move};
use crate::vision::{Look, Template, Templates};

/// All that earlier runs have saved. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub templates: Templates,
    pub cycles: Arc<Cycles>,
    pub plans: Arc<[PlanEntry]>,
    pub game: Option<Arc<SavedGame>>,
}

/// The game in progress, in its stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    pub log: Log,
    /// Whether the built-in tiles read it.
    pub is_builtin: bool,
    /// The steps that the settings gave.
    pub told_steps: u32,
    /// The log has pictures that the templates folder lacks, and cannot go on without them.
    pub looks_on_probation: Vec<SavedLook>,
    pub plan: Option<SavedPlan>,
    pub goal: Option<SavedGoal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedLook {
    cell: Spelt<Cell>,
    /// Its red, green and blue bytes row by row, in Base64.
    pixels: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedGoal {
    /// The goal as the settings gave it.
    told: String,
    /// How many of each kind are still wanted; `None` once the game is played for points.
    left: Option<Vec<u16>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedPlan {
    moves: Vec<Spelt<Move>>,
    gain: u64,
    exact: bool,
    #[serde(default)]
    is_kept: bool,
}

impl SavedLook {
    pub fn template(&self) -> Option<Template> {
        let picture =
            RgbImage::from_raw(Look::SIDE, Look::SIDE, BASE64.decode(self.pixels.as_bytes()).ok()?)?;
        Some(Template::on_probation(self.cell.0, picture))
    }
}

impl SavedGame {
    pub(super) fn of(
        follower: &Follower,
        pictures: &Templates,
        is_builtin: bool,
        hint: Option<&Hint>,
        goal_left: Option<Goal>,
    ) -> SavedGame {
        let plan = hint.map(|Hint { advice, is_kept, .. }| SavedPlan {
            moves: advice.moves.iter().copied().map(Spelt).collect(),
            gain: advice.score,
            exact: advice.exact,
            is_kept: *is_kept,
        });
        let left = goal_left.map(|goal| goal.wanted().map(|(_, count)| count).collect());
        let looks = pictures.entries().iter().filter(|it| it.on_probation);
        let look =
            |it: &Template| SavedLook { cell: Spelt(it.cell), pixels: BASE64.encode(it.picture.as_raw()) };
        SavedGame {
            log: follower.log().clone(),
            is_builtin,
            told_steps: follower.told().steps,
            looks_on_probation: looks.map(look).collect(),
            plan,
            goal: follower.told().goal.map(|told| SavedGoal { told: told.to_string(), left }),
        }
    }

    pub(super) fn pictures_on_probation(&self) -> impl Iterator<Item = Template> {
        self.looks_on_probation.iter().filter_map(SavedLook::template)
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

    pub(super) fn hint(&self, facts: &Facts) -> Option<Hint> {
        let plan = self.plan.as_ref()?;
        let moves = plan.moves.iter().map(|planned| planned.0).collect();
        let mut hint =
            Hint::of_plan(facts.position().ok()?, facts.count.score, moves, plan.gain, plan.exact)?;
        // The points or the steps may have been set otherwise since.
        hint.advice.exact &= hint.plan().map(|(_, turn)| turn.points()).sum::<u64>() == plan.gain;
        Some(hint)
    }
}
