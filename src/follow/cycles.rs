//! The drop cycles of boards that were played before.

use serde::{Deserialize, Serialize};

use crate::game::{Board, Drops, Tile, parse_drop};

/// 消除王 sets one board a period, so this is years of them.
const MOST_CYCLES: usize = 200;

/// The newest first. As JSON it is `cycles.json`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycles(Vec<Remembered>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Remembered {
    grid: Vec<String>,
    drops: Vec<String>,
}

impl Remembered {
    fn is_of(&self, rows: &[String]) -> bool {
        fn names(row: &str) -> impl Iterator<Item = Option<&str>> {
            row.split_whitespace().map(|token| token.split('+').next())
        }
        self.grid.len() == rows.len() && self.grid.iter().zip(rows).all(|(a, b)| names(a).eq(names(b)))
    }
}

impl Cycles {
    /// What was learnt of the cycle when a game last started on `board`. Badges do not count: they are
    /// small, so one picture may show a badge that another hides.
    pub fn recall(&self, board: &Board) -> Option<Vec<Option<Tile>>> {
        let rows = board.rows();
        let known = self.0.iter().find(|known| known.is_of(&rows))?;
        known.drops.iter().map(|token| parse_drop(token).ok()).collect()
    }

    /// `None` forgets it.
    pub fn remember(&mut self, board: &Board, cycle: Option<&Drops>) {
        let grid = board.rows();
        self.0.retain(|other| !other.is_of(&grid));
        self.0.splice(..0, cycle.map(|cycle| Remembered { grid, drops: cycle.tokens() }));
        self.0.truncate(MOST_CYCLES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_recalled_whatever_badges_were_read_but_not_for_other_tiles() {
        let board = |top: &str| format!("{top}\nB1 A1 B1\nA2 B2 A2").parse::<Board>().unwrap();
        let drops = ["A1", "B1"].map(|token| parse_drop(token).unwrap());
        let mut cycles = Cycles::default();
        cycles.remember(&board("A1+2 B1 A1"), Some(&Drops::new(&drops, 2).unwrap()));
        assert_eq!(cycles.recall(&board("A1 B1+7 A1")), Some(drops.to_vec()));
        assert_eq!(cycles.recall(&board("A1+2 B1 C1")), None);
        cycles.remember(&board("A1 B1 A1"), None);
        assert_eq!(cycles, Cycles::default());
    }
}
