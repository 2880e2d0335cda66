//! The board that a move ended in, as a test of the boards on the way to it.

use super::draft::Draft;
use super::shape::Shape;
use crate::follow::costs::Cost;
use crate::follow::kind::{Kind, KindSet};
use crate::game::Rules;

pub struct Target<'a> {
    pub cells: &'a [KindSet],
    pub badges: &'a [u32],
    /// If some cells may be misread: the cost of that for each cell now, and for each of the board before.
    pub misreading: Option<[&'a [Cost]; 2]>,
    /// The most of each kind that the board can hold.
    most: [u8; Kind::COUNT],
    /// If later moves lie between this move and the board: how many columns they can disturb.
    later_columns: Option<usize>,
}

impl<'a> Target<'a> {
    /// With more cells misread than this, some move fits anything.
    pub const MOST_MISREAD: usize = 2;

    pub fn new(cells: &'a [KindSet], badges: &'a [u32], misreading: Option<[&'a [Cost]; 2]>) -> Target<'a> {
        let mut most = [misreading.map_or(0, |_| Target::MOST_MISREAD as u8); Kind::COUNT];
        cells.iter().flat_map(|cell| cell.kinds()).for_each(|kind| most[kind.index()] += 1);
        Target { cells, badges, misreading, most, later_columns: None }
    }

    /// As a test of a move after which there are still so many `swaps` and `drags`. With `more` of some kinds
    /// allowed for, since drags may take those off.
    pub fn before(mut self, swaps: usize, drags: usize, (more, kinds): (usize, KindSet)) -> Target<'a> {
        kinds.kinds().for_each(|kind| self.most[kind.index()] += more as u8);
        Target { later_columns: Some(2 * swaps + drags), ..self }
    }

    /// Whether the move must end in this very board.
    pub fn is_next(&self) -> bool {
        self.later_columns.is_none()
    }

    pub fn is_whole(&self) -> bool {
        self.is_next() && self.misreading.is_none() && self.cells.iter().all(|cell| cell.len() == 1)
    }

    /// The kinds that can still merge, if waves could yet turn `draft` into the target. It never rules
    /// out a board that can get there.
    pub fn admits(&self, draft: &Draft, board: &[KindSet], shape: &Shape, rules: &Rules) -> Option<KindSet> {
        let (merging, mut misfits) = self.misfits(draft, board, shape, rules)?;
        misfits.nth(self.spare_columns()).is_none().then_some(merging)
    }

    pub fn spare_columns(&self) -> usize {
        self.misreading.map_or(0, |_| Target::MOST_MISREAD) + self.later_columns.unwrap_or(0)
    }

    /// The kinds that can still merge, and the columns that no waves could turn into the target's. `None` if there
    /// are too many tiles of some kind.
    pub fn misfits(
        &self,
        draft: &Draft,
        board: &[KindSet],
        shape: &Shape,
        rules: &Rules,
    ) -> Option<(KindSet, impl Iterator<Item = usize>)> {
        let mut counts = [0u8; Kind::COUNT];
        board.iter().filter_map(|cell| cell.only()).for_each(|kind| counts[kind.index()] += 1);
        // A merge adds a tile one tier up, so a kind merges only while something above it is still short.
        let (mut wanted, mut merging) = (KindSet::NONE, KindSet::NONE);
        let mut ends = [KindSet::NONE; Kind::COUNT];
        for &(kind, products) in &draft.ladder.products {
            let (count, most) = (counts[kind.index()], self.most[kind.index()]);
            if products.meets(wanted) {
                merging = merging | kind.set();
                let ends_of = |product: Kind| product.set() | ends[product.index()];
                ends[kind.index()] = (products & wanted).kinds().map(ends_of).collect();
            } else if count > most {
                return None;
            }
            if count < most || merging.has(kind) {
                wanted = wanted | kind.set();
            }
        }
        // Tiles keep their column and their order. Each stays, rises in tier or vanishes, and drops land on
        // top. So those that last must spell the bottom of the target's column.
        let fits = move |column: &[usize]| {
            let mut slots = [0; crate::game::Size::MAX_SIDE];
            // Bit n is set if the tiles so far can spell the lowest n cells.
            let (mut spelled, mut height) = (1u16, 0);
            for &cell in column.iter() {
                if draft.may_be_either(cell) {
                    return true;
                } else if draft.stays(cell, rules) {
                    spelled *= u16::from(self.cells[cell].has(Kind::BLOCK));
                    continue;
                }
                let rising = board[cell] & merging;
                let becomes = board[cell] | rising.kinds().map(|kind| ends[kind.index()]).collect();
                (slots[height], height) = (cell, height + 1);
                let lasting =
                    (0..height).filter(|&n| spelled >> n & 1 == 1 && becomes.meets(self.cells[slots[n]]));
                spelled = lasting.fold(if rising.is_empty() { 0 } else { spelled }, |next, n| next | 2 << n);
            }
            spelled != 0
        };
        Some((merging, (0..shape.columns.len()).filter(move |&col| !fits(&shape.columns[col]))))
    }

    /// How unlike the target a board is. Nearer ones are tried first, for when the budget is short.
    pub fn distance(&self, board: &[KindSet]) -> u32 {
        let tier = |cell: &KindSet| cell.first().and_then(Kind::tier).map_or(1, |tier| tier.index() as u32);
        let differing = board.iter().zip(self.cells).filter(|(ours, theirs)| !ours.meets(**theirs));
        differing.map(|(ours, theirs)| 1 + tier(ours) + tier(theirs)).sum()
    }
}
