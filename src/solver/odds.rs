//! What an unknown drop may be, and sampling queues from that.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use super::packed::{Bits, Code, Engine, Queue, State};
use crate::game::{Drops, Family, MAX_FAMILIES, Position, Tile};

pub(super) struct Odds {
    /// The position's, then those seen only among earlier drops, while there is room.
    families: Vec<Family>,
    /// Chances that add up to 1, unless there is no family at all.
    chances: Vec<(Tile, f64)>,
}

impl Odds {
    /// Each family in play counts as seen this often already, so that a few drops prove little.
    const PRIOR_COUNT: f64 = 3.0;

    pub fn new(position: &Position, observed: &[(Tile, u32)]) -> Odds {
        let mut families: Vec<Family> = position.families().into_iter().collect();
        let mut counts: BTreeMap<Tile, f64> =
            families.iter().map(|&family| (Tile::white(family), Self::PRIOR_COUNT)).collect();
        for &(tile, count) in observed.iter().filter(|&&(_, count)| count > 0) {
            if !families.contains(&tile.family) {
                if families.len() == MAX_FAMILIES || position.drops().fully_known() {
                    continue;
                }
                families.push(tile.family);
            }
            *counts.entry(tile).or_default() += f64::from(count);
        }
        let total: f64 = counts.values().sum();
        Odds { families, chances: counts.into_iter().map(|(tile, count)| (tile, count / total)).collect() }
    }

    pub fn families(&self) -> &[Family] {
        &self.families
    }

    /// Each family's expected share of `drops` in the long run, by its number.
    pub fn shares(&self, drops: &Drops) -> [f32; MAX_FAMILIES] {
        let slots: Vec<Option<Tile>> =
            if drops.cycle().is_some() { drops.listed().collect() } else { vec![None] };
        let mut shares = [0.0; MAX_FAMILIES];
        for (share, &family) in shares.iter_mut().zip(&self.families) {
            let chance: f64 =
                self.chances.iter().filter(|(tile, _)| tile.family == family).map(|(_, chance)| chance).sum();
            let in_slot = |slot: &Option<Tile>| slot.map_or(chance, |tile| f64::from(tile.family == family));
            *share = (slots.iter().map(in_slot).sum::<f64>() / slots.len() as f64) as f32;
        }
        shares
    }

    /// Samples queues that agree with `drops`: whole cycles, or `length` drops where there is none.
    pub fn sampler<B: Bits>(&self, engine: &Engine<B>, drops: &Drops, length: usize, seed: u64) -> Sampler {
        let code = |tile: Tile| engine.code(Some(tile).into());
        if !engine.rules.refill {
            return Sampler {
                known: vec![Some(Code::INERT)],
                chances: Vec::new(),
                length,
                cycles: true,
                seed,
            };
        }
        Sampler {
            known: (0..drops.cycle().unwrap_or(length.max(1)))
                .map(|ahead| drops.peek(ahead).map(code))
                .collect(),
            chances: self.chances.iter().map(|&(tile, chance)| (code(tile), chance)).collect(),
            length,
            cycles: drops.cycle().is_some(),
            seed: Rng::with_seed(seed).u64(..),
        }
    }
}

pub(super) struct Sampler {
    known: Vec<Option<Code>>,
    chances: Vec<(Code, f64)>,
    /// How many drops a sample must last for.
    length: usize,
    cycles: bool,
    seed: u64,
}

/// Samples end to end in one queue, so that moves on many of them can be played side by side.
pub(super) struct Samples {
    pub queue: Queue,
    /// How many drops each takes up.
    stride: u32,
    /// The cycle's length, or else the stride.
    period: u32,
    /// From this place in a sample on, one place is as good as another.
    all_unknown: u32,
}

impl Samples {
    /// `state`, which has drawn from the same sampler or not at all, going on with the sample at `index`.
    #[inline(always)]
    pub fn drawing<B: Bits>(&self, state: &State<B>, index: u64) -> State<B> {
        state.drawing_from(index as u32 * self.stride + (state.next_drop % self.period).min(self.all_unknown))
    }
}

impl Sampler {
    /// The first unknown drops decide most, so these many are spread evenly over the samples.
    const STRATIFIED: usize = 8;
    /// 2⁶⁴ over the golden ratio, whose multiples spread most evenly.
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

    /// The queue with this number; always the same one.
    pub fn sample(&self, number: u64) -> Queue {
        Queue::repeating(&self.codes(number))
    }

    pub fn samples(&self, numbers: Range<u64>) -> Samples {
        let period = self.known.len();
        let repeats = if self.cycles { self.length.div_ceil(period) + 1 } else { 1 };
        let codes: Vec<Code> = numbers.flat_map(|number| self.codes(number).repeat(repeats)).collect();
        let after_known = self.known.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        Samples {
            queue: Queue::repeating(&codes),
            stride: (repeats * period) as u32,
            period: period as u32,
            all_unknown: if self.cycles { period } else { after_known } as u32,
        }
    }

    fn codes(&self, number: u64) -> Vec<Code> {
        let spot = self.seed.wrapping_add(number.wrapping_mul(Self::GOLDEN));
        let mut rng = Rng::with_seed(spot.rotate_left(17));
        let (mut point, mut drawn) = (spot as f64 / u64::MAX as f64, 0);
        let mut draw = || {
            drawn += 1;
            if drawn > Self::STRATIFIED {
                point = rng.f64();
            }
            // Where the point lies within the chosen tile's chance chooses the next drop.
            for &(code, chance) in &self.chances {
                if point < chance {
                    point /= chance;
                    return code;
                }
                point -= chance;
            }
            self.chances.last().map_or(Code::INERT, |&(code, _)| code)
        };
        self.known.iter().map(|known| known.unwrap_or_else(&mut draw)).collect()
    }
}
