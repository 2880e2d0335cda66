//! The coming drops as bit-planes, so that a refill is one `pdep` a plane.

use super::state::PLANES;
use super::{Bits, Code, Engine};
use crate::game::{Drops, Size};

/// A cycle of drops. States keep their own places in it.
#[derive(Clone, Debug)]
pub(in crate::solver) struct Queue {
    /// 64 drops each, overlapping by half, so that any [`Queue::WINDOW`] in a row lie in one.
    words: Vec<[u64; PLANES]>,
    period: u32,
}

impl Queue {
    pub(super) const WINDOW: u32 = 32;

    /// `codes`, of which there is at least one, over and over.
    pub fn repeating(codes: &[Code]) -> Queue {
        let mut coming = codes.iter().cycle();
        let mut half = || {
            let mut planes = [0; PLANES];
            for (index, code) in coming.by_ref().take(Self::WINDOW as usize).enumerate() {
                for (plane, bits) in planes.iter_mut().enumerate() {
                    *bits |= u64::from(code.in_plane(plane)) << index;
                }
            }
            planes
        };
        let period = codes.len() as u32;
        let mut high = half();
        let word = |_| {
            let low = std::mem::replace(&mut high, half());
            std::array::from_fn(|plane| low[plane] | high[plane] << Self::WINDOW)
        };
        Queue { words: (0..period.div_ceil(Self::WINDOW)).map(word).collect(), period }
    }

    /// One period of the drops.
    pub fn codes(&self) -> impl Iterator<Item = Code> + '_ {
        (0..self.period).map(|place| Code::from_planes(self.window(place).map(|bits| bits & 1 == 1)))
    }

    /// The drops from `place` on, a bit each.
    #[inline(always)]
    pub(super) fn window(&self, place: u32) -> [u64; PLANES] {
        let mut planes = self.words[(place / Self::WINDOW) as usize];
        for plane in &mut planes {
            *plane >>= place % Self::WINDOW;
        }
        planes
    }

    /// A bit for each drop from `place` on: the three of its family, and whether it is a white.
    #[inline(always)]
    pub fn coming(&self, place: u32) -> [u32; 4] {
        let [one, two, four, low, middle, high] = self.window(place);
        [one as u32, two as u32, four as u32, !(low | middle | high) as u32]
    }

    #[inline(always)]
    pub(super) fn advance(&self, place: u32, drawn: u32) -> u32 {
        let ahead = place + drawn;
        let wrapped = ahead.min(ahead.wrapping_sub(self.period));
        if wrapped < self.period { wrapped } else { wrapped % self.period }
    }
}

impl<B: Bits> Engine<B> {
    /// The drops as the plain engine draws them, unknown ones arriving as `??`.
    pub fn queue(&self, drops: &Drops) -> Queue {
        if !self.rules.refill {
            // Holes are left at the top of their columns, where an inert tile that fell in would be.
            return Queue::repeating(&[Code::INERT]);
        }
        let mut codes: Vec<Code> = drops.listed().map(|drop| self.code(drop.into())).collect();
        if drops.cycle().is_none() {
            // A `??` never leaves the board, so no game gets past a boardful and round to the start.
            codes.extend([Code::INERT; Size::MAX_SIDE * Size::MAX_SIDE + 1]);
        }
        Queue::repeating(&codes)
    }
}
