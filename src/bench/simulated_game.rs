//! Whole games played against the advisor's follower and planner with no pixels in between, for tests and benchmarks.

use std::sync::Arc;

use crate::advisor::{AdvisorSettings, Effect, Effects, Overrides, Planner, Purpose};
use crate::follow::{
    Advised, Cause, Facts, Follower, GameSettings, Library, Named, Observation, Picture, PictureId, Rest,
    Sighting, Spelt, Standing,
};
use crate::game::{Cell, Family, MAX_FAMILIES, Move, Position, Preset, Tier, Tile};
use crate::solver::{Options, solve};
use crate::vision::Layout;

/// How many drops 消除王 shows.
pub const PREVIEW: usize = 4;

/// A game, and an advisor that sees only its screen.
pub struct SimulatedGame {
    pub truth: Position,
    pub follower: Follower,
    preview: usize,
    pub moves: usize,
    /// After how many moves the whole cycle was first known.
    pub cycle_known_after: Option<usize>,
    /// Whether a drop was ever held to be known and was not so.
    pub was_wrong: bool,
    /// Whether the advisor ever left the rules that it started with.
    pub switched: bool,
}

impl SimulatedGame {
    /// The advisor is told only the mode, and sees `preview` drops ahead.
    pub fn new(truth: Position, told: Preset, preview: usize) -> SimulatedGame {
        let game = GameSettings::of(told, truth.steps());
        let follower = Follower::begin(screen(&truth, preview), taught(), &game);
        SimulatedGame {
            truth,
            follower,
            preview,
            moves: 0,
            cycle_known_after: None,
            was_wrong: false,
            switched: false,
        }
    }

    /// Shows the advisor the game as it stands. `None` if it takes that for another game.
    pub fn show(&mut self, plan: &[Move]) -> Option<Cause> {
        let mut seen = screen(&self.truth, self.preview);
        seen.rest.advised = Some(Advised {
            moves: plan.iter().take(6).copied().map(Spelt).collect(),
            gain: 0,
            knew_drops: false,
        });
        let next = Some(self.follower.after(seen, taught()))
            .filter(|next| !next.is_another_game(&self.follower, true))?;
        let before = std::mem::replace(&mut self.follower, next);
        let Facts { setup: crate::game::Setup { drops, .. }, theory, last, .. } = &**self.follower.facts();
        self.moves += 1;
        self.switched |= *theory != before.facts().theory;
        self.was_wrong |= drops
            .listed()
            .enumerate()
            .any(|(ahead, drop)| drop.is_some() && drop != self.truth.drops().peek(ahead));
        if drops.fully_known() {
            self.cycle_known_after.get_or_insert(self.moves);
        }
        Some(last.cause().unwrap_or(Cause::Move))
    }

    /// Plays the advisor's hints to the end, each after the advisor has had one round to ponder the next.
    pub fn play_advised(&mut self, options: &Options) {
        let settings = AdvisorSettings {
            game: self.follower.told().clone(),
            overrides: Overrides::default(),
            layout: Layout::default(),
            search: options.clone(),
            hidden_drops_time: options.time,
        };
        let (mut planner, mut effects) = (Planner::default(), Effects::default());
        self.play_out(|facts| {
            planner.advise(facts, None, &settings, &mut effects);
            for purpose in [Purpose::Hint, Purpose::Ponder] {
                if purpose == Purpose::Hint && planner.hint().is_some() {
                    continue;
                }
                let asked = effects.take().into_iter().filter_map(|effect| match effect {
                    Effect::Search(search) => Some(search),
                    _ => None,
                });
                if let Some(search) = asked.last() {
                    let outcome = solve(&search.position, &search.options, &search.aids());
                    planner.answer(search.id, outcome, facts, &settings, &mut effects);
                }
            }
            planner.plan().to_vec()
        });
    }

    /// Plays to the end, or until `advise` has no legal move. The first move of each plan is played.
    pub fn play_out(&mut self, mut advise: impl FnMut(&Facts) -> Vec<Move>) {
        while self.truth.steps() > 0 && self.moves < crate::game::MAX_PLAN_MOVES {
            let plan = advise(self.follower.facts());
            if plan.first().is_none_or(|&hint| self.truth.play(hint).is_err()) || self.show(&plan).is_none() {
                return;
            }
        }
    }
}

/// A made-up picture for each kind.
pub fn picture_of(tile: Tile) -> PictureId {
    PictureId((tile.family.index() * Tier::ALL.len() + tile.tier.index()) as u64)
}

/// Every kind that a game can have, confirmed under its true name.
pub fn taught() -> Library {
    let tiles =
        Family::all().take(MAX_FAMILIES).flat_map(|family| Tier::ALL.map(|tier| Tile { family, tier }));
    let named = |tile| Named {
        id: picture_of(tile),
        name: Cell::Tile(tile),
        standing: Standing::Confirmed,
        palette: Arc::new([]),
    };
    Library(tiles.map(named).collect())
}

/// What a reader that makes no mistake sees of `truth`.
pub fn screen(truth: &Position, preview: usize) -> Observation {
    let (board, size) = (truth.board(), truth.board().size());
    let preview: Vec<Option<Tile>> = (0..preview).map(|ahead| truth.drops().peek(ahead)).collect();
    let tiles = board.tiles().map(|(_, tile)| tile).chain(preview.iter().flatten().copied());
    let rest = Rest {
        size: Spelt(size),
        cells: board
            .cells()
            .map(|(_, cell)| cell.tile().map_or(Sighting::NoCard, |it| Sighting::Exact(picture_of(it))))
            .collect(),
        badges: size.squares().map(|square| board.bonus(square)).collect(),
        holes: board.cells().filter(|it| it.1 == Cell::Hole).map(|it| size.index(it.0)).collect(),
        counter: Some(truth.steps()),
        preview: preview.iter().map(|drop| drop.map(picture_of)).collect(),
        places: Default::default(),
        advised: None,
    };
    Observation {
        rest,
        pictures: tiles.map(|tile| (picture_of(tile), Picture::of(Cell::Tile(tile)))).collect(),
    }
}
