//! The colours of one board's cards. Scenery and fur have the hues of cards too, but not their very shades.

use crate::game::Tier;
use crate::vision::colour::Colour;
use crate::vision::look::Look;

/// Measured on the real game. Its orange has not been seen, so any bright one will do.
const USUAL: [Colour; 5] = [
    Colour::new(223.0, 221.0, 223.0),
    Colour::new(153.0, 215.0, 145.0),
    Colour::new(127.0, 161.0, 234.0),
    Colour::new(190.0, 112.0, 222.0),
    Colour::new(245.0, 168.0, 80.0),
];
/// In levels: how far a tier's cards may be from the usual colour, for an orange too, and from each other.
const NEAR_USUAL: (f32, f32) = (55.0, 85.0);
const SAME_SHADE: f32 = 30.0;
/// The share of its rim in which a cell must show a card's colour to have that card under whatever lies on it.
const SHOWS: f32 = 0.2;
/// The share of its rim that no large sprite leaves in one colour.
const BARE: f32 = 0.6;

pub struct Shades([Colour; 5]);

impl Shades {
    pub fn of<'a>(cells: impl Iterator<Item = &'a Look> + Clone) -> Shades {
        let commonest = |tier: Tier, is_possible: &dyn Fn(&Colour) -> bool| {
            let cards = cells.clone().map(Look::card).filter(|card| card.tier == Some(tier) && !card.is_flat);
            let grounds: Vec<Colour> = cards.map(|card| card.ground).filter(is_possible).collect();
            (!grounds.is_empty()).then(|| Colour::commonest(&grounds, SAME_SHADE).0)
        };
        // The white cards tell the screen's light.
        let white = commonest(Tier::White, &|_| true).unwrap_or(USUAL[0]);
        let light = white.zip(USUAL[0], |shown, usual| shown / usual.max(1.0));
        Shades(Tier::ALL.map(|tier| {
            let usual = (USUAL[tier.index()] * light).clipped();
            let near = if tier == Tier::Orange { NEAR_USUAL.1 } else { NEAR_USUAL.0 };
            commonest(tier, &|ground| ground.is_near(usual, near)).unwrap_or(usual)
        }))
    }

    /// The tier of a cell that is a card from edge to edge.
    pub fn card(&self, look: &Look) -> Option<Tier> {
        let card = look.card();
        let is_its_shade = |tier: &Tier| card.ground.is_near(self.0[tier.index()], SAME_SHADE);
        // A high tier's sprite leaves little of its card, and its own colours may be the commonest on the rim.
        let under_a_large_sprite =
            || self.glimpsed(look).filter(|&tier| tier >= Tier::Purple && !card.is_flat);
        // A sprite that leaves a green or blue rim bare does not fill its card, whatever specks it has.
        let filled = card
            .filled_tier
            .filter(|_| !matches!(card.tier, Some(Tier::Green | Tier::Blue)) || card.rim.0 < BARE);
        card.tier.filter(is_its_shade).or(filled).or_else(under_a_large_sprite)
    }

    /// The tier of which most shows at a cell's edge, if any does.
    pub fn glimpsed(&self, look: &Look) -> Option<Tier> {
        let share = |tier: Tier| look.card().rim_share_of(self.0[tier.index()]);
        Tier::ALL
            .into_iter()
            .filter(|&tier| share(tier) >= SHOWS)
            .max_by(|&a, &b| share(a).total_cmp(&share(b)))
    }
}
