//! What the advisor has to say.

use std::sync::Arc;

use super::hint::Hint;
use super::state::Waiting;
use crate::follow::{Cause, Theory};
use crate::game::{Cell, Drops};

#[derive(Clone, Debug)]
pub enum Event {
    /// Once for each position.
    Hint(Arc<Hint>),
    /// The board is back as it was, so the last hint is on show again.
    Resumed,
    /// No hint is on show. Said when the reason changes.
    Waiting(Waiting),
    Notice(Notice),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    NewGame {
        remembered: bool,
    },
    /// The screen shows the game that an earlier run, or another source, left off at.
    SameGame {
        score: u64,
    },
    /// A change that was not one plain move.
    Unforeseen(Cause),
    CycleKnown(Drops),
    Switched {
        from: Theory,
        to: Theory,
    },
    /// The count ran out and the game did not.
    StepsRestarted(u32),
    Learnt(Vec<Cell>),
    Renamed {
        from: Cell,
        to: Cell,
    },
}
