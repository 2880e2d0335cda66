//! What may be in the way on a board.

use fastrand::Rng;
use image::imageops::replace;

use crate::bench::screens::{Screen, crop};
use crate::draw::{self, Colour, Pen, Shape};
use crate::game::{Cell, Square};

/// The most that a tile is put off centre, in cells.
const NUDGE: f32 = 0.05;
/// An arrow pointer's outline, in its own heights.
const ARROW: [(f32, f32); 7] =
    [(0.0, 0.0), (0.0, 0.84), (0.2, 0.66), (0.35, 1.0), (0.48, 0.94), (0.34, 0.61), (0.6, 0.61)];
/// A pointer's height, in cells.
const POINTER: f32 = 0.33;

/// With its cards in a random order. Holes stay.
pub fn rearranged(screen: &Screen, rng: &mut Rng) -> Screen {
    let places = filled(screen);
    let mut origins = places.clone();
    rng.shuffle(&mut origins);
    let (mut changed, lattice) = (screen.clone(), screen.lattice());
    for (place, origin) in places.into_iter().zip(origins) {
        let [x, y, ..] = lattice.cell(place).rounded();
        replace(&mut changed.picture, &crop(&screen.picture, lattice.cell(origin)), x.into(), y.into());
        changed.labels.put(place, screen.labels[origin], screen.labels.bonus(origin));
    }
    changed
}

/// With a sixth of its cards off centre, and a pointer on another sixth.
pub fn jostled(mut screen: Screen, rng: &mut Rng) -> Screen {
    for square in filled(&screen) {
        let cell = screen.lattice().cell(square);
        match rng.u8(..6) {
            0 => {
                let [x, y] = [(cell.x, cell.w), (cell.y, cell.h)]
                    .map(|(at, side)| (at + side * NUDGE * (2.0 * rng.f32() - 1.0)).round() as i64);
                let card = crop(&screen.picture, cell);
                replace(&mut screen.picture, &card, x, y);
            }
            1 => {
                let (x, y, height) = (0.7 * cell.w * rng.f32(), 0.65 * cell.h * rng.f32(), POINTER * cell.h);
                let arrow =
                    Shape::polygon(ARROW.map(|(right, down)| (x + right * height, y + down * height)));
                let mut colours = [Colour::WHITE, Colour::hex(0)];
                rng.shuffle(&mut colours);
                draw_on(&mut screen, square, |pen| {
                    pen.fill(&arrow, colours[0]);
                    pen.stroke(&arrow, colours[1], height / 16.0);
                });
            }
            _ => {}
        }
    }
    screen
}

/// With a sixth of its cards under a burst of colour. Most of those cannot be read, and none may be misread.
pub fn under_effects(mut screen: Screen, rng: &mut Rng) -> Screen {
    for square in filled(&screen) {
        if rng.u8(..6) == 0 {
            let cell = screen.lattice().cell(square);
            let (middle, radius) = ((cell.w / 2.0, cell.h / 2.0), cell.w * (0.38 + 0.2 * rng.f32()));
            let burst = Shape::star(middle, rng.u8(5..16), radius, radius * (0.7 + 0.3 * rng.f32()));
            let colour = Colour::hsl(360.0 * rng.f32(), rng.f32(), 0.4 + 0.6 * rng.f32());
            draw_on(&mut screen, square, |pen| pen.fill(&burst, colour));
        }
    }
    screen
}

fn filled(screen: &Screen) -> Vec<Square> {
    screen.labels.cells().filter(|&(_, cell)| cell != Cell::Hole).map(|(square, _)| square).collect()
}

/// The pen's origin is the cell's top left corner.
fn draw_on(screen: &mut Screen, square: Square, draw: impl FnOnce(&mut Pen)) {
    let [x, y, w, h] = screen.lattice().cell(square).rounded();
    let mut layer = draw::blank(w.max(1) as u32, h.max(1) as u32);
    draw(&mut Pen::on(&mut layer));
    draw::paste(&mut screen.picture, &layer, x, y);
}
