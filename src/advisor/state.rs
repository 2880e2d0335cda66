//! What the advisor is doing.

use std::sync::Arc;

use super::hint::Hint;
use crate::game::SetupError;
use crate::lang::Text;
use crate::solver::SolveError;
use crate::vision::{FindError, Unread};

#[derive(Clone, Debug)]
pub enum State {
    /// What is in view has yet to be judged, and there is nothing to say of it.
    Settling,
    /// The board in view is believed, and a search for it is under way.
    Thinking,
    /// The one state in which a hint is on show. It is for the board in view.
    Hinting(Arc<Hint>),
    Waiting(Waiting),
}

impl State {
    pub fn hint(&self) -> Option<&Arc<Hint>> {
        match self {
            State::Hinting(hint) => Some(hint),
            _ => None,
        }
    }

    pub fn waiting(&self) -> Option<&Waiting> {
        match self {
            State::Waiting(reason) => Some(reason),
            _ => None,
        }
    }

    /// Whether the board in view has a hint, or is about to.
    pub fn is_advising(&self) -> bool {
        matches!(self, State::Thinking | State::Hinting(_))
    }
}

/// Why no hint is on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    NoSource,
    SourceLost(Text),
    NoBoard(FindError),
    Moving,
    Unread(Unread),
    Unplayable(SetupError),
    Unsolvable(SolveError),
    /// It is about to be tried again.
    SearchFailed,
    NoMove,
    GameOver {
        score: u64,
    },
    Paused,
}

impl Waiting {
    /// Whether a picture came to rest, and no position could be made of it.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Waiting::NoBoard(_) | Waiting::Unread(_) | Waiting::Unplayable(_))
    }
}
