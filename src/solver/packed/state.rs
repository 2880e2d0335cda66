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

    /// The same board, with its next drop at `place` in the queue.
    #[inline(always)]
    pub fn drawing_from(&self, place: u32) -> State<B> {
        State { next_drop: place, ..*self }
    }

    /// Exchanges the two `cells`. One cell stays as it is.
    #[inline(always)]
    pub(super) fn swap(&mut self, cells: B) {
        let swap =
            |plane: &mut B| *plane ^= cells & B::all_if((*plane & cells).any() & (!*plane & cells).any());
        self.planes.iter_mut().for_each(swap);
        self.bonuses.as_mut().iter_mut().for_each(swap);
    }

    /// Takes the tiles on `cells` one tier up.
    #[inline(always)]
    pub(super) fn raise(&mut self, cells: B) {
        let mut carry = cells;
        for plane in &mut self.planes[3..] {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }

    /// The sum of each tier's `points` over the tiles on `cells`.
    #[inline(always)]
    pub(super) fn points_of(&self, cells: B, points: &[u64; 5]) -> u64 {
        let mut sum = 0;
        for (tiles, &each) in self.tiers(cells).into_iter().zip(points) {
            // Both factors fit 32 bits, and saying so makes the product one vector instruction.
            sum += u64::from(tiles.count()) * u64::from(each as u32);
        }
        sum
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
    pub fn inert(&self) -> B {
        self.planes[3] & self.planes[5]
    }

    /// Those of `cells` that hold a tile of each tier.
    #[inline(always)]
    pub fn tiers(&self, cells: B) -> [B; 5] {
        let [.., one, two, four] = self.planes;
        let (low, high) = (cells & !two & !four, cells & two);
        [low & !one, low & one, high & !one, high & one, cells & four & !one]
    }

    #[inline(always)]
    pub fn planes(&self) -> [B; PLANES] {
        self.planes
    }

    /// Tiles alone, to be looked at.
    #[inline(always)]
    pub fn of_planes(planes: [B; PLANES]) -> State<B> {
        State { planes, ..State::default() }
    }

    /// The planes that spell each tile's family.
    #[inline(always)]
    pub fn family_bits(&self) -> [B; 3] {
        [self.planes[0], self.planes[1], self.planes[2]]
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
}
