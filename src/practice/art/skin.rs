//! A whole set of art: creatures, a stone and scenery.

use fastrand::Rng;
use tiny_skia::Pixmap;

use super::animals::animal;
use super::card::{self, Stone};
use super::creature::Creature;
use super::monsters::{lookalike, monster};
use super::scenery::Scenery;
use crate::draw::{Pen, blank};
use crate::game::{Cell, Family};

/// What a game looks like. Card colours and badges are the same in every skin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skin {
    seed: Option<u64>,
    is_hard: bool,
}

impl Skin {
    /// The art of the built-in templates.
    pub fn builtin() -> Skin {
        Skin { seed: None, is_hard: false }
    }

    /// Art that the built-in templates do not know.
    pub fn from_seed(seed: u64) -> Skin {
        Skin { seed: Some(seed), is_hard: false }
    }

    /// Art in which families look alike and a family's tiers do not, high tiers overhang their
    /// cards, and uneven scenery shows round the stones.
    pub fn hard(seed: u64) -> Skin {
        // The plain skin of the same seed is another game, and must not have the same monsters.
        Skin { seed: Some(!seed), is_hard: true }
    }

    fn creature(self, family: Family) -> Creature {
        match self.seed {
            None => animal(family.index()).unwrap_or_else(|| monster(0, family.index())),
            Some(seed) => monster(seed, family.index()),
        }
    }

    /// What stands on a cell, `side` pixels square, with a margin if it may overhang. For a hole it is
    /// transparent.
    pub fn card(self, cell: Cell, bonus: u32, side: u32) -> Pixmap {
        let hard_seed = self.seed.filter(|_| self.is_hard);
        let margin = if self.is_hard { side.div_ceil(4) } else { 0 };
        let mut sprite = blank(side + 2 * margin, side + 2 * margin);
        let mut pixels = Pen::on(&mut sprite);
        let pen = &mut pixels.at((margin as f32, margin as f32), side as f32 / 100.0);
        match (cell, hard_seed) {
            (Cell::Tile(tile), Some(seed)) => card::draw_growing_tile(pen, &lookalike(seed, tile), tile.tier),
            (Cell::Stone, Some(seed)) => Stone::crag(&mut Rng::with_seed(seed)).draw(pen),
            (Cell::Tile(tile), None) => card::draw_tile(pen, &self.creature(tile.family), tile.tier),
            (Cell::Stone, None) => {
                self.rng().map_or_else(Stone::boulder, |mut rng| Stone::from_rng(&mut rng)).draw(pen)
            }
            (Cell::Unknown, _) => card::draw_unknown(pen),
            (Cell::Hole, _) => {}
        }
        if bonus > 0 {
            card::draw_badge(pen, bonus);
        }
        sprite
    }

    pub(in crate::practice) fn scenery(self, width: u32, height: u32) -> Pixmap {
        let scenery = self.rng().map_or(Scenery::DUSK, |mut rng| Scenery::from_rng(&mut rng));
        if self.is_hard { scenery.uneven() } else { scenery }.paint(width, height)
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
    fn a_hard_skin_has_paired_families_that_differ_a_little_and_tiers_that_share_no_colour() {
        for seed in 0..20 {
            let skin = Skin::hard(seed);
            for tier in Tier::ALL {
                let all = cards(skin, MAX_FAMILIES, tier);
                assert!(least_difference(&all) > 0.02, "{seed} {tier:?}: {}", least_difference(&all));
                assert!(difference(&all[0], &all[1]) < difference(&all[0], &all[2]), "{seed} {tier:?}");
            }
            let coats =
                Tier::ALL.map(|tier| lookalike(seed, Tile { family: Family::FIRST, tier }).palette.coat);
            assert!((1..5).all(|tier| !coats[..tier].contains(&coats[tier])), "{seed}");
        }
    }

    #[test]
    fn in_a_hard_skin_only_high_tiers_overhang_and_a_stone_leaves_its_cell_partly_bare() {
        let covered = |card: &Pixmap| card.pixels().iter().filter(|pixel| pixel.alpha() > 0).count() as u32;
        for skin in (0..20).map(Skin::hard) {
            for (tier, overhangs) in [(Tier::White, false), (Tier::Purple, true), (Tier::Orange, true)] {
                let all = cards(skin, MAX_FAMILIES, tier);
                assert_eq!(
                    all.iter().any(|card| covered(card) > SIDE * SIDE),
                    overhangs,
                    "{skin:?} {tier:?}"
                );
            }
            assert!(covered(&skin.card(Cell::Stone, 0, SIDE)) < SIDE * SIDE * 2 / 3);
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
