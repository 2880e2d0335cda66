//! All that the advisor can ask for.

use std::sync::Arc;

use super::command::CommandError;
use super::event::{Event, Notice};
use super::memory::SavedGame;
use crate::follow::Follower;
use crate::game::{Board, Drops, Move, Plan, Position, Tile};
use crate::solver::{Aids, Options};
use crate::vision::Templates;

pub enum Effect {
    Say(Event),
    /// At most one is under way: the last is answered or cancelled before another starts.
    Search(Box<Search>),
    CancelSearch(SearchId),
    /// To be done before anything that the same step says is shown.
    Save(Save),
    /// The command of this step changed nothing.
    Refuse(CommandError),
}

/// Tells a search's answer from that of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchId(u64);

#[derive(Clone, Debug)]
pub struct Search {
    pub id: SearchId,
    pub purpose: Purpose,
    pub position: Position,
    pub options: Options,
    pub odds: Vec<(Tile, u32)>,
    pub start_from: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The player is waiting for it.
    Hint,
    /// It improves the rest of the plan while the player thinks, and need never be answered.
    Ponder,
}

impl Search {
    pub fn aids(&self) -> Aids<'_> {
        Aids { odds: &self.odds, start_from: &self.start_from, ..Aids::default() }
    }
}

pub enum Save {
    Templates(Templates),
    /// The cycle of a game that starts on `board`; `None` forgets it.
    Cycle {
        board: Board,
        cycle: Option<Drops>,
    },
    /// To be kept unless its game has one as good.
    Plan(Box<Plan>),
    /// A kept plan that the screen has contradicted.
    SetAside(Box<Plan>),
    Game(Arc<SavedGame>, Box<Journal>, GameChange),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameChange {
    Began,
    Moved,
    /// The same position, with more known of it.
    Updated,
}

/// What a game's journal is derived from.
pub struct Journal {
    /// Tells the games of one run apart. That of an earlier run is 0.
    pub game: u64,
    pub follower: Follower,
    /// The game's own pictures, under the names that its records have.
    pub pictures: Templates,
}

/// The effects of a step, as they are gathered.
#[derive(Default)]
pub struct Effects {
    gathered: Vec<Effect>,
    searches: u64,
    /// The notices of the present game.
    said: Vec<Notice>,
}

impl Effects {
    pub fn take(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.gathered)
    }

    pub fn push(&mut self, effect: Effect) {
        self.gathered.push(effect);
    }

    pub fn say(&mut self, event: Event) {
        self.push(Effect::Say(event));
    }

    pub fn notify(&mut self, notice: Notice) {
        if matches!(notice, Notice::NewGame { .. }) {
            self.said.clear();
        }
        if !self.said.iter().any(|earlier| notice.repeats(earlier)) {
            self.said.push(notice.clone());
            self.say(Event::Notice(notice));
        }
    }

    pub fn save(&mut self, save: Save) {
        self.push(Effect::Save(save));
    }

    /// Asks for the search that `describe` makes of a new id.
    pub fn search(&mut self, describe: impl FnOnce(SearchId) -> Search) -> SearchId {
        self.searches += 1;
        let id = SearchId(self.searches);
        self.push(Effect::Search(Box::new(describe(id))));
        id
    }
}
