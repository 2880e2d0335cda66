//! The time, the moves and the seed, as an effect sees them.

use std::f32::consts::TAU;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use fastrand::Rng;

use super::names::Effect;
use crate::game::{Size, Square, Turn};
use crate::practice::layout::Spot;

/// How far a game has come.
#[derive(Clone, Copy)]
pub struct Clock<'a> {
    pub now: Duration,
    /// How long the board has been at rest; `None` while it moves.
    pub rested: Option<Duration>,
    pub turns: &'a [Turn],
}

/// All that one effect may depend on.
pub struct Cue<'a> {
    pub effect: Effect,
    pub seed: u64,
    pub size: Size,
    pub clock: Clock<'a>,
}

impl Cue<'_> {
    /// In seconds.
    pub fn now(&self) -> f32 {
        self.clock.now.as_secs_f32()
    }

    pub fn moves(&self) -> usize {
        self.clock.turns.len()
    }

    /// How much of its first `seconds` the present rest has used, from 0 to 1. `None` outside them.
    pub fn early_in_rest(&self, seconds: f32) -> Option<f32> {
        self.clock.rested.map(|rested| rested.as_secs_f32() / seconds).filter(|&share| share < 1.0)
    }

    /// The same numbers for the same effect, seed and `key`.
    pub fn rng(&self, key: usize) -> Rng {
        let mut hasher = DefaultHasher::new();
        (self.effect.name(), self.seed, key as u64).hash(&mut hasher);
        Rng::with_seed(hasher.finish())
    }

    /// From −1 to 1, `hertz` times a second, starting `phase` of a period in.
    pub fn wave(&self, hertz: f32, phase: f32) -> f32 {
        (TAU * (self.now() * hertz + phase)).sin()
    }

    pub fn squares(&self, key: usize, count: usize) -> Vec<Square> {
        self.rng(key).choose_multiple(self.size.squares(), count)
    }

    /// The board's columns and rows.
    pub fn extent(&self) -> (f32, f32) {
        (self.size.cols() as f32, self.size.rows() as f32)
    }

    /// The place that lies these shares of the way across and down the board.
    pub fn spot(&self, across: f32, down: f32) -> Spot {
        let (cols, rows) = self.extent();
        (across * cols - 0.5, down * rows - 0.5)
    }
}
