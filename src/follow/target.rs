//! The board that a move ended in, as a test of boards on the way to it.

use std::cmp::Ordering;

use crate::game::{Board, Cell, Family, Rules, Square, Tier, Tile};

/// A set of families, a bit each, numbered as [`Target::families`] lists them.
pub type FamilySet = u32;

/// How many tiles of each tier a family has on a board.
type Census = [u8; Tier::ALL.len()];

pub struct Target<'a> {
    pub board: &'a Board,
    /// The families that an unseen drop can be of.
    pub families: &'a [Family],
    census: Vec<Census>,
    /// Each column's squares that take part in falling, from the bottom up.
    columns: Vec<Vec<Square>>,
}

/// For each family, the lowest tier that will not merge again on the way to the target.
pub struct Settled(Vec<Tier>);

impl Settled {
    /// The families whose whites can still merge.
    pub fn merging(&self) -> FamilySet {
        self.0.iter().enumerate().map(|(bit, &tier)| FamilySet::from(tier > Tier::White) << bit).sum()
    }
}

impl<'a> Target<'a> {
    /// `None` if no move can turn `before` into `board`, because what never moves differs.
    pub fn new(
        before: &Board,
        board: &'a Board,
        rules: &Rules,
        families: &'a [Family],
    ) -> Option<Target<'a>> {
        let size = board.size();
        let is_emptied = |at| !rules.refill && board[at] == Cell::Hole && !rules.stays(before[at]);
        let same_frame = |at| {
            before[at] == board[at] || is_emptied(at) || !(rules.stays(before[at]) || rules.stays(board[at]))
        };
        if before.size() != size
            || !size.squares().all(same_frame)
            || families.len() > FamilySet::BITS as usize - 1
        {
            return None;
        }
        let column = |col| {
            (0..size.rows())
                .rev()
                .map(|row| Square::new(row, col))
                .filter(|&at| !rules.stays(before[at]))
                .collect()
        };
        let columns = (0..size.cols()).map(column).collect();
        let mut target = Target { board, families, census: Vec::new(), columns };
        target.census = target.census_of(board)?;
        Some(target)
    }

    pub fn bit(&self, family: Family) -> Option<usize> {
        self.families.iter().position(|&other| other == family)
    }

    fn census_of(&self, board: &Board) -> Option<Vec<Census>> {
        let mut census = vec![Census::default(); self.families.len()];
        for (_, tile) in board.tiles() {
            census[self.bit(tile.family)?][tile.tier.index()] += 1;
        }
        Some(census)
    }

    /// Whether waves could still turn `board` into the target, and if so what has stopped merging.
    /// `open` gives the families that the `??` on a square may be a white of.
    ///
    /// It never rules out a board that can get there, so what it lets through includes the truth.
    pub fn admits(&self, board: &Board, open: impl Fn(Square) -> FamilySet) -> Option<Settled> {
        let census = self.census_of(board)?;
        let settled = census.iter().zip(&self.census).map(|(now, end)| settled_from(now, end));
        let settled = Settled(settled.collect::<Option<_>>()?);
        self.columns.iter().all(|column| self.column_fits(column, board, &settled, &open)).then_some(settled)
    }

    /// Cells keep their column and their order. Each one stays, rises in tier or vanishes, and drops
    /// land on top. So the cells that last must spell the bottom of the target's column.
    fn column_fits(
        &self,
        column: &[Square],
        board: &Board,
        settled: &Settled,
        open: impl Fn(Square) -> FamilySet,
    ) -> bool {
        let merges = |tile: Tile| self.bit(tile.family).is_some_and(|bit| tile.tier < settled.0[bit]);
        let becomes = |tile: Tile, end: Tile| {
            tile == end || (tile.family == end.family && tile.tier < end.tier && merges(tile))
        };
        // Bit n is set if the cells so far can spell the lowest n cells of the target.
        let mut spelled: u16 = 1;
        for (height, &square) in column.iter().enumerate() {
            let cell = board[square];
            let can_vanish = match cell {
                Cell::Tile(tile) => merges(tile),
                Cell::Unknown => open(square) & settled.merging() != 0,
                Cell::Stone | Cell::Hole => false,
            };
            let can_end_as = |end: Cell| match (cell, end) {
                (Cell::Tile(tile), Cell::Tile(end)) => becomes(tile, end),
                (Cell::Unknown, Cell::Tile(end)) => {
                    self.bit(end.family).is_some_and(|bit| open(square) >> bit & 1 == 1)
                        && becomes(Tile::white(end.family), end)
                }
                _ => cell == end,
            };
            let lasting =
                (0..=height).filter(|&n| spelled >> n & 1 == 1 && can_end_as(self.board[column[n]]));
            spelled = lasting.fold(if can_vanish { spelled } else { 0 }, |next, n| next | 2 << n);
            if spelled == 0 {
                return false;
            }
        }
        true
    }
}

/// Every merge adds a tile one tier up, so counts read from the top tier down only ever grow.
/// The highest tier that is still short is the highest that can be made.
fn settled_from(now: &Census, end: &Census) -> Option<Tier> {
    for tier in Tier::ALL.into_iter().skip(1).rev() {
        match now[tier.index()].cmp(&end[tier.index()]) {
            Ordering::Less => return Some(tier),
            Ordering::Greater => return None,
            Ordering::Equal => {}
        }
    }
    Some(Tier::White)
}
