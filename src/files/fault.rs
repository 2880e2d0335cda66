//! What can be wrong inside a board, moves or config file.

use crate::capture::SpecError;
use crate::game::{DropsError, NotationError};

/// A mistake, and the line that it is on, from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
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
    Source(SpecError),
}

/// What a value should have been.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Number { least: u64, most: u64 },
    OneOf(Vec<&'static str>),
    Points,
    Rect,
    OneLine,
}

impl Cause {
    pub fn at(self, line: usize) -> Fault {
        Fault { line, cause: self }
    }
}
