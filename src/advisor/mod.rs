//! The advisor: a state machine that takes frames, commands and search results, and says what to do.
//!
//! It has no file, thread, channel or clock, so the same inputs at the same times give the same effects.
//! A frame goes through `locator` (where is the board?), `tracker` and `rest` (is it at rest?), `judge`
//! (what is this board?), `game` (what happened?), `panels` (where are the counter and the preview?),
//! `objective` (what is it played for?) and
//! `planner` (what to advise). `machine` holds them together.

mod candidate;
mod command;
mod covers;
mod doubts;
mod effect;
mod event;
mod explanation;
mod foresight;
mod game;
mod guess;
mod hidden;
mod hint;
mod holes;
mod input;
mod judge;
mod kept_plan;
mod learning;
mod locator;
mod machine;
mod memory;
mod objective;
mod panels;
mod planner;
mod renames;
mod respelling;
mod rest;
mod second_thoughts;
mod settings;
mod spoilt;
mod state;
#[cfg(test)]
mod tests;
mod tracker;
mod waits;
mod whole_game;
mod wording;

pub use command::{Command, CommandError, cell_in, learnable};
pub use doubts::Doubt;
pub use effect::{Effect, Effects, GameChange, Purpose, Record, Save, Search, SearchId};
pub use event::{Event, Notice};
pub use hint::Hint;
pub use input::Input;
pub use machine::Advisor;
pub use memory::{Memory, SavedGame};
pub use planner::Planner;
pub use settings::{AdvisorSettings, Guessing, Overrides};
pub use state::{State, Waiting};
pub use tracker::View;
