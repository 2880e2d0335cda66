//! A board part-way through a move, with some of its tiles and drops still undecided.

use std::sync::Arc;

use super::shape::Shape;
use crate::follow::costs::Cost;
use crate::follow::kind::{Cells, Kind, KindSet};
use crate::follow::links::Links;
use crate::game::{Fill, Move, Rules, Size, Stones};

const MOST_CELLS: usize = Size::MAX_SIDE * Size::MAX_SIDE;

/// What stands on a cell: a place in [`Draft::unknowns`], and a badge.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub unknown: u16,
    pub badge: u16,
}

/// One move, and what it collected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub played: Move,
    /// What the dragged tile may have been, all of one tier, and its badge.
    pub dragged: Option<(KindSet, u32)>,
    /// Each region's kind and size.
    pub merges: Vec<(Kind, u8)>,
    pub is_free: bool,
}

/// The links, with what they let each kind become.
pub struct Ladder {
    pub links: Arc<Links>,
    pub products: Vec<(Kind, KindSet)>,
}

#[derive(Clone)]
pub struct Draft {
    pub turn: Played,
    pub pieces: [Piece; MOST_CELLS],
    /// What each piece may be: first those of the board before, then the drops of a cycle, then the rest.
    /// A drop of a cycle is one unknown, however often it falls.
    pub unknowns: Vec<KindSet>,
    pub drawn: Vec<u16>,
    pub holes: Cells,
    pub ladder: Arc<Ladder>,
    /// The cell that a drag has left empty, until the board has fallen.
    pub gap: Option<usize>,
    pub waves: usize,
    /// Whether an account has been given in which the move ends here, so that only a further wave is of interest.
    pub has_ended: bool,
    /// How many unknowns were decided so that they could merge.
    pub supposed: u32,
    pub cost: Cost,
    /// The kinds that can still merge on the way to the target.
    pub merging: KindSet,
}

/// The drops to come.
#[derive(Clone, Copy)]
pub struct Queue<'a> {
    /// Next first. [`KindSet::ANY`] is one of which nothing is known, as are all past the end.
    pub drops: &'a [KindSet],
    pub repeats: bool,
    /// What an unknown drop may be.
    pub whites: KindSet,
}

impl Draft {
    pub fn at(&self, cell: usize) -> KindSet {
        self.unknowns[usize::from(self.pieces[cell].unknown)]
    }

    pub fn narrow(&mut self, cell: usize, to: KindSet) {
        self.unknowns[usize::from(self.pieces[cell].unknown)] = self.at(cell) & to;
    }

    pub fn board(&self, area: usize) -> Vec<KindSet> {
        (0..area).map(|cell| self.at(cell)).collect()
    }

    pub fn put(&mut self, cell: usize, kinds: KindSet, badge: u16) {
        self.pieces[cell] = Piece { unknown: self.unknowns.len() as u16, badge };
        self.unknowns.push(kinds);
    }

    /// Whether `cell` keeps its place when the board falls.
    pub fn stays(&self, cell: usize, rules: &Rules) -> bool {
        self.at(cell) == KindSet::BLOCK && (rules.stones == Stones::Fixed || self.holes.has(cell))
    }

    pub fn may_be_either(&self, cell: usize) -> bool {
        self.at(cell).has(Kind::BLOCK) && self.at(cell) != KindSet::BLOCK
    }

    /// Closes the gaps and refills, as [`crate::game::Board::fall`] does.
    pub fn fall(&mut self, gaps: Cells, shape: &Shape, rules: &Rules, queue: Queue) {
        let mut vacant = Vec::new();
        for column in shape.columns.iter().filter(|column| column.iter().any(|&cell| gaps.has(cell))) {
            let slots: Vec<usize> = column.iter().copied().filter(|&cell| !self.stays(cell, rules)).collect();
            let mut filled = 0;
            for &from in slots.iter().filter(|&&cell| !gaps.has(cell)) {
                self.pieces[slots[filled]] = self.pieces[from];
                filled += 1;
            }
            vacant.extend_from_slice(&slots[filled..]);
        }
        if rules.fill == Fill::Rows {
            vacant.sort_by_key(|&cell| (std::cmp::Reverse(shape.square(cell).row), cell));
        }
        for cell in vacant {
            if !rules.refill {
                self.put(cell, KindSet::BLOCK, 0);
                self.holes.add(cell);
                continue;
            }
            match queue.repeats {
                true => {
                    let unknown = (shape.size.area() + self.drawn.len() % queue.drops.len()) as u16;
                    self.pieces[cell] = Piece { unknown, badge: 0 };
                }
                false => {
                    self.put(cell, queue.drops.get(self.drawn.len()).copied().unwrap_or(KindSet::ANY), 0)
                }
            }
            if self.at(cell) == KindSet::ANY {
                self.narrow(cell, queue.whites);
            }
            self.drawn.push(self.pieces[cell].unknown);
        }
        (self.waves, self.has_ended) = (self.waves + 1, false);
    }
}
