//! What keeps a game's screen from ever holding still, drawn on our own art.
//!
//! A frame depends only on the seed, the moves made and the time. The real game has not been seen in
//! motion, so these are the effects that are usual in its genre, on phones and in screen capture.

mod cards;
mod covers;
mod frames;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use fastrand::Rng;
use image::RgbImage;

use super::layout::{Layout, Spot};
use super::scene::Piece;
use crate::draw::{self, Pen};
use crate::game::{Size, Square, Turn};

/// How far past the board's sides an effect may reach, in cells.
const REACH: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Shine,
    Pulse,
    Status,
    Ball,
    Toast,
    Sparks,
    Stall,
    Pointer,
    Keys,
    Compress,
    Glow,
    Frost,
    Bob,
    Popup,
    Ticker,
    Rain,
    Shade,
    Flash,
    Grain,
    Watermark,
    Turn,
    Cut,
    Blackout,
    Dialog,
}

impl Effect {
    /// Those that the reader was tuned on.
    pub const DEVELOPED_ON: [Effect; 10] = {
        use Effect::*;
        [Shine, Pulse, Status, Ball, Toast, Sparks, Stall, Pointer, Keys, Compress]
    };
    /// Those that are kept for measuring it.
    pub const HELD_OUT: [Effect; 10] = {
        use Effect::*;
        [Glow, Frost, Bob, Popup, Ticker, Rain, Shade, Flash, Grain, Watermark]
    };
    /// Those that spoil whole frames for a while, after which the game must go on.
    pub const BAD_FRAMES: [Effect; 4] = [Effect::Turn, Effect::Cut, Effect::Blackout, Effect::Dialog];

    pub fn all() -> impl Iterator<Item = Effect> {
        Effect::DEVELOPED_ON.into_iter().chain(Effect::HELD_OUT).chain(Effect::BAD_FRAMES)
    }

    /// As `--effects` spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Some effects, and the seed that places them. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    chosen: Vec<Effect>,
    seed: u64,
}

/// How far a game has come.
#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    pub now: Duration,
    /// How long the board has been at rest; `None` while it moves.
    pub rested: Option<Duration>,
    pub turns: &'a [Turn],
}

impl Effects {
    pub fn new(chosen: &[Effect], seed: u64) -> Effects {
        Effects { chosen: Effect::all().filter(|effect| chosen.contains(effect)).collect(), seed }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.chosen.is_empty()
    }

    pub(super) fn has(&self, effect: Effect) -> bool {
        self.chosen.contains(&effect)
    }

    /// The frame that `compose` makes of `pieces`, with these effects.
    pub(super) fn frame(
        &self,
        mut pieces: Vec<Piece>,
        layout: &Layout,
        clock: Clock,
        compose: impl FnOnce(&[Piece]) -> RgbImage,
    ) -> RgbImage {
        if self.is_empty() {
            return compose(&pieces);
        }
        let cue = |&effect: &Effect| Cue { effect, seed: self.seed, size: layout.size(), clock };
        let cues = || self.chosen.iter().map(cue);
        cues().for_each(|cue| cards::displace(&mut pieces, &cue));
        let mut frame = compose(&pieces);

        let ([x, y, w, h], pitch) = (layout.board(), layout.pitch());
        let margin = (REACH * pitch).round();
        let mut layer = draw::blank((w + 2.0 * margin) as u32, (h + 2.0 * margin) as u32);
        let mut pen = Pen::on(&mut layer);
        let mut pen = pen.at((margin + pitch / 2.0, margin + pitch / 2.0), pitch);
        cues().for_each(|cue| cards::mark(&mut pen, &pieces, &cue));
        cues().for_each(|cue| covers::draw(&mut pen, &cue));
        draw::paste(&mut frame, &layer, (x - margin) as i32, (y - margin) as i32);
        cues().fold(frame, |frame, cue| frames::spoil(frame, layout, &cue))
    }
}

/// All that one effect may depend on.
struct Cue<'a> {
    effect: Effect,
    seed: u64,
    size: Size,
    clock: Clock<'a>,
}

impl Cue<'_> {
    /// In seconds.
    fn now(&self) -> f32 {
        self.clock.now.as_secs_f32()
    }

    fn moves(&self) -> usize {
        self.clock.turns.len()
    }

    /// How much of its first `seconds` the present rest has used, from 0 to 1. `None` outside them.
    fn early_in_rest(&self, seconds: f32) -> Option<f32> {
        self.clock.rested.map(|rested| rested.as_secs_f32() / seconds).filter(|&share| share < 1.0)
    }

    /// The same numbers for the same effect, seed and `key`.
    fn rng(&self, key: usize) -> Rng {
        let mut hasher = DefaultHasher::new();
        (self.effect.name(), self.seed, key as u64).hash(&mut hasher);
        Rng::with_seed(hasher.finish())
    }

    /// From −1 to 1, `hertz` times a second, starting `phase` of a period in.
    fn wave(&self, hertz: f32, phase: f32) -> f32 {
        (TAU * (self.now() * hertz + phase)).sin()
    }

    fn squares(&self, key: usize, count: usize) -> Vec<Square> {
        self.rng(key).choose_multiple(self.size.squares(), count)
    }

    /// The board's columns and rows.
    fn extent(&self) -> (f32, f32) {
        (self.size.cols() as f32, self.size.rows() as f32)
    }

    /// The place that lies these shares of the way across and down the board.
    fn spot(&self, across: f32, down: f32) -> Spot {
        let (cols, rows) = self.extent();
        (across * cols - 0.5, down * rows - 0.5)
    }
}
