//! The drop cycles of boards that were played before.

use serde::{Deserialize, Serialize};

use crate::game::{Board, Drops, parse_drop};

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
    /// Its board, if that has the kinds of `board` in the same cells. Letters do not count, since tiles may have
    /// been renamed or linked since. Nor do badges: one picture may show a badge that another hides.
    fn board_like(&self, board: &Board) -> Option<Board> {
        self.grid.join("\n").parse().ok().filter(|ours: &Board| ours.same_pattern(board))
    }
}

impl Cycles {
    /// The cycle that was learnt when a game last started on `board`, with that board in the cycle's letters.
    pub fn recall(&self, board: &Board) -> Option<(Board, Drops)> {
        let (ours, known) = self.0.iter().find_map(|known| Some((known.board_like(board)?, known)))?;
        let drops: Option<Vec<_>> = known.drops.iter().map(|token| parse_drop(token).ok()).collect();
        Some((ours, Drops::repeating(drops?)))
    }

    /// The same in the letters of `board`. A drop that the board does not show is `??`, unless no letter differs.
    pub fn recall_as_on(&self, board: &Board) -> Option<Drops> {
        let (ours, drops) = self.recall(board)?;
        let shown =
            |tile| ours.tiles().filter(|it| it.1 == tile).find_map(|(square, _)| board[square].tile());
        let is_as_stored = ours.tiles().all(|(_, tile)| shown(tile).is_none_or(|now| now == tile));
        Some(Drops::repeating(
            drops.listed().map(|drop| drop.and_then(shown).or(drop.filter(|_| is_as_stored))),
        ))
    }

    /// `None` forgets it.
    pub fn remember(&mut self, board: &Board, cycle: Option<&Drops>) {
        self.0.retain(|other| other.board_like(board).is_none());
        self.0.splice(..0, cycle.map(|cycle| Remembered { grid: board.rows(), drops: cycle.tokens() }));
        self.0.truncate(MOST_CYCLES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_recalled_under_any_letters_and_badges_but_not_for_other_tiles() {
        let board = |top: &str| format!("{top}\nB1 A1 B1\nA2 B2 A2").parse::<Board>().unwrap();
        let drops = ["A1", "B1"].map(|token| parse_drop(token).unwrap());
        let mut cycles = Cycles::default();
        cycles.remember(&board("A1+2 B1 A1"), Some(&Drops::new(&drops, 2).unwrap()));
        assert_eq!(cycles.recall_as_on(&board("A1 B1+7 A1")).unwrap().tokens(), ["A1", "B1"]);
        let renamed = "K1 A1 K1\nA1 K1 A1\nB2 K2 B2".parse().unwrap();
        assert_eq!(cycles.recall_as_on(&renamed).unwrap().tokens(), ["K1", "A1"]);
        assert_eq!(cycles.recall(&board("A1+2 B1 C1")), None);
        cycles.remember(&board("A1 B1 A1"), None);
        assert_eq!(cycles, Cycles::default());
    }
}
