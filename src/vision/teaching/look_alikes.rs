//! A creature that is much like a known one reads as that one with something on it.

use std::collections::BTreeSet;

use crate::game::{Tier, Tile};
use crate::vision::reader::Reading;
use crate::vision::templates::Template;

/// With more cells than this to doubt, it is the screen that has something on it.
pub(super) const MOST_DOUBTED: usize = 4;

/// Notes that such a cell may be another creature, while its tier lacks a kind for some family in play.
pub fn with_look_alikes_doubted(mut reading: Reading, templates: &[Template]) -> Reading {
    let families = reading.board.families();
    let known = templates.iter().filter_map(|it| it.cell.tile());
    let known: BTreeSet<Tile> = known.filter(|it| families.contains(&it.family)).collect();
    let counts = Tier::ALL.map(|tier| known.iter().filter(|it| it.tier == tier).count());
    let lacks_one = |tier: Tier| counts.iter().any(|&count| count > counts[tier.index()]);
    let doubted = reading.board.tiles().filter(|&(square, tile)| {
        !reading.is_builtin && reading.evidence_at(square).differs_on_the_sprite && lacks_one(tile.tier)
    });
    let doubted: Vec<usize> = doubted.map(|(square, _)| reading.board.size().index(square)).collect();
    if doubted.len() <= MOST_DOUBTED {
        doubted.into_iter().for_each(|cell| reading.evidence[cell].may_be_another = true);
    }
    reading
}
