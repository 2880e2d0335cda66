//! Finding what matches.

use std::collections::BTreeSet;

use super::{Board, Cell, Square, Tile};

/// The ways that a run can lie, in the order in which `highest` breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    Horizontal,
    Vertical,
    Diagonal,
}

/// Each direction as a step away from a run's top cell, or its left cell if it is horizontal.
const DIRECTIONS: [(Direction, (isize, isize)); 4] = [
    (Direction::Horizontal, (0, 1)),
    (Direction::Vertical, (1, 0)),
    (Direction::Diagonal, (1, 1)),
    (Direction::Diagonal, (1, -1)),
];

pub(super) const SHORTEST_RUN: usize = 3;

/// Three or more equal tiles in a line, from the top, or from the left if it is horizontal.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub direction: Direction,
    pub squares: Vec<Square>,
}

/// Runs that share cells, and so merge into one tile.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub tile: Tile,
    pub squares: BTreeSet<Square>,
    pub(super) runs: Vec<Run>,
}

/// Every region on the board, in the reading order of their first cells.
pub(crate) fn regions(board: &Board) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for (tile, run) in runs(board) {
        let squares = run.squares.iter().copied().collect();
        let mut joined = Region { tile, squares, runs: vec![run] };
        let (sharing, apart): (Vec<_>, Vec<_>) =
            regions.into_iter().partition(|other| !other.squares.is_disjoint(&joined.squares));
        for other in sharing {
            joined.squares.extend(other.squares);
            joined.runs.extend(other.runs);
        }
        regions = apart;
        regions.push(joined);
    }
    regions.sort_by_key(|region| region.squares.first().copied());
    regions
}

fn runs(board: &Board) -> Vec<(Tile, Run)> {
    let mut runs = Vec::new();
    for (start, tile) in board.tiles().filter(|(_, tile)| tile.merged().is_some()) {
        let is_same = |square: &Square| board.get(*square) == Some(Cell::Tile(tile));
        for (direction, (down, right)) in DIRECTIONS {
            let has_same = |far: isize| start.step((far * down, far * right)).is_some_and(|at| is_same(&at));
            if has_same(1) && has_same(2) && !has_same(-1) {
                let along = std::iter::successors(Some(start), |square| square.step((down, right)));
                runs.push((tile, Run { direction, squares: along.take_while(is_same).collect() }));
            }
        }
    }
    runs
}
