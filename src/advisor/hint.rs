//! Advice that has a move, with the position that it is for.

use std::time::Duration;

use crate::follow::Facts;
use crate::game::{Move, Position, Setup, Turn};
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
        let advice = advice.no_surer_than(&position);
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

    /// Takes back what the search could not know to be only supposed: the families, the steps, the cycle and
    /// the score so far.
    pub fn qualified(self, facts: &Facts) -> Hint {
        let setup = Setup { unsure: facts.setup.unsure.clone(), ..self.position.setup().clone() };
        let position = Position::new(setup).unwrap_or(self.position);
        let advice = if facts.is_certain { self.advice } else { self.advice.into_guess(&position) };
        let (steps_are_assumed, score_is_estimate) = (facts.steps_are_assumed, facts.count.score_is_estimate);
        Hint { position, advice, steps_are_assumed, score_is_estimate, ..self }
    }

    /// The hint of a plan that no search has just made, and that is to gain `gain`.
    pub fn of_plan(position: Position, score: u64, moves: Vec<Move>, gain: u64, exact: bool) -> Option<Hint> {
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
    pub fn next(&self) -> Option<Hint> {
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
