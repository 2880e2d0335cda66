//! The part of a game that a move changes.

use super::{Bits, mix};
use crate::game::Tier;

/// Three planes number a tile's family, and three its tier.
pub(super) const PLANES: usize = 6;
/// The tiers that can match: all but orange.
pub(in crate::solver) const MERGING_TIERS: usize = 4;

/// What one cell holds, a bit for each plane: the family's number, then the tier's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Code(u8);

impl Code {
    /// A `??`, a stone that falls, or a cell that was not refilled: the tier after orange.
    pub const INERT: Code = Code(5 << 3);

    pub fn tile(family: usize, tier: Tier) -> Code {
        Code(family as u8 | (tier.index() as u8) << 3)
    }

    pub(super) fn from_planes(bits: [bool; PLANES]) -> Code {
        Code(bits.into_iter().rev().fold(0, |code, bit| code << 1 | u8::from(bit)))
    }

    #[inline(always)]
    pub fn family(self) -> usize {
        usize::from(self.0 & 7)
    }

    #[inline(always)]
    pub fn tier_index(self) -> usize {
        usize::from(self.0 >> 3)
    }

    #[inline(always)]
    pub(super) fn in_plane(self, plane: usize) -> bool {
        self.0 >> plane & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::solver) struct State<B: Bits> {
    /// No bit is set outside the engine's slots.
    pub(super) planes: [B; PLANES],
    pub(super) bonuses: B::Bonuses,
    /// The points earned since the search's start.
    pub score: u64,
    /// The next drop's place in the queue.
    pub next_drop: u32,
    /// Whether runs may be left on the board, by a cascade that was stopped at `MAX_WAVES`.
    pub(super) has_runs: bool,
}

impl<B: Bits> State<B> {
    /// Writes `code` on `cells`, which are blank.
    #[inline(always)]
    pub(super) fn put(&mut self, cells: B, code: Code) {
        for (index, plane) in self.planes.iter_mut().enumerate() {
            *plane |= cells & B::all_if(code.in_plane(index));
        }
    }

    #[inline(always)]
    pub fn code(&self, cell: u32) -> Code {
        Code((0..PLANES).fold(0, |code, plane| code | u8::from(self.planes[plane].has(cell)) << plane))
    }

    /// The sum of the bonuses on `cells`.
    #[inline(always)]
    pub fn bonus(&self, cells: B) -> u32 {
        let mut sum = 0;
        for (digit, &plane) in self.bonuses.as_ref().iter().enumerate() {
            sum += (plane & cells).count() << digit;
        }
        sum
    }

    /// A bonus too large for the planes is held as the largest that fits.
    #[inline(always)]
    pub(super) fn set_bonus(&mut self, cell: u32, bonus: u32) {
        let planes = self.bonuses.as_mut();
        let bonus = bonus.min((1 << planes.len()) - 1);
        for (digit, plane) in planes.iter_mut().enumerate() {
            *plane = *plane & !B::bit(cell) | B::from(u64::from(bonus >> digit & 1)) << cell;
        }
    }

    /// The cells that have a bonus.
    #[inline(always)]
    pub fn with_bonus(&self) -> B {
        self.bonuses.as_ref().iter().fold(B::NONE, |all, &plane| all | plane)
    }

    /// The cells that hold something other than `cell` does.
    pub(super) fn unlike(&self, cell: u32) -> B {
        self.planes.iter().fold(B::NONE, |all, &plane| all | (plane ^ B::all_if(plane.has(cell))))
    }

    #[inline(always)]
    pub(super) fn inert(&self) -> B {
        self.planes[3] & self.planes[5]
    }

    /// Those of `cells` that hold a tile of each tier.
    #[inline(always)]
    pub(super) fn tiers(&self, cells: B) -> [B; 5] {
        let [.., one, two, four] = self.planes;
        let (low, high) = (cells & !two & !four, cells & two);
        [low & !one, low & one, high & !one, high & one, cells & four & !one]
    }

    /// The cells whose family bits spell `number`. It means something only where there is a tile.
    #[inline(always)]
    pub fn family(&self, number: usize) -> B {
        let agrees = |plane: usize| self.planes[plane] ^ B::all_if(number >> plane & 1 == 0);
        agrees(0) & agrees(1) & agrees(2)
    }

    /// Equal for equal boards at the same place in the queue, whatever their scores.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let with = |hash, plane: &B| mix(hash ^ plane.folded());
        let tiles = self.planes.iter().fold(mix(u64::from(self.next_drop)), with);
        self.bonuses.as_ref().iter().fold(tiles, with)
    }

    /// Equal for boards whose blues, purples and oranges lie alike.
    #[inline(always)]
    pub fn high_tiles_hash(&self) -> u64 {
        let high = self.planes[4] | self.planes[5];
        self.planes.iter().fold(0, |hash, &plane| mix(hash ^ (plane & high).folded()))
    }
}
