//! Telling a tile with a mark on it from another kind that looks much like it.
//!
//! One cell cannot: a hat and a buff's icon are both a few points that disagree. The board can. A
//! mark sits in a corner or frames the card, or turns up on other kinds too. A hat is on the sprite,
//! in every cell of its kind and in no other.

use std::collections::BTreeSet;

use super::evidence::{Match, Matches};
use super::grid::Mask;
use super::reference::Backing;
use crate::game::Family;
use crate::vision::tuning::hats::*;

/// Whether what disagrees could be part of another creature.
pub fn may_be_own_part(found: &Match) -> bool {
    found.backing == Backing::Card
        && !found.is_from_outside
        && !found.is_another_pose
        && found.hidden.count() >= SMALLEST_HAT
        && differs_on_the_sprite(found)
}

/// The same for a sprite that may fill its card, or differ in no more than its face.
pub fn differs_on_the_sprite(found: &Match) -> bool {
    let ((x, y), [left, right, top, bottom]) = (found.hidden.centre(), found.hidden.edges());
    found.veiled.count() < found.hidden.count()
        && !(x.abs() > CORNER && y.abs() > CORNER)
        && !(left && right || top && bottom)
}

/// Takes the name from each cell that is more likely another kind than a marked tile.
pub fn withhold_names(cells: &mut [Matches], known: &[Mask]) {
    let named: Vec<Option<Match>> = cells.iter().map(|cell| cell.certain().copied()).collect();
    let family = |found: &Match| found.name.tile().map(|tile| tile.family);
    let in_play: BTreeSet<Family> =
        named.iter().flatten().filter(|it| !may_be_own_part(it)).filter_map(family).collect();
    for (index, cell) in cells.iter_mut().enumerate() {
        let Some(found) = named[index].filter(may_be_own_part) else { continue };
        if known.get(index).is_some_and(|&known| found.hidden.share_in(known.grown()) >= SAME_PLACE) {
            continue;
        }
        let alike: Vec<&Match> =
            named.iter().flatten().filter(|other| has_same_on_it(&found, other)).collect();
        let has_twin = |one: &&Match| alike.iter().filter(|other| other.name == one.name).count() >= 2;
        let is_a_kind =
            alike.iter().any(has_twin) && alike.iter().all(|other| family(other) == family(&found));
        if is_a_kind || family(&found).is_some_and(|family| !in_play.contains(&family)) {
            cell.winner = None;
            cell.all.iter_mut().for_each(|found| found.accepted = false);
        }
    }
}

pub fn has_same_on_it(a: &Match, b: &Match) -> bool {
    a.hidden.share_in(b.hidden.grown()) >= SAME_PLACE
        && b.hidden.share_in(a.hidden.grown()) >= SAME_PLACE
        && a.cover_colour.is_near(b.cover_colour, SAME_COLOUR)
}
