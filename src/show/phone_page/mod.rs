//! A plan as one file for a phone: a list of its steps, which a script shows one at a time.

use std::collections::BTreeSet;
use std::fmt::Write;

use image::codecs::jpeg::JpegEncoder;

use super::advice::{gain, projection};
use super::portraits::Portraits;
use crate::game::{Board, Cell, Move, Plan, Position, Square, Turn};
use crate::lang::{Lang, Say, Text, text, tr};

const JPEG_QUALITY: u8 = 88;

/// It loads nothing, so it works offline and tells nobody that it was opened.
pub fn phone_page(plan: &Plan, portraits: &Portraits) -> String {
    let turns: Vec<(Position, Turn)> = plan.turns().collect();
    let boards = turns.iter().map(|(before, _)| before.board()).chain([plan.end().board()]);
    let cells: BTreeSet<Cell> = boards.flat_map(Board::cells).map(|(_, cell)| cell).collect();
    let pictures: String = cells.into_iter().map(|cell| picture_rule(cell, portraits)).collect();
    let steps: String = (1..).zip(&turns).map(|(number, it)| step(number, it, plan, portraits)).collect();

    let (start, moves, is_exact) = (plan.start(), turns.len(), plan.is_certain() && plan.is_whole());
    let title = escaped(text!(
        "{mode}: a plan of {moves} moves",
        "{mode}：共 {moves} 手的方案",
        mode = start.rules().preset
    ));
    let outlook = escaped(projection(start, plan.score(), is_exact));
    let (size, last) = (start.board().size(), board(plan.end().board(), None));
    format!(
        r#"<!doctype html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ --rows: {rows}; --cols: {cols}; }}
{style}{pictures}</style>
</head>
<body>
<h1>{title}<small>{outlook}</small></h1>
<ol>
{steps}<li data-score="{score}"><h2>{end}</h2>{last}<p class="score">{outlook}</p></li>
</ol>
<nav hidden>
<input id="place" type="range" min="0" max="{moves}" value="0" aria-label="{place}">
<button id="previous" type="button">{previous}</button><button id="next" type="button">{next}</button>
</nav>
<script>
{script}</script>
</body>
</html>
"#,
        lang = if Lang::current() == Lang::Zh { "zh-CN" } else { "en" },
        rows = size.rows(),
        cols = size.cols(),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        score = plan.score(),
        end = tr("After the last move", "最后一手之后"),
        place = tr("Go to a move", "跳到某一手"),
        previous = tr("Previous", "上一手"),
        next = tr("Next", "下一手"),
    )
}

fn step(number: usize, (before, turn): &(Position, Turn), plan: &Plan, portraits: &Portraits) -> String {
    let (moves, played, score) = (plan.moves().len(), turn.played, before.score() + turn.points());
    let heading = text!("Move {number} of {moves}", "第 {number} / {moves} 手");
    let verb = if matches!(played, Move::Swap(..)) { tr("Swap", "交换") } else { tr("Drag out", "拖出") };
    let touched = |square: Square| {
        let (cell, row, col) = (before.board()[square], square.row + 1, square.col + 1);
        let place = text!("row {row}, column {col}", "第{row}行第{col}列");
        let name = escaped(portraits.names.applied_to(&cell.say()));
        format!(
            r#"<span><i class="{}"></i><span><b>{place}</b><small>{name}</small></span></span>"#,
            class(cell)
        )
    };
    let (touched, steps) = (
        played.squares().into_iter().map(touched).collect::<String>(),
        before.steps() - u32::from(!turn.free),
    );
    let about = if plan.is_certain() { "" } else { "≈ " };
    let after = text!(
        "Then: score {about}{score}, steps left {steps}",
        "走完后：得分 {about}{score}，剩余 {steps} 步"
    );
    format!(
        "<li data-move=\"{played}\" data-score=\"{score}\"><h2>{heading}{colon}{verb}</h2><p class=\"move\">{touched}</p>{}\
         <p class=\"score\">{after}<small>{}</small></p></li>\n",
        board(before.board(), Some(played)),
        escaped(gain(before, turn)),
        colon = tr(": ", "："),
    )
}

fn board(board: &Board, played: Option<Move>) -> String {
    let (mut html, marked) =
        (String::from(r#"<div class="board">"#), played.map_or(Vec::new(), Move::squares));
    for (square, cell) in board.cells() {
        let mark = if marked.contains(&square) { " marked" } else { "" };
        let badge = Some(board.bonus(square))
            .filter(|&it| it > 0)
            .map_or(String::new(), |it| format!("<b>+{it}</b>"));
        write!(html, r#"<i class="{}{mark}">{badge}</i>"#, class(cell)).expect("a string takes anything");
    }
    let middle = |square: Square| (square.col as f32 + 0.5, square.row as f32 + 0.5);
    let path = match played {
        None => return html + "</div>",
        Some(Move::Swap(a, b)) => {
            let ((ax, ay), (bx, by)) = (middle(a), middle(b));
            // It stops short of the middles, so that the creatures show.
            let inset = 0.36 / (bx - ax).hypot(by - ay);
            let (dx, dy) = ((bx - ax) * inset, (by - ay) * inset);
            format!("M{:.2} {:.2}L{:.2} {:.2}", ax + dx, ay + dy, bx - dx, by - dy)
        }
        Some(Move::Drag(square)) => {
            let (x, y) = middle(square);
            format!("M{x} {y}m-.22 -.22l.44 .44m0 -.44l-.44 .44")
        }
    };
    let (rows, cols) = (board.size().rows(), board.size().cols());
    html + &format!(r#"<svg viewBox="0 0 {cols} {rows}"><path d="{path}"/><path d="{path}"/></svg></div>"#)
}

fn class(cell: Cell) -> String {
    match cell {
        Cell::Hole => "hole".to_owned(),
        Cell::Unknown => "unknown".to_owned(),
        _ => cell.to_string(),
    }
}

fn picture_rule(cell: Cell, portraits: &Portraits) -> String {
    if cell == Cell::Hole {
        return String::new();
    }
    let mut jpeg = Vec::new();
    let encoded =
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&portraits.full_size(cell));
    encoded.expect("a small picture can be encoded in memory");
    format!(
        ".{} {{ background-image: url(data:image/jpeg;base64,{}); }}\n",
        class(cell),
        data_encoding::BASE64.encode(&jpeg)
    )
}

fn escaped(words: Text) -> String {
    words.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
