//! A creature that is much like a known one reads as that one with something on it.

use std::collections::BTreeSet;

use image::RgbImage;

use super::kind::Kind;
use super::survey::{MOST_DOUBTED, NewKind};
use crate::game::{Square, Tier, Tile};
use crate::vision::reader::Reading;
use crate::vision::templates::Template;

/// The named cells that may show another creature, in groups of equals. They are doubted while their tier lacks a
/// kind for some family in play, and where they are named by a white that `is_new`, since no game has yet shown
/// how many families there are.
pub fn look_alikes(
    screenshot: &RgbImage,
    reading: &Reading,
    templates: &[Template],
    is_new: impl Fn(&Template) -> bool,
) -> Vec<NewKind> {
    let families = reading.board.families();
    let known = templates.iter().filter_map(|it| it.cell.tile());
    let known: BTreeSet<Tile> = known.filter(|it| families.contains(&it.family)).collect();
    let counts = Tier::ALL.map(|tier| known.iter().filter(|it| it.tier == tier).count());
    let lacks_one = |tier: Tier| counts.iter().any(|&count| count > counts[tier.index()]);
    let is_doubted = |&(square, tile): &(Square, Tile)| {
        let evidence = reading.evidence_at(square);
        let is_a_new_white =
            tile.tier == Tier::White && evidence.template.is_some_and(|it| is_new(&templates[it]));
        !reading.is_builtin && evidence.differs_on_the_sprite && (lacks_one(tile.tier) || is_a_new_white)
    };
    let cut = |(square, _)| (square, reading.look(screenshot, square));
    let kinds = Kind::group(reading.board.tiles().filter(is_doubted).map(cut));
    let doubted = |kind: &Kind| NewKind {
        looks: vec![kind.look().clone()],
        squares: kind.squares().collect(),
        tier: reading.board[kind.square()].tile().map(|tile| tile.tier),
        is_doubtful: true,
        is_a_look_alike: true,
    };
    kinds.iter().filter(|_| kinds.len() <= MOST_DOUBTED).map(doubted).collect()
}
