//! What stands on a cell: a card, a stone or a question mark. All are drawn 100 units square.

use super::creature::Tint::{Belly, Coat, Ink, Shade};
use super::creature::{Creature, Palette, Part, line, patch, solid};
use crate::draw::{Colour, Lettering, Pen, Shape, text_width};
use crate::game::Tier;

/// How much of a cell's side its card covers; the rest is the gap.
pub const CARD_SHARE: f32 = 0.925;

const BOULDER: &[Part] = &[
    solid(Coat, "M 6 24 L 22 5 L 72 4 L 94 20 L 96 76 L 84 95 L 18 96 L 4 80 Z"),
    patch(Belly, "M 6 24 L 22 5 L 72 4 L 94 20 L 68 30 L 30 26 L 16 52 L 5 56 Z"),
    patch(Shade, "M 94 20 L 96 76 L 84 95 L 18 96 L 4 80 L 32 78 L 70 72 L 78 44 Z"),
    line(Ink, "M 54 5 L 48 24 L 58 38 L 50 54 M 58 38 L 70 42 M 20 94 L 30 72 L 24 62"),
    patch(Shade, "O 35 46 4 3 O 62 60 3 2.4"),
];
const BRICKS: &[Part] = &[
    solid(Shade, "M 5 5 L 95 5 L 95 95 L 5 95 Z"),
    solid(
        Coat,
        "M 5 5 L 58 5 L 58 32 L 5 32 Z M 42 37 L 95 37 L 95 63 L 42 63 Z M 5 68 L 52 68 L 52 95 L 5 95 Z",
    ),
    solid(Belly, "M 63 5 L 95 5 L 95 32 L 63 32 Z M 5 37 L 37 37 L 37 63 L 5 63 Z"),
    line(Ink, "M 30 5 L 26 16 L 32 22 M 76 95 L 72 84 L 80 78"),
];
const FOSSIL: &[Part] = &[
    solid(Shade, "M 50 4 C 92 2 97 14 96 50 C 97 88 90 97 50 96 C 10 97 3 88 4 50 C 3 12 10 3 50 4 Z"),
    patch(Coat, "O 48 47 40 39"),
    solid(Belly, "O 50 50 27 27"),
    line(Ink, "M 50 50 Q 58 44 59 53 C 58 66 38 64 38 49 C 39 30 70 30 72 52 Q 72 62 68 70"),
];
/// It leaves much of its cell bare.
const CRAG: &[Part] = &[
    solid(Coat, "M 9 88 L 17 52 L 31 43 L 44 13 L 66 22 L 73 50 L 88 62 L 91 86 L 52 93 Z"),
    patch(Belly, "M 17 52 L 31 43 L 44 13 L 66 22 L 50 36 L 40 58 Z"),
    patch(Shade, "M 73 50 L 88 62 L 91 86 L 52 93 L 66 72 Z"),
    line(Ink, "M 50 36 L 56 54 L 46 70 M 24 86 L 30 72"),
];

/// A stone's drawing and colours.
pub struct Stone(&'static [Part], Palette);

impl Stone {
    pub fn boulder() -> Stone {
        Stone::of(BOULDER, Colour::hex(0x5A5C62))
    }

    /// Another kind of stone than the boulder, with a touch of colour in its grey.
    pub fn from_rng(rng: &mut fastrand::Rng) -> Stone {
        Stone::of(if rng.bool() { BRICKS } else { FOSSIL }, Colour::hsl(rng.f32() * 360.0, 0.08, 0.33))
    }

    pub fn crag(rng: &mut fastrand::Rng) -> Stone {
        Stone::of(CRAG, Colour::hsl(rng.f32() * 360.0, 0.1, 0.45))
    }

    fn of(parts: &'static [Part], coat: Colour) -> Stone {
        Stone(parts, Palette { coat, belly: coat.lighter(0.2), accent: coat })
    }

    pub fn draw(&self, pen: &mut Pen) {
        self.1.draw(pen, self.0);
    }
}

/// The first four are measured on the real game. Its orange has not been seen.
fn card_colour(tier: Tier) -> Colour {
    Colour::hex([0xDFDDDF, 0x99D791, 0x7FA1EA, 0xBE70DE, 0xF5A850][tier.index()])
}

fn draw_card(pen: &mut Pen, colour: Colour) {
    pen.fill(&Shape::rounded([0.0, 0.0, 100.0, 100.0], 4.0), colour.darker(0.55));
    pen.fill(&Shape::rounded([1.0, 1.0, 98.0, 98.0], 3.0), colour);
}

pub fn draw_tile(pen: &mut Pen, creature: &Creature, tier: Tier) {
    let colour = card_colour(tier);
    draw_card(pen, colour);
    pen.fill(&Shape::circle((50.0, 54.0), 40.0), colour.lighter(0.1));
    creature.draw(pen, tier);
}

/// A creature with no gear, which grows with its tier until it overhangs the card.
pub fn draw_growing_tile(pen: &mut Pen, creature: &Creature, tier: Tier) {
    draw_card(pen, card_colour(tier));
    let scale = [0.7, 0.82, 0.94, 1.12, 1.2][tier.index()];
    creature.palette.draw(&mut pen.at((50.0, 97.0 - 100.0 * scale), scale), &creature.parts);
}

/// In a colour that is no tier's.
pub fn draw_unknown(pen: &mut Pen) {
    draw_card(pen, Colour::hex(0x3E3A52));
    pen.write("?", (50.0, 50.0), Lettering::new(52.0, Colour::hex(0xB9B4D0)));
}

/// The `+N` at the bottom right.
pub fn draw_badge(pen: &mut Pen, bonus: u32) {
    const RIGHT: f32 = 93.0;
    let text = format!("+{bonus}");
    let lettering =
        Lettering::new(16.0, Colour::hex(0xFFD678)).outlined(Colour::hex(0x8A4A12)).fitting(&text, 84.0);
    pen.write(&text, (RIGHT - text_width(&text, lettering.height) / 2.0, 86.0), lettering);
}
