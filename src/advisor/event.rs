//! What the advisor has to say.

use std::mem::discriminant;
use std::sync::Arc;

use super::hint::Hint;
use super::state::Waiting;
use crate::follow::{Cause, ModeTaken, Theory};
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
    /// The user chose no mode, and this is the one in use from now on.
    Mode(ModeTaken),
    CounterFound,
    /// The number in the counter's usual place does not go down with the moves.
    NotTheCounter,
    /// The player's steps are used, and not the counter's.
    CounterOverruled {
        counter: u32,
        steps: u32,
    },
    PreviewFound,
    Switched {
        from: Box<Theory>,
        to: Box<Theory>,
    },
    /// The count ran out and the game did not.
    StepsRestarted(u32),
    /// New tiles, which are stored only once a move bears them out.
    Guessed(Vec<Cell>),
    Learnt(Vec<Cell>),
    /// A guess that a move has contradicted.
    Withdrawn(Cell),
    Renamed {
        from: Cell,
        to: Cell,
    },
    /// The hints now follow a kept plan.
    PlanTakenUp,
    /// A kept plan starts on this board, but in another game.
    PlanNotUsed(Misfit),
    /// The screen has contradicted the kept plan.
    PlanDropped(Misfit),
    /// The game has shown a kept plan for its board to be wrong, so the plan is put aside.
    PlanSetAside,
    /// The player has made another move than the kept plan's.
    Slip(Slip),
    GoalReached,
    GoalOutOfReach,
}

impl Notice {
    /// Whether it only says again what `earlier` has said in this game, and a player can do nothing about.
    pub fn repeats(&self, earlier: &Notice) -> bool {
        match self {
            Notice::Guessed(_) | Notice::Withdrawn(_) => discriminant(self) == discriminant(earlier),
            Notice::Unforeseen(_) | Notice::Switched { .. } | Notice::Learnt(_) | Notice::PlanSetAside => {
                self == earlier
            }
            _ => false,
        }
    }
}

/// What a game and a kept plan disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    Drops,
    Steps,
    Rules,
    /// A move had a result that neither explains, and either may be the cause.
    DropsOrRules,
    Goal,
}

/// What the kept plan would have come to, and what the best plan now does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// Final scores.
    Points { planned: u64, now: u64 },
    /// Moves to the goal from before the slip; `None` if no plan is known to reach it.
    Moves { planned: usize, now: Option<usize> },
}
