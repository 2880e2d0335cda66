//! What a cell shows with nothing taught: whether it is a card, of which tier, and its sprite's colours.

use image::RgbImage;

use super::bounds;
use super::colour::Colour;
use super::matching::{CELL, Patch};
use super::resample::resample;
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
/// The least share of a card that a sprite covers.
const SPRITE: f32 = 0.04;
/// A card is at least this bright: a white one, and a coloured one. Grey rock is darker.
const BRIGHT: (f32, f32) = (165.0, 150.0);
/// Levels of each channel in a sprite's palette.
const LEVELS: usize = 6;

#[derive(Debug)]
pub struct Card {
    pub tier: Option<Tier>,
    /// The square root of the sprite's share in each colour.
    palette: [f32; LEVELS * LEVELS * LEVELS],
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
        let (ground, bare) = commonest(&rim);

        let is_sprite = |x: usize, y: usize| !alike(samples[y * GRID + x], ground, 1.5 * PLAIN);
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

        let is_card = bare >= BARE_RIM
            && sprite.len() as f32 >= SPRITE * samples.len() as f32
            && has_edges(patch, ground);
        Card { tier: tier_of(ground).filter(|_| is_card), palette: palette(&sprite) }
    }

    /// The overlap of the two palettes (the Bhattacharyya coefficient).
    pub fn likeness(&self, other: &Card) -> f32 {
        self.palette.iter().zip(&other.palette).map(|(ours, theirs)| ours * theirs).sum()
    }
}

fn alike(a: Colour, b: Colour, within: f32) -> bool {
    (a - b).energy() <= within * within
}

/// The colour that most of `colours` are near, and the share that are.
fn commonest(colours: &[Colour]) -> (Colour, f32) {
    let near = |centre: Colour| colours.iter().copied().filter(move |&colour| alike(colour, centre, PLAIN));
    let centre =
        colours.iter().step_by(7).copied().max_by_key(|&centre| near(centre).count()).unwrap_or_default();
    let count = near(centre).count().max(1) as f32;
    (near(centre).sum::<Colour>() / count, count / colours.len() as f32)
}

/// Whether `ground` reaches into both top corners and stops near the cell's border on three sides,
/// as a square card's colour does, and neither a round gem's nor the sky's.
fn has_edges(patch: &Patch, ground: Colour) -> bool {
    let half = CELL as f32 / 2.0;
    let stops = |(right, down): (f32, f32)| {
        let crossings = [-9.0, -4.5, 0.0, 4.5, 9.0].into_iter().filter(|along| {
            let mut outward = (-4..=4).map(|step| half + step as f32 / 2.0);
            outward.any(|out| {
                !alike(
                    patch.around_centre(out * right + along * down, out * down + along * right),
                    ground,
                    PLAIN,
                )
            })
        });
        crossings.count() >= 4
    };
    let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].into_iter().filter(|&side| stops(side));
    let corner = half * 0.72;
    let corners = [(-corner, -corner), (corner, -corner), (-corner, corner)];
    sides.count() >= 3 && corners.iter().any(|&(x, y)| alike(patch.around_centre(x, y), ground, 1.5 * PLAIN))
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
