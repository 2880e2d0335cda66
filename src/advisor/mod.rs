//! The advisor: a state machine that takes frames, commands and search results, and says what to do.
//!
//! It has no file, thread, channel or clock, so the same inputs at the same times give the same effects.
//! A frame goes through `watching` (is the board at rest?), `reading` (what does it show?), `playing` (which
//! game is it, and is it to be believed?) and `planning` (what to advise). `machine` holds them together.
//! `whole_game` runs it over a game that is over.

mod command;
mod effect;
mod event;
mod hint;
mod input;
mod machine;
mod memory;
mod plan_entry;
mod planning;
mod playing;
mod reading;
mod settings;
mod state;
#[cfg(test)]
mod tests;
mod watching;
mod whole_game;
mod wording;

pub use command::{Command, CommandError, cell_in, learnable};
pub use effect::{Effect, Effects, GameChange, Journal, Purpose, Save, Search, SearchId};
pub use event::{Event, Notice};
pub use hint::Hint;
pub use input::Input;
pub use machine::Advisor;
pub use memory::{Memory, SavedGame, SavedGoal, SavedLook, SavedPlan};
pub use plan_entry::PlanEntry;
pub use planning::Planner;
pub use reading::{Named, Naming, RecordedRest, Rests, name_board, places};
pub use settings::{AdvisorSettings, Overrides};
pub use state::{State, Waiting};
pub use watching::{Doubt, View};
pub use whole_game::{GameReader, Missing, WholeGame};
