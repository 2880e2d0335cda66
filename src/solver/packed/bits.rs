//! A set of cells as one machine word, or two on the largest boards.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use super::cpu::Pext;

pub(in crate::solver) trait Bits:
    Copy
    + Debug
    + Default
    + Eq
    + Send
    + Sync
    + From<u64>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The planes that spell each cell's bonus in binary. Only weighted games have any.
    type Bonuses: Copy + Debug + Default + Eq + Send + Sync + AsRef<[Self]> + AsMut<[Self]>;

    /// Whether weights and bonuses count.
    const WEIGHTED: bool;
    const NONE: Self;
    const WIDTH: u32;

    fn count(self) -> u32;
    /// The lowest set bit's index.
    fn first(self) -> u32;
    /// Wrapping subtraction.
    fn minus(self, other: Self) -> Self;
    /// 64 bits that depend on all of these, for hashing.
    fn folded(self) -> u64;
    /// The bits under `mask`, packed together at the low end.
    fn extract(self, mask: Self, pext: Pext) -> Self;
    /// The low bits, spread out over `mask`.
    fn deposit(self, mask: Self, pext: Pext) -> Self;

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::from(1) << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        (self >> index & Self::from(1)).any()
    }

    /// Every bit if `condition` holds, else none.
    #[inline(always)]
    fn all_if(condition: bool) -> Self {
        Self::NONE.minus(Self::from(u64::from(condition)))
    }

    /// The set bits' indices, lowest first.
    #[inline(always)]
    fn cells(self) -> Cells<Self> {
        Cells(self)
    }
}

pub(in crate::solver) struct Cells<B>(B);

impl<B: Bits> Iterator for Cells<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let cell = self.0.first();
        self.0 &= self.0.minus(B::from(1));
        Some(cell)
    }
}

macro_rules! as_the_integer_does {
    () => {
        type Bonuses = [Self; 0];

        const WEIGHTED: bool = false;
        const NONE: Self = 0;
        const WIDTH: u32 = Self::BITS;

        #[inline(always)]
        fn count(self) -> u32 {
            self.count_ones()
        }

        #[inline(always)]
        fn first(self) -> u32 {
            self.trailing_zeros()
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            self.wrapping_sub(other)
        }
    };
}

impl Bits for u64 {
    as_the_integer_does!();

    #[inline(always)]
    fn folded(self) -> u64 {
        self
    }

    #[inline(always)]
    fn extract(self, mask: u64, pext: Pext) -> u64 {
        pext.extract(self, mask)
    }

    #[inline(always)]
    fn deposit(self, mask: u64, pext: Pext) -> u64 {
        pext.deposit(self, mask)
    }
}

impl Bits for u128 {
    as_the_integer_does!();

    #[inline(always)]
    fn folded(self) -> u64 {
        self as u64 ^ mix((self >> 64) as u64)
    }

    #[inline(always)]
    fn extract(self, mask: u128, pext: Pext) -> u128 {
        let low = pext.extract(self as u64, mask as u64);
        let high = pext.extract((self >> 64) as u64, (mask >> 64) as u64);
        u128::from(low) | u128::from(high) << (mask as u64).count_ones()
    }

    #[inline(always)]
    fn deposit(self, mask: u128, pext: Pext) -> u128 {
        let low = pext.deposit(self as u64, mask as u64);
        let high = pext.deposit((self >> (mask as u64).count_ones()) as u64, (mask >> 64) as u64);
        u128::from(low) | u128::from(high) << 64
    }
}

/// Spreads every bit of `word` over all 64.
#[inline(always)]
pub(in crate::solver) fn mix(word: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let once = (word ^ word >> 32).wrapping_mul(ODD);
    (once ^ once >> 29).wrapping_mul(ODD)
}
