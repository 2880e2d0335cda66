//! The colours of one board's cards. Scenery and fur have the hues of cards too, but not their very shades.

use crate::game::Tier;
use crate::vision::card::Card;
use crate::vision::colour::Colour;
use crate::vision::look::Look;
use crate::vision::tuning::shades::*;
use crate::vision::tuning::tiers::{CARD_COLOURS, CARDS_ONE_IN};

pub struct Shades {
    colours: [Colour; 5],
    /// Whether the cards' edges show. They do not where cards touch, or where the grid is well off.
    are_framed: bool,
}

impl Shades {
    pub const USUAL: Shades = Shades { colours: CARD_COLOURS, are_framed: true };

    pub fn of<'a>(cells: impl Iterator<Item = &'a Look> + Clone) -> Shades {
        let cards = || cells.clone().map(Look::card).filter(|card| card.tier.is_some() && !card.is_flat);
        let are_framed = 2 * cards().filter(|card| card.is_framed).count() > cards().count();
        let commonest = |tier: Tier, is_possible: &dyn Fn(&&Card) -> bool| {
            let cards = cards().filter(|card| card.tier == Some(tier) && !(are_framed && is_open(card)));
            let grounds: Vec<Colour> = cards.filter(is_possible).map(|card| card.ground).collect();
            (!grounds.is_empty()).then(|| Colour::commonest(&grounds, SAME_SHADE).0)
        };
        // The white cards tell the screen's light.
        let white = commonest(Tier::White, &|_| true).unwrap_or(CARD_COLOURS[0]);
        let light = white.zip(CARD_COLOURS[0], |shown, usual| shown / usual.max(1.0));
        let colours = Tier::ALL.map(|tier| {
            let usual = (CARD_COLOURS[tier.index()] * light).clipped();
            let near = if tier == Tier::Orange { NEAR_USUAL.1 } else { NEAR_USUAL.0 };
            // One or two cards tell little of the filter, so theirs may be left well off.
            let is_plain =
                |card: &&Card| card.is_framed && card.rim.0 >= BARE && card.ground.is_near(usual, FURTHEST);
            commonest(tier, &|card| card.ground.is_near(usual, near))
                .or_else(|| commonest(tier, &is_plain))
                .unwrap_or(usual)
        });
        Shades { colours, are_framed }
    }

    /// Whether the board that has these cells is one of cards.
    pub fn are_of_cards(&self, cells: &[Look]) -> bool {
        cells.iter().filter(|look| self.is_plainly_a_card(look)).count() * CARDS_ONE_IN >= cells.len()
    }

    /// Whether it has a card's edges, one of the board's shades, and a drawing.
    pub fn is_plainly_a_card(&self, look: &Look) -> bool {
        look.card_tier().is_some() && self.card(look) == look.card_tier() && !look.card().is_flat
    }

    /// The tier of a cell that is a card from edge to edge.
    pub fn card(&self, look: &Look) -> Option<Tier> {
        let card = look.card();
        (!self.is_scenery(card)).then_some(())?;
        let is_its_shade = |tier: &Tier| card.ground.is_near(self.colours[tier.index()], SAME_SHADE);
        // A high tier's sprite leaves little of its card, and its own colours may be the commonest on the rim.
        let under_a_large_sprite =
            || self.glimpsed(look).filter(|&tier| tier >= Tier::Purple && !card.is_flat);
        // A sprite that leaves a green or blue rim bare does not fill its card, whatever specks it has.
        let filled = card
            .filled_tier
            .filter(|_| !matches!(card.tier, Some(Tier::Green | Tier::Blue)) || card.rim.0 < BARE);
        card.tier.filter(is_its_shade).or(filled).or_else(under_a_large_sprite)
    }

    /// Whether it is a card by its outline too. Scenery can have a card's colour, and a crowd a full card's.
    pub fn is_surely_a_card(&self, look: &Look) -> bool {
        let card = look.card();
        let is_outlined =
            |tier: Tier| card.is_framed || (tier >= Tier::Purple && card.is_parted && card.is_drawn);
        self.card(look).is_some_and(is_outlined) && !card.is_plain
    }

    /// Whether some of a card shows and something else hides the rest. The sky may have a card's colour, but no edge in it.
    pub fn is_part_of_a_card(&self, look: &Look) -> bool {
        let card = look.card();
        let in_corners =
            |shade: &Colour| card.corners.iter().filter(|it| it.is_near(*shade, SAME_SHADE)).count() >= 2;
        let shows = self.glimpsed(look).is_some()
            || self.colours.iter().any(in_corners)
            || (card.is_framed && card.tier.is_some());
        self.card(look).is_none() && shows && !card.is_plain
    }

    /// Whether one colour lies all round the cell and goes on past it, be it the very shade of a card.
    pub fn is_sky(&self, look: &Look) -> bool {
        let card = look.card();
        let is_all_round =
            card.rim.0 >= BARE && card.corners.iter().all(|it| it.is_near(card.ground, SAME_SHADE));
        self.are_framed && is_open(card) && is_all_round && !card.is_drawn
    }

    /// A card that is off centre, or swells, goes on past its cell too, but has the very shade of the others.
    fn is_scenery(&self, card: &Card) -> bool {
        self.are_framed
            && is_open(card)
            && !self.colours.iter().any(|shade| card.ground.is_near(*shade, VERY_SHADE))
    }

    /// The tier of which most shows at a cell's edge, if any does.
    pub fn glimpsed(&self, look: &Look) -> Option<Tier> {
        (!self.is_scenery(look.card())).then_some(())?;
        let share = |tier: Tier| look.card().rim_share_of(self.colours[tier.index()]);
        Tier::ALL
            .into_iter()
            .filter(|&tier| share(tier) >= SHOWS)
            .max_by(|&a, &b| share(a).total_cmp(&share(b)))
    }
}

/// Whether the colour round a cell goes on past it, as grass does behind a stone.
fn is_open(card: &Card) -> bool {
    !card.is_framed && card.goes_on
}
