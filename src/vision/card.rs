//! What a cell shows with nothing taught: whether it is a card, of which tier, and its sprite's colours.

use std::ops::Range;

use image::RgbImage;

use super::colour::Colour;
use super::matching::{Backing, CELL, Patch};
use super::resample::{bounds, resample};
use crate::game::Tier;

/// Samples across the card. Few enough to be quick, enough to keep a sprite's colours apart.
const GRID: usize = 40;
/// The share of a cell that is surely card, and not the gap around it.
const CARD: f32 = 0.84;
/// Samples from the card's edge in which its colour is looked for.
const RIM: usize = 4;
/// A badge lies right of and below these shares of the card.
const BADGE: (f32, f32) = (0.55, 0.76);
/// Colours nearer than this to the card's own are the card.
const PLAIN: f32 = 26.0;
/// The least share of the rim that shows the card's colour. Purples' sprites cover much of it.
const BARE_RIM: f32 = 0.3;
/// With this share of the rim, no speck of another colour counts against it.
const CLEAR_RIM: f32 = 0.5;
/// The least share of a card that a sprite covers.
const SPRITE: f32 = 0.04;
/// A card is at least this bright: a white one, and a coloured one. Grey rock is darker.
const BRIGHT: (f32, f32) = (165.0, 150.0);
/// Levels of each channel in a sprite's palette.
const LEVELS: usize = 6;
/// The hues of a purple and of an orange card, their saturation and their least brightness. Narrow,
/// since a few specks decide. The real purple is at 282°, 0.5 and 222.
const SPECK_HUES: (Range<f32>, Range<f32>) = (270.0..295.0, 20.0..45.0);
const SPECK_SATURATION: Range<f32> = 0.35..0.8;
const SPECK_VALUE: f32 = 170.0;
/// The least share of a card that the specks make up. The fullest real purple shows 2%.
const SPECKS: (f32, f32) = (0.008, 0.03);
/// On a card that is full of sprite, this share of neighbouring samples differ. Scenery is smoother.
const BUSY: f32 = 0.3;
/// A step of this many levels is a line, and a drawing has them at this share of its samples.
const LINE: f32 = 16.0;
const LINES: f32 = 0.015;
/// A flat fill varies by no more than this many levels after compression.
const BLANK: f32 = 5.0;
/// Rock is no further from grey than this many levels, on average.
const DULL: f32 = 32.0;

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
    /// Whether it has none at all, not even an outline.
    pub is_plain: bool,
    /// The commonest colour of its rim.
    pub ground: Colour,
    rim_colours: Vec<Colour>,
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
            && has_edges(patch, ground);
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
            darkest: darkest(&samples),
            is_flat: (lines as f32) < LINES * samples.len() as f32,
            palette: palette(&sprite),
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

/// Whether `ground` reaches into both top corners and stops near the cell's border on three sides,
/// as a square card's colour does, and neither a round gem's nor the sky's.
fn has_edges(patch: &Patch, ground: Colour) -> bool {
    let half = CELL as f32 / 2.0;
    let stops = |(right, down): (f32, f32)| {
        let crossings = [-9.0, -4.5, 0.0, 4.5, 9.0].into_iter().filter(|along| {
            let mut outward = (-4..=4).map(|step| half + step as f32 / 2.0);
            outward.any(|out| {
                !patch
                    .around_centre(out * right + along * down, out * down + along * right)
                    .is_near(ground, PLAIN)
            })
        });
        crossings.count() >= 4
    };
    let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].into_iter().filter(|&side| stops(side));
    let corner = half * 0.72;
    let corners = [(-corner, -corner), (corner, -corner), (-corner, corner)];
    sides.count() >= 3 && corners.iter().any(|&(x, y)| patch.around_centre(x, y).is_near(ground, 1.5 * PLAIN))
}

/// The tier of a card of this colour. The ranges leave room for a night light, and orange's is wide
/// since no picture of the real one is at hand.
fn tier_of(ground: Colour) -> Option<Tier> {
    let saturation = ground.chroma() / ground.value().max(1.0);
    let tier = match ground.hue() {
        _ if saturation < 0.15 => Tier::White,
        10.0..62.0 if saturation < 0.36 => Tier::White,
        8.0..62.0 => Tier::Orange,
        62.0..175.0 => Tier::Green,
        175.0..252.0 => Tier::Blue,
        252.0..335.0 => Tier::Purple,
        _ => return None,
    };
    (ground.value() >= if tier == Tier::White { BRIGHT.0 } else { BRIGHT.1 }).then_some(tier)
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
