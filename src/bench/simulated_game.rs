//! Whole games played against the advisor's follower and planner with no pixels in between, for tests and benchmarks.

use crate::advisor::{AdvisorSettings, Effect, Effects, Guessing, Overrides, Planner, Purpose};
use crate::follow::GameSettings;
use crate::follow::{Cause, Follower, Observation};
use crate::game::{Move, Position, Preset};
use crate::solver::{Options, solve};
use crate::vision::Layout;

/// How many drops 消除王 shows.
pub const PREVIEW: usize = 4;

/// A game, and an advisor that sees only its screen.
pub struct SimulatedGame {
    pub truth: Position,
    pub follower: Follower,
    pub told: GameSettings,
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
        let follower = Follower::new(screen(&truth, preview), &game);
        SimulatedGame {
            truth,
            follower,
            told: game,
            preview,
            moves: 0,
            cycle_known_after: None,
            was_wrong: false,
            switched: false,
        }
    }

    /// Shows the advisor the game as it stands. `None` if it takes that for another game.
    pub fn show(&mut self, plan: &[Move]) -> Option<Cause> {
        let theory = self.follower.theory();
        let followed = self.follower.follow(&screen(&self.truth, self.preview), plan)?;
        let drops = self.follower.drops();
        self.moves += 1;
        self.switched |= self.follower.theory() != theory;
        self.was_wrong |= drops
            .listed()
            .enumerate()
            .any(|(ahead, drop)| drop.is_some() && drop != self.truth.drops().peek(ahead));
        if drops.fully_known() {
            self.cycle_known_after.get_or_insert(self.moves);
        }
        Some(followed.cause)
    }

    /// Plays the advisor's hints to the end, each after the advisor has had one round to ponder the next.
    pub fn play_advised(&mut self, options: &Options) {
        let settings = AdvisorSettings {
            game: self.told.clone(),
            overrides: Overrides::default(),
            layout: Layout::default(),
            guessing: Guessing::Always,
            search: options.clone(),
            hidden_drops_time: options.time,
        };
        let (mut planner, mut effects) = (Planner::default(), Effects::default());
        self.play_out(|follower| {
            planner.advise(follower, None, &settings, &mut effects);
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
                    planner.answer(search.id, outcome, follower, &settings, &mut effects);
                }
            }
            planner.plan().to_vec()
        });
    }

    /// Plays to the end, or until `advise` has no legal move. The first move of each plan is played.
    pub fn play_out(&mut self, mut advise: impl FnMut(&Follower) -> Vec<Move>) {
        while self.truth.steps() > 0 && self.moves < crate::game::MAX_PLAN_MOVES {
            let plan = advise(&self.follower);
            if plan.first().is_none_or(|&hint| self.truth.play(hint).is_err()) || self.show(&plan).is_none() {
                return;
            }
        }
    }
}

fn screen(truth: &Position, preview: usize) -> Observation {
    Observation {
        board: truth.board().clone(),
        counter: Some(truth.steps()),
        preview: (0..preview).map(|ahead| truth.drops().peek(ahead)).collect(),
    }
}
