//! How the game would go on to a board, with guessed names put right if that makes it a move.

use super::game::{Game, Transition};
use super::renames::{self, Rename};
use crate::follow::{Cause, Follower, Observation};
use crate::game::Tile;
use crate::vision::{NewLook, Templates};

#[derive(Default)]
pub struct Explanation {
    /// `None` if the board is another game's.
    pub transition: Option<Transition>,
    pub renames: Vec<Rename>,
}

/// `new` are looks that the templates do not have yet.
pub fn explain(
    game: Option<&Game>,
    seen: &Observation,
    templates: &Templates,
    new: &[NewLook],
) -> Explanation {
    let Some(game) = game else { return Explanation::default() };
    let _span = tracing::debug_span!("follow").entered();
    let as_named = Explanation { transition: as_named(game, seen), renames: Vec::new() };
    let change = game.follower.change_to(seen, game.planner.plan());
    if as_named.is_plain_move() || change.has_unread() || game.follower.is_a_move(&change) != Some(false) {
        return as_named;
    }
    let Some(renames) = renames::explain(&game.follower, &change, templates, new) else { return as_named };
    let name = |cell| renames::renamed(&renames, cell);
    let mut before = game.follower.clone();
    before.rename(&name);
    Explanation { transition: following(game, before, &seen.renamed(name)), renames }
}

/// `None` if `seen` is another game's board.
pub fn as_named(game: &Game, seen: &Observation) -> Option<Transition> {
    following(game, game.follower.clone(), seen)
}

fn following(game: &Game, before: Follower, seen: &Observation) -> Option<Transition> {
    let mut after = before.clone();
    let followed = after.follow(seen, game.planner.plan())?;
    Some(Transition { before, after, followed }).filter(|transition| game.goes_on_by(transition))
}

impl Explanation {
    pub fn is_plain_move(&self) -> bool {
        self.is_a_move()
            && self
                .transition
                .as_ref()
                .is_some_and(|it| !it.followed.cause.is_failure() && it.after.theory() == it.before.theory())
    }

    pub fn is_a_move(&self) -> bool {
        self.transition.as_ref().is_some_and(|transition| !transition.followed.turns.is_empty())
    }

    pub fn is_surprise(&self) -> bool {
        self.transition.as_ref().is_some_and(|transition| transition.followed.cause == Cause::Surprise)
    }

    pub fn has_odd_drops(&self) -> bool {
        self.transition.as_ref().is_some_and(|transition| transition.followed.cause == Cause::OddDrops)
    }

    /// Whether the board has a merged tile of a family that was not in play. That is more often a
    /// known tile with something passing over it.
    pub fn has_tile_from_nowhere(&self) -> bool {
        self.transition.as_ref().is_some_and(|Transition { before, after, .. }| {
            let (known, board) = (before.observation().families(), &after.observation().board);
            let has_white = |tile: Tile| board.tiles().any(|(_, other)| other == Tile::white(tile.family));
            board.tiles().any(|(_, tile)| !known.contains(&tile.family) && !has_white(tile))
        })
    }

    /// Whether the counter has yet to show a step that the board says was spent.
    pub fn counter_is_late(&self) -> bool {
        self.transition.as_ref().is_some_and(|Transition { before, after, followed }| {
            let is_free = !followed.turns.is_empty() && followed.turns.iter().all(|turn| turn.free);
            !is_free && before.change_to(after.observation(), &[]).counted() == Some(0)
        })
    }
}
