//! The two halves of a wave: regions merge, then the board falls and refills.

use std::cmp::Reverse;

use super::{Board, Cell, Fall, Fill, Merge, Rules, Square, regions};

impl Board {
    /// Puts each region's new tile on its landing cell, which is the `swapped` cell if it has one.
    /// The regions' other cells are left for [`Board::fall`] to close.
    pub(crate) fn merge(&mut self, rules: &Rules, swapped: &[Square]) -> Vec<Merge> {
        let mut merges = Vec::new();
        for region in regions(self) {
            let touched = swapped.iter().copied().find(|square| region.squares.contains(square));
            let landing = touched.unwrap_or_else(|| rules.landing.cell(&region));
            let tiles = region.squares.len();
            let bonuses = region.squares.iter().map(|&square| self.bonus(square));
            let bonus = bonuses.fold(tiles as u32 - 3, u32::saturating_add);
            self.put(landing, region.tile.merged().into(), bonus);
            merges.push(Merge {
                tile: region.tile,
                squares: region.squares.into_iter().collect(),
                landing,
                bonus,
                points: rules.region_points(region.tile, tiles),
            });
        }
        merges
    }

    /// Removes the cells on `emptied`, lets the rest fall, and refills from `draw` if the rules refill.
    pub(crate) fn fall(
        &mut self,
        rules: &Rules,
        emptied: &[Square],
        mut draw: impl FnMut() -> Cell,
    ) -> Vec<Fall> {
        let mut falls = Vec::new();
        let mut vacant = Vec::new();
        for col in 0..self.size().cols() {
            let upward = (0..self.size().rows()).rev().map(|row| Square::new(row, col));
            let slots: Vec<Square> = upward.filter(|&square| !rules.stays(self[square])).collect();
            let mut remaining = slots.iter().copied().filter(|square| !emptied.contains(square));
            for &to in &slots {
                match remaining.next() {
                    Some(from) if from == to => {}
                    Some(from) => {
                        let cell = self[from];
                        self.put(to, cell, self.bonus(from));
                        falls.push(Fall { from: Some(from), to, cell });
                    }
                    None => vacant.push(to),
                }
            }
        }
        if rules.fill == Fill::Rows {
            vacant.sort_by_key(|square| (Reverse(square.row), square.col));
        }
        for to in vacant {
            if !rules.refill {
                self.put(to, Cell::Hole, 0);
                continue;
            }
            let cell = draw();
            self.put(to, cell, 0);
            falls.push(Fall { from: None, to, cell });
        }
        falls
    }
}

impl Merge {
    /// The squares that these merges leave empty.
    pub fn emptied(merges: &[Merge]) -> Vec<Square> {
        let of_one = |merge: &Merge| {
            let others = merge.squares.iter().copied().filter(|&square| square != merge.landing);
            others.collect::<Vec<_>>()
        };
        merges.iter().flat_map(of_one).collect()
    }
}
