//! Ordering states by their worth, fast and the same way on every machine.

use crate::solver::packed::{Bits, State};

/// A state's worth and its index in one integer. The best sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(i64);

impl Rank {
    const INDEX_BITS: u32 = 24;
    /// Values count to an eighth of a point, for point tables of small numbers.
    const GRAIN: i64 = 8;
    const LIMIT: i64 = (1 << (63 - Self::INDEX_BITS)) - 1;

    /// `base` is any score near `score`, the same for all that are compared.
    #[inline(always)]
    pub fn new(score: u64, value: f32, base: u64, index: usize) -> Rank {
        // Adding this leaves a whole number in a float's low bits, which is faster than a cast.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let value =
            (f64::from(value * Self::GRAIN as f32) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
        let behind = ((base as i64 - score as i64) * Self::GRAIN).wrapping_sub(value as i64);
        Rank(behind.clamp(-Self::LIMIT, Self::LIMIT) << Self::INDEX_BITS | index as i64)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & ((1 << Self::INDEX_BITS) - 1)) as usize
    }

    /// Fills `ranks` with the best `count` of `states`, in no order.
    pub fn best<B: Bits>(
        ranks: &mut Vec<Rank>,
        states: &[State<B>],
        values: &[f32],
        base: u64,
        count: usize,
    ) {
        let rank = |(index, (state, &value)): (_, (&State<B>, _))| Rank::new(state.score, value, base, index);
        ranks.clear();
        ranks.extend(states.iter().zip(values).enumerate().map(rank));
        if ranks.len() > count {
            ranks.select_nth_unstable(count);
            ranks.truncate(count);
        }
    }
}
