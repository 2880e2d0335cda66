//! A family's creature, and the gear that it gains with each tier.
//!
//! A creature faces us, centred on x = 0, and stands on y = 100. It is about 100 tall and 90 wide.

use self::Tint::{Accent, Fixed, Ink};
use crate::draw::{Colour, Pen, Shape};
use crate::game::Tier;

const OUTLINE: f32 = 2.6;

/// A family's colours, which stay the same through its tiers.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub coat: Colour,
    pub belly: Colour,
    pub accent: Colour,
}

/// Which colour a part takes.
#[derive(Clone, Copy, Debug)]
pub enum Tint {
    Coat,
    /// The coat in shadow.
    Shade,
    Belly,
    Accent,
    Ink,
    Fixed(Colour),
}

pub const WHITE: Tint = Fixed(Colour::WHITE);
pub const GOLD: Tint = Fixed(Colour::GOLD);
pub const BLUSH: Tint = Fixed(Colour::hex(0xFF8FA0));

#[derive(Clone, Copy, Debug)]
enum Finish {
    Outlined,
    Flat,
    Line,
}

/// One shape of a drawing, as [`Shape::traced`] reads it.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    drawing: &'static str,
    tint: Tint,
    finish: Finish,
    paired: bool,
    /// How far down the drawing's origin is.
    origin: f32,
}

/// A filled shape with an outline.
pub const fn solid(tint: Tint, drawing: &'static str) -> Part {
    Part { drawing, tint, finish: Finish::Outlined, paired: false, origin: 0.0 }
}

/// A filled shape with none.
pub const fn patch(tint: Tint, drawing: &'static str) -> Part {
    Part { finish: Finish::Flat, ..solid(tint, drawing) }
}

pub const fn line(tint: Tint, drawing: &'static str) -> Part {
    Part { finish: Finish::Line, ..solid(tint, drawing) }
}

impl Part {
    /// With its mirror image on the left.
    pub const fn paired(self) -> Part {
        Part { paired: true, ..self }
    }

    pub fn lowered(self, origin: f32) -> Part {
        Part { origin, ..self }
    }
}

impl Palette {
    pub fn draw(&self, pen: &mut Pen, parts: &[Part]) {
        for part in parts {
            let shape = Shape::traced(part.drawing);
            let shape = if part.paired { shape.paired() } else { shape };
            let colour = match part.tint {
                Tint::Coat => self.coat,
                Tint::Shade => self.coat.darker(0.35),
                Tint::Belly => self.belly,
                Accent => self.accent,
                Ink => Colour::INK,
                Fixed(colour) => colour,
            };
            let mut pen = pen.at((0.0, part.origin), 1.0);
            match part.finish {
                Finish::Outlined => pen.inked(&shape, colour, OUTLINE),
                Finish::Flat => pen.fill(&shape, colour),
                Finish::Line => pen.stroke(&shape, colour, OUTLINE),
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Creature {
    pub palette: Palette,
    /// From the back to the front.
    pub parts: Vec<Part>,
    /// The height of the top of its head, where a crown sits.
    pub pate: f32,
}

const SCARF: &[Part] = &[
    solid(Accent, "M -20 76 L -27 92 L -15 94 L -10 78 Z"),
    solid(Accent, "M -26 70 Q 0 79 26 70 Q 29 74 26 78 Q 0 87 -26 78 Q -29 74 -26 70 Z"),
];
const STAFF: &[Part] = &[
    solid(Fixed(Colour::hex(0xB98850)), "M -43 98 L -40 98 L -47 40 L -50 40 Z"),
    solid(Accent, "M -50 20 L -40 33 L -48 46 L -58 35 Z"),
    patch(WHITE, "M -50 26 L -47 32 L -53 35 Z"),
    solid(Tint::Coat, "O -42 76 6 6"),
];
const WINGS: &[Part] = &[
    solid(Accent, "M 20 56 Q 40 52 58 34 Q 62 52 55 58 Q 59 68 50 71 Q 50 81 38 80 L 20 82 Z").paired(),
    line(Ink, "M 55 58 L 44 62 M 50 71 L 40 70").paired(),
];
/// Drawn from the top of the head.
const CROWN: &[Part] =
    &[solid(GOLD, "M 0 4 L 15 3 L 20 -16 L 9 -8 L 0 -21").paired(), patch(Accent, "O 0 -4 4 4")];

impl Creature {
    /// Draws it on a card that is 100 units square. Each tier is bigger and has one more thing.
    pub fn draw(&self, card: &mut Pen, tier: Tier) {
        const GROUND: f32 = 90.0;
        let scale = [0.64, 0.69, 0.72, 0.74, 0.74][tier.index()];
        let mut pen = card.at((50.0, GROUND - 100.0 * scale), scale);
        pen.fill(&Shape::oval((0.0, 100.0), 38.0, 5.5), Colour::INK.faded(0.18));
        if tier >= Tier::Purple {
            self.palette.draw(&mut pen, WINGS);
        }
        self.palette.draw(&mut pen, &self.parts);
        if tier >= Tier::Green {
            self.palette.draw(&mut pen, SCARF);
        }
        if tier >= Tier::Blue {
            self.palette.draw(&mut pen, STAFF);
        }
        if tier >= Tier::Orange {
            self.palette.draw(&mut pen.at((0.0, self.pate), 1.0), CROWN);
        }
    }
}
