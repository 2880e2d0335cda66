//! Several moves that went by unseen. They can be retraced only where their drops are known.

use std::sync::Arc;

use super::change::Change;
use super::explanation::{Cause, Explanation, Step};
use crate::follow::costs::Cost;
use crate::follow::kind::{Kind, KindSet};
use crate::follow::search::{Account, Start};
use crate::game::Move;

/// The boards kept after each move. One costs about a third of a millisecond.
const KEPT: usize = 150;
/// Past this, cascades have left too little of the boards between to steer by.
const MOST_MOVES: i64 = 4;

/// Moves in a row.
type Path = Vec<Arc<Account>>;

impl Change<'_> {
    pub(super) fn missed_moves(&self, from: &Explanation, cost: Cost) -> Vec<Explanation> {
        let plan: Vec<Move> = self.rest.advised.iter().flat_map(|it| &it.moves).map(|it| it.0).collect();
        let mut planned = Path::new();
        for &played in &plan {
            let Some(account) = self.play(from, &planned, &[played]).pop() else { break };
            planned.push(Arc::new(account));
            if planned.len() > 1 && self.has_arrived(from, &planned) {
                return vec![self.after_path(from, &planned, cost, false)];
            }
        }
        // A free drag among them is one move more than the counter shows.
        let spent = self.spent(from).unwrap_or(1);
        let is_possible =
            (0..=MOST_MOVES).contains(&spent) && from.drops.first().is_some_and(|it| it.len() == 1);
        let mut layer = vec![Path::new()];
        for made in (0..=spent.max(1) as usize).filter(|_| is_possible) {
            let mut next: Vec<(usize, Path)> = Vec::new();
            for path in &layer {
                let board = path.last().map_or(&from.last.board, |last| &last.after);
                let moves = self.search(0).moves(board, Some(&self.target(None)));
                for account in self.play(from, path, &moves) {
                    let distance = self.distance(&account.after);
                    let path = [&path[..], &[Arc::new(account)]].concat();
                    if path.len() > 1 && self.has_arrived(from, &path) {
                        return vec![self.after_path(from, &path, cost, true)];
                    } else if self.seen.counter.is_none() || i64::from(steps_of(&path)) <= spent {
                        next.push((distance, path));
                    }
                }
            }
            next.sort_by_key(|(distance, _)| *distance);
            layer = next.into_iter().take(KEPT).map(|(_, path)| path).collect();
            // A player is likeliest to have begun as planned, however far from the board in view that led.
            layer.splice(..0, planned.get(..=made).map(<[_]>::to_vec));
        }
        Vec::new()
    }

    /// What each of `moves` does after `path`, where nothing about that is in doubt.
    fn play(&self, from: &Explanation, path: &Path, moves: &[Move]) -> Vec<Account> {
        let mut start = self.start(from);
        if let Some(last) = path.last() {
            start = Start { board: &last.after, badges: &[], holes: last.holes, ..start };
            start.queue.drops = &last.drops;
        }
        self.search(usize::MAX).accounts(start, None, moves, |_| true, usize::MAX).accounts
    }

    fn has_arrived(&self, from: &Explanation, path: &Path) -> bool {
        let fits = |ours: &[KindSet], shown: &[KindSet]| ours.iter().zip(shown).all(|(a, b)| a.meets(*b));
        let last = &path[path.len() - 1];
        self.miscount(from, steps_of(path)) == 0
            && fits(&last.after, &self.seen.cells)
            && fits(&last.drops, &self.seen.preview)
    }

    /// The cells that differ, and the tiles too many or too few, which a fall does not change.
    fn distance(&self, board: &[KindSet]) -> usize {
        let mut lacking = [0i32; Kind::COUNT];
        for (cells, sign) in [(&self.seen.cells[..], 1), (board, -1)] {
            cells.iter().filter_map(|cell| cell.only()).for_each(|kind| lacking[kind.index()] += sign);
        }
        let weight = |kind: Kind| kind.tier().map_or(0, |tier| tier.index());
        let miscounted =
            self.kinds.known.kinds().map(|kind| lacking[kind.index()].unsigned_abs() as usize * weight(kind));
        board.iter().zip(&self.seen.cells).filter(|(ours, shown)| !ours.meets(**shown)).count()
            + miscounted.sum::<usize>()
    }

    /// Moves that were searched for are one way of several to get there, so their points are an estimate.
    fn after_path(&self, from: &Explanation, path: &Path, cost: Cost, is_estimate: bool) -> Explanation {
        let last = &path[path.len() - 1];
        let step = Step {
            cause: Some(Cause::Skipped),
            turns: path.iter().map(|it| it.turn.clone()).collect(),
            drawn: path.iter().flat_map(|it| it.drawn.clone()).collect(),
            board: last.after.iter().zip(&self.seen.cells).map(|(&ours, &shown)| ours & shown).collect(),
            holes: last.holes,
            is_estimate: is_estimate || from.last.is_estimate,
            ..self.step_from(from, &Arc::new(from.last.clone()))
        };
        self.previewed(Explanation {
            drops: last.drops.clone(),
            drawn: from.drawn.map(|drawn| drawn + step.drawn.len()),
            points: from.points + step.turns.iter().map(|turn| self.plain_points(turn)).sum::<u64>(),
            ..self.extended(from, step.clone(), steps_of(path), cost)
        })
    }
}

fn steps_of(path: &Path) -> u32 {
    path.iter().filter(|it| !it.turn.is_free).count() as u32
}
