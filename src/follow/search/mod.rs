//! Finding every move, with its drops, that turns one board into another.
//!
//! A drop, an unread cell or a link between tiers stays undecided until the move depends on it. Only then
//! does the search split, into "it is this" and "it is not", so drops that merely land cost nothing.

mod draft;
mod shape;
mod target;
mod waves;

pub use draft::{Played, Queue};
pub use shape::Shape;
pub use target::Target;
pub use waves::{Account, Finding, MoveSearch, Start};
