//! The fast engine: a board as six bit-planes, on which a whole wave is a few dozen instructions.
//!
//! A cell's bit is `column × (rows + 1) + height`, so each column runs from the bottom up and ends
//! in a spare bit that stops lines from wrapping.

mod action;
mod batch;
mod bits;
mod columns;
mod cpu;
mod engine;
mod fall;
mod landing;
mod moves;
mod queue;
mod runs;
mod state;
#[cfg(test)]
mod tests;
mod waves;
mod weighted;

pub(super) use action::Action;
pub(super) use batch::Batch;
pub(super) use bits::{Bits, mix};
pub(super) use cpu::Cpu;
pub(super) use engine::{Engine, fits};
pub(super) use moves::completing;
pub(super) use queue::Queue;
pub(super) use state::{Code, MERGING_TIERS, State};
pub(super) use waves::Taken;
pub(super) use weighted::Weighted;
