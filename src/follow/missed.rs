//! Searching for several unhinted moves that went by unseen, where all the drops are known.

use std::collections::BTreeMap;

use super::observation::Change;
use crate::game::{Board, Drops, Move, Position, Rules, Tile};

/// The boards kept after each move. One costs some 600 moves on the plain engine, or about 2 ms.
const KEPT: usize = 100;
/// Past this, cascades have left too little of the boards between to steer by.
const MOST_MOVES: i64 = 4;

/// Moves that cost what the counter says and give `change`, if a search by likeness comes upon them.
pub fn missed_moves(change: &Change, rules: Rules, drops: Drops) -> Option<Vec<Move>> {
    let spent = change.counted().filter(|spent| (2..=MOST_MOVES).contains(spent) && drops.fully_known())?;
    let start = change.before.as_position(rules, drops)?;
    let (target, steps_left) = (&change.after, start.steps() - spent as u32);
    let wanted = counts(&target.board);
    let mut layer: Vec<(Position, Vec<Move>)> = vec![(start, Vec::new())];
    // A free drag among them is one move more than the counter shows.
    for _ in 0..=spent {
        let mut next: Vec<(usize, usize, Move)> = Vec::new();
        for (parent, (position, moves)) in layer.iter().enumerate() {
            for played in position.legal_moves() {
                let mut after = position.clone();
                let Ok(turn) = after.play(played) else { continue };
                let has_arrived = after.steps() == steps_left
                    && after.board().same_cells(&target.board)
                    && after.drops().knowing(&target.preview).is_some();
                if has_arrived {
                    return Some([&moves[..], &[played]].concat());
                }
                if after.steps() >= steps_left {
                    // Most swaps merge nothing and look alike, and would crowd out those that players make.
                    let idle = if turn.points() == 0 { target.board.size().area() } else { 0 };
                    next.push((idle + distance(after.board(), &target.board, &wanted), parent, played));
                }
            }
        }
        next.sort_by_key(|(distance, ..)| *distance);
        let child = |&(_, parent, played): &(usize, usize, Move)| {
            let (mut position, mut moves) = layer[parent].clone();
            moves.push(played);
            position.play(played).ok().map(|_| (position, moves))
        };
        layer = next.iter().take(KEPT).filter_map(child).collect();
    }
    None
}

/// The cells that differ, and the tiles too many or too few, which a fall does not change.
fn distance(board: &Board, target: &Board, wanted: &BTreeMap<Tile, i32>) -> usize {
    let mut lacking = wanted.clone();
    board.tiles().for_each(|(_, tile)| *lacking.entry(tile).or_default() -= 1);
    let miscounted = lacking.iter().map(|(tile, count)| count.unsigned_abs() as usize * tile.tier.index());
    board.cells().filter(|&(square, cell)| target[square] != cell).count() + miscounted.sum::<usize>()
}

fn counts(board: &Board) -> BTreeMap<Tile, i32> {
    let mut counts = BTreeMap::new();
    board.tiles().for_each(|(_, tile)| *counts.entry(tile).or_default() += 1);
    counts
}
