//! What stands beside the board: the steps counter, the preview, the score and the closing sign.

use tiny_skia::Pixmap;

use super::layout::{COUNTER, GAME_OVER, Layout, PREVIEW, PREVIEWED, SCORE, centre_of};
use crate::draw::{Colour, Lettering, Pen, Shape, blank};
use crate::game::{Cell, Position};

const PLAQUE: Colour = Colour::hex(0xFFE07A);
const DIGITS: Colour = Colour::hex(0xC8285A);
const GLASS: Colour = Colour::hex(0x16122A);

/// What the panel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel {
    pub steps: u32,
    pub score: u64,
    pub preview: Option<[Cell; PREVIEWED]>,
    pub game_over: bool,
}

impl Panel {
    pub fn of(position: &Position, preview: bool) -> Panel {
        Panel {
            steps: position.steps(),
            score: position.score(),
            preview: preview.then(|| std::array::from_fn(|ahead| position.drops().peek(ahead).into())),
            game_over: position.steps() == 0,
        }
    }
}

fn grown([x, y, w, h]: [f32; 4], by: f32) -> [f32; 4] {
    [x - by, y - by, w + 2.0 * by, h + 2.0 * by]
}

/// Paints the parts that never change onto the scenery.
pub fn draw_plaques(scenery: &mut Pixmap, layout: &Layout) {
    let mut pen = Pen::on(scenery);
    let unit = layout.unit();

    // The plaque reaches past the counter's region on all sides, so only digits are inside it.
    let [x, y, w, h] = layout.beside(COUNTER);
    let icon = 0.1 * unit;
    let plaque = Shape::rounded(grown([x - icon, y, w + icon, h], 0.022 * unit), 0.04 * unit);
    pen.stroke(&plaque, Colour::INK, 0.03 * unit);
    pen.stroke(&plaque, Colour::hex(0xE59A2B), 0.018 * unit);
    pen.fill(&plaque, PLAQUE);
    let footprints = "O -2 -0.2 1.4 2.3 O -1.9 3.5 1.1 1 O 2 -2.2 1.4 2.3 O 1.9 1.5 1.1 1";
    pen.at((x - 0.55 * icon, y + h / 2.0), icon / 11.0)
        .fill(&Shape::traced(footprints), Colour::hex(0xA8641C));

    let [x, y, w, h] = layout.beside(SCORE);
    pen.fill(&Shape::rounded(grown([x, y, w, h], 0.014 * unit), 0.035 * unit), GLASS.faded(0.72));
    let star = Shape::star((x + 0.055 * unit, y + h / 2.0), 5, 0.034 * unit, 0.016 * unit);
    pen.stroke(&star, Colour::GOLD, 0.01 * unit);
    pen.fill(&star, Colour::GOLD);
}

/// A part of the panel that changes, or comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Steps(u32),
    Score(u64),
    /// What the preview's cards lie on.
    Tray,
    GameOver,
}

impl Sign {
    /// Its rectangle in the picture.
    pub fn place(self, layout: &Layout) -> [f32; 4] {
        let unit = layout.unit();
        match self {
            Sign::Steps(_) => layout.beside(COUNTER),
            Sign::Score(_) => {
                let [x, y, w, h] = layout.beside(SCORE);
                [x + 0.1 * unit, y, w - 0.11 * unit, h]
            }
            Sign::Tray => grown(layout.beside(PREVIEW), 0.014 * unit),
            Sign::GameOver => grown(layout.beside(GAME_OVER), 0.014 * unit),
        }
    }

    pub fn sprite(self, layout: &Layout) -> Pixmap {
        let [_, _, w, h] = self.place(layout);
        let mut sprite = blank(w.round() as u32, h.round() as u32);
        let mut pen = Pen::on(&mut sprite);
        let (all, unit) = ([0.0, 0.0, w, h], layout.unit());
        let write = |pen: &mut Pen, text: &str, height: f32, colour: Colour| {
            pen.write(text, centre_of(all), Lettering::new(height, colour).fitting(text, 0.86 * w));
        };
        match self {
            Sign::Steps(steps) => write(&mut pen, &steps.to_string(), 0.74 * h, DIGITS),
            Sign::Score(score) => write(&mut pen, &score.to_string(), 0.55 * h, Colour::WHITE),
            Sign::Tray => pen.fill(&Shape::rounded(all, 0.025 * unit), GLASS.faded(0.72)),
            Sign::GameOver => {
                pen.inked(&Shape::rounded(grown(all, -0.008 * unit), 0.035 * unit), DIGITS, 0.006 * unit);
                write(&mut pen, "GAME OVER", 0.4 * h, Colour::WHITE);
            }
        }
        sprite
    }
}
