//! A board's outline by what its cells hold: the rows and columns that the finder left out, and the holes.

use image::RgbImage;

use super::filter::Filter;
use super::find::{Found, Side, joined_to};
use super::matching::Leeway;
use super::shades::Shades;
use super::{Lattice, Look, Rect, Templates, bounds, cores};
use crate::game::{Cell, Square};
use crate::vision::tuning::outline::*;

pub struct Surveyor<'a> {
    screenshot: &'a RgbImage,
    templates: &'a Templates,
    filter: Filter,
    /// The cells of the board as it was found, and their shades if they are cards.
    found: (Lattice, Vec<Look>),
    shades: Option<Shades>,
}

impl<'a> Surveyor<'a> {
    pub fn new(
        screenshot: &'a RgbImage,
        templates: &'a Templates,
        filter: Filter,
        lattice: &Lattice,
    ) -> Surveyor<'a> {
        let cells: Vec<Rect> = lattice.size.squares().map(|square| lattice.cell(square)).collect();
        let looks = cores::each(&cells, |&cell| Look::without(&filter, screenshot, cell));
        let shades =
            Some(Shades::of(looks.iter())).filter(|it| it.are_of_cards(&looks) && !filter.doubts_tiers());
        Surveyor { screenshot, templates, filter, found: (*lattice, looks), shades }
    }

    fn look(&self, cell: Rect) -> Look {
        let (lattice, looks) = &self.found;
        let known = lattice.size.squares().position(|square| lattice.cell(square).is_near(cell, 0.01));
        known.map_or_else(|| Look::without(&self.filter, self.screenshot, cell), |index| looks[index].clone())
    }

    /// Adds the rows and columns that hold taught tiles, or one card or stone: the tip of a heart is one card wide.
    /// Takes off those of scenery, or of a frame.
    ///
    /// One that merely cannot be read stays. It may be under a dialog, and a board without it would be read whole and be wrong.
    pub fn mend(&self, found: &mut Found) {
        for side in Side::ALL {
            while let Some(smaller) =
                found.moved(side, -1).filter(|it| self.loses_nothing(found.lattice, it.lattice))
            {
                *found = smaller;
            }
            while let Some(larger) =
                found.moved(side, 1).filter(|it| self.adds_tiles(found.lattice, it.lattice))
            {
                *found = larger;
            }
        }
    }

    fn loses_nothing(&self, lattice: Lattice, rest: Lattice) -> bool {
        let Some(shades) = &self.shades else { return false };
        outside(lattice, rest).map(|cell| self.look(cell)).all(|look| {
            let card = look.card();
            let may_belong = shades.is_part_of_a_card(&look) || (card.is_drawn && card.is_dull);
            !(card.is_framed || (may_belong && card.is_parted) || self.belongs(shades, &look, rest))
        })
    }

    fn adds_tiles(&self, lattice: Lattice, grown: Lattice) -> bool {
        let line: Vec<_> = outside(grown, lattice).map(|cell| (cell, Leeway::AT_REST)).collect();
        if !line.iter().all(|(cell, _)| bounds(self.screenshot).contains(cell.scaled(SHOWN))) {
            return false;
        }
        let matches = self.templates.match_places(self.screenshot, &line, self.filter);
        let named = matches.iter().filter(|it| ![Cell::Unknown, Cell::Hole].contains(&it.name())).count();
        // One portrait or button in a row of them may pass for a card.
        let holds_cards = |shades: &Shades| {
            let looks = cores::each(&line, |cell| self.look(cell.0));
            let (own, others): (Vec<_>, Vec<_>) =
                looks.iter().partition(|it| self.belongs(shades, it, lattice));
            !own.is_empty()
                && own.len()
                    >= others
                        .iter()
                        .filter(|it| it.card().is_framed || (it.card().is_drawn && it.card().is_parted))
                        .count()
        };
        named as f32 >= JOINS * line.len() as f32 || self.shades.as_ref().is_some_and(holds_cards)
    }

    /// Whether `look` is a card, or a stone like one on `board`.
    fn belongs(&self, shades: &Shades, look: &Look, board: Lattice) -> bool {
        let is_a_stone = |look: &Look| shades.card(look).is_none() && look.card().is_drawn;
        let mut others = board.size.squares().map(|square| self.look(board.cell(square)));
        (shades.is_surely_a_card(look) && look.card().is_drawn)
            || (is_a_stone(look) && others.any(|it| is_a_stone(&it) && it.same_tile(look)))
    }

    /// Among cards, a cell with neither a card nor a stone's outline is a hole. A cover does not keep to the
    /// grid, so such cells are none if they join one of which only a part is a card.
    pub fn holes(&self, found: &Found) -> Vec<Square> {
        let Some(shades) = &self.shades else { return found.holes.clone() };
        let Lattice { size, .. } = found.lattice;
        let looks: Vec<Look> = size.squares().map(|square| self.look(found.lattice.cell(square))).collect();
        let look = |square: Square| &looks[size.index(square)];
        let is_bare = |look: &Look| {
            !shades.is_surely_a_card(look) && (shades.card(look).is_none() || !look.card().is_drawn)
        };
        let bare: Vec<Square> = size.squares().filter(|&at| is_bare(look(at))).collect();
        let is_part_of_a_card = |&at: &Square| {
            shades.is_part_of_a_card(look(at)) && !shades.is_sky(look(at)) && !found.holes.contains(&at)
        };
        let is_hole = |&square: &Square| {
            let is_covered = || joined_to(square, &bare).iter().any(is_part_of_a_card);
            found.holes.contains(&square)
                || (!look(square).card().is_drawn && !look(square).card().is_blank && !is_covered())
        };
        bare.iter().copied().filter(is_hole).collect()
    }
}

/// The cells of `larger` that `smaller` lacks.
fn outside(larger: Lattice, smaller: Lattice) -> impl Iterator<Item = Rect> {
    larger
        .size
        .squares()
        .map(move |square| larger.cell(square))
        .filter(move |cell| !smaller.rect.contains(cell.scaled(0.5)))
}
