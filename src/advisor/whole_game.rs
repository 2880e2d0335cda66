//! The game from its first board, as a plan to keep.

use super::hint::Hint;
use crate::follow::{Followed, Follower};
use crate::game::{Goal, Move, Plan, Position, Setup};

pub struct WholeGame {
    /// The goal as it was at the first board.
    goal: Option<Goal>,
    /// Whether every drop was known at the first board, so that no move was chosen blind.
    pub was_foreseen: bool,
    /// The moves seen. They are a guess where one could not be traced, so they are replayed before use.
    moves: Vec<Move>,
    steps_spent: u32,
    /// The best plan that this game has offered to be kept.
    offered: Option<Plan>,
}

impl WholeGame {
    pub fn new(first: &Follower, goal: Option<Goal>) -> WholeGame {
        let was_foreseen = first.position().is_ok_and(|position| position.drops_are_known());
        WholeGame { goal, was_foreseen, moves: Vec::new(), steps_spent: 0, offered: None }
    }

    pub fn go_on(&mut self, before: &Follower, after: &Follower, followed: &Followed) {
        self.moves.extend(followed.turns.iter().map(|turn| turn.played));
        self.steps_spent += before.steps().saturating_sub(after.steps());
    }

    /// The first board with all that has been learnt since, if that is every drop.
    pub fn first_position(&self, follower: &Follower) -> Option<Position> {
        let setup = Setup {
            board: follower.first_board().clone(),
            rules: follower.theory().rules,
            steps: follower.steps() + self.steps_spent,
            drops: follower.opening_cycle().unwrap_or_default(),
            goal: self.goal,
            unsure: Default::default(),
        };
        Position::new(setup).ok().filter(Position::drops_are_known)
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The moves played and then those of `hint`, if they make a whole game that is better than any offered yet.
    pub fn offer(&mut self, follower: &Follower, hint: &Hint) -> Option<Plan> {
        // Replaying takes milliseconds, which most hints need not wait for.
        if self.goal.is_none() && self.offered.as_ref().is_some_and(|best| best.score() >= hint.projected()) {
            return None;
        }
        let plan = Plan::new(self.first_position(follower)?, &[&self.moves[..], &hint.advice.moves].concat())
            .ok()?;
        let is_whole = if self.goal.is_some() { plan.reaches_goal() } else { plan.end().steps() == 0 };
        let is_news = is_whole && self.offered.as_ref().is_none_or(|offered| plan.beats(offered));
        is_news.then(|| self.offered.insert(plan).clone())
    }
}
