//! Whole games played against a [`Follower`] with no pixels in between, for tests and benchmarks.

use crate::follow::GameSettings;
use crate::follow::{Cause, Follower, Observation};
use crate::game::{Move, Position, Preset};
use crate::solver::{Aids, Options, solve};

/// How many drops 消除王 shows.
pub const PREVIEW: usize = 4;

/// A game, and an advisor that sees only its screen.
pub struct Trial {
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

impl Trial {
    /// The advisor is told only the mode, and sees `preview` drops ahead.
    pub fn new(truth: Position, told: Preset, preview: usize) -> Trial {
        let game =
            GameSettings { rules: told.into(), steps: truth.steps(), cycle: told.cycle(), drops: Vec::new() };
        let follower = Follower::new(screen(&truth, preview), &game);
        Trial {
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

    /// Plays the solver's hints to the end. With a time it thinks at every move; with a width, only
    /// where the last plan did not foresee the position.
    pub fn play_advised(&mut self, options: &Options) {
        let mut foreseen: Option<Position> = None;
        self.play_out(|follower, rest| {
            let Ok(position) = follower.position() else { return Vec::new() };
            let (plan, exact) = match &foreseen {
                Some(foreseen) if options.width.is_some() && foreseen.plays_as(&position) => {
                    (rest.to_vec(), true)
                }
                _ => {
                    let options =
                        Options { seed: options.seed + u64::from(position.steps()), ..options.clone() };
                    let advice = solve(
                        &position,
                        &options,
                        &Aids { odds: &follower.odds(), start_from: rest, ..Aids::default() },
                    );
                    advice.map_or((Vec::new(), false), |advice| (advice.moves, advice.exact))
                }
            };
            let mut next = position;
            foreseen = plan.first().filter(|&&hint| exact && next.play(hint).is_ok()).map(|_| next);
            plan
        });
    }

    /// Plays to the end, or until `advise` has no legal move. It gets the advisor and the rest of its
    /// last plan; the first move of its answer is played.
    pub fn play_out(&mut self, mut advise: impl FnMut(&Follower, &[Move]) -> Vec<Move>) {
        let mut plan = Vec::new();
        while self.truth.steps() > 0 && self.moves < crate::game::MAX_PLAN_MOVES {
            plan = advise(&self.follower, plan.get(1..).unwrap_or_default());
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
