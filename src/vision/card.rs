//! What a cell shows with nothing taught: whether it is a card, of which tier, and its sprite's colours.

use image::RgbImage;

use super::colour::Colour;
use super::matching::Backing;
use super::patch::Patch;
use super::resample::{bounds, resample};
use super::tiers::{has_edges, tier_of};
use crate::game::Tier;
use crate::vision::tuning::card::*;

#[derive(Debug)]
pub struct Card {
    pub tier: Option<Tier>,
    /// Its tier if it is a card that its sprite nearly fills. A gem of that colour passes for one.
    pub filled_tier: Option<Tier>,
    /// The share of its rim that has one colour, and that colour's tier.
    pub rim: (f32, Option<Tier>),
    /// Whether it has next to no colour, as rock has.
    pub is_dull: bool,
    /// Whether it has no lines within its outline, as a blot, a dialog or the sky has none.
    pub is_flat: bool,
    /// Whether it has thin dark strokes, as a stone has, and painted scenery has not.
    pub is_drawn: bool,
    /// Whether its ground ends before the cell does, as a card's does. Scenery goes on into the gaps between cards.
    pub is_framed: bool,
    /// Whether its ground reaches the very border on two sides.
    pub goes_on: bool,
    /// Whether quiet gaps part it from its neighbours. A crowd beside the board goes on through them.
    pub is_parted: bool,
    /// Whether it has none at all, not even an outline.
    pub is_plain: bool,
    /// The commonest colour of its rim.
    pub ground: Colour,
    rim_colours: Vec<Colour>,
    /// The last of a card that a round cover hides.
    pub corners: [Colour; 4],
    /// Whether its middle is all one colour, as a blot or a dialog is, and neither a stone nor the scenery.
    pub is_blank: bool,
    /// The grey level of its outlines.
    pub darkest: f32,
    /// The square root of the sprite's share in each colour, so that the dot product of two is their overlap.
    pub palette: [f32; LEVELS * LEVELS * LEVELS],
}

impl Card {
    /// From a cell's picture, and its patch for what lies around it.
    pub fn of(picture: &RgbImage, patch: &Patch) -> Card {
        let samples = resample(picture, bounds(picture).scaled(CARD), GRID, GRID);
        let in_badge =
            |x: usize, y: usize| x as f32 > BADGE.0 * GRID as f32 && y as f32 > BADGE.1 * GRID as f32;
        // Sprites stand on the bottom edge, so the rim is the other three.
        let in_rim = |x: usize, y: usize| x.min(y).min(GRID - 1 - x) < RIM;
        let all = || (0..GRID).flat_map(|y| (0..GRID).map(move |x| (x, y))).filter(|&(x, y)| !in_badge(x, y));
        let rim: Vec<Colour> =
            all().filter(|&(x, y)| in_rim(x, y)).map(|(x, y)| samples[y * GRID + x]).collect();
        let (ground, bare) = Colour::commonest(&rim, PLAIN);

        let is_sprite = |x: usize, y: usize| !samples[y * GRID + x].is_near(ground, 1.5 * PLAIN);
        // A sprite's edge is mixed with the card's colour, which must not count as the sprite's.
        let well_inside = |&(x, y): &(usize, usize)| {
            let around = [
                (x, y),
                (x.saturating_sub(1), y),
                ((x + 1).min(GRID - 1), y),
                (x, y.saturating_sub(1)),
                (x, (y + 1).min(GRID - 1)),
            ];
            around.into_iter().all(|(x, y)| is_sprite(x, y))
        };
        let sprite: Vec<Colour> = all().filter(well_inside).map(|(x, y)| samples[y * GRID + x]).collect();

        let is_line = |&(x, y): &(usize, usize)| {
            x > 0 && well_inside(&(x, y)) && !samples[y * GRID + x].is_near(samples[y * GRID + x - 1], LINE)
        };
        let lines = all().filter(is_line).count();
        let is_card = bare >= BARE_RIM
            && sprite.len() as f32 >= SPRITE * samples.len() as f32
            && has_edges(patch, ground, PLAIN);
        let sides = sides(picture);
        let filled_tier = tier_between_limbs(&samples);
        // Fur and wood on the rim of a full purple card are no white or orange card.
        let is_the_sprites_own = |tier| {
            matches!(tier, Tier::White | Tier::Orange)
                && bare < CLEAR_RIM
                && filled_tier == Some(Tier::Purple)
        };
        Card {
            tier: tier_of(ground).filter(|&tier| is_card && !is_the_sprites_own(tier)),
            filled_tier,
            rim: (bare, tier_of(ground)),
            is_dull: samples.iter().map(|colour| colour.chroma()).sum::<f32>() <= DULL * samples.len() as f32,
            is_plain: (steps(&samples, LINE) as f32) < LINES * samples.len() as f32,
            ground,
            is_blank: {
                let middle =
                    |&(x, y): &(usize, usize)| [x, y].iter().all(|at| (GRID / 5..GRID * 4 / 5).contains(at));
                let centre = samples[GRID / 2 * GRID + GRID / 2];
                all().filter(middle).all(|(x, y)| samples[y * GRID + x].is_near(centre, BLANK))
            },
            rim_colours: rim,
            corners: [0, GRID - 1, GRID * (GRID - 1), GRID * GRID - 1].map(|at| samples[at]),
            darkest: darkest(&samples),
            is_flat: (lines as f32) < LINES * samples.len() as f32,
            palette: palette(&sprite),
            is_drawn: strokes(&samples) as f32 >= STROKES * samples.len() as f32,
            is_framed: on_three_sides(&sides, |side| is_framed(side, ground)),
            goes_on: sides.iter().filter(|side| reaches_border(side, ground)).count() >= 2,
            is_parted: on_three_sides(&sides, is_quiet),
        }
    }

    pub fn backing(&self) -> Backing {
        if self.tier.is_some() { Backing::Card } else { Backing::Board }
    }

    /// The share of its rim that has this colour.
    pub fn rim_share_of(&self, colour: Colour) -> f32 {
        self.rim_colours.iter().filter(|it| it.is_near(colour, PLAIN)).count() as f32
            / self.rim_colours.len() as f32
    }
}

/// How many neighbouring samples are further apart than `levels`.
fn steps(samples: &[Colour], levels: f32) -> usize {
    samples
        .chunks(GRID)
        .flat_map(|row| row.windows(2))
        .filter(|pair| !pair[0].is_near(pair[1], levels))
        .count()
}

/// At each place along one side of a cell, the colours from its border inwards.
type Side = Vec<[Colour; DEPTH]>;

fn sides(picture: &RgbImage) -> [Side; 4] {
    let samples = resample(picture, bounds(picture), FINE, FINE);
    // Each side's first sample, and the strides along it and inwards.
    let (row, last) = (FINE as isize, FINE as isize - 1);
    [(0, 1, row), (last * row, 1, -row), (0, row, 1), (last, row, -1)].map(|(first, along, inwards)| {
        let colours = |at: isize| {
            std::array::from_fn(|depth| samples[(first + at * along + depth as isize * inwards) as usize])
        };
        (row / 8..row * 7 / 8).map(colours).collect()
    })
}

fn on_three_sides(sides: &[Side; 4], holds: impl Fn(&Side) -> bool) -> bool {
    sides.iter().filter(|side| holds(side)).count() >= 3
}

fn is_framed(side: &Side, ground: Colour) -> bool {
    let ends_here = |[outer @ .., _, inner]: &&[Colour; DEPTH]| {
        inner.is_near(ground, 1.5 * PLAIN) && outer.iter().any(|colour| !colour.is_near(*inner, PLAIN))
    };
    side.iter().filter(ends_here).count() as f32 >= FRAMED * side.len() as f32
}

fn reaches_border(side: &Side, ground: Colour) -> bool {
    let reaches =
        side.iter().filter(|colours| colours[1..].iter().all(|colour| colour.is_near(ground, PLAIN)));
    reaches.count() as f32 >= FRAMED * side.len() as f32
}

fn is_quiet(side: &Side) -> bool {
    side.windows(3).filter(|near| !near[0][0].is_near(near[2][0], PLAIN)).count() as f32
        <= QUIET * side.len() as f32
}

/// How many samples are darker than those on both sides of them.
fn strokes(samples: &[Colour]) -> usize {
    let is_stroke = |&at: &usize| {
        let is_between = |stride: usize| {
            samples[at - stride].total().min(samples[at + stride].total())
                > samples[at].total() + 3.0 * STROKE
        };
        (2..GRID - 2).contains(&(at % GRID)) && (is_between(2) || is_between(2 * GRID))
    };
    (2 * GRID..samples.len() - 2 * GRID).filter(is_stroke).count()
}

fn darkest(samples: &[Colour]) -> f32 {
    let mut levels: Vec<f32> = samples.iter().map(|colour| colour.total() / 3.0).collect();
    *levels.select_nth_unstable_by(samples.len() / 200, f32::total_cmp).1
}

/// The tier of a card that its sprite nearly fills, from the specks of its colour near the edge. Only
/// the high tiers' sprites are so large.
fn tier_between_limbs(samples: &[Colour]) -> Option<Tier> {
    let near_edge =
        |index: usize| [index % GRID, index / GRID].iter().any(|&at| at.min(GRID - 1 - at) < GRID / 4);
    let specks = |tier: Tier| {
        let shows = |colour: Colour| {
            let saturation = colour.chroma() / colour.value().max(1.0);
            let hues = if tier == Tier::Purple { SPECK_HUES.0 } else { SPECK_HUES.1 };
            colour.value() >= SPECK_VALUE
                && SPECK_SATURATION.contains(&saturation)
                && hues.contains(&colour.hue())
        };
        samples.iter().enumerate().filter(|&(index, &colour)| near_edge(index) && shows(colour)).count()
    };
    // Wood and skin are orange too, so purple goes first.
    let tier = [(Tier::Purple, SPECKS.0), (Tier::Orange, SPECKS.1)]
        .into_iter()
        .find(|&(tier, least)| specks(tier) as f32 >= least * samples.len() as f32)?;
    (steps(samples, PLAIN) as f32 >= BUSY * samples.len() as f32).then_some(tier.0)
}

/// Each colour is shared between the eight levels around it, so that a slight change of shade is
/// a slight change of palette.
fn palette(sprite: &[Colour]) -> [f32; LEVELS * LEVELS * LEVELS] {
    let mut shares = [0f32; LEVELS * LEVELS * LEVELS];
    for colour in sprite {
        let [red, green, blue] = colour.channels().map(|level| {
            let at = level / 256.0 * (LEVELS - 1) as f32;
            [(at as usize, 1.0 - at.fract()), (at as usize + 1, at.fract())]
        });
        for (r, r_share) in red {
            for (g, g_share) in green {
                for (b, b_share) in blue {
                    shares[(r * LEVELS + g) * LEVELS + b] += r_share * g_share * b_share;
                }
            }
        }
    }
    shares.map(|share| (share / sprite.len().max(1) as f32).sqrt())
}
