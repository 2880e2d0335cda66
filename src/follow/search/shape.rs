//! The lines and columns of a board, by the places of its cells in reading order.

use crate::follow::kind::{Cells, KindSet};
use crate::game::{Board, Cell, Family, Rules, Size, Square, Tier, Tile};

#[derive(Debug)]
pub struct Shape {
    pub size: Size,
    /// Every three cells in a line.
    pub lines: Vec<[usize; 3]>,
    /// Each column from the bottom up.
    pub columns: Vec<Vec<usize>>,
}

impl Shape {
    pub fn new(size: Size) -> Shape {
        let line = |start: Square, (down, right): (isize, isize)| {
            let [a, b, c] =
                [0, 1, 2].map(|n| start.step((n * down, n * right)).filter(|&at| size.contains(at)));
            Some([a?, b?, c?].map(|square| size.index(square)))
        };
        let lines = size.squares().flat_map(|start| Square::LINES.map(|direction| line(start, direction)));
        let column = |col| (0..size.rows()).rev().map(|row| row * size.cols() + col).collect();
        Shape { size, lines: lines.flatten().collect(), columns: (0..size.cols()).map(column).collect() }
    }

    pub fn square(&self, cell: usize) -> Square {
        Square::new(cell / self.size.cols(), cell % self.size.cols())
    }

    /// The kinds that would make a run of this line.
    pub fn common(board: &[KindSet], [a, b, c]: [usize; 3]) -> KindSet {
        (board[a] & board[b] & board[c] & KindSet::TILES) - KindSet::of_tier(Tier::Orange)
    }

    /// No board at rest holds a run, so a cell in doubt is not what would complete one.
    pub fn rule_out_runs(&self, board: &mut [KindSet]) {
        for &line in &self.lines {
            let (run, mut open) =
                (Shape::common(board, line), line.into_iter().filter(|&at| board[at].len() > 1));
            if let (Some(cell), None) = (open.next(), open.next()) {
                board[cell] = board[cell] - run;
            }
        }
    }

    /// Where the plain engine lands a merge of `region`.
    pub fn landing(&self, region: Cells, rules: &Rules) -> usize {
        let tile = Cell::Tile(Tile::white(Family::FIRST));
        let mut board =
            Board::from_fn(
                self.size,
                |square| if region.has(self.size.index(square)) { tile } else { Cell::Stone },
            );
        self.size.index(board.merge(rules, &[])[0].landing)
    }
}
