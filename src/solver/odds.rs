//! What an unknown drop may be, and sampling queues from that.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::packed::{Bits, Code, Engine, Queue};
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
            return Sampler { known: vec![Some(Code::INERT)], chances: Vec::new(), seed };
        }
        Sampler {
            known: (0..drops.cycle().unwrap_or(length.max(1)))
                .map(|ahead| drops.peek(ahead).map(code))
                .collect(),
            chances: self.chances.iter().map(|&(tile, chance)| (code(tile), chance)).collect(),
            seed: Rng::with_seed(seed).u64(..),
        }
    }
}

pub(super) struct Sampler {
    known: Vec<Option<Code>>,
    chances: Vec<(Code, f64)>,
    seed: u64,
}

impl Sampler {
    /// The first unknown drops decide most, so these many are spread evenly over the samples.
    const STRATIFIED: usize = 8;
    /// 2⁶⁴ over the golden ratio, whose multiples spread most evenly.
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

    /// The queue with this number; always the same one.
    pub fn sample(&self, number: u64) -> Queue {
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
        let codes: Vec<Code> = self.known.iter().map(|known| known.unwrap_or_else(&mut draw)).collect();
        Queue::repeating(&codes)
    }
}
