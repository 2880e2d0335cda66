//! From pixels to a board: finding the lattice, matching its cells, reading numbers, teaching.

mod digits;
mod find;
mod geometry;

pub use geometry::{Lattice, Rect, Region};
