//! Which families the guessed kinds of the planner's game may be of.

use std::collections::BTreeSet;

use crate::follow::Question;
use crate::game::{Setup, Tile};

/// The kinds on the board and among the drops.
pub fn kinds_in(setup: &Setup) -> BTreeSet<Tile> {
    setup.board.tiles().map(|(_, tile)| tile).chain(setup.drops.listed().flatten()).collect()
}

/// A kind may be of any family whose place in its tier is not held by a kind that is sure.
pub fn open(setup: &Setup) -> Vec<Question> {
    let kinds = kinds_in(setup);
    let families: BTreeSet<_> = kinds.iter().map(|kind| kind.family).collect();
    let is_free = |place: Tile| !kinds.contains(&place) || setup.unsure.contains(&place);
    let question = |&kind: &Tile| Question {
        kind,
        families: families.iter().copied().filter(|&family| is_free(Tile { family, ..kind })).collect(),
    };
    setup.unsure.iter().map(question).collect()
}

/// Makes `answered` sure, and with it each kind that has no place left but its own.
pub fn settle(setup: &mut Setup, answered: Tile) {
    setup.unsure.remove(&answered);
    setup.unsure = open(setup).iter().filter(|it| it.families.len() > 1).map(|it| it.kind).collect();
}
