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
mod family_names;
mod goal;
mod gravity;
mod landing;
mod limits;
mod moves;
mod notation;
mod plan;
mod position;
mod region;
mod renaming;
mod rules;
mod square;
mod tile;
mod turn;
mod weights;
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
pub(crate) use family_names::FamilyNames;
pub(crate) use goal::{Aim, Goal};
pub(crate) use limits::{DEFAULT_STEPS, MAX_CYCLE, MAX_FAMILIES, MAX_PLAN_MOVES, MAX_STEPS, MAX_WAVES};
pub(crate) use notation::{fold, move_words, parse_drop, parse_row, tokens};
pub(crate) use plan::Plan;
pub(crate) use region::regions;
pub(crate) use renaming::Renaming;
pub(crate) use rules::{Fill, Landing, Preset, RuleChoice, Rules, Scoring, Stones};
pub(crate) use square::Size;
pub(crate) use turn::{Fall, Merge, Wave};
pub(crate) use weights::{Factor, Weights};
