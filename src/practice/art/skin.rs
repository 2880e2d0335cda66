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
