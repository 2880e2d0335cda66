//! Naming a card that is too covered to pass for any template, because it can be only one of the kinds
//! in play: its card's colour gives the tier, and one kind of that tier has far more of its lines there.
//!
//! Under covers of up to half a card, the right template shows 0.5 of its lines in the median, and
//! another creature's at most 0.27, in the real art as in that of `practice`.

use std::collections::BTreeSet;

use super::evidence::{Match, Matches, Trial};
use super::fit::Fit;
use super::grid::Mask;
use super::lines::Lines;
use super::look_alike::may_be_own_part;
use super::reference::{Backing, Reference};
use super::search::Numbered;
use super::thumbnail::Sums;
use crate::game::{Cell, Family, Tier, Tile};
use crate::vision::patch::{Patch, Pose};
use crate::vision::tuning::elimination::*;

/// The screen that the cells are on.
pub struct Among<'a> {
    pub templates: &'a [Numbered<'a>],
    pub names: &'a [Cell],
    pub in_play: &'a BTreeSet<Family>,
}

impl Among<'_> {
    /// The match that names `patch`, which is one of the `unnamed`.
    pub fn only_possible(&self, patch: &Patch, unnamed: &[&Patch]) -> Option<Match> {
        let lines = Lines::of(patch);
        let possible = self.templates.iter().filter(|(index, whole)| {
            self.names[*index] != Cell::Hole && may_have_card_of(&whole.reference, patch)
        });
        let mut shown: Vec<_> = possible
            .map(|&(index, whole)| (lines.shown(&whole.reference), index, &whole.reference))
            .collect();
        shown.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        let most = shown.first()?.0.0;
        shown.retain(|it| self.names[it.1].tile().is_none_or(|tile| self.in_play.contains(&tile.family)));
        let &((share, pose), index, reference) = shown.first()?;
        let name = self.names[index];
        let next = shown.iter().find(|other| self.names[other.1] != name).map_or(0.0, |other| other.0.0);

        let thumbnail = |patch: &Patch| Sums::of(patch).tile(Pose::CENTRED);
        let own = thumbnail(patch);
        let has_twin = unnamed.iter().filter(|other| own.similarity(&thumbnail(other)) >= TWINS).count() > 1;
        let is_closed = !has_twin
            && reference.backing == Backing::Card
            && name.tile().is_some_and(|tile| self.are_all_known(tile.tier));
        let (least, lead) = if is_closed { AMONG_KNOWN } else { AMONG_UNKNOWN };
        let found = (share >= least && share - next >= lead && most - share < lead)
            .then(|| laid(reference, patch, pose, (index, name)))?;
        let is_look_alike = match has_twin {
            true => found.is_recoloured || may_be_own_part(&found),
            false => found.is_recoloured && found.cover().count() >= LEAST_RECOLOURED,
        };
        (!is_look_alike).then_some(Match { accepted: true, support: share, ..found })
    }

    fn are_all_known(&self, tier: Tier) -> bool {
        self.in_play.iter().all(|&family| self.names.contains(&Cell::Tile(Tile { family, tier })))
    }
}

/// How `patch` shows a card like the reference's with much of the same drawing on it, if it does.
pub fn same_drawing(reference: &Reference, patch: &Patch) -> Option<Match> {
    let is_possible = may_have_card_of(reference, patch);
    let (share, pose) = is_possible.then(|| Lines::of(patch).shown(reference))?;
    let found = (share >= AMONG_UNKNOWN.0).then(|| laid(reference, patch, pose, (0, Cell::Unknown)))?;
    (!found.is_recoloured).then_some(Match { accepted: false, is_glimpsed: true, support: share, ..found })
}

impl Matches {
    pub(super) fn name_by(&mut self, found: Match) {
        self.all.retain(|other| other.template != found.template);
        self.all.insert(0, found);
        self.winner = Some(0);
    }
}

fn laid(reference: &Reference, patch: &Patch, pose: Pose, template: (usize, Cell)) -> Match {
    let fit = Fit::at(reference, patch, pose);
    Trial::distant(template, &fit, fit.difference()).close(&fit, Mask::NONE).found
}

fn may_have_card_of(reference: &Reference, patch: &Patch) -> bool {
    if reference.backing == Backing::Board || reference.ground.count() < LEAST_GROUND {
        return true;
    }
    let fit = Fit::at(reference, patch, Pose::CENTRED);
    let expected = fit.expected();
    let shows = |&(row, col): &(usize, usize)| fit.seen[row][col].is_near(expected[row][col], GROUND_SHOWN.1);
    reference.ground.points().filter(shows).count() as f32 >= GROUND_SHOWN.0 * reference.ground.count() as f32
}
