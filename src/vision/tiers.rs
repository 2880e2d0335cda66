//! The cards' own colours, which give their tiers, and telling a screen's filter from them alone.
//!
//! Each way of giving tiers to a board's shades needs some filter. The way that needs the least odd one wins.

use super::Rect;
use super::colour::{Colour, quantile};
use super::filter::{Filter, Swatch};
use super::patch::{CELL, Patch};
use super::tuning::tiers::*;
use crate::game::Tier;

/// The tier of a card of this colour, once the screen's filter has been taken out.
pub fn tier_of(ground: Colour) -> Option<Tier> {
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

/// Whether `ground` reaches into a corner and stops near the cell's border on three sides, as a square card's
/// colour does, and neither a round gem's nor the sky's. Colours `within` so many levels of it are the same.
pub fn has_edges(patch: &Patch, ground: Colour, within: f32) -> bool {
    let half = CELL as f32 / 2.0;
    let stops = |(right, down): (f32, f32)| {
        let crossings = ALONG_A_SIDE.into_iter().filter(|along| {
            let mut outward = (-4..=4).map(|step| half + step as f32 / 2.0);
            outward.any(|out| {
                !patch
                    .around_centre(out * right + along * down, out * down + along * right)
                    .is_near(ground, within)
            })
        });
        crossings.count() >= 4
    };
    let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].into_iter().filter(|&side| stops(side));
    let corner = half * 0.72;
    let corners = [(-corner, -corner), (corner, -corner), (-corner, corner)];
    sides.count() >= 3
        && corners.iter().any(|&(x, y)| patch.around_centre(x, y).is_near(ground, 1.5 * within))
}

/// The filter under which `cells` are the game's cards, if they are cards. `present` stays unless it is plainly worse.
pub fn filter_of(cells: &[&Patch], present: Filter) -> Option<Filter> {
    let cards = Cards::among(cells)?;
    let present = present.across(cards.area);
    let kept = cards.account(present);
    if !cards.are_colourless
        && kept.1.iter().all(Option::is_some)
        && kept.0 <= PLAIN_COST * kept.1.len() as f32
    {
        return Some(present);
    }
    let mut ways: Vec<(f32, Vec<Option<Tier>>, Filter)> = Vec::new();
    for mut filter in cards.starts() {
        for _ in 0..ROUNDS {
            filter = filter.fitted(&cards.swatches(filter).0, 2);
        }
        let (cost, tiers) = cards.account(filter);
        ways.push((cost, tiers, filter));
    }
    ways.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (cost, tiers, mut best) = ways.first()?.clone();
    tracing::trace!(cost, kept = kept.0, ?tiers, ?best, "the cards' filter");
    // Every drop is white, so a board of this game has a white card.
    let are_cards =
        tiers.contains(&Some(Tier::White)) && tiers.iter().flatten().count() * CARDS_ONE_IN >= cells.len();
    if best.oddness() > ODDEST || !are_cards || best.misses(&cards.ends[..1]).any(|miss| miss > NEAR) {
        return None;
    }
    let mut doubted = [cards.are_colourless; 5];
    if kept.0 <= cost + CLEARLY_BETTER && kept.1.iter().zip(&tiers).all(|(a, b)| a == b || b.is_none()) {
        best = present;
    }
    for (_, other, _) in ways.iter().take_while(|way| way.0 <= cost + IN_DOUBT) {
        let rivals = tiers.iter().zip(other).filter_map(|(a, b)| a.zip(*b)).filter(|(a, b)| a != b);
        rivals.for_each(|(tier, _)| doubted[tier.index()] = true);
    }
    Some(doubting(best, doubted))
}

/// `filter` with doubts of these tiers, of those whose colours it wipes out, and of those that they then pass for.
pub fn doubting(mut filter: Filter, doubted: [bool; 5]) -> Filter {
    let mut left = CARD_COLOURS;
    filter.at((0.0, 0.0)).wear(&mut left);
    filter.doubted = doubted;
    for tier in Tier::ALL {
        let shown = tier_of(left[tier.index()]);
        if shown != Some(tier) {
            shown.into_iter().chain([tier]).for_each(|it| filter.doubted[it.index()] = true);
        }
    }
    filter
}

/// The cells that are shaped like cards, whatever their colours.
struct Cards {
    area: Rect,
    /// The colour of each, and where it is.
    grounds: Vec<(Colour, (f32, f32))>,
    /// The lightest and the darkest colour of their drawings.
    ends: [Swatch; 2],
    are_colourless: bool,
}

impl Cards {
    fn among(cells: &[&Patch]) -> Option<Cards> {
        let inside = |patch: &Patch| -> Vec<Colour> {
            let places = || (-RIM..=RIM).step_by(2).map(f32::from);
            places()
                .flat_map(|y| places().map(move |x| (x, y)))
                .map(|(x, y)| patch.around_centre(x, y))
                .collect()
        };
        let card = |patch: &&Patch| {
            let rim = (-RIM..=RIM).step_by(2).flat_map(|along| [(along, -RIM), (-RIM, along), (RIM, along)]);
            let rim: Vec<Colour> = rim.map(|(x, y)| patch.around_centre(x.into(), y.into())).collect();
            let within = SAME_GROUND * rim.iter().map(|it| it.value()).fold(1.0, f32::max);
            let ((ground, bare), inside) = (Colour::commonest(&rim, within), inside(patch));
            let sprite = inside.iter().filter(|it| !it.is_near(ground, 2.0 * within)).count();
            // A panel behind gems may have lines between its cells, but it goes on where four of them meet.
            let half = CELL as f32 / 2.0;
            let junctions = [(-half, -half), (half, -half), (-half, half), (half, half)].into_iter();
            let gaps =
                junctions.filter(|&(x, y)| !patch.around_centre(x, y).is_near(ground, 1.5 * within)).count();
            (bare >= BARE
                && sprite * SPRITE_ONE_IN >= inside.len()
                && gaps >= 3
                && has_edges(patch, ground, within))
            .then_some((ground, patch.cell.centre(), inside))
        };
        let mut cards: Vec<_> = cells.iter().filter_map(card).collect();
        let end = |cards: &[(Colour, _, Vec<Colour>)], pick: fn(f32, f32) -> f32, share: f32| {
            let each = cards.iter().filter_map(|card| card.2.iter().copied().reduce(|a, b| a.zip(b, pick)));
            Colour::from(
                [0, 1, 2].map(|channel| quantile(each.clone().map(|it| it.channels()[channel]), share)),
            )
        };
        // Behind a gem lies a dark panel, and a stone is dark too. No card is.
        let lightest = end(&cards, f32::max, 0.75);
        cards.retain(|card| card.0.total() >= LEAST_LIGHT * lightest.total());
        if cards.len() * CARDS_ONE_IN < cells.len() {
            return None;
        }
        let area = cells.iter().map(|patch| patch.cell).reduce(Rect::union)?;
        let ends = [(LIGHTEST, lightest), (DARKEST, end(&cards, f32::min, 0.25))]
            .map(|((own, noise), seen)| Swatch { own: Colour::grey(own), seen, at: area.centre(), noise });
        let balanced =
            |colour: &Colour| colour.zip(lightest, |level, most| 255.0 * level / most.max(1.0)).chroma();
        let chromas = cards.iter().map(|card| card.2.iter().map(balanced).fold(0.0, f32::max));
        let are_colourless = quantile(chromas, 0.75) < COLOURLESS;
        Some(Cards {
            area,
            grounds: cards.iter().map(|card| (card.0, card.1)).collect(),
            ends,
            are_colourless,
        })
    }

    /// Filters that make the commonest shade one tier, or make it white and a rarer shade another.
    fn starts(&self) -> Vec<Filter> {
        let (mut left, mut shades) = (self.grounds.clone(), Vec::new());
        while !left.is_empty() && shades.len() < SHADES_TRIED {
            let within = SAME_GROUND * self.ends[0].seen.value();
            let (shade, _) = Colour::commonest(&left.iter().map(|it| it.0).collect::<Vec<_>>(), within);
            // A fade changes how light a shade is, and not its proportions.
            let is_it =
                |ground: Colour| (ground * (shade.total() / ground.total())).is_near(shade, within / 2.0);
            left.retain(|it| !it.0.is_near(shade, within) && !is_it(it.0));
            shades.push(shade);
        }
        let swatch = |seen: Colour, tier: usize| Swatch {
            own: CARD_COLOURS[tier],
            seen,
            at: self.area.centre(),
            noise: SHADE_NOISE[tier] / 2.0,
        };
        let alone = (0..3).map(|tier| vec![swatch(shades[0], tier)]);
        let pairs = shades[1..].iter().flat_map(|&shade| {
            (1..5)
                .map(move |tier| (shade, tier))
                .map(|(shade, tier)| vec![swatch(shades[0], 0), swatch(shade, tier)])
        });
        let fitted = |swatches: Vec<Swatch>| {
            let none = Filter::default().across(self.area);
            none.fitted(&swatches[..1], 4).fitted(&[&swatches[..], &self.ends].concat(), 8)
        };
        let mut starts: Vec<Filter> = alone.chain(pairs).map(fitted).collect();
        // Under a steep fade the white cards have many shades.
        let whites: Vec<Swatch> = self
            .grounds
            .iter()
            .map(|&(seen, at)| Swatch { at, noise: SHADE_NOISE[0], ..swatch(seen, 0) })
            .collect();
        starts.push(starts[0].fitted(&[&whites[..], &self.ends].concat(), 8));
        starts
    }

    /// Each card with the tier that `filter` makes it likeliest to have, and then the ends.
    fn swatches(&self, filter: Filter) -> (Vec<Swatch>, Vec<Tier>) {
        let likeliest = |&(seen, at): &(Colour, (f32, f32))| {
            let each = [0, 1, 2, 3, 4].map(|tier| Swatch {
                own: CARD_COLOURS[tier],
                seen,
                at,
                noise: SHADE_NOISE[tier],
            });
            let costs = filter.misses(&each).zip(RARITY).map(|(miss, rarity)| miss.ln_1p() + rarity);
            let tier = costs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0);
            (each[tier], Tier::ALL[tier])
        };
        let (swatches, tiers): (Vec<_>, _) = self.grounds.iter().map(likeliest).unzip();
        ([&swatches[..], &self.ends].concat(), tiers)
    }

    /// What it costs to suppose `filter`, and the tier that each card then has, if it is near one.
    fn account(&self, filter: Filter) -> (f32, Vec<Option<Tier>>) {
        let (swatches, tiers) = self.swatches(filter);
        let rarity: f32 = tiers.iter().map(|tier| RARITY[tier.index()]).sum();
        let near =
            tiers.iter().zip(filter.misses(&swatches)).map(|(&tier, miss)| (miss <= NEAR).then_some(tier));
        (filter.cost(&swatches) + rarity, near.collect())
    }
}
