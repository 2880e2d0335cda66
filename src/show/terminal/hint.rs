//! A hint.

use anstyle::Style;

use super::plan::outlook;
use super::{Marks, board};
use crate::advisor::Hint;
use crate::lang::text;
use crate::show::advice::{gain, what_to_do};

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
    lines.extend(outlook(position, &hint.advice, *score));
    lines.join("\n")
}
