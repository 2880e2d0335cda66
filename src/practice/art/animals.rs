//! The built-in skin's families, `A` to `H`.

use super::creature::Tint::{Accent, Belly, Coat, Fixed, Ink, Shade};
use super::creature::{BLUSH, Creature, GOLD, Palette, Part, Tint, WHITE, line, patch, solid};
use crate::draw::Colour;

const BEAK: Tint = Fixed(Colour::hex(0xFF9A2E));

const FOX: &[Part] = &[
    solid(Coat, "M 16 94 C 46 100 56 78 49 60 C 42 72 30 72 18 78 Z"),
    patch(Belly, "M 49 60 Q 53 70 50 80 Q 44 76 39 70 Q 46 66 49 60 Z"),
    solid(Coat, "O 0 81 22 17"),
    patch(Belly, "O 0 85 11 11"),
    solid(Shade, "O 12 96 8 4").paired(),
    solid(Coat, "M 8 25 L 32 3 Q 40 20 34 42 Z").paired(),
    patch(Ink, "M 18 25 L 30 13 Q 33 22 31 33 Z").paired(),
    solid(Coat, "M 0 20 C 24 20 35 34 42 56 C 30 69 14 72 0 72").paired(),
    patch(Belly, "M 0 59 C 10 50 28 50 42 56 C 30 69 14 72 0 72").paired(),
    patch(Ink, "O 0 60 4.5 3.4"),
    patch(Ink, "O 15 45 4.4 5.6").paired(),
    patch(WHITE, "O 16 43 1.6 1.8 O -14 43 1.6 1.8"),
];

const FROG: &[Part] = &[
    solid(Shade, "O 28 86 12 11 O 30 96 14 4").paired(),
    solid(Coat, "O 0 79 27 19"),
    patch(Belly, "O 0 84 16 13"),
    solid(Coat, "O 21 27 14 15").paired(),
    solid(Coat, "O 0 51 41 22"),
    patch(Coat, "O 21 27 14 15").paired(),
    patch(WHITE, "O 21 27 10 11").paired(),
    patch(Ink, "O 20 28 5.4 6.4").paired(),
    patch(WHITE, "O 22 25 2 2 O -18 25 2 2"),
    patch(BLUSH, "O 29 53 6 4").paired(),
    line(Ink, "M -17 51 Q 0 66 17 51"),
];

const PENGUIN: &[Part] = &[
    solid(Shade, "M 28 54 Q 48 68 45 84 Q 34 82 28 74 Z").paired(),
    solid(Coat, "M 0 12 C 26 12 32 36 34 56 C 40 84 26 96 0 96").paired(),
    patch(Belly, "M 0 37 C 6 22 25 26 24 48 C 23 56 20 58 22 64 C 30 86 16 94 0 94").paired(),
    solid(BEAK, "O 15 96 10 4").paired(),
    solid(BEAK, "M -7 51 Q 0 47 7 51 L 0 58 Z"),
    patch(BLUSH, "O 18 52 4 3").paired(),
    patch(Ink, "O 12 42 4 5").paired(),
    patch(WHITE, "O 13 40 1.5 1.6 O -11 40 1.5 1.6"),
];

const TOADSTOOL: &[Part] = &[
    solid(Belly, "M 0 44 L 21 44 C 22 66 29 78 26 90 Q 23 99 0 99").paired(),
    solid(Coat, "M 0 6 C 28 6 45 26 46 42 Q 46 52 0 50").paired(),
    patch(WHITE, "O 2 20 9 7 O -27 34 8 7 O 28 35 8 7 O -2 40 5 4 O -19 17 3.5 3 O 22 18 3 2.5"),
    patch(BLUSH, "O 17 67 4 3").paired(),
    patch(Ink, "O 10 61 3.4 4.4").paired(),
    line(Ink, "M -4 66 Q 0 70 4 66"),
];

const CHICK: &[Part] = &[
    solid(Accent, "M -5 26 Q -16 10 -7 8 Q -2 8 0 15 Q 3 2 10 5 Q 16 10 6 26 Z"),
    solid(BEAK, "M 9 88 L 17 88 L 22 99 L 5 99 Z").paired(),
    solid(Coat, "M 32 56 Q 44 54 48 48 Q 52 70 32 76 Z").paired(),
    solid(Coat, "O 0 57 37 35"),
    patch(Belly, "O 0 77 22 14"),
    solid(BEAK, "M -8 55 L 0 50 L 8 55 L 0 62 Z"),
    patch(BLUSH, "O 25 57 6 4").paired(),
    patch(Ink, "O 16 46 4.4 5.4").paired(),
    patch(WHITE, "O 17 44 1.6 1.8 O -15 44 1.6 1.8"),
];

const OCTOPUS: &[Part] = &[
    solid(Shade, "M 20 66 Q 34 82 41 72 Q 48 66 49 76 C 48 94 24 96 12 76 Z").paired(),
    solid(Coat, "M 2 70 Q 2 98 20 99 Q 32 98 27 91 Q 18 90 20 70 Z").paired(),
    solid(Coat, "M 0 12 C 44 12 44 62 25 72 Q 14 78 0 78").paired(),
    patch(Belly, "O -15 25 6 4 O 19 27 4 3 O 8 20 3 2"),
    patch(WHITE, "O 14 47 9 10").paired(),
    patch(Ink, "O 13 48 5 6").paired(),
    patch(WHITE, "O 15 45 1.8 1.8 O -11 45 1.8 1.8"),
    solid(Belly, "O 0 63 3.4 3"),
];

const OWL: &[Part] = &[
    solid(Coat, "M 0 20 Q 18 20 34 7 Q 38 22 34 34 C 46 70 34 95 0 95").paired(),
    patch(Shade, "M 37 56 Q 42 80 24 90 Q 20 68 37 56 Z").paired(),
    patch(Belly, "O 0 79 17 15"),
    line(Shade, "M 2 76 L 6 80 L 10 76 M 0 88 L 4 84").paired(),
    solid(GOLD, "O 12 96 7 3.4").paired(),
    patch(Belly, "O 16 43 16 16").paired(),
    solid(GOLD, "O 16 43 8 8").paired(),
    patch(Ink, "O 16 43 5 5").paired(),
    patch(WHITE, "O 18 41 1.8 1.8 O -14 41 1.8 1.8"),
    solid(BEAK, "M -4 53 L 4 53 L 0 62 Z"),
];

const ROBOT: &[Part] = &[
    line(Ink, "M 0 22 L 0 8"),
    solid(Accent, "O 0 7 5 5"),
    solid(Shade, "M 7 88 L 21 88 L 23 99 L 7 99 Z M 22 74 L 33 78 L 33 90 L 22 86 Z").paired(),
    solid(Coat, "M 0 68 L 22 68 L 22 91 L 0 91").paired(),
    patch(Belly, "O 0 83 6 5"),
    solid(Accent, "M 34 36 L 43 38 L 43 54 L 34 56 Z").paired(),
    solid(Coat, "M 0 21 L 27 21 Q 36 21 36 30 L 36 60 Q 36 69 27 69 L 0 69").paired(),
    patch(Ink, "M 0 31 L 22 31 Q 28 31 28 37 L 28 54 Q 28 60 22 60 L 0 60").paired(),
    patch(Belly, "O 13 43 5 6").paired(),
    line(Belly, "M -5 52 Q 0 56 5 52"),
];

/// Each animal's drawing, the top of its head, and its coat, belly and accent.
const ANIMALS: [(&[Part], f32, [u32; 3]); 8] = [
    (FOX, 20.0, [0xF0762B, 0xFFF3DF, 0xB8401A]),
    (FROG, 22.0, [0x2FA043, 0xE6F5A8, 0x14683A]),
    (PENGUIN, 12.0, [0x2C3F7C, 0xFFFFFF, 0x3F7BE8]),
    (TOADSTOOL, 8.0, [0xDE2F3C, 0xFBE9C8, 0xA81838]),
    (CHICK, 22.0, [0xFFD92E, 0xFFF3A6, 0xE8A800]),
    (OCTOPUS, 12.0, [0xE548A8, 0xFFC4E6, 0x8E2384]),
    (OWL, 20.0, [0x84552F, 0xEBD2A4, 0x573620]),
    (ROBOT, 20.0, [0x22B8BE, 0xC4FFF6, 0x0E7484]),
];

/// The animal of the family with this index, if it is one of the first eight.
pub fn animal(index: usize) -> Option<Creature> {
    let &(parts, pate, colours) = ANIMALS.get(index)?;
    let [coat, belly, accent] = colours.map(Colour::hex);
    Some(Creature { palette: Palette { coat, belly, accent }, parts: parts.to_vec(), pate })
}
