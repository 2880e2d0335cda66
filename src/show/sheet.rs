//! A plan as one picture: each step's board with its move marked and written under it.

use std::collections::BTreeMap;

use image::{Rgb, RgbImage, imageops};

use super::picture::mark_move;
use super::portraits::Portraits;
use crate::draw::{self, Colour, Lettering};
use crate::game::{Board, Cell, Move, Plan, Preset, Square};
use crate::lang::{Text, text};
use crate::vision::{Lattice, Rect};

/// A sheet of A4 is this many times as high as it is wide.
const PAGE_SHAPE: f32 = std::f32::consts::SQRT_2;
/// Cells are drawn smaller in a long plan, to keep to about this many pixels of board in all.
const PIXEL_BUDGET: usize = 12_000_000;
/// A usual plan of 70 moves then fills A4 at about 300 dots an inch, or a phone's width in one column.
const MAX_PITCH: (u32, u32) = (44, 60);
/// The tiers' colours can still be told apart, and the longest plan on the largest board still opens.
const MIN_PITCH: u32 = 13;
/// In cells: the space around each board, where a drag's arrow ends, a line of text, and a badge.
const MARGIN: f32 = 0.5;
const LINE: f32 = 0.6;
const BADGE: f32 = 0.26;
/// The share of a line that its letters take.
const LETTERS: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Columns {
    /// As many as fill a page to print.
    Page,
    /// To scroll through on a phone.
    One,
}

pub fn sheet(plan: &Plan, portraits: &Portraits, columns: Columns) -> RgbImage {
    let (size, count) = (plan.start().board().size(), plan.moves().len() + 1);
    let largest = if columns == Columns::Page { MAX_PITCH.0 } else { MAX_PITCH.1 };
    let pitch = ((PIXEL_BUDGET / (size.area() * count)).isqrt() as u32).clamp(MIN_PITCH, largest);
    let (margin, line) = ((MARGIN * pitch as f32) as u32, (LINE * pitch as f32) as u32);
    let mut steps = StepPictures { portraits, cards: BTreeMap::new(), pitch, margin, line };
    let (width, height) = steps.dimensions(plan.start().board());
    let across = match columns {
        Columns::Page => (count as f32 * height as f32 / (PAGE_SHAPE * width as f32)).sqrt().ceil() as usize,
        Columns::One => 1,
    };
    let (across, heading) = (across.min(count), 2 * line);
    let down = count.div_ceil(across) as u32;
    let mut sheet = RgbImage::from_pixel(across as u32 * width, heading + down * height, Rgb([u8::MAX; 3]));

    write(&mut sheet, &title(plan).to_string(), heading / 4, heading * 3 / 4);
    let moves = (1..).zip(plan.turns()).map(|(number, (before, turn))| {
        let total = format!("+{} / {}", turn.points(), before.score() + turn.points());
        (before.board().clone(), Some(turn.played), [format!("{number}. {}", words(turn.played)), total])
    });
    let end =
        (plan.end().board().clone(), None, [text!("end", "完").to_string(), plan.end().score().to_string()]);
    for (index, (board, played, lines)) in moves.chain([end]).enumerate() {
        let (x, y) = ((index % across) as u32 * width, heading + (index / across) as u32 * height);
        imageops::replace(&mut sheet, &steps.picture(&board, played, lines), x.into(), y.into());
    }
    sheet
}

/// In the few Chinese characters that our font has.
fn title(plan: &Plan) -> Text {
    let (start, moves, score) = (plan.start(), plan.moves().len(), plan.score());
    let (size, steps, sure) = (start.board().size(), start.steps(), if plan.is_certain() { "" } else { "~" });
    let mode = match start.rules().preset {
        Preset::King => text!("king", "消除王"),
        Preset::Boss => text!("boss", "魔王"),
        Preset::Sequel => text!("sequel", "二代"),
    };
    text!(
        "{mode} {size}, steps {steps}, moves {moves}, score {sure}{score}",
        "{mode} {size}, {steps}步, {moves}手, {sure}{score}分",
        mode = mode
    )
}

fn words(played: Move) -> Text {
    let place = |square: Square| format!("{}行{}列", square.row + 1, square.col + 1);
    let zh = match played {
        Move::Swap(a, b) => format!("交换 {} {}", place(a), place(b)),
        Move::Drag(square) => format!("拖出 {}", place(square)),
    };
    Text { en: played.to_string(), zh }
}

/// Writes `text` in the middle of the line that starts `top` pixels down.
fn write(picture: &mut RgbImage, text: &str, top: u32, line: u32) {
    let room = picture.width().saturating_sub(line) as f32;
    let label = Lettering::new(LETTERS * line as f32, Colour::INK).fitting(text, room).label(text);
    let left = (picture.width() as i32 - label.width() as i32) / 2;
    draw::paste(picture, &label, left, top as i32 + (line as i32 - label.height() as i32) / 2);
}

struct StepPictures<'a> {
    portraits: &'a Portraits,
    cards: BTreeMap<Cell, RgbImage>,
    /// In pixels.
    pitch: u32,
    margin: u32,
    line: u32,
}

impl StepPictures<'_> {
    fn board_size(&self, board: &Board) -> [u32; 2] {
        [board.size().cols(), board.size().rows()].map(|cells| cells as u32 * self.pitch)
    }

    fn dimensions(&self, board: &Board) -> (u32, u32) {
        let [width, height] = self.board_size(board);
        (width + 2 * self.margin, height + 5 * self.margin / 2 + 2 * self.line)
    }

    fn picture(&mut self, board: &Board, played: Option<Move>, lines: [String; 2]) -> RgbImage {
        let ((width, height), [board_width, board_height]) = (self.dimensions(board), self.board_size(board));
        let StepPictures { portraits, pitch, margin, line, .. } = *self;
        let mut picture = RgbImage::from_pixel(width, height, Rgb([u8::MAX; 3]));
        for (square, cell) in board.cells().filter(|&(_, cell)| cell != Cell::Hole) {
            let [x, y] = [square.col, square.row].map(|cells| (margin + cells as u32 * pitch) as i32);
            let card = self.cards.entry(cell).or_insert_with(|| portraits.card(cell, pitch - 1));
            imageops::replace(&mut picture, card, x.into(), y.into());
            if board.bonus(square) > 0 {
                let lettering = Lettering::new(BADGE * pitch as f32, Colour::GOLD).outlined(Colour::INK);
                let label = lettering.label(&format!("+{}", board.bonus(square)));
                draw::paste(
                    &mut picture,
                    &label,
                    x + pitch as i32 - label.width() as i32,
                    y + pitch as i32 - label.height() as i32,
                );
            }
        }
        if let Some(played) = played {
            let rect = Rect::from([margin, margin, board_width, board_height].map(|pixels| pixels as f32));
            mark_move(&mut picture, &Lattice { rect, size: board.size() }, played, "");
        }
        for (index, text) in (0..).zip(lines) {
            write(&mut picture, &text, height - (2 - index) * line - margin / 2, line);
        }
        picture
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Deal;

    #[test]
    fn the_font_has_all_that_a_sheet_says_in_chinese() {
        let label = |letter: char| Lettering::new(20.0, Colour::INK).label(&letter.to_string());
        let plans = Preset::ALL.iter().map(|it| Plan::while_legal(Deal::new(it.rules()).position(1), &[]));
        let moves = ["swap r1c2 r3c4", "drag r5c6"].map(|it| words(it.parse().unwrap()));
        for text in plans.map(|plan| title(&plan)).chain(moves) {
            assert!(text.zh.chars().chain(['完']).all(|letter| label(letter) != label('白')), "{}", text.zh);
        }
    }
}
