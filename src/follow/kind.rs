//! A kind of tile that a game has, whatever it is called, and sets of kinds.

use std::ops::{BitAnd, BitOr, Sub};

use crate::game::Tier;

/// Each tier has this many numbers. Those not yet handed out stand for kinds that have not been seen.
pub const PER_TIER: u8 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(u8);

impl Kind {
    /// A stone or a hole, which play alike.
    pub const BLOCK: Kind = Kind(5 * PER_TIER);
    pub const COUNT: usize = Kind::BLOCK.0 as usize + 1;

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn tier(self) -> Option<Tier> {
        Tier::ALL.get(usize::from(self.0 / PER_TIER)).copied()
    }

    pub const fn set(self) -> KindSet {
        KindSet(1 << self.0)
    }
}

/// What a cell or a drop may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindSet(u128);

impl KindSet {
    pub const NONE: KindSet = KindSet(0);
    pub const BLOCK: KindSet = Kind::BLOCK.set();
    pub const TILES: KindSet = KindSet(KindSet::BLOCK.0 - 1);
    pub const ANY: KindSet = KindSet(KindSet::BLOCK.0 | KindSet::TILES.0);

    pub fn of_tier(tier: Tier) -> KindSet {
        KindSet(((1 << PER_TIER) - 1) << (tier.index() * usize::from(PER_TIER)))
    }

    /// Every kind of the tiers that this has one of.
    pub fn whole_tiers(self) -> KindSet {
        Tier::ALL.into_iter().map(KindSet::of_tier).filter(|&tier| self.meets(tier)).collect()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn meets(self, other: KindSet) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has(self, kind: Kind) -> bool {
        self.meets(kind.set())
    }

    /// The one of the lowest tier that was seen first.
    pub fn first(self) -> Option<Kind> {
        (self.0 != 0).then(|| Kind(self.0.trailing_zeros() as u8))
    }

    pub fn only(self) -> Option<Kind> {
        self.first().filter(|_| self.0 & (self.0 - 1) == 0)
    }

    pub fn kinds(mut self) -> impl Iterator<Item = Kind> + Clone {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

impl BitAnd for KindSet {
    type Output = KindSet;

    fn bitand(self, other: KindSet) -> KindSet {
        KindSet(self.0 & other.0)
    }
}

impl BitOr for KindSet {
    type Output = KindSet;

    fn bitor(self, other: KindSet) -> KindSet {
        KindSet(self.0 | other.0)
    }
}

impl Sub for KindSet {
    type Output = KindSet;

    fn sub(self, other: KindSet) -> KindSet {
        KindSet(self.0 & !other.0)
    }
}

impl FromIterator<KindSet> for KindSet {
    fn from_iter<I: IntoIterator<Item = KindSet>>(sets: I) -> KindSet {
        sets.into_iter().fold(KindSet::NONE, BitOr::bitor)
    }
}

/// Some cells of a board, by their places in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells(pub u128);

impl Cells {
    pub fn has(self, cell: usize) -> bool {
        self.0 >> cell & 1 == 1
    }

    pub fn add(&mut self, cell: usize) {
        self.0 |= 1 << cell;
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let first = |bits: u128| Some(bits).filter(|&bits| bits != 0);
        std::iter::successors(first(self.0), move |bits| first(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as usize)
    }
}

impl FromIterator<usize> for Cells {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Cells {
        Cells(cells.into_iter().fold(0, |bits, cell| bits | 1 << cell))
    }
}
