//! What the page is told. Words go in both languages, and the page picks one.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};

use crate::advisor::{Doubt, Hint, Waiting};
use crate::daemon::{GameSummary, MarkReading, Snapshot};
use crate::files::GameChoices;
use crate::follow::Question;
use crate::game::{Board, Cell, Drops, FamilyNames, Move, Plan, Position, Rules, Square, Turn};
use crate::lang::{Lang, Say, Text, text};
use crate::show::advice::{gain, merged, projection, what_to_do};
use crate::show::plan::{army, goal_left, goal_outcome, goal_standing};
use crate::vision::{FindError, Lattice, MarkFit, Reading, Template, bounds};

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
    // A picture with no name may be only a cover.
    let is_named = |entry: &&Template| entry.cell != Cell::Unknown;
    let doubt =
        |(square, doubt): &(Square, Doubt)| json!({"square": [square.row, square.col], "words": doubt.say()});
    let names = |names: &FamilyNames| -> Map<_, _> {
        names.iter().map(|(family, name)| (family.to_string(), name.into())).collect()
    };
    let ((status, message), told) = (status(snapshot), settings.game(&GameChoices::default()));
    json!({
        "lang": Lang::current(),
        "status": status,
        "message": message,
        "source": snapshot.source.as_ref().map(|spec| json!({
            "spec": spec.to_string(),
            "words": spec.say(),
            "why": snapshot.way.as_ref().map(|way| way.reason.say()),
        })),
        "mode": snapshot.game.as_ref().map_or(told.rules.preset, |game| game.mode).name(),
        "mode_is_open": told.mode_is_open,
        "unsaved": snapshot.unsaved,
        "goal": told.goal.map(goal_left),
        "weighting": weighting(&told.rules.rules()),
        "overlay": settings.overlay(),
        "frame": snapshot.frame.as_ref().map(|frame| json!({"number": snapshot.frames_seen, "size": snapshot.framing.orientation.dimensions(&frame.image)})),
        "view": view,
        "mark": board_mark(snapshot),
        "doubts": snapshot.doubts.iter().map(doubt).collect::<Vec<_>>(),
        "game": snapshot.game.as_ref().map(of_game),
        "hint": snapshot.state.hint().map(|hint| of_hint(hint)),
        "notices": snapshot.notices,
        "undo": snapshot.undoable,
        "pictures": snapshot.looks().iter().filter(is_named).rev().map(|entry| (entry.cell.to_string(), tile_id(entry).into())).collect::<Map<_, _>>(),
        "families": names(&snapshot.names),
        "tiles": snapshot.editable.entries().iter().filter(is_named).map(tile).collect::<Vec<_>>(),
        "tile_names": names(&snapshot.editable.names),
    })
}

pub fn weighting(rules: &Rules) -> Value {
    let weights = rules.weights.listed().map(|(family, weight)| (family.to_string(), weight.value().into()));
    json!({"weights": weights.collect::<Map<_, _>>(), "per_bonus": rules.per_bonus.value(), "refill": rules.refill})
}

fn of_game(game: &GameSummary) -> Value {
    json!({
        "steps": game.steps,
        "steps_assumed": game.steps_are_assumed,
        "overruled_counter": game.overruled_counter,
        "score": game.score,
        "score_estimated": game.score_is_estimate,
        "drops": game.drops.tokens(),
        "cycle": game.cycle,
        "questions": game.questions.iter().map(of_question).collect::<Vec<_>>(),
    })
}

pub fn of_question(Question { kind, families }: &Question) -> Value {
    json!({"kind": kind.to_string(), "families": families.iter().map(ToString::to_string).collect::<Vec<_>>()})
}

/// Where the player's mark is in the frame, and whether the board is there.
fn board_mark(snapshot: &Snapshot) -> Option<Value> {
    let Lattice { rect, size } = snapshot.layout.mark?.lattice_in(bounds(snapshot.picture.as_ref()?));
    let fit = match snapshot.mark_fit? {
        MarkFit::Fits => "fits",
        MarkFit::Unconfirmed => "unconfirmed",
        MarkFit::GaveWay => "gave-way",
    };
    Some(json!({"rect": rect, "rows": size.rows(), "cols": size.cols(), "fit": fit}))
}

pub fn of_mark(reading: &MarkReading) -> Value {
    match reading {
        MarkReading::Board { rect, board } => json!({"rect": rect, "grid": grid(board)}),
        MarkReading::Counter(steps) => json!({"steps": steps}),
        MarkReading::Preview(drops) => json!({"drops": Drops::once(drops.iter().copied()).tokens()}),
    }
}

/// Changes whenever the picture behind it may have, so that the browser loads it again.
pub fn tile_id(entry: &Template) -> String {
    let mut hasher = DefaultHasher::new();
    (&entry.file, std::sync::Arc::as_ptr(&entry.picture)).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// A word for the page's styles, and what to tell the player. It points to the page's buttons, not to flags.
fn status(snapshot: &Snapshot) -> (&'static str, Text) {
    let (state, is_estimate) =
        (&snapshot.state, snapshot.game.as_ref().is_some_and(|game| game.score_is_estimate));
    match state.waiting() {
        Some(Waiting::Paused) => {
            ("paused", text!("Paused. Nothing is being captured.", "已暂停，不再截取画面。"))
        }
        _ if state.hint().is_some() => ("hint", Text::default()),
        _ if state.is_advising() => ("busy", text!("Thinking…", "思考中…")),
        None | Some(Waiting::Moving) => {
            ("busy", text!("Waiting for the board to come to rest…", "等待沙盘静止…"))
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
                "画面中没有沙盘。请在游戏里开始一局，或手动标出沙盘四角。"
            ),
        ),
        Some(Waiting::NoBoard(FindError::CutOff(_))) => (
            "board",
            text!(
                "The picture’s edge cuts the board. Bring all of it into view, or mark the board.",
                "沙盘被画面边缘截断了。请让沙盘完整显示，或手动标记沙盘。"
            ),
        ),
        Some(Waiting::NoBoard(FindError::TooLarge(_) | FindError::CellsTooSmall)) => (
            "board",
            text!(
                "The grid in view has too many cells, or too small ones. Make the game larger, or mark the board.",
                "画面中的格子太多或太小。请放大游戏窗口，或手动标记沙盘。"
            ),
        ),
        Some(Waiting::NoBoard(_)) => (
            "board",
            text!(
                "The board is not where it was marked. Mark it again, or have it found.",
                "标记的位置没有沙盘。请重新标记，或改为自动识别。"
            ),
        ),
        Some(Waiting::Unread(unread)) if unread.for_colour => (
            "unread",
            text!(
                "The screen's colours hide the cards' tiers. Turn off its colour filter, or click a ?? to name it.",
                "屏幕的色彩使卡片的等级无法分辨。请关闭色彩滤镜（护眼、黑白或色彩校正），或点击 ?? 为它命名。"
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
        Some(Waiting::Unplayable(error)) => (
            "stuck",
            text!(
                "{error}. If two different tiles are taken for one, undo that, or click one of them to correct it.",
                "{error}。如果是两种棋子被当成了同一种，请撤销，或点击其中一格更正。",
                error = snapshot.names.applied_to(&error.say())
            ),
        ),
        Some(Waiting::GameOver { score }) if is_estimate => (
            "over",
            text!(
                "Game over, with about {score} points (an estimate).",
                "本局结束，得分约 {score}（估计）。"
            ),
        ),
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
    let tiles: Vec<_> = played.squares().into_iter().map(|square| position.board().token(square)).collect();
    json!({"name": played.to_string(), "squares": squares, "tiles": tiles, "short": played.say(), "words": what_to_do(position, played)})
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
        "gain": gain(position, &hint.turn),
        "unread": position.board().unknown().iter().map(|square| (square.row, square.col)).collect::<Vec<_>>(),
        "reasons": reasons(&hint.turn),
        "projected": hint.projected(),
        "exact": hint.projection_is_exact(),
        "kept": hint.is_kept,
        "projection": projection(position, hint.projected(), hint.projection_is_exact()),
        "army": army(&Plan::while_legal(position.clone(), &hint.advice.moves)),
        "goal_outcome": goal_outcome(position, &hint.advice),
        "goal": position.goal().map(goal_standing),
        "alternatives": hint.advice.alternatives.iter().map(alternative).collect::<Vec<_>>(),
        "plan": hint.plan().skip(1).take(PLAN_SHOWN).map(planned).collect::<Vec<_>>(),
    })
}
