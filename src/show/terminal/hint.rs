//! A hint.

use anstyle::Style;

use super::plan::outlook;
use super::{Marks, board};
use crate::advisor::Hint;
use crate::game::FamilyNames;
use crate::lang::{Text, text};
use crate::show::advice::{gain, what_to_do};
use crate::solver::Advice;

/// The outlook, the board with the move marked, and the move in words. That comes last, where a short terminal
/// still shows it. The board keeps its letters.
pub fn hint(hint: &Hint, names: &FamilyNames) -> String {
    let Hint { position, turn, score, .. } = hint;
    let (steps, bold) = (position.steps(), Style::new().bold());
    let steps = if hint.steps_are_assumed {
        text!("{steps} (assumed)", "{steps}（假定）")
    } else {
        Text::verbatim(steps)
    };
    let points = match hint.score_is_estimate {
        true => text!("about {score}", "约 {score}"),
        false => Text::verbatim(score),
    };
    let mut standing = text!(
        "Steps left {steps}, score {points}",
        "剩余步数 {steps}，得分 {points}",
        steps = steps,
        points = points
    );
    if position.drops().listed().any(|drop| drop.is_some()) {
        let drops = position.drops().tokens().join(" ");
        standing = text!("{standing}, drops {drops}", "{standing}，掉落 {drops}", standing = standing);
    }
    let best = text!("Best move: {action}", "最佳走法：{action}", action = what_to_do(position, turn.played));
    let advice = Advice { exact: hint.projection_is_exact(), ..hint.advice.clone() };
    let mut lines = vec![standing.to_string()];
    lines.extend(outlook(position, &advice, *score).iter().map(|line| names.applied_to(line).to_string()));
    lines.push(board(position.board(), &Marks::of_move(turn.played)));
    let in_play = names.iter().filter(|(family, _)| position.families().contains(family));
    let legend: Vec<String> = in_play.map(|(family, name)| format!("{family} = {name}")).collect();
    lines.extend((!legend.is_empty()).then(|| format!("     {}", legend.join("   "))));
    if hint.is_partial() {
        let warning = text!(
            "Partial hint: it plans around {squares}, which cannot be read.",
            "部分提示：{squares} 无法识别，方案避开了这些格子。",
            squares = Text::list(position.board().unknown())
        );
        lines.push(warning.to_string());
    }
    let best = names.applied_to(&best);
    let last = text!(
        "{bold}{best}{bold:#}, {gain}",
        "{bold}{best}{bold:#}，{gain}",
        best = best,
        gain = gain(position, turn)
    );
    lines.push(last.to_string());
    lines.join("\n")
}
