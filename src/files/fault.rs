//! What can be wrong inside a board, moves or config file.

use crate::game::{DropsError, IllegalMove, Move, NotationError, SetupError};
use crate::lang::Text;

/// A mistake in a file, and the line that it is on, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub cause: FaultKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The YAML parser's own words.
    Syntax(String),
    /// Text where a `key: value` line should start.
    Stray(String),
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },
    RepeatedKey(String),
    Value {
        key: String,
        typed: String,
        wanted: Wanted,
    },
    NoGrid,
    Notation(NotationError),
    Drops(DropsError),
    /// A value that another folder reads, such as a source, and why that refused it.
    Refused(Text),
    /// Saving this key would have changed others too, or needs a character that the encoding lacks.
    Uneditable(&'static str),
    Setup(SetupError),
    Illegal(Move, IllegalMove),
    /// A plan's `moves` do not give its `score`.
    WrongScore {
        stated: u64,
        replayed: u64,
        moves: usize,
    },
    /// The move with this number is not in a numbered list.
    MissingMove(usize),
    NoMoves,
    NotSolveJson,
}

/// What a value should have been.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Number { least: u64, most: u64 },
    OneOf(Vec<&'static str>),
    Points,
    Factor,
    Weights,
    Goal,
    Rect,
    OneLine,
    Kinds,
}

impl FaultKind {
    pub fn at(self, line: usize) -> Fault {
        Fault { line, cause: self }
    }
}
