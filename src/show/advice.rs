//! Advice in words and as JSON, for the terminal and the page alike.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::plan::{goal_json, outcome_json};
use crate::advisor::{Event, Hint, Waiting};
use crate::game::{Cell, Merge, Move, Position, Square, Tile, Turn, regions};
use crate::lang::Say;
use crate::lang::{Text, text};

/// The move, with the tiles that it touches.
pub fn what_to_do(position: &Position, played: Move) -> Text {
    let board = position.board();
    match played {
        Move::Swap(a, b) => text!(
            "swap {a} {b} ({first} with {second})",
            "交换 {a}（{first}）和 {b}（{second}）",
            a = a,
            b = b,
            first = board[a],
            second = board[b]
        ),
        Move::Drag(square) => text!(
            "drag {square} ({tile}) off the board",
            "拖出 {square}（{tile}）",
            square = square,
            tile = board[square]
        ),
    }
}

/// Whether one more swap would merge a tile that `played` has moved, with a step left for it.
fn sets_up_a_merge(before: &Position, played: Move) -> bool {
    let mut after = before.clone();
    if after.play(played).is_err() || after.steps() == 0 {
        return false;
    }
    let board = after.board();
    played.squares().into_iter().any(|moved| {
        let is_near =
            |square: Square| square.row.abs_diff(moved.row).max(square.col.abs_diff(moved.col)) <= 2;
        let (alike, unlike): (Vec<_>, Vec<_>) =
            board.tiles().map(|(square, _)| square).partition(|&square| board[square] == board[moved]);
        let merges = |source: Square, target: Square| {
            let mut board = board.clone();
            board.swap(source, target);
            regions(&board)
                .iter()
                .any(|region| region.squares.contains(&moved) && region.squares.contains(&target))
        };
        // Of two tiles, one is not needed where it lies.
        let sources = || alike.iter().filter(|&&source| source != moved).take(2);
        unlike.into_iter().any(|target| is_near(target) && sources().any(|&source| merges(source, target)))
    })
}

/// What a move earns in the position `before` it, as far as the known drops tell.
pub fn gain(before: &Position, turn: &Turn) -> Text {
    let (points, waves) = (turn.points(), turn.waves.len());
    let gain = match (turn.played, waves) {
        (Move::Swap(..), 0) if sets_up_a_merge(before, turn.played) => {
            return text!("no points now; it sets up a later merge", "这一步不得分，是为后面的合成做准备");
        }
        (Move::Swap(..), 0) => return text!("no points now", "这一步不得分"),
        (_, 0) => text!("+{points}", "+{points} 分"),
        (_, 1) => text!("+{points} in 1 wave", "+{points} 分，1 轮合成"),
        _ => text!("+{points} in {waves} waves", "+{points} 分，{waves} 轮合成"),
    };
    let gain = if turn.free {
        text!("{gain}, and the step is given back", "{gain}，不消耗步数", gain = gain)
    } else {
        gain
    };
    match turn.drops().any(|drop| drop == Cell::Unknown) {
        true => text!("{gain} (unknown drops may add more)", "{gain}（未知的掉落可能带来更多）", gain = gain),
        false => gain,
    }
}

/// A final score, and how far it can be trusted.
pub fn projection(position: &Position, projected: u64, exact: bool) -> Text {
    let score = match exact {
        true => text!("Final score {projected} (exact)", "最终得分 {projected}（精确）"),
        false => text!("Final score about {projected} (an estimate)", "最终得分约 {projected}（估计）"),
    };
    match position.rules().preset.score_is_proxy() {
        true => text!(
            "{score}; in this mode the score is a proxy for the army's strength",
            "{score}；此模式的分数只是阵容强度的参考",
            score = score
        ),
        false => score,
    }
}

/// The projected score as pictures show it.
pub fn caption(projected: u64, exact: bool) -> String {
    format!("{}{projected}", if exact { "" } else { "~" })
}

/// Why advice has no move.
pub fn no_move(position: &Position) -> Text {
    match position.steps() {
        0 => text!("No steps are left, so there is no move to make.", "剩余步数为 0，没有可走的棋。"),
        _ if position.legal_moves().is_empty() => {
            text!("No move can be made on this board.", "这个沙盘上无棋可走。")
        }
        _ => text!("Nothing more can be scored on this board.", "这个沙盘上已无法再得分。"),
    }
}

/// What to say of a screenshot whose tiles were worked out from it alone.
pub fn guessed() -> Text {
    text!(
        "These tiles were never taught, so which are of one family is a guess. `zhaohe teach` keeps or corrects the names.",
        "这些棋子没有学习过，家族之间的对应关系是推测的。可用 `zhaohe teach` 保存或更正名称。"
    )
}

/// What to say of a board on which these kinds' families are guesses.
pub fn unsure(kinds: &BTreeSet<Tile>) -> Text {
    text!(
        "Which white each of {kinds} comes from is a guess, so nothing here is exact. A game under `zhaohe watch` shows it, or `zhaohe teach --labels` says it.",
        "{kinds} 分别属于哪个家族是推测的，因此结果不是精确的。用 `zhaohe watch` 看一局即可确定，也可用 `zhaohe teach --labels` 标明。",
        kinds = Text::list(kinds.iter().map(Text::verbatim))
    )
}

/// The JSON of `watch`, for the events that are results.
pub fn event_json(event: &Event) -> Option<Value> {
    match event {
        Event::Hint(hint) => Some(hint_json(hint)),
        Event::Resumed => Some(json!({"event": "resumed"})),
        Event::Waiting(reason @ Waiting::GameOver { score }) => {
            Some(json!({"event": "waiting", "reason": reason.say().en, "score": score}))
        }
        Event::Waiting(reason) => Some(json!({"event": "waiting", "reason": reason.say().en})),
        Event::Notice(_) => None,
    }
}

fn hint_json(hint: &Hint) -> Value {
    let mut object = json!({
        "event": if hint.is_partial() { "partial" } else { "hint" },
        "grid": hint.position.board().rows(),
        "move": hint.turn.played.to_string(),
        "score": hint.score,
        "score_estimated": hint.score_is_estimate,
        "projected": hint.projected(),
        "exact": hint.advice.exact,
        "steps": hint.position.steps(),
        "steps_assumed": hint.steps_are_assumed,
        "rules": hint.position.rules().preset.name(),
        "drops": hint.position.drops().tokens(),
        "unsure": hint.position.unsure().iter().map(Tile::to_string).collect::<Vec<_>>(),
        "kept": hint.is_kept,
        "slip_cost": hint.slip_cost,
        "goal": hint.position.goal().map(goal_json),
    });
    for (key, value) in outcome_json(&hint.advice) {
        object[key] = value;
    }
    object
}

/// A region, where it landed and what it scored.
pub fn merged(merge: &Merge) -> Text {
    let Merge { tile, points, .. } = merge;
    let (count, product) = (merge.squares.len(), Cell::from(tile.merged()));
    text!(
        "{count} × {tile} at {squares} become {product} on {landing}, +{points}",
        "{count} 个 {tile}（{squares}）合成 {product}，落在{landing}，+{points}",
        squares = Text::list(&merge.squares),
        landing = merge.landing
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Setup;

    #[test]
    fn a_swap_is_said_to_set_up_a_merge_only_if_the_next_step_can_make_one_with_its_tiles() {
        let said = |grid: &str, played: &str, steps| {
            let before = Position::new(Setup { steps, ..Setup::new(grid.parse().unwrap()) }).unwrap();
            gain(&before, &before.clone().play(played.parse().unwrap()).unwrap()).en
        };
        let apart = "A2 B1 C1 D1\nE1 F1 A2 G1\nB2 C2 D2 E2\nF2 A2 G2 H1";
        assert_eq!(said(apart, "swap r1c2 r2c3", 2), "no points now; it sets up a later merge");
        assert_eq!(said(apart, "swap r1c2 r2c3", 1), "no points now");
        assert_eq!(said(apart, "swap r1c2 r1c3", 2), "no points now");
        assert_eq!(said(&apart.replace("F2 A2", "F2 A3"), "swap r1c2 r2c3", 2), "no points now");
        assert_eq!(said(&apart.replace("C1", "XX"), "swap r1c2 r2c3", 2), "no points now");
    }
}
