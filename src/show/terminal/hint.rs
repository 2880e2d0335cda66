//! A hint.

use anstyle::Style;

use super::plan::outlook;
use super::{Marks, board};
use crate::advisor::Hint;
use crate::lang::{Text, text};
use crate::show::advice::{gain, what_to_do};

/// The board with the move marked, the move in words, and what it is worth.
pub fn hint(hint: &Hint) -> String {
    let Hint { position, turn, score, .. } = hint;
    let (steps, bold) = (position.steps(), Style::new().bold());
    let steps = if hint.steps_are_assumed {
        text!("{steps} (assumed)", "{steps}（假定）")
    } else {
        Text::verbatim(steps)
    };
    let mut standing =
        text!("Steps left {steps}, score {score}", "剩余步数 {steps}，得分 {score}", steps = steps);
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
    if hint.is_partial() {
        let warning = text!(
            "Partial hint: it plans around {squares}, which cannot be read.",
            "部分提示：{squares} 无法识别，方案避开了这些格子。",
            squares = Text::list(position.board().unknown())
        );
        lines.push(warning.to_string());
    }
    lines.extend(outlook(position, &hint.advice, *score));
    lines.join("\n")
}
