//! A whole plan, and what it comes to.

use super::{Marks, board};
use crate::game::{Plan, Position};
use crate::lang::{Text, text};
use crate::show::advice::{gain, no_move, projection, what_to_do};
use crate::show::plan::{army, goal_outcome};
use crate::solver::Advice;

/// Every move of the plan on the board that it is made on. `replay --moves` reads this back.
pub fn plan(position: &Position, advice: &Advice) -> String {
    if advice.moves.is_empty() {
        let is_reached = advice.goal.is_some_and(|goal| goal.seems_reached);
        return goal_outcome(position, advice)
            .filter(|_| is_reached)
            .unwrap_or_else(|| no_move(position))
            .to_string();
    }
    let mut lines = Vec::new();
    for (number, (before, turn)) in (1..).zip(Plan::while_legal(position.clone(), &advice.moves).turns()) {
        let (steps, total) = (before.steps(), before.score() + turn.points());
        let worth = text!(
            "   {gain}; total {total}; steps before it {steps}",
            "   {gain}；累计 {total}；走之前剩余步数 {steps}",
            gain = gain(&before, &turn)
        );
        let (action, marks) = (what_to_do(&before, turn.played), Marks::of_move(turn.played));
        lines.push(format!("{number}. {action}\n{worth}\n{}\n", board(before.board(), &marks)));
    }
    lines.extend(outlook(position, advice, 0).iter().map(ToString::to_string));
    lines.join("\n")
}

/// What `advice` leads to in a game that has earned `score` so far, and the other first moves.
pub(super) fn outlook(position: &Position, advice: &Advice, score: u64) -> Vec<Text> {
    let mut lines = vec![projection(position, score + advice.score, advice.exact)];
    lines.extend(army(&Plan::while_legal(position.clone(), &advice.moves)));
    lines.extend(goal_outcome(position, advice));
    if !advice.alternatives.is_empty() {
        lines.push(text!("Other first moves:", "其他走法："));
    }
    for other in &advice.alternatives {
        let score = score + other.score;
        lines.push(text!("  {first}, about {score}", "  {first}，约 {score}", first = other.first));
    }
    lines
}
