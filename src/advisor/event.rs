//! What the advisor has to say.

use std::path::PathBuf;
use std::sync::Arc;

use crate::capture::{Frame, Lost, SourceSpec};
use crate::files::{FileError, TextError};
use crate::follow::{Cause, Theory};
use crate::game::{Cell, Drops, Move, Position, SetupError, Turn};
use crate::solver::{Advice, SolveError};
use crate::vision::{FindError, Lattice, Unread};

pub enum Event {
    /// Once for each position.
    Hint(Arc<Hint>),
    /// The board is back as it was, so the last hint stands again.
    Resumed,
    /// No hint stands. Sent when the reason changes.
    Waiting(Waiting),
    Notice(Notice),
    /// Where to draw the hint now; `None` to stop drawing it.
    Mark(Option<Mark>),
}

/// Advice that has a move, with the position that it is for.
#[derive(Clone, Debug)]
pub struct Hint {
    pub position: Position,
    /// The points earned before this position.
    pub score: u64,
    pub advice: Advice,
    /// What the move does, as far as the known drops tell.
    pub turn: Turn,
}

impl Hint {
    /// `None` if there is no move to make.
    pub fn new(position: Position, score: u64, advice: Advice) -> Option<Hint> {
        let turn = position.clone().play(*advice.moves.first()?).ok()?;
        Some(Hint { position, score, advice, turn })
    }

    /// The final score that the advice leads to.
    pub fn projected(&self) -> u64 {
        self.score + self.advice.score
    }

    /// Each move of the plan with what it does, and the position before it.
    pub fn plan(&self) -> impl Iterator<Item = (Position, Turn)> + '_ {
        self.advice.moves.iter().scan(self.position.clone(), |position, &planned| {
            let before = position.clone();
            Some((before, position.play(planned).ok()?))
        })
    }
}

pub struct Mark {
    pub frame: Arc<Frame>,
    pub lattice: Lattice,
    pub played: Move,
    pub projected: u64,
    pub exact: bool,
}

/// Why no hint stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    NoSource,
    Lost(Lost),
    NoBoard(FindError),
    Moving,
    Unread(Unread),
    /// A card is missing from its place, as when the player holds it.
    CardLifted,
    Unplayable(SetupError),
    Unsolvable(SolveError),
    NoMove,
    GameOver {
        score: u64,
    },
    Paused,
}

pub enum Notice {
    /// `found` if nobody named it.
    Source {
        spec: SourceSpec,
        found: bool,
    },
    NewGame {
        remembered: bool,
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
    Journal(PathBuf),
    ConfigApplied(PathBuf),
    ConfigBroken(TextError),
    /// Templates were loaded, and these of their files were left out.
    Skipped(crate::lang::Text),
    TemplatesBroken(crate::store::TemplatesError),
    CannotSave(FileError),
}
