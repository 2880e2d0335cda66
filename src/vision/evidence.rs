//! What the pixels of one cell say, beyond its name.

use super::matching::{Mask, Match, Matches, SAME, differs_on_the_sprite, may_be_own_part};
use crate::game::Cell;

/// What two pictures of one kind differ by on a clean screen.
const NEARLY_EXACT: f32 = 0.4 * SAME;

/// Two creatures of one artist seldom share this much of their detail.
const MOSTLY_SHOWN: f32 = 0.6;

/// The points in which two poses of a creature may differ. Those in the real screenshot differ in about 9.
const SLIGHT_POSE: usize = 24;

/// How like each tile a cell is, and what lies on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// The names that were tried, the best first, each with the share of its detail that the cell shows.
    pub likenesses: Vec<(Cell, f32)>,
    /// The place among the templates of the look that names it.
    pub template: Option<usize>,
    /// The points that disagree with that look, or agree only through a veil.
    pub cover: Mask,
    /// The templates that it would pass for, the best first.
    pub claims: Vec<usize>,
    /// Whether it shows so little of the one that names it, and has so little on its card's edge, that it may
    /// be another creature.
    pub may_be_another: bool,
    /// Whether what disagrees is on the sprite, and neither a veil, a frame nor a mark in a corner.
    pub differs_on_the_sprite: bool,
    /// Whether it is so near one that a look of its own would be no nearer.
    pub is_nearly_exact: bool,
    /// Whether part of a known look shows in it, and if so whether the rest could be another creature's
    /// own, as a hat is.
    pub glimpse: Option<Glimpse>,
}

/// Part of a known look, and something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glimpse {
    UnderCover,
    MaybeLookAlike,
}

impl Glimpse {
    pub(super) fn of(found: &Match) -> Option<Glimpse> {
        found
            .is_glimpsed
            .then(|| if may_be_own_part(found) { Glimpse::MaybeLookAlike } else { Glimpse::UnderCover })
    }

    /// Whether `twins` cells that all look so are more likely a covered tile than a new one.
    pub fn is_cover(self, twins: usize) -> bool {
        twins < if self == Glimpse::UnderCover { 3 } else { 2 }
    }
}

impl Evidence {
    pub(super) fn of(matches: &Matches) -> Evidence {
        let mut likenesses: Vec<(Cell, f32)> = Vec::new();
        for found in matches.tried() {
            if likenesses.iter().all(|&(name, _)| name != found.name) {
                likenesses.push((found.name, found.support));
            }
        }
        // Another creature in the same colours can pass for a pose, but not for a slight one.
        let is_a_slight_pose = |it: &Match| it.is_another_pose && it.hidden.count() <= SLIGHT_POSE;
        Evidence {
            likenesses,
            template: matches.certain().map(|found| found.template),
            cover: matches.certain().map_or(Mask::NONE, |found| found.cover()),
            claims: matches.claims().map(|found| found.template).collect(),
            may_be_another: matches
                .certain()
                .is_some_and(|it| may_be_own_part(it) && it.support < MOSTLY_SHOWN),
            differs_on_the_sprite: matches
                .certain()
                .is_some_and(|it| !is_a_slight_pose(it) && differs_on_the_sprite(it)),
            is_nearly_exact: matches
                .claims()
                .any(|found| found.is_clear() && found.difference <= NEARLY_EXACT),
            glimpse: matches.tried().first().and_then(Glimpse::of),
        }
    }

    /// Whether it is named, with nothing on it.
    pub fn is_clear(&self) -> bool {
        self.template.is_some() && self.cover == Mask::NONE
    }
}
