//! The planes of a game with `weights` or `per_bonus`.
//!
//! The solver is generic over its planes. Giving such games a plane type of their own compiles a
//! second copy of it for them, so that all other games carry no bonuses and test for none.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use super::Bits;
use super::cpu::Pext;

/// Bonuses up to 255 are exact. An orange made of 81 whites seldom has 30.
const BONUS_PLANES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::solver) struct Weighted<W>(W);

impl<W: Bits> Bits for Weighted<W> {
    type Bonuses = [Self; BONUS_PLANES];

    const WEIGHTED: bool = true;
    const NONE: Self = Weighted(W::NONE);
    const WIDTH: u32 = W::WIDTH;

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.count()
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.0.first()
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Weighted(self.0.minus(other.0))
    }

    #[inline(always)]
    fn folded(self) -> u64 {
        self.0.folded()
    }

    #[inline(always)]
    fn extract(self, mask: Self, pext: Pext) -> Self {
        Weighted(self.0.extract(mask.0, pext))
    }

    #[inline(always)]
    fn deposit(self, mask: Self, pext: Pext) -> Self {
        Weighted(self.0.deposit(mask.0, pext))
    }
}

impl<W: Bits> From<u64> for Weighted<W> {
    #[inline(always)]
    fn from(bits: u64) -> Self {
        Weighted(W::from(bits))
    }
}

impl<W: Bits> Not for Weighted<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Weighted(!self.0)
    }
}

macro_rules! forward {
    ($operator:ident::$method:ident) => {
        impl<W: Bits> $operator<u32> for Weighted<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, by: u32) -> Self {
                Weighted(self.0.$method(by))
            }
        }
    };
    ($operator:ident::$method:ident, $assigning:ident::$assign:ident) => {
        impl<W: Bits> $operator for Weighted<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Weighted(self.0.$method(other.0))
            }
        }

        impl<W: Bits> $assigning for Weighted<W> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

forward!(Shl::shl);
forward!(Shr::shr);
forward!(BitAnd::bitand, BitAndAssign::bitand_assign);
forward!(BitOr::bitor, BitOrAssign::bitor_assign);
forward!(BitXor::bitxor, BitXorAssign::bitxor_assign);
