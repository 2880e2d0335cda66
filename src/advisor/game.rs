//! The game being advised: its hints, its journal, and what is said as it goes on.

use std::sync::Arc;
use std::time::Duration;

use super::journal::{Journal, Line};
use super::thinker::Thought;
use super::{Advisor, Event, Hint, Notice, Waiting, archive};
use crate::files::{FileError, GameChoices};
use crate::follow::{Cause, Followed, Follower, Observation};
use crate::game::{Move, Position};
use crate::solver::{Advice, HIDDEN_DROPS_TIME, Options, SolveError, Strategy};

pub(super) struct Game {
    pub follower: Follower,
    pub stage: Stage,
    journal: Option<Journal>,
}

/// How far advice on the present position has come.
pub(super) enum Stage {
    Thinking {
        _search: Thought,
    },
    Advised {
        hint: Arc<Hint>,
        /// Whether the hint has been given. It is held back if the board moves first.
        given: bool,
        /// The hint for the position that this one leads to, where that is certain.
        next: Option<Box<Hint>>,
        _pondering: Option<Thought>,
    },
    Stuck(Waiting),
}

impl Game {
    pub fn hint(&self) -> Option<&Arc<Hint>> {
        match &self.stage {
            Stage::Advised { hint, .. } => Some(hint),
            _ => None,
        }
    }

    pub fn plan(&self) -> &[Move] {
        self.hint().map_or(&[], |hint| &hint.advice.moves)
    }
}

impl Advisor {
    pub(super) fn begin(&mut self, observation: Observation) {
        let mut game = self.settings.game(&GameChoices::default());
        let recalled = archive::recall_cycle(&self.settings.journals_folder(), &observation.board);
        let recalled = recalled.filter(|cycle| game.drops.is_empty() && cycle.len() == game.cycle);
        let is_retry = recalled.is_some();
        game.drops = recalled.unwrap_or(game.drops);
        let follower = Follower::new(observation, &game);
        self.notify(Notice::NewGame { remembered: is_retry && follower.drops().fully_known() });
        self.game = Some(Game { follower, stage: Stage::Stuck(Waiting::Moving), journal: None });
        self.advise();
    }

    pub(super) fn end_game(&mut self) {
        self.game = None;
        self.withdraw();
    }

    /// The board is the one that the game already has.
    pub(super) fn stay(&mut self, observation: Observation) {
        let Some(game) = &mut self.game else { return };
        let steps = game.follower.steps();
        game.follower.look_again(observation);
        if game.follower.steps() == steps { self.present() } else { self.advise() }
    }

    /// The board is the same, but the player has changed how it is read.
    pub(super) fn correct(&mut self, observation: Observation) {
        self.game.iter_mut().for_each(|game| game.follower.correct(observation.clone()));
        self.advise();
    }

    pub(super) fn go_on(&mut self, before: Follower, mut after: Follower, followed: Followed) {
        if followed.cause != Cause::Move {
            self.notify(Notice::Unforeseen(followed.cause));
        }
        if before.theory() != after.theory() {
            self.notify(Notice::Switched { from: before.theory(), to: after.theory() });
        }
        if after.drops().fully_known() && !before.drops().fully_known() {
            self.notify(Notice::CycleKnown(after.drops()));
        }
        if before.steps() == 0 && after.observation().counter.is_none() {
            let steps = self.settings.game(&GameChoices::default()).steps;
            after.assume_steps(steps);
            self.notify(Notice::StepsRestarted(steps));
        }
        if let Err(error) = self.record(&before, &after, &followed) {
            self.cannot_save(error);
        }
        if let Some(game) = &mut self.game {
            game.follower = after;
        }
        self.advise();
    }

    fn record(&mut self, before: &Follower, after: &Follower, followed: &Followed) -> Result<(), FileError> {
        let folder = self.settings.journals_folder();
        let Some(game) = &mut self.game else { return Ok(()) };
        let line = Line::new(before, game.hint().map(Arc::as_ref), followed, after);
        let journal = match &game.journal {
            Some(journal) => journal,
            None => {
                let journal = game.journal.insert(Journal::create(&folder)?);
                (self.listener)(Event::Notice(Notice::Journal(journal.path().to_owned())));
                journal
            }
        };
        journal.add(&line)?;
        // Losing our place in the cycle leaves it true; drops that contradict it do not.
        let cycle = after.opening_cycle();
        if cycle != before.opening_cycle() && (cycle.is_some() || followed.cause == Cause::OddDrops) {
            archive::remember_cycle(&folder, after.first_board(), cycle.as_ref())?;
        }
        Ok(())
    }

    /// Gets advice for the game as it stands: at once if the last plan foresaw this position.
    pub(super) fn advise(&mut self) {
        let Some(game) = &mut self.game else { return };
        let plan = game.plan().to_vec();
        let earlier = std::mem::replace(
            &mut game.stage,
            Stage::Stuck(Waiting::GameOver { score: game.follower.score() }),
        );
        match (game.follower.position(), earlier) {
            (Ok(position), _) if position.steps() == 0 => {}
            (Err(error), _) => game.stage = Stage::Stuck(Waiting::Unplayable(error)),
            (Ok(position), Stage::Advised { next: Some(next), .. }) if next.position.plays_as(&position) => {
                return self.advised(position, Ok(next.advice));
            }
            (Ok(position), _) => {
                let (options, odds) = (thinking(&self.settings, &position), game.follower.odds());
                let rest = plan.get(1..).unwrap_or_default().to_vec();
                game.stage = Stage::Thinking {
                    _search: Thought::start(self.handle.clone(), position, options, odds, rest),
                };
            }
        }
        self.present();
    }

    pub(super) fn advised(&mut self, position: Position, outcome: Result<Advice, SolveError>) {
        let Some(game) = &mut self.game else { return };
        let options = thinking(&self.settings, &position);
        game.stage = match outcome.map(|advice| Hint::new(position, game.follower.score(), advice)) {
            Err(error) => Stage::Stuck(Waiting::Unsolvable(error)),
            Ok(None) => Stage::Stuck(Waiting::NoMove),
            Ok(Some(hint)) => {
                let next = rest_of(&hint);
                let improves = options.strategy == Strategy::Beam && options.width.is_none();
                let ponder = |next: &Hint| {
                    Thought::ponder(
                        self.handle.clone(),
                        next.position.clone(),
                        options,
                        next.advice.moves.clone(),
                    )
                };
                let _pondering = next.as_ref().filter(|_| improves).map(ponder);
                Stage::Advised { hint: Arc::new(hint), given: false, next: next.map(Box::new), _pondering }
            }
        };
        self.present();
    }

    pub(super) fn pondered(&mut self, advice: Advice) {
        if let Some(Game { stage: Stage::Advised { next: Some(next), .. }, .. }) = &mut self.game {
            next.advice = advice;
        }
    }

    /// Says where advice stands, if the screen still shows the position that it is for.
    fn present(&mut self) {
        let on_screen = self.shows_the_game();
        let Some(game) = self.game.as_mut().filter(|_| on_screen && !self.paused) else { return };
        self.eyes.believe(game.follower.steps() > 0);
        let event = match &mut game.stage {
            Stage::Thinking { .. } => return self.withdraw(),
            Stage::Stuck(reason) => {
                let reason = reason.clone();
                return self.wait(reason);
            }
            Stage::Advised { hint, given: given @ false, .. } => {
                *given = true;
                Some(Event::Hint(hint.clone()))
            }
            Stage::Advised { .. } => self.waiting.is_some().then_some(Event::Resumed),
        };
        (self.waiting, self.standing) = (None, true);
        self.mark();
        event.into_iter().for_each(&mut self.listener);
    }
}

fn thinking(settings: &crate::config::Settings, position: &Position) -> Options {
    let mut options = settings.options();
    if settings.chosen(|choices| &choices.time_ms).is_none() && !position.drops().fully_known() {
        options.time = options.time.min(HIDDEN_DROPS_TIME);
    }
    options
}

/// The hint that follows from an exact one.
fn rest_of(hint: &Hint) -> Option<Hint> {
    let (after, _) = hint.plan().nth(1).filter(|_| hint.advice.exact)?;
    let advice = Advice {
        moves: hint.advice.moves[1..].to_vec(),
        score: hint.advice.score - hint.turn.points(),
        exact: true,
        alternatives: Vec::new(),
        simulated: 0,
        elapsed: Duration::ZERO,
    };
    Hint::new(Position::new(after.setup().clone()).ok()?, hint.score + hint.turn.points(), advice)
}
