//! What the screen showed, and how it changed.

use std::collections::BTreeSet;

use crate::game::{Board, Cell, Drops, Family, MAX_STEPS, Move, Position, Rules, Setup, Tier, Tile};

/// A board at rest with `??` in a few cells at most, and what stood beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub board: Board,
    pub counter: Option<u32>,
    /// Next first; empty where there is no preview.
    pub preview: Vec<Option<Tile>>,
}

impl Observation {
    /// Whether the two are the same but for badges.
    pub fn reads_as(&self, other: &Observation) -> bool {
        self.board.same_cells(&other.board)
            && (self.counter, &self.preview) == (other.counter, &other.preview)
    }

    pub fn families(&self) -> BTreeSet<Family> {
        let mut families = self.board.families();
        families.extend(self.preview.iter().flatten().map(|tile| tile.family));
        families
    }

    /// Whether anything differs that was readable both times.
    pub fn differs_from(&self, other: &Observation) -> bool {
        !self.board.same_cells(&other.board) || self.moved_on_from(other)
    }

    /// Whether the counter or the preview says that the game has gone on since `other`.
    pub fn moved_on_from(&self, other: &Observation) -> bool {
        fn clash<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        clash(self.counter, other.counter)
            || self.preview.iter().zip(&other.preview).any(|(&a, &b)| clash(a, b))
    }

    /// The same observation with every cell called by another name.
    pub fn renamed(&self, name: impl Fn(Cell) -> Cell) -> Observation {
        let preview = self.preview.iter().map(|&drop| name(drop.into()).tile()).collect();
        let mut board = self.board.clone();
        self.board.cells().for_each(|(square, cell)| board.put(square, name(cell), self.board.bonus(square)));
        Observation { board, counter: self.counter, preview }
    }

    /// The board as a game with steps to spare, to try moves on. `None` if it holds a match.
    pub(super) fn as_position(&self, rules: Rules, drops: Drops) -> Option<Position> {
        Position::new(Setup { rules, steps: MAX_STEPS, drops, ..Setup::new(self.board.clone()) }).ok()
    }
}

/// Two observations in a row.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Observation,
    pub after: Observation,
    /// The hint that stood in between, and the moves planned after it.
    pub plan: Vec<Move>,
    /// Every family seen in this game.
    pub families: Vec<Family>,
}

impl Change {
    /// The same change with every cell called by another name.
    pub fn renamed(&self, name: &impl Fn(Cell) -> Cell) -> Change {
        let (before, after) = (self.before.renamed(name), self.after.renamed(name));
        let mut families = renamed_families(self.families.iter().copied(), name);
        families.extend(before.families().into_iter().chain(after.families()));
        Change { before, after, plan: self.plan.clone(), families: families.into_iter().collect() }
    }

    /// The steps that the counter says were spent.
    pub fn counted(&self) -> Option<i64> {
        Some(i64::from(self.before.counter?) - i64::from(self.after.counter?))
    }

    pub fn has_unread(&self) -> bool {
        [&self.before, &self.after].iter().any(|seen| !seen.board.unknown().is_empty())
    }

    pub fn cells_changed(&self) -> usize {
        self.after.board.cells().filter(|&(square, cell)| self.before.board.get(square) != Some(cell)).count()
    }

    /// The points of a change that could not be retraced, from the tiles that appeared and left.
    /// Every merge is taken to be of three.
    pub fn estimated_points(&self, rules: &Rules) -> u64 {
        let count = |board: &Board, tile| board.tiles().filter(|&(_, other)| other == tile).count() as i64;
        let mut points = 0;
        for &family in &self.families {
            let mut merges = 0;
            for pair in Tier::ALL.windows(2).rev() {
                let (source, product) = (pair[0], Tile { family, tier: pair[1] });
                let made =
                    count(&self.after.board, product) - count(&self.before.board, product) + 3 * merges;
                if made < 0 && rules.drag && rules.drag_is_free(product.tier) {
                    points += made.unsigned_abs() * rules.drag_points(product, 0);
                }
                merges = made.max(0);
                points += merges as u64 * rules.region_points(Tile { family, tier: source }, 3);
            }
        }
        points
    }
}

/// What the whites of these families are of, after a renaming.
pub fn renamed_families(
    families: impl Iterator<Item = Family>,
    name: &impl Fn(Cell) -> Cell,
) -> BTreeSet<Family> {
    families.filter_map(|family| Some(name(Cell::Tile(Tile::white(family))).tile()?.family)).collect()
}
