//! Getting advice for a game's position: which searches to ask for, and which answers to take.

use std::sync::Arc;
use std::time::Duration;

use super::effect::{Effect, Effects, Purpose, Search, SearchId};
use super::hint::Hint;
use super::settings::AdvisorSettings;
use super::state::Waiting;
use crate::follow::Follower;
use crate::game::{Move, Position};
use crate::solver::{Advice, Options, SolveError, Strategy};

/// While the player thinks, the rest of the plan is searched again for these multiples of the thinking
/// time. A short round comes first, since a quick player sees only that one end.
const PONDER_ROUNDS: [u32; 3] = [1, 2, 2];
/// Long enough that a search which always fails does not keep a core busy.
const RETRY_GAP: Duration = Duration::from_secs(1);

/// How far advice on the present position has come.
#[derive(Default)]
pub enum Planner {
    #[default]
    Idle,
    Searching {
        id: SearchId,
        position: Position,
    },
    Failed {
        retry_at: Duration,
    },
    Advised {
        hint: Arc<Hint>,
        /// Whether the hint has been said. It is held back if the board moves first.
        said: bool,
        /// The hint for the position that this one leads to, where that is certain.
        next: Option<Box<Hint>>,
        /// The search that is improving `next`, and its round.
        pondering: Option<(SearchId, usize)>,
    },
    /// No search would help.
    Blocked(Waiting),
}

impl Planner {
    pub(super) fn holding(hint: Hint) -> Planner {
        Planner::Advised {
            next: hint.next().map(Box::new),
            hint: Arc::new(hint),
            said: false,
            pondering: None,
        }
    }

    pub fn hint(&self) -> Option<&Arc<Hint>> {
        match self {
            Planner::Advised { hint, .. } => Some(hint),
            _ => None,
        }
    }

    pub fn plan(&self) -> &[Move] {
        self.hint().map_or(&[], |hint| &hint.advice.moves)
    }

    /// Sets about the game as it stands, and is done at once if the last plan foresaw this position.
    pub fn advise(&mut self, follower: &Follower, settings: &AdvisorSettings, effects: &mut Effects) {
        let earlier = self.stop(effects);
        let position = match follower.position() {
            Ok(position) if position.steps() > 0 => position,
            Ok(_) => return *self = Planner::Blocked(Waiting::GameOver { score: follower.score() }),
            Err(error) => return *self = Planner::Blocked(Waiting::Unplayable(error)),
        };
        let start_from = match earlier {
            Planner::Advised { next: Some(next), .. } if next.position.plays_as(&position) => {
                tracing::debug!("the plan foresaw this position");
                return self.take(position, follower.score(), next.advice, settings, effects);
            }
            Planner::Advised { hint, .. } => {
                let has_moved = !hint.position.board().same_cells(position.board());
                hint.advice.moves[usize::from(has_moved)..].to_vec()
            }
            _ => Vec::new(),
        };
        let mut options = settings.search.clone();
        if !position.drops().fully_known() {
            options.time = settings.hidden_drops_time;
        }
        let (purpose, odds) = (Purpose::Hint, follower.odds());
        let id = effects.search(|id| Search {
            id,
            purpose,
            position: position.clone(),
            options,
            odds,
            start_from,
        });
        *self = Planner::Searching { id, position };
    }

    /// Takes a search's answer, and returns whether the advice for the present position has changed.
    pub fn answer(
        &mut self,
        answered: SearchId,
        outcome: Result<Advice, SolveError>,
        follower: &Follower,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) -> bool {
        match (&mut *self, outcome) {
            (Planner::Searching { id, position }, Ok(advice)) if *id == answered => {
                let position = position.clone();
                self.take(position, follower.score(), advice, settings, effects);
                true
            }
            (Planner::Searching { id, .. }, Err(error)) if *id == answered => {
                *self = Planner::Blocked(Waiting::Unsolvable(error));
                true
            }
            (Planner::Advised { next: Some(next), pondering, .. }, outcome) => {
                if let Some((_, round)) = pondering.take_if(|(id, _)| *id == answered)
                    && let Ok(advice @ Advice { exact: true, .. }) = outcome
                {
                    next.advice = advice;
                    *pondering = ponder(next, round + 1, &settings.search, effects);
                }
                false
            }
            _ => false,
        }
    }

    /// Drops all advice if `failed` is the search under way, and returns whether it was.
    pub(super) fn fail(&mut self, failed: SearchId, now: Duration) -> bool {
        let is_current = self.search_under_way() == Some(failed);
        if is_current {
            *self = Planner::Failed { retry_at: now + RETRY_GAP };
        }
        is_current
    }

    pub(super) fn is_due_for_retry(&self, now: Duration) -> bool {
        matches!(self, Planner::Failed { retry_at } if now >= *retry_at)
    }

    /// Cancels the search under way, and gives what was here.
    pub(super) fn stop(&mut self, effects: &mut Effects) -> Planner {
        self.search_under_way().into_iter().for_each(|id| effects.push(Effect::CancelSearch(id)));
        std::mem::take(self)
    }

    fn search_under_way(&self) -> Option<SearchId> {
        match self {
            Planner::Searching { id, .. } | Planner::Advised { pondering: Some((id, _)), .. } => Some(*id),
            _ => None,
        }
    }

    fn take(
        &mut self,
        position: Position,
        score: u64,
        advice: Advice,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        *self =
            Hint::new(position, score, advice).map_or(Planner::Blocked(Waiting::NoMove), Planner::holding);
        if let Planner::Advised { next: Some(next), pondering, .. } = self {
            *pondering = ponder(next, 0, &settings.search, effects);
        }
    }
}

/// `None` after the last round, and where searching again would give the same plan.
fn ponder(next: &Hint, round: usize, usual: &Options, effects: &mut Effects) -> Option<(SearchId, usize)> {
    let improves = usual.strategy == Strategy::Beam && usual.width.is_none();
    let multiple = *PONDER_ROUNDS.get(round).filter(|_| improves)?;
    let options = Options {
        time: usual.time * multiple,
        // Nobody waits for this, so one core is left to the game and the reader.
        threads: usual.threads.saturating_sub(1).max(1),
        seed: usual.seed.wrapping_add(u64::from(next.position.steps()) << 8 | (round as u64 + 1)),
        ..usual.clone()
    };
    let (purpose, position, start_from) = (Purpose::Ponder, next.position.clone(), next.advice.moves.clone());
    Some((
        effects.search(|id| Search { id, purpose, position, options, odds: Vec::new(), start_from }),
        round,
    ))
}
