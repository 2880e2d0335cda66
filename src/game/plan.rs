//! Moves that are known to be legal from a position, and what they come to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::moves::Move;
use super::position::{IllegalMove, Position};
use super::tile::Tile;
use super::turn::Turn;

/// A game and moves to play in it. One can only be made by replaying them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    start: Position,
    moves: Vec<Move>,
    end: Position,
    collected: BTreeMap<Tile, u32>,
    /// Whether the goal is reached before anything unknown has dropped in.
    reaches_goal: bool,
}

impl Plan {
    /// Refuses the first illegal move, with its index.
    pub fn new(start: Position, moves: &[Move]) -> Result<Plan, (usize, IllegalMove)> {
        let mut plan = Plan::empty(start);
        for (index, &played) in moves.iter().enumerate() {
            plan.push(played).map_err(|illegal| (index, illegal))?;
        }
        Ok(plan)
    }

    /// `moves` as far as they are legal.
    pub fn while_legal(start: Position, moves: &[Move]) -> Plan {
        let mut plan = Plan::empty(start);
        moves.iter().all(|&played| plan.push(played).is_ok());
        plan
    }

    fn empty(start: Position) -> Plan {
        let reaches_goal = start.goal().is_some_and(|goal| goal.is_reached());
        Plan { end: start.clone(), start, moves: Vec::new(), collected: BTreeMap::new(), reaches_goal }
    }

    fn push(&mut self, played: Move) -> Result<(), IllegalMove> {
        let goal = self.end.goal().filter(|_| !self.draws_unknown());
        let turn = self.end.play(played)?;
        self.reaches_goal |= goal.is_some_and(|goal| goal.surely_after(&turn).is_reached());
        for (tile, count) in turn.collected() {
            *self.collected.entry(tile).or_default() += count;
        }
        self.moves.push(played);
        Ok(())
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn end(&self) -> &Position {
        &self.end
    }

    /// The points that the moves earn.
    pub fn score(&self) -> u64 {
        self.end.score() - self.start.score()
    }

    /// How many tiles of each kind the moves collect.
    pub fn collected(&self) -> &BTreeMap<Tile, u32> {
        &self.collected
    }

    /// Whether there is a goal, and the moves reach it whatever the unknown drops are.
    pub fn reaches_goal(&self) -> bool {
        self.reaches_goal
    }

    /// A `??` never leaves the board, so one that dropped in is still there at the end.
    fn draws_unknown(&self) -> bool {
        self.end.board().unknown().len() > self.start.board().unknown().len()
    }

    /// Whether the real game will bear the plan out: its start is certain, and it meets no `??`, or only
    /// once its goal is reached.
    pub fn is_certain(&self) -> bool {
        self.start.is_certain() && (self.reaches_goal || !self.draws_unknown())
    }

    /// Whether it goes as far as a search wanted, and not only up to the first unknown drop.
    pub fn is_whole(&self) -> bool {
        self.end.steps() == 0 || self.reaches_goal || self.start.drops_are_known()
    }

    /// Of two plans for one game, the better reaches the goal, in fewer moves, and then scores more.
    pub fn beats(&self, other: &Plan) -> bool {
        let merit = |plan: &Plan| (plan.reaches_goal.then_some(Reverse(plan.moves.len())), plan.score());
        merit(self) > merit(other)
    }

    /// What each move does, with the position before it.
    pub fn turns(&self) -> impl Iterator<Item = (Position, Turn)> + '_ {
        self.moves.iter().scan(self.start.clone(), |position, &played| {
            Some((position.clone(), position.play(played).ok()?))
        })
    }
}
