//! The game itself: tiles, boards, rules and moves. Plain, pure and slow.
//!
//! This is the engine that every faster one is checked against.
//!
//! ```
//! use zhaohe::game::{Board, Position, Setup};
//!
//! let board: Board = "A1 A1 B1\nB1 C1 A1\nC1 B1 C1".parse()?;
//! let mut position = Position::new(Setup::new(board))?;
//! let turn = position.play("swap r1c3 r2c3".parse()?)?;
//! assert_eq!(turn.points(), 30);
//! assert_eq!(position.steps(), 49);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod deal;
mod drops;
mod gravity;
mod landing;
mod moves;
mod notation;
mod position;
mod region;
mod rules;
mod square;
mod tile;
mod turn;
mod wording;

pub use board::Board;
pub use moves::Move;
pub use notation::NotationError;
pub use position::{IllegalMove, Position, Setup, SetupError};
pub use square::Square;
pub use tile::{Cell, Family, Tier, Tile};
pub use turn::Turn;

pub(crate) use deal::Deal;
pub(crate) use drops::{Drops, DropsError};
pub(crate) use notation::{fold, parse_drop, parse_row, tokens};
pub(crate) use region::regions;
pub(crate) use rules::{Fill, Landing, Preset, RuleChoice, Rules, Scoring, Stones};
pub(crate) use square::Size;
pub(crate) use turn::{Fall, Merge, Wave};

/// The most steps that a game may have.
pub(crate) const MAX_STEPS: u32 = 999;
/// The steps of a game that does not say how many it has.
pub(crate) const DEFAULT_STEPS: u32 = 50;
/// The longest drop cycle.
pub(crate) const MAX_CYCLE: usize = 64;
/// The most families on a board being solved, its drops included.
pub(crate) const MAX_FAMILIES: usize = 8;
/// Free drags go on for ever with some drop cycles, so a plan stops at this many moves.
pub(crate) const MAX_PLAN_MOVES: usize = 2000;
/// Some drop cycles cascade for ever, so a move stops after this many waves.
pub(crate) const MAX_WAVES: usize = 1000;
