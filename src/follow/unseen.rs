//! Finding the drops that turn a move into the board on screen, those that merged unseen included.
//!
//! A drop stays undecided until it could complete a run. Only then does the search split, into
//! "it is of that family" and "it is not", so drops that merely land cost nothing.

use std::collections::BTreeMap;

use super::target::{FamilySet, Settled, Target};
use crate::game::{Board, Cell, Drops, Merge, Move, Rules, Square, Tile};

/// How many more boards a search may look at. It counts work, not time, so results repeat.
pub struct Budget(pub usize);

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

/// What is settled about one place in the drop queue.
#[derive(Clone, Copy)]
enum Slot {
    Known(Tile),
    /// A white of one of these families.
    Open(FamilySet),
}

/// A board part-way through a move. The badge of each `??` on it is its place in `slots`, which
/// lets the engine's own falling carry that along.
#[derive(Clone)]
pub struct Draft {
    board: Board,
    slots: Vec<Slot>,
    drawn: usize,
}

pub struct Search<'a> {
    pub target: &'a Target<'a>,
    pub rules: &'a Rules,
    pub cycle: Option<usize>,
}

impl Search<'_> {
    /// The board after `played` up to its first refill, if that can lead to the target.
    /// It holds whatever is known of the drops.
    pub fn opening(&self, before: &Board, played: Move) -> Option<Draft> {
        let mut draft = Draft { board: before.clone(), slots: Vec::new(), drawn: 0 };
        let emptied = match played {
            Move::Drag(square) => vec![square],
            Move::Swap(a, b) => {
                draft.board.swap(a, b);
                self.admits(&draft)?;
                Merge::emptied(&draft.board.merge(self.rules, &[a, b]))
            }
        };
        if emptied.is_empty() {
            return draft.board.same_cells(self.target.board).then_some(draft);
        }
        self.refill(&mut draft, &emptied, &Drops::default());
        self.admits(&draft).map(|_| draft)
    }

    /// The runs of drops, at most `most`, that agree with `known` and may take `opening` to the target.
    /// The list is whole unless it has `most` entries or the budget is spent.
    pub fn drops(&self, opening: &Draft, known: &Drops, most: usize, budget: &mut Budget) -> Vec<Vec<Tile>> {
        let mut start = opening.clone();
        for slot in 0..start.slots.len() {
            if let Some(tile) = known.peek(slot) {
                start.decide(slot, tile);
            }
        }
        let mut found = Vec::new();
        let mut frontier = Frontier::default();
        frontier.push(self.distance(&start), start);
        while found.len() < most && !budget.is_spent() {
            let Some(mut draft) = frontier.pop() else { break };
            budget.0 -= 1;
            let Some(settled) = self.admits(&draft) else { continue };
            if let Some((slot, bit)) = self.open_question(&draft, &settled) {
                let mut other = draft.clone();
                draft.decide(slot, Tile::white(self.target.families[bit]));
                frontier.push(self.distance(&draft), draft);
                if other.rule_out(slot, bit) {
                    frontier.push(self.distance(&other), other);
                }
                continue;
            }
            let emptied = Merge::emptied(&draft.board.merge(self.rules, &[]));
            if emptied.is_empty() {
                found.extend(self.finish(draft));
            } else {
                self.refill(&mut draft, &emptied, known);
                frontier.push(self.distance(&draft), draft);
            }
        }
        found
    }

    fn admits(&self, draft: &Draft) -> Option<Settled> {
        self.target.admits(&draft.board, |square| draft.open(square))
    }

    /// How unlike the target a draft is. Nearer ones are tried first, for when the budget is short.
    fn distance(&self, draft: &Draft) -> usize {
        let differs =
            |&(square, cell): &(Square, Cell)| cell != Cell::Unknown && cell != self.target.board[square];
        let weight = |(square, cell): (Square, Cell)| {
            let tier = |cell: Cell| cell.tile().map_or(1, |tile| tile.tier.index());
            1 + tier(cell) + tier(self.target.board[square])
        };
        let known = draft.slots.iter().filter(|slot| matches!(slot, Slot::Known(_))).count();
        draft.board.cells().filter(differs).map(weight).sum::<usize>() + known
    }

    fn slot_of(&self, drop: usize) -> usize {
        self.cycle.map_or(drop, |cycle| drop % cycle)
    }

    fn refill(&self, draft: &mut Draft, emptied: &[Square], known: &Drops) {
        let any_family = (1 << self.target.families.len()) - 1;
        let falls = draft.board.fall(self.rules, emptied, || Cell::Unknown);
        for fall in falls.iter().filter(|fall| fall.from.is_none()) {
            let slot = self.slot_of(draft.drawn);
            if slot == draft.slots.len() {
                draft.slots.push(known.peek(slot).map_or(Slot::Open(any_family), Slot::Known));
            }
            match draft.slots[slot] {
                Slot::Known(tile) => draft.board.put(fall.to, Cell::Tile(tile), 0),
                Slot::Open(_) => draft.board.put(fall.to, Cell::Unknown, slot as u32),
            }
            draft.drawn += 1;
        }
    }

    /// An undecided slot, and a family that would make it part of a run.
    fn open_question(&self, draft: &Draft, settled: &Settled) -> Option<(usize, usize)> {
        let may_be = |square: Option<Square>| match square
            .and_then(|square| Some((square, draft.board.get(square)?)))
        {
            Some((square, Cell::Unknown)) => draft.open(square),
            Some((_, Cell::Tile(tile))) if tile == Tile::white(tile.family) => {
                self.target.bit(tile.family).map_or(0, |bit| 1 << bit)
            }
            _ => 0,
        };
        draft.board.unknown().into_iter().find_map(|square| {
            let in_a_run =
                [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().fold(0, |families, (down, right)| {
                    let [a, b, c, d] = [-2, -1, 1, 2].map(|n| may_be(square.step((n * down, n * right))));
                    families | (a & b) | (b & c) | (c & d)
                });
            let families = in_a_run & draft.open(square) & settled.merging();
            (families != 0).then(|| (draft.board.bonus(square) as usize, families.trailing_zeros() as usize))
        })
    }

    /// Nothing matches any more, so the drops still undecided are what the screen shows.
    fn finish(&self, mut draft: Draft) -> Option<Vec<Tile>> {
        while let Some(&square) = draft.board.unknown().first() {
            let white = Tile::white(self.target.board[square].tile()?.family);
            if draft.open(square) >> self.target.bit(white.family)? & 1 == 0 {
                return None;
            }
            draft.decide(draft.board.bonus(square) as usize, white);
        }
        let drop = |index| match draft.slots[self.slot_of(index)] {
            Slot::Known(tile) => Some(tile),
            Slot::Open(_) => None,
        };
        draft.board.same_cells(self.target.board).then(|| (0..draft.drawn).map(drop).collect())?
    }
}

impl Draft {
    /// The families that the `??` on `square` may be a white of.
    fn open(&self, square: Square) -> FamilySet {
        match self.slots[self.board.bonus(square) as usize] {
            Slot::Open(families) => families,
            Slot::Known(_) => 0,
        }
    }

    fn decide(&mut self, slot: usize, tile: Tile) {
        self.slots[slot] = Slot::Known(tile);
        for square in self.board.unknown() {
            if self.board.bonus(square) as usize == slot {
                self.board.put(square, Cell::Tile(tile), 0);
            }
        }
    }

    /// Returns whether the slot can still be anything.
    fn rule_out(&mut self, slot: usize, bit: usize) -> bool {
        let Slot::Open(families) = &mut self.slots[slot] else { return false };
        *families &= !(1 << bit);
        *families != 0
    }
}

/// Drafts still to look at: the nearest first, and among equals the newest.
#[derive(Default)]
struct Frontier(BTreeMap<usize, Vec<Draft>>);

impl Frontier {
    fn push(&mut self, distance: usize, draft: Draft) {
        self.0.entry(distance).or_default().push(draft);
    }

    fn pop(&mut self) -> Option<Draft> {
        let mut nearest = self.0.first_entry()?;
        let draft = nearest.get_mut().pop();
        if nearest.get().is_empty() {
            nearest.remove();
        }
        draft
    }
}
