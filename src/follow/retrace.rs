//! Carrying a belief across one change of the screen, whatever the change was.

use serde::{Deserialize, Serialize};

use super::belief::{Belief, Finding};
use super::missed::missed_moves;
use super::observation::Change;
use super::theory::Theory;
use crate::game::{Drops, Move, Turn};

/// The most unhinted first moves to try when a board went by unseen.
const UNSEEN_MOVES_TRIED: usize = 40;

/// How a change came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Move,
    /// A move whose cascade had too many unseen drops to work out.
    Untraced,
    /// Several moves, with the boards between them missed.
    Skipped,
    /// A move, but not with the drops that were expected.
    OddDrops,
    /// Something that the rules do not predict.
    Surprise,
}

impl Cause {
    /// Whether it counts against the theory that gave it.
    pub fn is_failure(self) -> bool {
        !matches!(self, Cause::Move | Cause::Untraced)
    }
}

#[derive(Clone, Debug)]
pub struct Retraced {
    pub cause: Cause,
    /// What was played, as far as is known.
    pub turns: Vec<Turn>,
    pub belief: Belief,
}

impl Retraced {
    /// Whether the points of `change`, which were added to `score`, may be others.
    pub fn is_estimate(&self, change: &Change, score: u64) -> bool {
        match self.cause {
            Cause::Move | Cause::OddDrops => false,
            Cause::Untraced => true,
            // Of several moves that nobody saw, only the plan's are more than one way to get there.
            Cause::Skipped => {
                let played = self.turns.iter().map(|turn| turn.played.ordered());
                !played.eq(change.plan.iter().take(self.turns.len()).map(|planned| planned.ordered()))
            }
            Cause::Surprise => {
                self.belief.score() != score || change.counted().is_some_and(|spent| spent > 0)
            }
        }
    }
}

impl Belief {
    pub fn retrace(&self, change: &Change) -> Retraced {
        let estimate = || change.estimated_points(&self.theory.rules);
        let several = change.counted().is_some_and(|steps| steps > 1);
        let searched = || {
            let plan = missed_moves(change, self.theory.rules, self.drops())?;
            self.skipped(&Change { plan, ..change.clone() })
        };
        if several && let Some(skipped) = self.skipped(change).or_else(searched) {
            return skipped;
        }
        match if several { Finding::Impossible } else { self.explain(change) } {
            Finding::Explained(belief, turns) => return Retraced { cause: Cause::Move, turns, belief },
            Finding::Unsure(turn) => {
                let belief =
                    self.out_of_phase(&change.after, turn.as_ref().map_or_else(estimate, Turn::points));
                return Retraced { cause: Cause::Untraced, turns: turn.into_iter().collect(), belief };
            }
            Finding::Impossible => {}
        }
        if let Some(turn) = any_drops(self.theory, change).filter(|_| !several) {
            let belief = Belief::fresh(self.theory, &change.after, self.score() + turn.points(), None);
            return Retraced { cause: Cause::OddDrops, turns: vec![turn], belief };
        }
        let skipped = if several { None } else { self.skipped(change) };
        skipped.unwrap_or_else(|| Retraced {
            cause: Cause::Surprise,
            turns: Vec::new(),
            belief: self.out_of_phase(&change.after, estimate()),
        })
    }

    /// Tries the plan's first moves, or any one move that left its mark, followed by one more move.
    fn skipped(&self, change: &Change) -> Option<Retraced> {
        let changed = |played: &Move| {
            played.squares().iter().all(|&at| change.after.board.get(at) != change.before.board.get(at))
        };
        let legal = change.before.as_position(self.theory.rules, Drops::default())?.legal_moves();
        let mut unhinted: Vec<_> = legal
            .into_iter()
            .filter(changed)
            .filter_map(|played| self.after_unseen(&change.before, played))
            .collect();
        unhinted.sort_by_key(|(_, _, turn)| std::cmp::Reverse(turn.points()));
        let unhinted = unhinted
            .into_iter()
            .take(UNSEEN_MOVES_TRIED)
            .map(|(belief, observation, turn)| (belief, observation, vec![turn]));

        let start = (self.clone(), change.before.clone(), Vec::new());
        let planned = change.plan.iter().scan(start, |(belief, observation, turns), &played| {
            let turn;
            (*belief, *observation, turn) = belief.after_unseen(observation, played)?;
            turns.push(turn);
            Some((belief.clone(), observation.clone(), turns.clone()))
        });

        planned.chain(unhinted).find_map(|(belief, before, mut turns)| {
            let last = Change { before, plan: Vec::new(), ..change.clone() };
            if last.counted().is_some_and(|steps| !(0..=1).contains(&steps)) {
                return None;
            }
            let Finding::Explained(belief, last_turn) = belief.explain(&last) else { return None };
            turns.extend(last_turn);
            let spent = turns.iter().filter(|turn| !turn.free).count() as i64;
            change.counted().is_none_or(|steps| steps == spent).then_some(Retraced {
                cause: Cause::Skipped,
                turns,
                belief,
            })
        })
    }
}

/// A move that gives `change` under the theory's rules, if the drops may be anything.
pub fn any_drops(theory: Theory, change: &Change) -> Option<Turn> {
    match with_any_drops(theory, change) {
        Finding::Explained(_, mut turns) => turns.pop(),
        Finding::Unsure(_) | Finding::Impossible => None,
    }
}

pub fn with_any_drops(theory: Theory, change: &Change) -> Finding {
    let mut blind = change.clone();
    blind.before.preview.clear();
    Belief::fresh(theory.without_cycle(), &blind.before, 0, None).explain(&blind)
}
