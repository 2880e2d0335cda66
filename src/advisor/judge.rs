//! Deciding what a board that has come to rest is: the same, the next, a new game's, or none to trust.

use std::time::Duration;

use super::game::{Game, Transition};
use super::guess::Guess;
use super::renames::{self, Rename};
use super::settings::Guessing;
use super::state::Waiting;
use super::tracker::{BoardTracker, Settled};
use crate::follow::Observation;
use crate::game::{Cell, Position, Setup};
use crate::vision::{NewLook, Templates};

pub enum Verdict {
    Same(Observation),
    /// The same screen, which the player has had read differently.
    Corrected(Observation),
    /// Another position, with the tiles that must be learnt and renamed for it to be so.
    Changed {
        outcome: Outcome,
        looks: Vec<NewLook>,
        renames: Vec<Rename>,
    },
    NotBelieved(Waiting),
}

pub enum Outcome {
    Next(Box<Transition>),
    NewGame(Observation),
}

#[derive(Default)]
pub struct Judge {
    /// The last board whose unread cells were not taken for tiles.
    refused: Option<Guess>,
    /// Whether the next reading differs because the way of reading changed, and not the screen.
    pub is_correcting: bool,
}

/// How the game would go on to a board, with guessed names put right if that makes it a move.
#[derive(Default)]
struct Explanation {
    /// `None` if the board is another game's.
    transition: Option<Transition>,
    renames: Vec<Rename>,
}

impl Judge {
    /// `None` if the board turns out to be elsewhere, and must come to rest again.
    pub fn judge(
        &mut self,
        settled: Settled,
        tracker: &mut BoardTracker,
        game: Option<&Game>,
        guessing: Guessing,
        now: Duration,
    ) -> Option<Verdict> {
        let is_correction = std::mem::take(&mut self.is_correcting);
        let verdict = match settled {
            Settled::NoBoard(error) => Verdict::NotBelieved(Waiting::NoBoard(error)),
            Settled::Clean => judge_clean(tracker, game, is_correction, now)?,
            // A tile that the player has just had forgotten must not be learnt straight back.
            Settled::Doubtful => {
                self.judge_doubtful(tracker, game, Some(guessing).filter(|_| !is_correction))?
            }
        };
        self.refused.take_if(|_| matches!(verdict, Verdict::Changed { .. }));
        Some(verdict)
    }

    fn judge_doubtful(
        &mut self,
        tracker: &BoardTracker,
        game: Option<&Game>,
        guessing: Option<Guessing>,
    ) -> Option<Verdict> {
        let (frame, view) = tracker.frame().zip(tracker.view())?;
        let Some(unread) = view.reading.unread() else {
            let refusal = Position::new(Setup::new(view.reading.board.clone())).err()?;
            return Some(Verdict::NotBelieved(Waiting::Unplayable(refusal)));
        };
        let refuse = |reason: &str| {
            tracing::debug!(reason, "no tile is guessed");
            Some(Verdict::NotBelieved(Waiting::Unread(unread.clone())))
        };
        // The templates of an earlier run may be gone, so its board says nothing of what covers this one.
        let last = game.filter(|game| game.is_seen).map(|game| game.follower.observation());
        if !guessing.is_some_and(|guessing| guessing == Guessing::Always || unread.all) {
            return refuse("guessing is off");
        }
        if last.is_some_and(|last| !unread.all && is_covered(last, &view.observation())) {
            return refuse("it is the last board, partly covered");
        }
        let Some(guess) = Guess::of(frame, view, &tracker.reader) else {
            return refuse("no naming gives a playable board");
        };
        let explanation = explain(game, &guess.observation, tracker.reader.templates(), &guess.looks);
        if explanation.is_plain_move()
            || guess.stands_alone(last.map(|last| &last.board), self.refused.as_ref())
        {
            return Some(explanation.into_verdict(guess.observation, guess.looks));
        }
        self.refused = Some(guess);
        refuse("a cover would look the same")
    }
}

fn judge_clean(
    tracker: &mut BoardTracker,
    game: Option<&Game>,
    is_correction: bool,
    now: Duration,
) -> Option<Verdict> {
    let observation = tracker.view()?.observation();
    let last = game.map(|game| game.follower.observation());
    match last {
        Some(last) if !observation.differs_from(last) => return Some(Verdict::Same(observation)),
        Some(last) if is_correction && last.board.size() == observation.board.size() => {
            return Some(Verdict::Corrected(observation));
        }
        _ => {}
    }
    let explanation = explain(game, &observation, tracker.reader.templates(), &[]);
    if !explanation.is_plain_move() {
        if last.is_some_and(|last| last.board.same_cells(&observation.board)) {
            return Some(Verdict::Same(observation));
        }
        // What no move explains may be a board that has shifted, or part of a larger one.
        if tracker.search(now) {
            return None;
        }
        if explanation.transition.is_some() && last.is_some_and(|last| lost_a_card(last, &observation)) {
            return Some(Verdict::NotBelieved(Waiting::CardLifted));
        }
    }
    Some(explanation.into_verdict(observation, Vec::new()))
}

fn explain(
    game: Option<&Game>,
    observation: &Observation,
    templates: &Templates,
    new: &[NewLook],
) -> Explanation {
    let Some(game) = game else { return Explanation::default() };
    let _span = tracing::debug_span!("follow").entered();
    let plan = game.planner.plan();
    let attempt = |renames: Vec<Rename>| {
        let name = |cell| renames::renamed(&renames, cell);
        let mut before = game.follower.clone();
        if !renames.is_empty() {
            before.rename(&name);
        }
        let mut after = before.clone();
        let followed = after.follow(&observation.renamed(name), plan);
        let transition = followed.map(|followed| Transition { before, after, followed });
        Explanation { transition: transition.filter(|transition| game.goes_on_by(transition)), renames }
    };
    let as_named = attempt(Vec::new());
    let change = game.follower.change_to(observation, plan);
    if as_named.is_plain_move() || game.follower.move_behind(&change).is_some() {
        return as_named;
    }
    renames::explain(&game.follower, &change, templates, new).map_or(as_named, attempt)
}

impl Explanation {
    fn is_plain_move(&self) -> bool {
        self.transition.as_ref().is_some_and(|Transition { before, after, followed }| {
            !followed.cause.is_failure() && !followed.turns.is_empty() && after.theory() == before.theory()
        })
    }

    fn into_verdict(self, observation: Observation, looks: Vec<NewLook>) -> Verdict {
        let outcome =
            self.transition.map_or(Outcome::NewGame(observation), |next| Outcome::Next(Box::new(next)));
        Verdict::Changed { outcome, looks, renames: self.renames }
    }
}

/// Whether `now` is `last` with some cells hidden.
fn is_covered(last: &Observation, now: &Observation) -> bool {
    !now.moved_on_from(last)
        && now
            .board
            .cells()
            .all(|(square, cell)| cell == Cell::Unknown || last.board.get(square) == Some(cell))
}

/// A card in the player's hand leaves scenery behind, which reads as a hole.
fn lost_a_card(last: &Observation, now: &Observation) -> bool {
    !now.moved_on_from(last)
        && last.board.tiles().any(|(square, _)| now.board.get(square) == Some(Cell::Hole))
}
