//! The pictures and the names that a plan's tiles are shown by.

use std::collections::BTreeMap;

use image::RgbImage;

use crate::draw::{self, Colour, Lettering};
use crate::game::{Cell, FamilyNames, Position};
use crate::vision::{Look, Templates, bounds, cut, without_badge};

const CARDS: [u32; 5] = [0xE3E1E4, 0x93D998, 0x8DB4F7, 0xC9A2F2, 0xF9B65C];
const STONE: u32 = 0x4B505B;
/// The radius, in cells, of the part of a kin's picture that stands for a tile which has none.
const KIN: f32 = 0.34;

pub struct Portraits {
    pictures: BTreeMap<Cell, RgbImage>,
    pub names: FamilyNames,
}

impl Portraits {
    /// The first picture of each cell is taken.
    pub fn new<'a>(
        pictures: impl DoubleEndedIterator<Item = (Cell, &'a RgbImage)>,
        names: FamilyNames,
    ) -> Portraits {
        let pictures: BTreeMap<Cell, &RgbImage> = pictures.rev().collect();
        Portraits {
            pictures: pictures.into_iter().map(|(cell, it)| (cell, without_badge(it))).collect(),
            names,
        }
    }

    /// The player's own tiles, or the practice game's if no family of `position` has been learnt.
    pub fn of(templates: &Templates, position: &Position) -> Portraits {
        let families = position.families();
        let is_in_play = |cell: Cell| cell.tile().is_none_or(|tile| families.contains(&tile.family));
        let is_known = templates.entries().iter().any(|it| it.cell.tile().is_some() && is_in_play(it.cell));
        let templates = if is_known { templates } else { &Templates::builtin() };
        let pictures = templates.entries().iter().filter(|it| is_in_play(it.cell));
        Portraits::new(pictures.map(|it| (it.cell, &*it.picture)), templates.names.clone())
    }

    /// A square picture with no badge. A tile that has none of its own gets its nearest kin on a card of its colour,
    /// or else its letters.
    pub fn card(&self, cell: Cell, side: u32) -> RgbImage {
        let scaled = |picture: &RgbImage| cut(picture, bounds(picture), side, side);
        let fill = |colour: Colour| {
            let mut card = draw::blank(side, side);
            draw::Pen::on(&mut card)
                .fill(&draw::Shape::rounded([0.0, 0.0, side as f32, side as f32], 0.0), colour);
            draw::flatten(&card)
        };
        let mut card = match (cell, self.pictures.get(&cell)) {
            (Cell::Hole | Cell::Unknown, _) | (Cell::Stone, None) => fill(Colour::hex(STONE)),
            (_, Some(picture)) => return scaled(picture),
            (Cell::Tile(tile), None) => fill(Colour::hex(CARDS[tile.tier.index()])),
        };
        let distance = |other: &Cell| {
            let (ours, theirs) = cell.tile().zip(other.tile()).filter(|(a, b)| a.family == b.family)?;
            Some(ours.tier.index().abs_diff(theirs.tier.index()))
        };
        let kin =
            self.pictures.iter().filter_map(|(other, it)| Some((distance(other)?, it))).min_by_key(|it| it.0);
        if let Some((_, kin)) = kin {
            let from_the_middle = |at: u32| (at as f32 + 0.5) / side as f32 - 0.5;
            for (x, y, &pixel) in scaled(kin).enumerate_pixels() {
                if from_the_middle(x).hypot(from_the_middle(y)) <= KIN {
                    card.put_pixel(x, y, pixel);
                }
            }
        } else {
            let (name, ink) =
                (cell.to_string(), if cell.tile().is_some() { Colour::INK } else { Colour::WHITE });
            let label =
                Lettering::new(0.36 * side as f32, ink).fitting(&name, 0.8 * side as f32).label(&name);
            let [x, y] = [label.width(), label.height()].map(|length| (side as i32 - length as i32) / 2);
            draw::paste(&mut card, &label, x, y);
        }
        card
    }

    pub fn full_size(&self, cell: Cell) -> RgbImage {
        self.card(cell, Look::SIDE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Preset, Setup, Square};
    use crate::practice::{Scene, Skin};
    use crate::vision::Lattice;

    #[test]
    fn a_portrait_has_no_badge_and_is_the_players_own() {
        let (dealt, square) = (Deal::new(Preset::King.rules()).position(1), Square::new(2, 2));
        let scene = Scene::new(Skin::from_seed(4), dealt.board().size(), 1280, 720);
        let lattice = Lattice { rect: scene.board_rect().into(), size: dealt.board().size() };
        let cell: Cell = "A5".parse().unwrap();
        let with = |bonus| {
            let mut board = dealt.board().clone();
            board.put(square, cell, bonus);
            let still = scene.still(&Position::new(Setup { board, ..dealt.setup().clone() }).unwrap());
            Look::cut(&still, lattice.cell(square))
        };
        let has_badge = |picture: &RgbImage| without_badge(picture) != *picture;
        for bonus in [3, 12] {
            let mut templates = Templates::empty();
            templates.add(cell, &with(bonus), true);
            assert!(has_badge(with(bonus).picture()));
            let portrait = Portraits::of(&templates, &dealt).full_size(cell);
            assert!(!has_badge(&portrait));
            assert!(Look::of(&portrait).same_tile(&with(0)));
        }
    }
}
