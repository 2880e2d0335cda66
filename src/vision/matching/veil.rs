//! A translucent cover: a banner, a shade, a glow. It scales what is under it, and adds one colour.
//!
//! The scale is one for all three channels, so no veil turns a creature into one of another hue, or
//! changes a card's colour while its sprite keeps its own.

use super::grid::{Grid, Mask};
use crate::vision::colour::Colour;
use crate::vision::tuning::veil::*;

#[derive(Clone, Copy, Debug)]
pub struct Veil {
    pub gain: f32,
    /// How closely what was seen follows the template, up to 1.
    pub correlation: f32,
    added: Colour,
}

impl Veil {
    /// The veil that best turns `expected` into `seen` within `part`, if there can be such a thing.
    pub fn fitted(expected: &Grid<Colour>, seen: &Grid<Colour>, part: Mask) -> Option<Veil> {
        let [mut count, mut ours, mut theirs, mut squares, mut their_squares, mut products] =
            [Colour::BLACK; 6];
        for (row, col) in part.points() {
            let counts =
                seen[row][col].zip(Colour::grey(1.0), |level, one| if level < CLIPPED { one } else { 0.0 });
            let (our, their) = (expected[row][col] * counts, seen[row][col] * counts);
            count += counts;
            ours += our;
            theirs += their;
            squares += our * our;
            their_squares += their * their;
            products += our * their;
        }
        let mean = |sum: Colour| sum.zip(count, |sum, count| sum / count.max(1.0));
        let (points, spread) = (count.total() / 3.0, (squares - ours * mean(ours)).total());
        if points < LEAST_POINTS || spread < LEAST_VARIANCE * points {
            return None;
        }
        let gain = (products - ours * mean(theirs)).total() / spread;
        let correlation = gain * (spread / (their_squares - theirs * mean(theirs)).total().max(1.0)).sqrt();
        let added = mean(theirs - ours * gain);
        let possible = -SHADOW..=255.0 * (1.0 - gain).max(0.0) + GLOW;
        let is_possible =
            GAIN.contains(&gain) && added.channels().iter().all(|level| possible.contains(level));
        is_possible.then_some(Veil { gain, correlation, added })
    }

    #[inline(always)]
    pub fn over(self, colour: Colour) -> Colour {
        (colour * self.gain + self.added).clipped()
    }

    /// How far from grey it is, in levels.
    pub fn chroma(self) -> f32 {
        self.added.chroma()
    }
}
