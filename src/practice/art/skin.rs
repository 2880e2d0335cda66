//! A whole set of art: creatures, a stone and scenery.

use fastrand::Rng;
use tiny_skia::Pixmap;

use super::animals::animal;
use super::card::{self, Stone};
use super::creature::Creature;
use super::monsters::monster;
use super::scenery::Scenery;
use crate::draw::{Pen, blank};
use crate::game::{Cell, Family};

/// What a game looks like. Card colours and badges are the same in every skin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skin {
    seed: Option<u64>,
}

impl Skin {
    /// The art of the built-in templates.
    pub fn builtin() -> Skin {
        Skin { seed: None }
    }

    /// Art that the built-in templates do not know.
    pub fn from_seed(seed: u64) -> Skin {
        Skin { seed: Some(seed) }
    }

    fn creature(self, family: Family) -> Creature {
        match self.seed {
            None => animal(family.index()).unwrap_or_else(|| monster(0, family.index())),
            Some(seed) => monster(seed, family.index()),
        }
    }

    /// What stands on a cell, `side` pixels square. For a hole it is transparent.
    pub(in crate::practice) fn card(self, cell: Cell, bonus: u32, side: u32) -> Pixmap {
        let mut sprite = blank(side, side);
        let mut pixels = Pen::on(&mut sprite);
        let pen = &mut pixels.at((0.0, 0.0), side as f32 / 100.0);
        match cell {
            Cell::Tile(tile) => card::draw_tile(pen, &self.creature(tile.family), tile.tier),
            Cell::Stone => {
                self.rng().map_or_else(Stone::boulder, |mut rng| Stone::from_rng(&mut rng)).draw(pen)
            }
            Cell::Unknown => card::draw_unknown(pen),
            Cell::Hole => {}
        }
        if bonus > 0 {
            card::draw_badge(pen, bonus);
        }
        sprite
    }

    pub(in crate::practice) fn scenery(self, width: u32, height: u32) -> Pixmap {
        self.rng().map_or(Scenery::DUSK, |mut rng| Scenery::from_rng(&mut rng)).paint(width, height)
    }

    fn rng(self) -> Option<Rng> {
        self.seed.map(Rng::with_seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{MAX_FAMILIES, Tier, Tile};

    const SIDE: u32 = 32;

    fn cards(skin: Skin, families: usize, tier: Tier) -> Vec<Pixmap> {
        Family::all()
            .take(families)
            .map(|family| skin.card(Cell::Tile(Tile { family, tier }), 0, SIDE))
            .collect()
    }

    /// The share of pixels whose colours are plainly different.
    fn difference(a: &Pixmap, b: &Pixmap) -> f32 {
        let pairs = a.data().chunks(4).zip(b.data().chunks(4));
        let different = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 32)).count();
        different as f32 / a.pixels().len() as f32
    }

    fn least_difference(cards: &[Pixmap]) -> f32 {
        let pairs = cards.iter().enumerate().flat_map(|(i, a)| cards[..i].iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| difference(a, b)).fold(1.0, f32::min)
    }

    #[test]
    fn a_seeded_skin_has_nothing_alike_within_it_or_among_the_built_in_art() {
        let builtin = Skin::builtin();
        for skin in [0, 1, 2, 3, 7, 42, 1000, u64::MAX].map(Skin::from_seed) {
            for tier in Tier::ALL {
                let both = [builtin, skin].map(|skin| cards(skin, MAX_FAMILIES, tier)).concat();
                assert!(least_difference(&both) > 0.15, "{skin:?} {tier:?}");
            }
            assert!(difference(&skin.card(Cell::Stone, 0, SIDE), &builtin.card(Cell::Stone, 0, SIDE)) > 0.15);
            assert!(difference(&skin.scenery(64, 40), &builtin.scenery(64, 40)) > 0.15, "{skin:?}");
        }
    }

    #[test]
    fn every_family_has_a_creature_of_its_own() {
        let all = cards(Skin::builtin(), usize::MAX, Tier::White);
        let distinct: std::collections::HashSet<&[u8]> = all.iter().map(Pixmap::data).collect();
        assert_eq!(distinct.len(), Family::all().count());
    }

    #[test]
    fn no_creature_covers_the_corners_by_which_a_tier_is_told() {
        for tier in Tier::ALL {
            let all =
                [Skin::builtin(), Skin::from_seed(1)].map(|skin| cards(skin, MAX_FAMILIES, tier)).concat();
            for (x, y) in [(3, 3), (SIDE - 4, 3), (SIDE - 3, SIDE - 3)] {
                assert!(all.iter().all(|card| card.pixel(x, y) == all[0].pixel(3, 3)), "{tier:?} at {x},{y}");
            }
        }
    }
}
