//! What a move did.

use super::{Marks, board};
use crate::game::{Board, Position, Turn, Wave};
use crate::lang::text;
use crate::show::advice::merged;

/// The move on the board before it, then each wave with its regions, landing cells and points.
pub fn turn_in_waves(number: usize, before: &Position, turn: &Turn) -> String {
    let points = turn.points();
    let mut lines = vec![
        text!(
            "Move {number}: {played}, +{points}",
            "第 {number} 手：{played}，+{points}",
            played = turn.played
        )
        .to_string(),
        board(before.board(), &Marks::of_move(turn.played)),
    ];
    if turn.drag_points > 0 || turn.free {
        let points = turn.drag_points;
        lines.push(match turn.free {
            true => text!(
                "  Dragged out for {points}, and the step is given back",
                "  拖出得 {points} 分，不消耗步数"
            )
            .to_string(),
            false => text!("  Dragged out for {points}", "  拖出得 {points} 分").to_string(),
        });
    }
    lines.extend(waves(&turn.waves));
    lines.join("\n") + "\n"
}

pub fn waves(waves: &[Wave]) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, wave) in (1..).zip(waves) {
        let points = wave.points();
        lines.push(text!("  Wave {number}: +{points}", "  第 {number} 轮合成：+{points}").to_string());
        lines.push(board(&wave.before, &Marks::of_merges(&wave.merges)));
        lines.extend(wave.merges.iter().map(|merge| format!("    {}", merged(merge))));
    }
    lines
}

/// The board, score and steps that a game has come to.
pub fn standing(last: &Board, score: u64, steps: u32) -> String {
    let totals = text!("Score {score}, steps left {steps}", "得分 {score}，剩余步数 {steps}");
    format!("{}\n{totals}", board(last, &Marks::default()))
}
