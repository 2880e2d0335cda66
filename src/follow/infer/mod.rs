//! The boards that the rules allow after the last one, where some cells of either cannot be read.
//!
//! Every move is tried. A drop or an unread cell stays undecided until it could complete a run, and
//! only then does the search split. What all the likely accounts agree on is known.

use std::collections::BTreeMap;

use crate::game::{Board, Cell, Drops, Family, Merge, Move, Rules, Square, Tier, Tile};

/// The most boards that one search looks at: about 20 ms. It counts work, so results repeat.
const BUDGET: usize = 4_000;
/// Each tile that an account must suppose makes it three to five times less likely. Accounts that
/// suppose this many more than the best still have a say.
const SUPPOSED_SLACK: usize = 4;
/// A move that was not the hint counts as this many more.
const UNHINTED: usize = 1;
/// Past this many drops that merged unseen, there are more accounts than the budget finds.
const MOST_UNSEEN: usize = 5;

/// A set of tiles, a bit each: five tiers for each of [`Question::families`].
type Tiles = u64;

/// A change of the screen to be accounted for.
pub struct Question<'a> {
    pub before: &'a Board,
    pub after: &'a Board,
    /// The unread cells of `after` that may be empty.
    pub blank: &'a [Square],
    pub rules: Rules,
    pub drops: &'a Drops,
    pub families: &'a [Family],
    pub hint: Option<Move>,
}

/// What the rules make of a board with unread cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Inference {
    /// The unread cells are the gaps of a move that is not over.
    MidCascade,
    Move(Box<Account>),
    Unexplained,
}

/// A move that leads from one board to the other, with `??` wherever the likely ones differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub played: Move,
    pub before: Board,
    pub after: Board,
    pub drawn: Vec<Option<Tile>>,
    pub points: u64,
    /// Whether the step was given back.
    pub free: bool,
}

/// A board part-way through a move. The badge of each `??` on it is its place in `slots`, which lets
/// the engine's own falling carry that along.
#[derive(Clone)]
struct Draft {
    played: Move,
    board: Board,
    /// What each unread cell of the first board may be, and then each drop.
    slots: Vec<Tiles>,
    waves: usize,
    points: u64,
    supposed: usize,
}

struct Search<'a> {
    question: &'a Question<'a>,
    unread: Vec<Square>,
    hidden: usize,
    /// Drafts still to look at, by how far they are from the screen.
    frontier: BTreeMap<usize, Vec<Draft>>,
    /// The least that an account with the gaps on screen must suppose.
    mid_cascade: Option<usize>,
}

impl Question<'_> {
    pub fn answer(&self) -> Inference {
        let stays = |board: &Board, square| self.rules.stays(board[square]);
        let same_frame = |square| {
            let cells = [self.before[square], self.after[square]];
            cells[0] == cells[1]
                || cells.contains(&Cell::Unknown)
                || !(stays(self.before, square) || stays(self.after, square))
        };
        if self.before.size() != self.after.size()
            || !self.before.size().squares().all(same_frame)
            || self.families.len() * Tier::ALL.len() > Tiles::BITS as usize
        {
            return Inference::Unexplained;
        }
        let (unread, hidden) = (self.before.unknown(), self.after.unknown().len());
        Search { question: self, unread, hidden, frontier: BTreeMap::new(), mid_cascade: None }.run()
    }

    fn bit(&self, tile: Tile) -> Tiles {
        let family = self.families.iter().position(|&family| family == tile.family);
        family.map_or(0, |family| 1 << (family * Tier::ALL.len() + tile.tier.index()))
    }

    fn of_tiers(&self, tiers: &[Tier]) -> Tiles {
        let tiles =
            self.families.iter().flat_map(|&family| tiers.iter().map(move |&tier| Tile { family, tier }));
        tiles.map(|tile| self.bit(tile)).sum()
    }

    /// The set's only tile.
    fn only(&self, tiles: Tiles) -> Option<Tile> {
        let (index, tiers) = (tiles.trailing_zeros() as usize, Tier::ALL.len());
        tiles
            .is_power_of_two()
            .then(|| Tile { family: self.families[index / tiers], tier: Tier::ALL[index % tiers] })
    }
}

impl Search<'_> {
    fn run(mut self) -> Inference {
        self.open();
        let mut ends: Vec<(Draft, usize)> = Vec::new();
        for _ in 0..BUDGET {
            let Some(mut nearest) = self.frontier.first_entry() else { break };
            let Some(draft) = nearest.get_mut().pop() else {
                nearest.remove();
                continue;
            };
            let best = ends.iter().map(|(end, _)| end.supposed).min();
            if best.is_none_or(|best| draft.supposed <= best + SUPPOSED_SLACK) {
                ends.extend(self.advance(draft));
            }
        }
        ends.sort_by_key(|(end, _)| end.supposed);
        let limit = ends.first().map_or(usize::MAX, |(best, _)| best.supposed + SUPPOSED_SLACK);
        if self.mid_cascade.is_some_and(|supposed| supposed <= limit) {
            return Inference::MidCascade;
        }
        let unseen = ends.first().map_or(0, |&(_, unseen)| unseen);
        let accounts = ends.iter().filter(|(end, _)| end.supposed <= limit).map(|(end, _)| self.account(end));
        match accounts.reduce(Account::agreeing_with) {
            None => Inference::Unexplained,
            Some(account) if unseen <= MOST_UNSEEN => Inference::Move(Box::new(account)),
            Some(account) => {
                let (before, after) = (self.question.before.clone(), self.question.after.clone());
                Inference::Move(Box::new(Account { before, after, ..account }))
            }
        }
    }

    /// Puts every move on the frontier.
    fn open(&mut self) {
        let Question { before, rules, hint, .. } = *self.question;
        let slots = vec![self.question.of_tiers(&Tier::ALL); self.unread.len()];
        let board = Board::from_fn(before.size(), |square| before[square]);
        let played = Move::Drag(Square::new(0, 0));
        let mut start = Draft { played, board, slots, waves: 0, points: 0, supposed: 0 };
        for (slot, &square) in self.unread.iter().enumerate() {
            // The board was at rest, so no unread cell completed a run.
            start.slots[slot] &= !self.completing(&start, square, false);
            start.board.put(square, Cell::Unknown, slot as u32);
        }
        let is_movable = |&square: &Square| !matches!(before[square], Cell::Stone | Cell::Hole);
        let movable: Vec<Square> = before.size().squares().filter(is_movable).collect();
        let draft = |played: Move| {
            let supposed = if hint.map(Move::ordered) == Some(played) { 0 } else { UNHINTED };
            Draft { played, supposed, ..start.clone() }
        };
        for (index, &a) in movable.iter().enumerate() {
            for &b in
                movable[index + 1..].iter().filter(|&&b| before[a] != before[b] || before[a] == Cell::Unknown)
            {
                let mut swapped = draft(Move::Swap(a, b));
                swapped.board.swap(a, b);
                let may_merge = [a, b]
                    .into_iter()
                    .any(|at| self.completing(&swapped, at, true) & self.may_be(&swapped, at) != 0);
                if may_merge || self.fits(&swapped, &[]) {
                    self.push(swapped);
                }
            }
            if rules.drag {
                let mut dragged = draft(Move::Drag(a));
                dragged.points = before[a].tile().map_or(0, |tile| rules.points_of(tile.tier));
                self.refill(dragged, &[a]);
            }
        }
    }

    /// Takes a draft one step on. If that ends the move on the board that the screen shows, gives it,
    /// with how many tiles it supposed before it was held against the screen.
    fn advance(&mut self, mut draft: Draft) -> Option<(Draft, usize)> {
        let open = draft.board.unknown().into_iter().find_map(|square| {
            let tiles = self.completing(&draft, square, true) & self.may_be(&draft, square);
            (tiles != 0).then(|| (square, tiles & tiles.wrapping_neg()))
        });
        if let Some((square, tile)) = open {
            let (slot, mut other) = (draft.board.bonus(square) as usize, draft.clone());
            other.slots[slot] &= !tile;
            if other.slots[slot] != 0 {
                self.push(other);
            }
            self.decide(&mut draft, square, tile);
            self.push(draft);
            return None;
        }
        let swapped = if draft.waves == 0 { draft.played.squares() } else { Vec::new() };
        let merges = draft.board.merge(&self.question.rules, &swapped);
        if !merges.is_empty() {
            draft.points += merges.iter().map(|merge| merge.points).sum::<u64>();
            self.refill(draft, &Merge::emptied(&merges));
            return None;
        }
        if !self.fits(&draft, &[]) {
            return None;
        }
        let unseen = draft.supposed;
        for square in draft.board.unknown() {
            if let Some(tile) = self.question.after[square].tile() {
                self.decide(&mut draft, square, self.question.bit(tile));
            }
        }
        Some((draft, unseen))
    }

    fn refill(&mut self, mut draft: Draft, emptied: &[Square]) {
        self.note_gaps(&draft, emptied);
        let falls = draft.board.fall(&self.question.rules, emptied, || Cell::Unknown);
        let vacant: Vec<Square> =
            falls.iter().filter(|fall| fall.from.is_none()).map(|fall| fall.to).collect();
        self.note_gaps(&draft, &vacant);
        for square in vacant {
            let known = self.question.drops.peek(draft.slots.len() - self.unread.len());
            draft.board.put(square, known.into(), draft.slots.len() as u32);
            draft.slots.push(
                known.map_or_else(|| self.question.of_tiers(&[Tier::White]), |tile| self.question.bit(tile)),
            );
        }
        draft.waves += 1;
        self.push(draft);
    }

    fn note_gaps(&mut self, draft: &Draft, gaps: &[Square]) {
        let Question { after, blank, .. } = *self.question;
        if gaps.iter().any(|gap| blank.contains(gap))
            && gaps.iter().all(|&gap| after[gap] == Cell::Unknown)
            && self.fits(draft, gaps)
        {
            self.mid_cascade = Some(self.mid_cascade.unwrap_or(usize::MAX).min(draft.supposed));
        }
    }

    /// Whether every cell that can be read, but for `except`, may be what the draft has there.
    fn fits(&self, draft: &Draft, except: &[Square]) -> bool {
        self.question
            .after
            .cells()
            .all(|(square, shown)| except.contains(&square) || !self.clashes(draft, square, shown))
    }

    fn clashes(&self, draft: &Draft, square: Square, shown: Cell) -> bool {
        match (draft.board[square], shown) {
            (_, Cell::Unknown) => false,
            (Cell::Unknown, Cell::Tile(tile)) => self.may_be(draft, square) & self.question.bit(tile) == 0,
            (Cell::Unknown, _) => draft.board.bonus(square) as usize >= self.unread.len(),
            (cell, shown) => cell != shown,
        }
    }

    fn push(&mut self, draft: Draft) {
        if self.has_room(&draft) {
            let clashing =
                self.question.after.cells().filter(|&(square, shown)| self.clashes(&draft, square, shown));
            let tier = |cell: Cell| cell.tile().map_or(0, |tile| tile.tier.index());
            let distance: usize =
                clashing.map(|(square, shown)| 1 + tier(shown) + tier(draft.board[square])).sum();
            self.frontier.entry(distance + draft.supposed).or_default().push(draft);
        }
    }

    /// Merging only raises tiers. So a family that is ahead of the screen, counted from the top tier
    /// down, has a tile in an unread cell, and there are only so many of those.
    fn has_room(&self, draft: &Draft) -> bool {
        let mut lead = [0i8; Tiles::BITS as usize + 1];
        for (board, sign) in [(&draft.board, 1), (self.question.after, -1)] {
            board
                .tiles()
                .for_each(|(_, tile)| lead[self.question.bit(tile).trailing_zeros() as usize] += sign);
        }
        let families = lead.chunks_exact(Tier::ALL.len()).take(self.question.families.len());
        families.filter(|tiers| tiers[1..].iter().rev().find(|&&lead| lead != 0) > Some(&0)).count()
            <= self.hidden
    }

    fn may_be(&self, draft: &Draft, square: Square) -> Tiles {
        match draft.board.get(square) {
            Some(Cell::Tile(tile)) => self.question.bit(tile),
            Some(Cell::Unknown) => draft.slots[draft.board.bonus(square) as usize],
            _ => 0,
        }
    }

    /// The tiles that would make a run on `square`; with `maybe`, those that might.
    fn completing(&self, draft: &Draft, square: Square, maybe: bool) -> Tiles {
        let at = |step| {
            let other =
                square.step(step).filter(|&other| maybe || draft.board.get(other) != Some(Cell::Unknown));
            other.map_or(0, |other| self.may_be(draft, other))
        };
        let in_a_run = [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().fold(0, |tiles, (down, right)| {
            let [a, b, c, d] = [-2, -1, 1, 2].map(|n| at((n * down, n * right)));
            tiles | (a & b) | (b & c) | (c & d)
        });
        if in_a_run == 0 { 0 } else { in_a_run & !self.question.of_tiers(&[Tier::Orange]) }
    }

    fn decide(&self, draft: &mut Draft, square: Square, tile: Tiles) {
        let slot = draft.board.bonus(square) as usize;
        draft.supposed += usize::from(draft.slots[slot] != tile);
        draft.slots[slot] = tile;
        draft.board.put(square, self.question.only(tile).into(), 0);
    }

    fn account(&self, end: &Draft) -> Account {
        let Question { before, after, rules, .. } = *self.question;
        let (mut before, mut after) = (before.clone(), after.clone());
        for (&square, &tiles) in self.unread.iter().zip(&end.slots) {
            before.put(square, self.question.only(tiles).into(), 0);
        }
        for square in after.unknown() {
            let tile = self.question.only(self.may_be(end, square));
            after.put(square, tile.map_or(end.board[square], Cell::Tile), 0);
        }
        let drawn = end.slots[self.unread.len()..].iter().map(|&tiles| self.question.only(tiles)).collect();
        let free = matches!(end.played, Move::Drag(at) if before[at].tile().is_some_and(|tile| rules.drag_is_free(tile.tier)));
        Account { played: end.played, before, after, drawn, points: end.points, free }
    }
}

impl Account {
    fn agreeing_with(mut self, other: Account) -> Account {
        for (ours, theirs) in [(&mut self.before, &other.before), (&mut self.after, &other.after)] {
            for (square, cell) in theirs.cells() {
                if ours[square] != cell {
                    ours.put(square, Cell::Unknown, 0);
                }
            }
        }
        for (ahead, drop) in self.drawn.iter_mut().enumerate() {
            drop.take_if(|tile| other.drawn.get(ahead) != Some(&Some(*tile)));
        }
        self
    }
}

#[cfg(test)]
mod tests;
