//! What keeps a game's screen from ever holding still, drawn on our own art.
//!
//! A frame depends only on the seed, the moves made and the time. The real game has not been seen in
//! motion, so these are the effects that are usual in its genre, on phones and in screen capture.

mod cards;
mod covers;
mod cue;
mod frames;
mod names;
#[cfg(test)]
mod tests;

use fastrand::Rng;
use image::RgbImage;

pub(super) use self::cue::Clock;
use self::cue::Cue;
pub use self::names::Effect;
use super::layout::Layout;
use super::scene::Piece;
use crate::draw::{self, Pen};

/// How far past the board's sides an effect may reach, in cells.
const REACH: f32 = 0.5;

/// Some effects, and the seed that places them. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    chosen: Vec<Effect>,
    seed: u64,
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

    /// The same numbers for the same seed and count of moves.
    pub(super) fn rng(&self, moves: usize) -> Rng {
        Rng::with_seed(self.seed.wrapping_add((moves as u64) << 32))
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
