//! A saved game.

use super::{Marks, board, turn_in_waves};
use crate::follow::Cause;
use crate::lang::{Say, Text, text};
use crate::show::review::{self, Verdict};
use crate::store::journal::JournalEntry;

/// Each change with the hint that stood, the moves made, and where the screen differed from the prediction.
pub fn journal(entries: &[JournalEntry]) -> String {
    let mut lines = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        if let Some((hint, projected)) = entry.hint {
            let outcome = match review::judge(entries, number - 1).verdict {
                Verdict::Followed => text!("; followed", "；已采纳"),
                Verdict::Cost(lost) => {
                    text!("; not followed, which cost about {lost}", "；未采纳，约损失 {lost} 分")
                }
                Verdict::NotJudged(_) => Text::default(),
            };
            let line = text!(
                "Hint: {hint}, for {projected}{outcome}",
                "提示：{hint}，预计 {projected}{outcome}",
                hint = hint,
                outcome = outcome
            );
            lines.push(line.to_string());
        }
        lines.extend(entry.turns.iter().map(|(before, turn)| turn_in_waves(number, before, turn)));
        if entry.cause != Cause::Move {
            lines.push(entry.cause.say().to_string());
        }
        if let Some(expected) = entry.mispredicted() {
            let marks = Marks::of_differences(&expected, &entry.seen);
            lines.push(format!("{}\n{}", text!("  Predicted:", "  预测："), board(&expected, &marks)));
            lines.push(format!(
                "{}\n{}\n",
                text!("  On screen:", "  实际画面："),
                board(&entry.seen, &marks)
            ));
        }
    }
    match entries.last() {
        Some(last) => lines.push(super::standing(&last.seen, last.score_after, last.steps_after)),
        None => lines.push(text!("No move was recorded.", "没有记录到任何走法。").to_string()),
    }
    lines.join("\n")
}
