//! One cell's picture.

use std::sync::Arc;

use image::RgbImage;

use super::card::Card;
use super::matching::{self, Patch, SAME, Whole};
use super::{Rect, bounds, cut};
use crate::game::Tier;

/// A cell cut out of a screenshot. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Look(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    picture: RgbImage,
    patch: Patch,
    whole: Whole,
    card: Card,
}

impl Look {
    /// The pixels across a look's picture. A template of this size is known to be one whole cell.
    pub const SIDE: u32 = 96;

    pub fn cut(screenshot: &RgbImage, cell: Rect) -> Look {
        let picture = cut(screenshot, cell, Look::SIDE, Look::SIDE);
        let patch = Patch::cut(screenshot, cell);
        let card = Card::of(&picture, &patch);
        let whole = Whole::new(&patch, card.tier.is_some());
        Look(Arc::new(Parts { picture, patch, whole, card }))
    }

    /// The look of a picture that shows one cell.
    pub fn of(picture: &RgbImage) -> Look {
        Look::cut(picture, bounds(picture))
    }

    /// Whether either, as a template, would name the other. Badges are ignored.
    pub fn same_tile(&self, other: &Look) -> bool {
        self.difference(other) <= SAME || other.difference(self) <= SAME
    }

    /// The tier that the card's colour shows, or `None` if this is no card.
    pub fn card_tier(&self) -> Option<Tier> {
        self.0.card.tier
    }

    /// How much the two sprites look like one family, from 0 to 1, whatever their cards' colours.
    pub fn likeness(&self, other: &Look) -> f32 {
        self.0.card.likeness(&other.0.card)
    }

    pub fn picture(&self) -> &RgbImage {
        &self.0.picture
    }

    /// How far `cell` differs from this look as its template.
    pub(super) fn difference(&self, cell: &Look) -> f32 {
        matching::difference(&self.0.whole, cell.patch()).unwrap_or(f32::INFINITY)
    }

    pub(super) fn patch(&self) -> &Patch {
        &self.0.patch
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{self, Colour, Pen, Shape};

    /// A red star on `ground`, which is a card if it has an `edge`.
    fn star_on(ground: u32, edge: f32) -> Look {
        let mut canvas = draw::blank(96, 96);
        let mut pen = Pen::on(&mut canvas);
        let side = 96.0 - 2.0 * edge;
        pen.fill(&Shape::rounded([0.0, 0.0, 96.0, 96.0], 0.0), Colour::hex(0x202020));
        pen.fill(&Shape::rounded([edge, edge, side, side], 0.0), Colour::hex(ground));
        pen.fill(&Shape::star((48.0, 48.0), 5, 34.0, 18.0), Colour::hex(0xD03030));
        Look::of(&draw::flatten(&canvas))
    }

    #[test]
    fn the_board_behind_a_tile_may_change_colour_but_a_card_may_not() {
        let (blue, purple) = (0x7DA5EB, 0xB98CEB);
        assert!(star_on(blue, 0.0).same_tile(&star_on(purple, 0.0)));
        assert!(!star_on(blue, 4.0).same_tile(&star_on(purple, 4.0)));
    }
}
