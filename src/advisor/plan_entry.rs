//! A kept plan that is read and replayed only once a board has been found in it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::game::{Board, Cell, Plan, Tile};

/// In a pattern, a cell without a tile, and the first kind. Further kinds follow in ASCII.
const NO_TILE: u8 = b'.';
const FIRST_KIND: u8 = b'0';
/// Kinds past so many share the last character.
const KINDS: usize = 75;

/// Cheap to clone, and equal only to its clones.
#[derive(Clone)]
pub struct PlanEntry(Arc<Parts>);

struct Parts {
    patterns: String,
    open: Box<dyn Fn() -> Option<Plan> + Send + Sync>,
    plan: OnceLock<Option<Plan>>,
}

impl PlanEntry {
    /// `patterns` are those of the plan that `open` gives.
    pub fn new(patterns: String, open: impl Fn() -> Option<Plan> + Send + Sync + 'static) -> PlanEntry {
        PlanEntry(Arc::new(Parts { patterns, open: Box::new(open), plan: OnceLock::new() }))
    }

    /// A line for the board before each move, with its kinds numbered as they appear. That holds under any letters.
    pub fn patterns(plan: &Plan) -> String {
        let mut patterns = String::new();
        for (position, _) in plan.turns() {
            let mut kinds: Vec<Tile> = Vec::new();
            let mut number = |tile: Tile| {
                let known = kinds.iter().position(|&kind| kind == tile);
                kinds.extend(known.is_none().then_some(tile));
                FIRST_KIND + known.unwrap_or(kinds.len() - 1).min(KINDS) as u8
            };
            patterns.extend(
                position
                    .board()
                    .cells()
                    .map(|(_, cell)| char::from(cell.tile().map_or(NO_TILE, &mut number))),
            );
            patterns.push('\n');
        }
        patterns
    }

    /// The plan, if it may pass through `board`.
    pub fn through(&self, board: &Board) -> Option<&Plan> {
        let cells: Vec<Cell> = board.cells().map(|(_, cell)| cell).collect();
        let is_found = self.0.patterns.lines().any(|pattern| fits(pattern, &cells));
        is_found.then(|| self.0.plan.get_or_init(&self.0.open).as_ref())?
    }

    pub fn plan_if_opened(&self) -> Option<&Plan> {
        self.0.plan.get()?.as_ref()
    }
}

/// Whether cells that the pattern has alike are alike, as far as they are read.
fn fits(pattern: &str, cells: &[Cell]) -> bool {
    let mut kinds = [None; KINDS];
    let agrees = |(mark, &cell): (u8, &Cell)| match (mark, cell.tile()) {
        _ if cell == Cell::Unknown => true,
        (NO_TILE, tile) | (_, tile @ None) => mark == NO_TILE && tile.is_none(),
        (_, Some(tile)) => kinds
            .get_mut(usize::from(mark.wrapping_sub(FIRST_KIND)))
            .is_none_or(|kind| *kind.get_or_insert(tile) == tile),
    };
    pattern.len() == cells.len() && pattern.bytes().zip(cells).all(agrees)
}

impl PartialEq for PlanEntry {
    fn eq(&self, other: &PlanEntry) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for PlanEntry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.plan_if_opened().fmt(out)
    }
}

#[cfg(test)]
impl From<Plan> for PlanEntry {
    fn from(plan: Plan) -> PlanEntry {
        let entry = PlanEntry::new(PlanEntry::patterns(&plan), || None);
        entry.0.plan.get_or_init(|| Some(plan));
        entry
    }
}
