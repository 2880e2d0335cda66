//! The measurements behind `zhaohe bench`. A suite returns a [`Table`], and prints nothing.

pub mod solver;
mod table;

pub use table::{Figure, Table};
