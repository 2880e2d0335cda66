//! A hint, and a whole plan.

use anstyle::Style;

use super::{Marks, board};
use crate::advisor::Hint;
use crate::lang::text;
use crate::show::advice::{gain, projection, what_to_do};

/// The board with the move marked, the move in words, and what it is worth.
pub fn hint(hint: &Hint) -> String {
    let Hint { position, turn, score, .. } = hint;
    let (steps, bold) = (position.steps(), Style::new().bold());
    let mut standing = text!("Steps left {steps}, score {score}", "剩余步数 {steps}，得分 {score}");
    if position.drops().listed().any(|drop| drop.is_some()) {
        let drops = position.drops().tokens().join(" ");
        standing = text!("{standing}, drops {drops}", "{standing}，掉落 {drops}", standing = standing);
    }
    let best = text!("Best move: {action}", "最佳走法：{action}", action = what_to_do(position, turn.played));
    let mut lines = vec![
        standing.to_string(),
        board(position.board(), &Marks::of_move(turn.played)),
        format!("{bold}{best}{bold:#}"),
        format!("  {}", gain(turn)),
    ];
    lines.extend(outlook(hint));
    lines.join("\n")
}

/// Every move of the plan on the board that it is made on.
pub fn plan(hint: &Hint) -> String {
    let mut lines = Vec::new();
    for (number, (before, turn)) in (1..).zip(hint.plan()) {
        let (steps, total) = (before.steps(), before.score() + turn.points());
        let (action, gain) = (what_to_do(&before, turn.played), gain(&turn));
        let heading = text!("{number}. {action}", "{number}. {action}", action = action);
        let worth = text!(
            "   {gain}; total {total}; steps before it {steps}",
            "   {gain}；累计 {total}；走之前剩余步数 {steps}",
            gain = gain
        );
        lines.push(format!("{heading}\n{worth}\n{}\n", board(before.board(), &Marks::of_move(turn.played))));
    }
    lines.extend(outlook(hint));
    lines.join("\n")
}

fn outlook(hint: &Hint) -> Vec<String> {
    let mut lines = vec![projection(&hint.position, hint.projected(), hint.advice.exact).to_string()];
    if !hint.advice.alternatives.is_empty() {
        lines.push(text!("Other first moves:", "其他走法：").to_string());
    }
    for other in &hint.advice.alternatives {
        let score = hint.score + other.score;
        lines.push(
            text!("  {first}, about {score}", "  {first}，约 {score}", first = other.first).to_string(),
        );
    }
    lines
}
