//! A move in two bytes.

use super::Bits;

/// A move between two cells, the lower first. A drag names its cell twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::solver) struct Action(u8, u8);

impl Action {
    #[inline(always)]
    pub fn swap(a: u32, b: u32) -> Action {
        Action(a.min(b) as u8, a.max(b) as u8)
    }

    #[inline(always)]
    pub fn drag(cell: u32) -> Action {
        Action(cell as u8, cell as u8)
    }

    #[inline(always)]
    pub(super) fn cell_bits<B: Bits>(self) -> B {
        B::bit(self.0.into()) | B::bit(self.1.into())
    }

    /// The dragged cell, or the two swapped ones.
    #[inline(always)]
    pub fn cells(self) -> (u32, Option<u32>) {
        (self.0.into(), (self.0 != self.1).then_some(self.1.into()))
    }
}
