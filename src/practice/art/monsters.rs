//! Creatures put together from a seed. They share no drawing with the built-in animals.

use fastrand::Rng;

use super::creature::Tint::{Accent, Belly, Coat, Ink, Shade};
use super::creature::{BLUSH, Creature, GOLD, Palette, Part, WHITE, line, patch, solid};
use crate::draw::Colour;
use crate::game::Tile;

/// How many there are of each kind of part, and of hues.
const CHOICES: usize = 8;

/// Each body with the height of its top. All cover the face, from y = 38 to 68.
const BODIES: [(&[Part], f32); CHOICES] = [
    // A drop.
    (
        &[
            solid(Coat, "M 0 16 C 10 34 42 46 42 74 C 42 94 22 99 0 99").paired(),
            patch(Belly, "M 0 84 Q 22 84 38 86 Q 28 99 0 99").paired(),
        ],
        21.0,
    ),
    // A ghost.
    (
        &[
            solid(Coat, "M 0 20 C 26 20 33 38 33 56 L 38 98 L 25 89 L 13 99 L 0 89").paired(),
            patch(Shade, "M 35 74 L 38 98 L 25 89 L 13 99 L 0 89 L 0 80 Q 20 82 35 74 Z").paired(),
        ],
        20.0,
    ),
    // A star.
    (
        &[
            solid(Coat, "M 0 14 L 17 36 L 47 41 L 28 66 L 34 98 L 0 85").paired(),
            patch(Belly, "O 37 46 3 3 O 27 88 3 3").paired(),
        ],
        20.0,
    ),
    // A gem.
    (
        &[
            solid(Coat, "M 0 24 L 28 24 L 44 48 L 10 99 L 0 99").paired(),
            patch(Shade, "M 28 24 L 44 48 L 10 99 L 4 99 L 31 49 Z").paired(),
        ],
        24.0,
    ),
    // A cactus in a pot.
    (
        &[
            solid(Shade, "M 20 58 L 33 58 L 33 42 Q 39 32 45 42 L 45 60 Q 44 70 20 70 Z").paired(),
            solid(Coat, "M 0 18 C 20 18 25 30 25 42 L 25 84 L 0 84").paired(),
            solid(Belly, "M 0 80 L 30 80 L 25 99 L 0 99").paired(),
        ],
        18.0,
    ),
    // A cloud on legs.
    (
        &[
            solid(Shade, "M 9 76 L 17 76 L 17 92 Q 27 92 27 99 L 9 99 Z").paired(),
            solid(Coat, "M 0 25 Q 16 22 22 33 C 40 28 48 46 41 54 C 52 68 38 82 24 77 Q 14 87 0 82").paired(),
            patch(Belly, "O 34 43 4 4 O 35 66 4 4").paired(),
        ],
        25.0,
    ),
    // A bell.
    (
        &[
            solid(Belly, "O 0 92 9 7"),
            solid(Coat, "M 0 22 C 34 22 22 66 44 82 L 44 89 L 0 89").paired(),
            patch(Belly, "M 0 80 L 42 80 L 44 82 L 44 89 L 0 89").paired(),
        ],
        22.0,
    ),
    // A heart.
    (
        &[
            solid(Shade, "O 17 95 11 4.5").paired(),
            solid(Coat, "M 0 30 C 14 10 46 18 44 46 C 42 68 18 84 0 96").paired(),
            patch(Belly, "O 29 32 6 5").paired(),
        ],
        27.0,
    ),
];

/// What grows on the head, drawn from its top and behind it.
const CRESTS: [&[Part]; CHOICES] = [
    &[solid(Belly, "M 5 14 Q 30 12 27 -14 Q 20 0 2 2 Z").paired()],
    &[solid(Coat, "M 3 10 C 0 -24 28 -26 14 12 Z").paired(), patch(BLUSH, "O 12 -4 2.4 7").paired()],
    &[line(Ink, "M 4 10 Q 8 -8 20 -9").paired(), solid(Accent, "O 22 -9 6 6").paired()],
    &[solid(Accent, "M 0 6 Q 0 -18 25 -14 Q 22 4 0 2 Z").paired()],
    &[solid(GOLD, "M -8 8 Q -18 -6 -6 -12 L -2 -6 L 4 -18 Q 20 -2 8 8 Z")],
    &[solid(Shade, "O 19 3 12 12").paired(), patch(Belly, "O 20 2 6 6").paired()],
    &[solid(Accent, "M 0 -16 L 7 -3 L 19 -11 L 17 2 L 29 2 L 14 18 L 0 18").paired()],
    &[line(Ink, "M 0 6 L 0 -9"), solid(Belly, "O 13 -10 12 3.6").paired()],
];

const FACES: [&[Part]; CHOICES] = [
    &[solid(WHITE, "O 0 50 12 12"), patch(Ink, "O 0 51 6 6"), line(Ink, "M -6 68 Q 0 71 6 68")],
    &[
        solid(WHITE, "O 11 49 7 8").paired(),
        patch(Ink, "O 10 50 4 4.6").paired(),
        patch(Ink, "M -8 62 L 8 62 Q 0 76 -8 62 Z"),
    ],
    &[
        solid(WHITE, "O 15 53 5 5 O -15 53 5 5 O 0 44 6 6"),
        patch(Ink, "O 15 53 2.8 2.8 O -15 53 2.8 2.8 O 0 44 3.4 3.4"),
        line(Ink, "M -5 64 Q 0 68 5 64"),
    ],
    &[
        patch(Belly, "O 0 55 21 15"),
        line(Ink, "M 5 53 Q 10 45 15 53 M 0 63 Q 3 63 5 60").paired(),
        patch(BLUSH, "O 15 59 4 3").paired(),
    ],
    &[
        patch(Ink, "M 0 45 L 23 43 Q 23 60 11 59 Q 3 58 2 50 L 0 50").paired(),
        line(WHITE, "M 10 53 L 14 48 M -15 53 L -11 48"),
        line(Ink, "M -5 66 Q 3 69 8 63"),
    ],
    &[
        solid(GOLD, "M 5 51 L 19 44 Q 20 58 5 55 Z").paired(),
        patch(Ink, "O 12 52 2.4 3.4").paired(),
        solid(WHITE, "M 0 64 L 9 64 L 6 69 L 3 65 L 0 65").paired(),
    ],
    &[
        solid(WHITE, "O -11 49 9 9 O 13 51 5 5"),
        patch(Ink, "O -9 50 4.4 4.4 O 12 51 2.6 2.6"),
        solid(BLUSH, "M -2 64 L 8 63 Q 6 75 -2 64 Z"),
    ],
    &[
        patch(Ink, "O 12 49 7 8").paired(),
        patch(WHITE, "O 14 46 2.8 2.8 O -10 46 2.8 2.8"),
        solid(Belly, "O 0 63 8 4.6"),
        patch(Ink, "O 3 63 1.4 2").paired(),
    ],
];

/// The monster of the family with this index. Within each run of eight families, from `A` to `H`
/// on, no two share a body, a crest, a face or a hue; and no two families at all share all four.
pub fn monster(seed: u64, index: usize) -> Creature {
    let (run, lap) = (index / CHOICES, index / CHOICES.pow(2));
    assembled(seed, [0, run, 3 * run + lap, 5 * run + lap / CHOICES].map(|shift| index + shift))
}

/// A monster for one tile alone. The tiers of a family share no part and no hue, while `A` and `B`,
/// `C` and `D` and so on have the same body and hue at each tier.
pub fn lookalike(seed: u64, tile: Tile) -> Creature {
    let (index, tier) = (tile.family.index(), tile.tier.index());
    let (pair, lap) = (index / 2, index / (2 * CHOICES));
    assembled(
        seed,
        [pair + 3 * tier, 3 * pair + tier + lap, index + 5 * tier, index + 3 * tier + lap / CHOICES],
    )
}

/// The body, hue, crest and face at these places, each in an order that the seed shuffles.
fn assembled(seed: u64, places: [usize; 4]) -> Creature {
    let mut rng = Rng::with_seed(seed);
    let first_hue = rng.f32() * 360.0;
    let [body, hue, crest, face] = places.map(|place| {
        let mut order: [usize; CHOICES] = std::array::from_fn(|choice| choice);
        rng.shuffle(&mut order);
        order[place % CHOICES]
    });
    let (body, pate) = BODIES[body];

    // Neighbouring hues differ in lightness too, since some are hard to tell apart.
    let lightness = if hue % 2 == 0 { 0.6 } else { 0.42 };
    let hue = first_hue + hue as f32 * 360.0 / CHOICES as f32;
    let palette = Palette {
        coat: Colour::hsl(hue, 0.78, lightness),
        belly: Colour::hsl(hue + 12.0, 0.85, 0.85),
        accent: Colour::hsl(hue - 12.0, 0.8, lightness - 0.14),
    };
    let crest = CRESTS[crest].iter().map(|part| part.lowered(pate));
    Creature { palette, parts: crest.chain(body.iter().chain(FACES[face]).copied()).collect(), pate }
}
