//! Advice that has a move, with the position that it is for.

use std::sync::Arc;
use std::time::Duration;

use crate::follow::Follower;
use crate::game::{Move, Position, Turn};
use crate::solver::Advice;

#[derive(Clone, Debug)]
pub struct Hint {
    pub position: Position,
    /// The points earned before this position.
    pub score: u64,
    pub advice: Advice,
    /// What the move does, as far as the known drops tell.
    pub turn: Turn,
    /// Whether the advice is the rest of a kept plan.
    pub is_kept: bool,
    /// The points lost by the move before, if that left a kept plan.
    pub slip_cost: Option<u64>,
    /// Whether the position's steps go back to neither a counter nor the player's word.
    pub steps_are_assumed: bool,
    /// Whether some of `score` was only estimated.
    pub score_is_estimate: bool,
}

impl Hint {
    /// `None` if there is no move to make.
    pub fn new(position: Position, score: u64, advice: Advice) -> Option<Hint> {
        let advice = Advice { exact: advice.exact && position.board().unknown().is_empty(), ..advice };
        let turn = position.clone().play(*advice.moves.first()?).ok()?;
        Some(Hint {
            position,
            score,
            advice,
            turn,
            is_kept: false,
            slip_cost: None,
            steps_are_assumed: false,
            score_is_estimate: false,
        })
    }

    /// Takes back what the search could not know to be only supposed: the steps, the cycle and the score so far.
    pub(super) fn qualify(hint: &mut Arc<Hint>, follower: &Follower) {
        let is_exact = hint.advice.exact && follower.is_sure_of_drops();
        let qualified = (follower.steps_are_assumed(), is_exact, follower.count().score_is_estimate);
        if qualified != (hint.steps_are_assumed, hint.advice.exact, hint.score_is_estimate) {
            let hint = Arc::make_mut(hint);
            (hint.steps_are_assumed, hint.advice.exact, hint.score_is_estimate) = qualified;
        }
    }

    /// The hint of a plan that no search has just made, and that is to gain `gain`.
    pub(super) fn of_plan(
        position: Position,
        score: u64,
        moves: Vec<Move>,
        gain: u64,
        exact: bool,
    ) -> Option<Hint> {
        let (alternatives, simulated, elapsed) = (Vec::new(), 0, Duration::ZERO);
        Hint::new(
            position,
            score,
            Advice { moves, score: gain, exact, goal: None, alternatives, simulated, elapsed },
        )
    }

    /// Whether it plans around cells that could be neither read nor inferred.
    pub fn is_partial(&self) -> bool {
        !self.position.board().unknown().is_empty()
    }

    /// The final score that the advice leads to.
    pub fn projected(&self) -> u64 {
        self.score + self.advice.score
    }

    /// Whether [`Hint::projected`] is sure, both what is to come and what has been.
    pub fn projection_is_exact(&self) -> bool {
        self.advice.exact && !self.score_is_estimate
    }

    /// Each move of the plan with what it does, and the position before it.
    pub fn plan(&self) -> impl Iterator<Item = (Position, Turn)> + '_ {
        self.advice.moves.iter().scan(self.position.clone(), |position, &planned| {
            let before = position.clone();
            Some((before, position.play(planned).ok()?))
        })
    }

    /// The hint that follows from this one, if this one is exact and does not miss its goal.
    pub(super) fn next(&self) -> Option<Hint> {
        let is_final = self.advice.exact && self.advice.goal.is_none_or(|goal| goal.reached);
        let (after, _) = self.plan().nth(1).filter(|_| is_final)?;
        let (position, points) = (Position::new(after.setup().clone()).ok()?, self.turn.points());
        let gain = self.advice.score.checked_sub(points)?;
        let mut next =
            Hint::of_plan(position, self.score + points, self.advice.moves[1..].to_vec(), gain, true)?;
        next.advice.goal = self.advice.goal;
        Some(next)
    }
}
