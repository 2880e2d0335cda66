//! A plan as one picture to print: each step's board with its move marked and written under it.

use image::{Rgb, RgbImage, imageops};

use super::picture::mark_move;
use crate::draw::{self, Colour, Lettering};
use crate::game::{Move, Plan, Position};
use crate::practice::{Scene, Skin};
use crate::vision::{Lattice, Rect};

/// A sheet of A4 is this many times as high as it is wide.
const PAGE_SHAPE: f32 = std::f32::consts::SQRT_2;
/// Cells are drawn smaller in a long plan, to keep to about this many pixels of board in all.
const PIXEL_BUDGET: usize = 12_000_000;
/// A usual plan of 70 moves then fills A4 at about 300 dots an inch.
const MAX_PITCH: u32 = 44;
/// The tiers' colours can still be told apart, and the longest plan on the largest board still opens.
const MIN_PITCH: u32 = 13;
/// In cells: the space around each board, where a drag's arrow ends, and a line of text.
const MARGIN: f32 = 0.5;
const LINE: f32 = 0.6;
/// The share of a line that its letters take.
const LETTERS: f32 = 0.7;

pub fn sheet(plan: &Plan) -> RgbImage {
    let (size, count) = (plan.start().board().size(), plan.moves().len() + 1);
    let pitch = ((PIXEL_BUDGET / (size.area() * count)).isqrt() as u32).clamp(MIN_PITCH, MAX_PITCH);
    let steps = StepPictures::new(plan.start(), pitch);
    let (width, height) = steps.dimensions();
    let across =
        ((count as f32 * height as f32 / (PAGE_SHAPE * width as f32)).sqrt().ceil() as usize).min(count);
    let heading = 2 * steps.line;
    let down = count.div_ceil(across) as u32;
    let mut sheet = RgbImage::from_pixel(across as u32 * width, heading + down * height, Rgb([u8::MAX; 3]));

    let (rules, game_steps) = (plan.start().rules().preset.name(), plan.start().steps());
    let title =
        format!("{rules} {size}, steps {game_steps}, moves {}, score {}", plan.moves().len(), plan.score());
    write(&mut sheet, &title, heading / 4, heading * 3 / 4);
    let moves = (1..).zip(plan.turns()).map(|(number, (before, turn))| {
        let total = format!("+{} / {}", turn.points(), before.score() + turn.points());
        steps.picture(&before, Some(turn.played), [&format!("{number}. {}", turn.played), &total])
    });
    let end = steps.picture(plan.end(), None, ["end", &plan.end().score().to_string()]);
    for (index, picture) in moves.chain([end]).enumerate() {
        let (x, y) = ((index % across) as u32 * width, heading + (index / across) as u32 * height);
        imageops::replace(&mut sheet, &picture, x.into(), y.into());
    }
    sheet
}

/// Writes `text` in the middle of the line that starts `top` pixels down.
fn write(picture: &mut RgbImage, text: &str, top: u32, line: u32) {
    let room = picture.width().saturating_sub(line) as f32;
    let label = Lettering::new(LETTERS * line as f32, Colour::INK).fitting(text, room).label(text);
    let left = (picture.width() as i32 - label.width() as i32) / 2;
    draw::paste(picture, &label, left, top as i32 + (line as i32 - label.height() as i32) / 2);
}

struct StepPictures {
    scene: Scene,
    /// In pixels.
    margin: u32,
    line: u32,
}

impl StepPictures {
    fn new(start: &Position, pitch: u32) -> StepPictures {
        let scene = Scene::with_pitch(Skin::builtin(), start.board().size(), pitch);
        StepPictures { scene, margin: (MARGIN * pitch as f32) as u32, line: (LINE * pitch as f32) as u32 }
    }

    fn dimensions(&self) -> (u32, u32) {
        let [.., width, height] = self.scene.board_rect().map(|pixels| pixels as u32);
        (width + 2 * self.margin, height + 5 * self.margin / 2 + 2 * self.line)
    }

    fn picture(&self, position: &Position, played: Option<Move>, lines: [&str; 2]) -> RgbImage {
        let [x, y, board_width, board_height] = self.scene.board_rect().map(|pixels| pixels as u32);
        let (still, (width, height)) = (self.scene.still(position), self.dimensions());
        let mut picture = RgbImage::from_pixel(width, height, Rgb([u8::MAX; 3]));
        let board = imageops::crop_imm(&still, x, y, board_width, board_height);
        imageops::replace(&mut picture, &*board, self.margin.into(), self.margin.into());
        if let Some(played) = played {
            let rect =
                Rect::from([self.margin, self.margin, board_width, board_height].map(|pixels| pixels as f32));
            mark_move(&mut picture, &Lattice { rect, size: position.board().size() }, played, "");
        }
        for (index, text) in (0..).zip(lines) {
            write(&mut picture, text, height - (2 - index) * self.line - self.margin / 2, self.line);
        }
        picture
    }
}
