//! Getting advice for a game's position: which searches to ask for, and which answers to take.

use std::sync::Arc;
use std::time::Duration;

use crate::advisor::effect::{Effect, Effects, Purpose, Save, Search, SearchId};
use crate::advisor::event::Slip;
use crate::advisor::hint::Hint;
use crate::advisor::settings::AdvisorSettings;
use crate::advisor::state::Waiting;
use crate::follow::Facts;
use crate::game::{Goal, Move, Plan, Position, Setup, SetupError};
use crate::solver::{Advice, Options, SolveError, Strategy};

/// While the player thinks, the rest of the plan is searched again for these multiples of the thinking
/// time. A short round comes first, since a quick player sees only that one end.
const PONDER_ROUNDS: [u32; 3] = [1, 2, 2];
/// A chance is judged by whole sampled games, so with the drops hidden a goal gets this many times the
/// usual time.
const GOAL_TIME_MULTIPLE: u32 = 6;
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
    /// The game is over, and its `first` position is being planned with what it has taught.
    PlanningAgain {
        id: SearchId,
        first: Position,
        score: u64,
    },
    /// No search would help.
    Blocked(Waiting),
}

impl Planner {
    pub fn holding(hint: Hint) -> Planner {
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
    pub fn advise(
        &mut self,
        facts: &Facts,
        goal: Option<Goal>,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let earlier = self.stop(effects);
        let position = match taken_at_its_word(facts) {
            Ok(position) if position.steps() > 0 => position.with_goal(goal),
            Ok(_) => return *self = Planner::Blocked(Waiting::GameOver { score: facts.count.score }),
            Err(error) => return *self = Planner::Blocked(Waiting::Unplayable(error)),
        };
        let start_from = match earlier {
            Planner::Advised { next: Some(next), .. } if next.position.plays_as(&position) => {
                tracing::debug!("the plan foresaw this position");
                return self.take(position, facts, next.advice, settings, effects);
            }
            Planner::Advised { hint, .. } => {
                let has_moved = !hint.position.board().same_cells(position.board());
                hint.advice.moves[usize::from(has_moved)..].to_vec()
            }
            _ => Vec::new(),
        };
        let mut options = settings.search.clone();
        if !position.drops_are_known() {
            let multiple = if goal.is_some() { GOAL_TIME_MULTIPLE } else { 1 };
            options.time =
                (settings.hidden_drops_time * multiple).min(options.time.max(settings.hidden_drops_time));
        }
        let (purpose, odds) = (Purpose::Hint, facts.odds.clone());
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

    /// Advises the rest of a kept plan, and returns whether it can be played. Nothing is pondered, since
    /// the player has asked for this plan and its score.
    pub fn follow(
        &mut self,
        moves: &[Move],
        facts: &Facts,
        goal: Option<Goal>,
        effects: &mut Effects,
    ) -> bool {
        let plan = taken_at_its_word(facts)
            .ok()
            .and_then(|position| Plan::new(position.with_goal(goal), moves).ok());
        let hint =
            plan.and_then(|plan| Hint::new(plan.start().clone(), facts.count.score, Advice::of_plan(&plan)));
        let Some(hint) = hint else { return false };
        self.stop(effects);
        let hint = Arc::new(Hint { is_kept: true, ..hint.qualified(facts) });
        *self = Planner::Advised { hint, said: false, next: None, pondering: None };
        true
    }

    pub fn note_slip(&mut self, slip: Slip) {
        if let (Planner::Advised { hint, .. }, Slip::Points { planned, now }) = (self, slip) {
            Arc::make_mut(hint).slip_cost = Some(planned.saturating_sub(now));
        }
    }

    /// Once the game is over, searches from its `first` position for a plan to keep, no worse than `played`.
    pub fn plan_again(
        &mut self,
        first: Position,
        played: &[Move],
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let Planner::Blocked(Waiting::GameOver { score }) = *self else { return };
        let (position, options, start_from) = (first.clone(), settings.search.clone(), played.to_vec());
        let purpose = Purpose::Ponder;
        let id = effects.search(|id| Search { id, purpose, position, options, odds: Vec::new(), start_from });
        *self = Planner::PlanningAgain { id, first, score };
    }

    /// Takes a search's answer, and returns whether the advice for the present position has changed.
    pub fn answer(
        &mut self,
        answered: SearchId,
        outcome: Result<Advice, SolveError>,
        facts: &Facts,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) -> bool {
        match (&mut *self, outcome) {
            (Planner::Searching { id, position }, Ok(advice)) if *id == answered => {
                let position = position.clone();
                self.take(position, facts, advice, settings, effects);
                true
            }
            (Planner::Searching { id, .. }, Err(error)) if *id == answered => {
                *self = Planner::Blocked(Waiting::Unsolvable(error));
                true
            }
            (Planner::PlanningAgain { id, first, score }, outcome) if *id == answered => {
                if let Ok(advice) = outcome {
                    effects.save(Save::Plan(Box::new(Plan::while_legal(first.clone(), &advice.moves))));
                }
                *self = Planner::Blocked(Waiting::GameOver { score: *score });
                false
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
    pub fn fail(&mut self, failed: SearchId, now: Duration) -> bool {
        let is_current = self.search_under_way() == Some(failed);
        if is_current {
            *self = Planner::Failed { retry_at: now + RETRY_GAP };
        }
        is_current
    }

    pub fn is_due_for_retry(&self, now: Duration) -> bool {
        matches!(self, Planner::Failed { retry_at } if now >= *retry_at)
    }

    /// Cancels the search under way, and gives what was here.
    pub fn stop(&mut self, effects: &mut Effects) -> Planner {
        self.search_under_way().into_iter().for_each(|id| effects.push(Effect::CancelSearch(id)));
        std::mem::take(self)
    }

    fn search_under_way(&self) -> Option<SearchId> {
        match self {
            Planner::Searching { id, .. }
            | Planner::PlanningAgain { id, .. }
            | Planner::Advised { pondering: Some((id, _)), .. } => Some(*id),
            _ => None,
        }
    }

    fn take(
        &mut self,
        position: Position,
        facts: &Facts,
        advice: Advice,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        *self = Hint::new(position, facts.count.score, advice)
            .map_or(Planner::Blocked(Waiting::NoMove), Planner::holding);
        if let Planner::Advised { hint, .. } = self {
            *hint = Arc::new(Hint::clone(hint).qualified(facts));
        }
        if let Planner::Advised { next: Some(next), pondering, .. } = self {
            *pondering = ponder(next, 0, &settings.search, effects);
        }
    }
}

/// The advice goes on by the likeliest families, so searches are made as if those were certain.
fn taken_at_its_word(facts: &Facts) -> Result<Position, SetupError> {
    Position::new(Setup { unsure: Default::default(), ..facts.setup.clone() })
}

/// `None` after the last round, and where searching again would give the same plan.
fn ponder(next: &Hint, round: usize, usual: &Options, effects: &mut Effects) -> Option<(SearchId, usize)> {
    let improves = usual.strategy == Strategy::Beam
        && usual.width.is_none()
        && !next.advice.goal.is_some_and(|goal| goal.proved);
    let multiple = *PONDER_ROUNDS.get(round).filter(|_| improves)?;
    let seed = usual.seed.wrapping_add(u64::from(next.position.steps()) << 8 | (round as u64 + 1));
    // Nobody waits for this search, so one core is left to the game and the reader.
    let threads = usual.thread_count().saturating_sub(1).max(1);
    let options = Options { seed, threads, time: usual.time * multiple, ..usual.clone() };
    let (purpose, position, start_from) = (Purpose::Ponder, next.position.clone(), next.advice.moves.clone());
    Some((
        effects.search(|id| Search { id, purpose, position, options, odds: Vec::new(), start_from }),
        round,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advisor::tests::rig::settings;
    use crate::bench::simulated_game::SimulatedGame;
    use crate::game::{Deal, Preset};
    use crate::solver::solve;

    #[test]
    fn with_the_drops_hidden_each_move_gets_one_search_and_none_while_the_player_thinks() {
        let mut settings = settings();
        settings.search.width = None;
        let truth = Deal { cycle: 0, steps: 8, ..Deal::new(Preset::Boss.rules()) }.position(0);
        let mut game = SimulatedGame::new(truth, Preset::Boss, 0);
        let (mut planner, mut effects, mut searches) = (Planner::default(), Effects::default(), 0);
        game.play_out(|facts| {
            planner.advise(facts, None, &settings, &mut effects);
            while let Some(Effect::Search(search)) = effects.take().pop() {
                assert_eq!(search.options.time, settings.hidden_drops_time);
                let outcome = solve(&search.position, &search.options, &search.aids());
                planner.answer(search.id, outcome, facts, &settings, &mut effects);
                searches += 1;
            }
            planner.plan().to_vec()
        });
        assert_eq!((game.truth.steps(), searches), (0, game.moves));
    }
}
