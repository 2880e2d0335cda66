//! What the page is told. Words go in both languages, and the page picks one.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use crate::advisor::{Hint, State, Waiting};
use crate::daemon::Snapshot;
use crate::files::GameChoices;
use crate::game::{Board, Move, Position, Turn};
use crate::lang::{Lang, Say, Text, text};
use crate::show::advice::{gain, merged, projection, what_to_do};
use crate::show::plan::goal_standing;
use crate::vision::{FindError, Reading, Template};

/// More of a plan than anyone reads ahead.
const PLAN_SHOWN: usize = 80;

pub fn of(snapshot: &Snapshot) -> Value {
    let (settings, layout) = (&snapshot.settings, &snapshot.layout);
    let view = snapshot.view.as_ref().map(|view| {
        let mut shown = of_reading(&view.reading);
        shown["counter"] = json!(layout.counter.beside(view.found.lattice.rect));
        shown["preview"] = json!(layout.preview.beside(view.found.lattice.rect));
        shown
    });
    let tile = |entry: &Template| json!({"id": tile_id(entry), "file": entry.file.to_string_lossy(), "name": entry.cell.to_string(), "confirmed": entry.confirmed});
    let (status, message) = status(&snapshot.state);
    json!({
        "lang": Lang::current(),
        "status": status,
        "message": message,
        "source": snapshot.source.as_ref().map(|spec| json!({"spec": spec.to_string(), "words": spec.say()})),
        "mode": snapshot.game.as_ref().map_or_else(|| settings.game(&GameChoices::default()).rules.preset, |game| game.mode).name(),
        "overlay": settings.overlay(),
        "frame": snapshot.frame.as_ref().map(|frame| json!({"number": snapshot.frames_seen, "size": snapshot.orientation.dimensions(&frame.image)})),
        "view": view,
        "game": snapshot.game.as_ref().map(|game| json!({
            "steps": game.steps,
            "steps_assumed": game.steps_are_assumed,
            "score": game.score,
            "drops": game.drops.tokens(),
            "cycle": game.cycle,
        })),
        "hint": snapshot.state.hint().map(|hint| of_hint(hint)),
        "notices": snapshot.notices,
        "pictures": snapshot.templates.entries().iter().rev().map(|entry| (entry.cell.to_string(), tile_id(entry).into())).collect::<serde_json::Map<_, _>>(),
        "tiles": snapshot.templates.entries().iter().map(tile).collect::<Vec<_>>(),
    })
}

/// Changes whenever the picture behind it may have, so that the browser loads it again.
pub fn tile_id(entry: &Template) -> String {
    let mut hasher = DefaultHasher::new();
    (&entry.file, std::sync::Arc::as_ptr(&entry.picture)).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// A word for the page's styles, and what to tell the player. It points to the page's buttons, not to flags.
fn status(state: &State) -> (&'static str, Text) {
    match state.waiting() {
        Some(Waiting::Paused) => {
            ("paused", text!("Paused. Nothing is being captured.", "已暂停，不再截取画面。"))
        }
        _ if state.hint().is_some() => ("hint", Text::default()),
        _ if state.is_advising() => ("busy", text!("Thinking…", "思考中…")),
        None | Some(Waiting::Moving) => {
            ("busy", text!("Waiting for the board to come to rest…", "等待棋盘静止…"))
        }
        Some(Waiting::NoSource) => (
            "source",
            text!(
                "No emulator or phone was found. Start the game, or choose where it is.",
                "没有找到模拟器或手机。请启动游戏，或选择游戏所在的画面。"
            ),
        ),
        Some(Waiting::SourceLost(cause)) => ("source", cause.clone()),
        Some(Waiting::NoBoard(FindError::NoBoard)) => (
            "board",
            text!(
                "No board is in view. Start a battle in the game, or mark the board’s corners.",
                "画面中没有棋盘。请在游戏里开始一局，或手动标出棋盘四角。"
            ),
        ),
        Some(Waiting::NoBoard(_)) => (
            "board",
            text!(
                "The board is not where it was marked. Mark it again, or have it found.",
                "标记的位置没有棋盘。请重新标记，或改为自动识别。"
            ),
        ),
        Some(Waiting::Unread(unread)) => {
            let count = unread.squares.len();
            let message = text!(
                "Cells not read: {count}. Uncover the board, click a ?? to name it, or have them learnt.",
                "有 {count} 个格子未能识别。请移开遮挡、点击 ?? 为它命名，或让助手学习它们。"
            );
            ("unread", message)
        }
        Some(Waiting::GameOver { score }) => {
            ("over", text!("Game over, with {score} points.", "本局结束，得分 {score}。"))
        }
        Some(other) => ("stuck", other.say()),
    }
}

pub fn of_reading(reading: &Reading) -> Value {
    json!({"rect": reading.lattice.rect, "grid": grid(&reading.board)})
}

pub fn grid(board: &Board) -> Vec<Vec<String>> {
    let tokens: Vec<String> = board.size().squares().map(|square| board.token(square)).collect();
    tokens.chunks(board.size().cols()).map(<[String]>::to_vec).collect()
}

pub fn of_move(position: &Position, played: Move) -> Value {
    let squares: Vec<_> = played.squares().iter().map(|square| (square.row, square.col)).collect();
    json!({"name": played.to_string(), "squares": squares, "short": played.say(), "words": what_to_do(position, played)})
}

fn reasons(turn: &Turn) -> Vec<Text> {
    let of_wave = |(number, wave): (usize, &crate::game::Wave)| {
        let line = |merge| text!("Wave {number}: {merge}", "第 {number} 轮：{merge}", merge = merged(merge));
        wave.merges.iter().map(line).collect::<Vec<_>>()
    };
    (1..).zip(&turn.waves).flat_map(of_wave).take(PLAN_SHOWN).collect()
}

pub fn of_hint(hint: &Hint) -> Value {
    let position = &hint.position;
    let alternative = |other: &crate::solver::Alternative| json!({"move": of_move(position, other.first), "score": hint.score + other.score});
    let planned = |(before, turn): (Position, Turn)| json!({"move": of_move(&before, turn.played), "points": turn.points()});
    json!({
        "move": of_move(position, hint.turn.played),
        "gain": gain(&hint.turn),
        "reasons": reasons(&hint.turn),
        "projected": hint.projected(),
        "exact": hint.advice.exact,
        "projection": projection(position, hint.projected(), hint.advice.exact),
        "goal": position.goal().map(goal_standing),
        "alternatives": hint.advice.alternatives.iter().map(alternative).collect::<Vec<_>>(),
        "plan": hint.plan().skip(1).take(PLAN_SHOWN).map(planned).collect::<Vec<_>>(),
    })
}
