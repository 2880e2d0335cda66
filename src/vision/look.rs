//! One cell's picture.

use std::sync::Arc;

use image::RgbImage;

use super::card::Card;
use super::filter::Filter;
use super::geometry::Rect;
use super::matching::{self, Match, Whole, may_be_own_part};
use super::patch::Patch;
use super::resample::{bounds, cut_without};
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
        Look::without(&Filter::default(), screenshot, cell)
    }

    /// In the game's own colours, on a screen that has this filter.
    pub fn without(filter: &Filter, screenshot: &RgbImage, cell: Rect) -> Look {
        let picture = cut_without(filter, screenshot, cell, Look::SIDE, Look::SIDE);
        let patch = Patch::cut(screenshot, cell).without(filter);
        let card = Card::of(&picture, &patch);
        let whole = Whole::new(&patch, card.backing());
        Look(Arc::new(Parts { picture, patch, whole, card }))
    }

    /// The look of a picture that shows one cell.
    pub fn of(picture: &RgbImage) -> Look {
        Look::cut(picture, bounds(picture))
    }

    /// Whether either, as a template, would name the other. Badges and small marks are ignored.
    pub fn same_tile(&self, other: &Look) -> bool {
        self.distance_if_same(other).is_some()
    }

    /// Whether this, as a template, would name `cell` with nothing left over.
    pub fn names_clearly(&self, cell: &Look) -> bool {
        self.compare(cell).is_some_and(|found| found.is_clear())
    }

    /// The tier that the card's colour shows, or `None` if this is no card.
    pub fn card_tier(&self) -> Option<Tier> {
        self.0.card.tier
    }

    /// As [`Look::card_tier`], where the board is known to be one of cards: then a few specks of a
    /// card's colour are enough.
    pub fn tier_among_cards(&self) -> Option<Tier> {
        self.0.card.tier.or(self.0.card.filled_tier)
    }

    pub fn picture(&self) -> &RgbImage {
        &self.0.picture
    }

    /// How far `cell` differs from this look as its template.
    pub(super) fn difference(&self, cell: &Look) -> f32 {
        self.compare(cell).map_or(f32::INFINITY, |found| found.difference)
    }

    /// How `cell` fits this look as its template.
    pub(super) fn compare(&self, cell: &Look) -> Option<Match> {
        matching::compare(&self.0.whole, cell.patch())
    }

    /// How `cell` shows this look, if any of it, whatever lies on it.
    pub(super) fn seen_in(&self, cell: &Look) -> Option<Match> {
        matching::compare_covered(&self.0.whole, cell.patch())
            .filter(|found| found.accepted || found.is_glimpsed)
            .or_else(|| matching::compare_lines(&self.0.whole, cell.patch()))
    }

    /// How far the two differ, if they are one kind.
    pub(super) fn distance_if_same(&self, other: &Look) -> Option<f32> {
        let same = |found: Match| (found.accepted && !may_be_own_part(&found)).then_some(found.difference);
        [self.compare(other), other.compare(self)].into_iter().flatten().filter_map(same).reduce(f32::min)
    }

    pub(super) fn card(&self) -> &Card {
        &self.0.card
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
