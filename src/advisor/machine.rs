//! The advisor's one entry, [`Advisor::step`], and the only code that changes its [`State`].

mod changes;
mod queries;
mod rests;

use std::sync::Arc;
use std::time::Duration;

use super::effect::{Effect, Effects, GameChange};
use super::event::Event;
use super::input::Input;
use super::memory::Memory;
use super::plan_entry::PlanEntry;
use super::planning::Planner;
use super::playing::Game;
use super::reading::layout_at;
use super::settings::AdvisorSettings;
use super::state::{State, Waiting};
use super::watching::{BoardTracker, Covers, PanelSearch, Settled};
use crate::follow::Cycles;
use crate::vision::Reader;

pub struct Advisor {
    settings: AdvisorSettings,
    state: State,
    tracker: BoardTracker,
    covers: Covers,
    panels: PanelSearch,
    /// The last is the present one.
    games: Vec<Game>,
    games_begun: u64,
    cycles: Cycles,
    plans: Arc<[PlanEntry]>,
    effects: Effects,
}

impl Advisor {
    pub fn new(settings: AdvisorSettings, memory: Memory) -> Advisor {
        let mut game =
            memory.game.and_then(|it| Game::restore(&it, &memory.templates, memory.plans.clone(), &settings));
        let (mut reader, mut effects) =
            (Reader::new(memory.templates, settings.layout.clone()), Effects::default());
        if let Some(game) = &mut game {
            let layout = layout_at(game.follower.log().last_rest().places, &settings.layout);
            reader = Reader::new(game.with_its_pictures(reader.templates()), layout);
            game.note_pictures(reader.templates());
            // The last run may have been killed before its journal was level with the game.
            game.save(GameChange::Updated, &mut effects);
        }
        Advisor {
            state: State::Settling,
            tracker: BoardTracker::new(reader),
            covers: Covers::default(),
            panels: PanelSearch::default(),
            games: Vec::from_iter(game),
            games_begun: 0,
            cycles: Arc::unwrap_or_clone(memory.cycles),
            plans: memory.plans,
            effects,
            settings,
        }
    }

    /// `now` is any clock's. For a frame it is when the grab began, so that a slow source proves no rest.
    pub fn step(&mut self, input: Input, now: Duration) -> Vec<Effect> {
        match input {
            Input::Frame { image, still } => {
                let _span = tracing::debug_span!("frame", at_ms = now.as_millis()).entered();
                if self.tracker.take(image, still, self.is_about_the_game(), now) {
                    self.notice_change();
                }
                self.look(now);
            }
            Input::Unchanged => self.look(now),
            Input::NoSource => self.lose_source(Waiting::NoSource),
            Input::SourceLost(cause) => self.lose_source(Waiting::SourceLost(cause)),
            Input::SourceChanged => {
                self.tracker.close();
                self.games.iter_mut().for_each(|game| game.is_seen = false);
            }
            Input::Searched(id, outcome) => {
                if let Some(game) = self.games.last_mut()
                    && game.objective.answer(
                        &mut game.planner,
                        (id, outcome),
                        game.follower.facts(),
                        &self.settings,
                        &mut self.effects,
                    )
                {
                    game.save(GameChange::Updated, &mut self.effects);
                    self.present_if_believed();
                }
            }
            Input::SearchFailed(id) => {
                if self.games.last_mut().is_some_and(|game| game.planner.fail(id, now)) {
                    self.present_if_believed();
                }
            }
            Input::Command(command) => {
                if let Err(refusal) = self.obey(command, now) {
                    self.effects.push(Effect::Refuse(refusal));
                }
            }
            Input::Settings(settings) => self.change_settings(settings, now),
            Input::Templates(templates) => self.change_templates(
                self.game().map_or(templates.clone(), |game| game.with_its_pictures(&templates)),
                now,
            ),
            Input::Plans(plans) => self.change_plans(plans),
        }
        // Whatever has changed the view or the game, this is what keeps a hint true to the screen.
        if self.state.is_advising() && !self.shows_the_game() {
            self.enter(State::Settling, "the board in view is another");
        }
        self.effects.take()
    }

    /// Judges the view if it has come to rest.
    fn look(&mut self, now: Duration) {
        if self.is_paused() {
            return;
        }
        if let Some(game) = self.games.last_mut().filter(|game| game.planner.is_due_for_retry(now)) {
            game.objective.advise(&mut game.planner, &mut game.follower, &self.settings, &mut self.effects);
            self.present_if_believed();
        }
        if self.tracker.catch_up(now) {
            self.notice_change();
        }
        match self.tracker.settle(now) {
            None => {}
            Some(Settled::NoBoard(error)) => self.disbelieve(Waiting::NoBoard(error)),
            Some(Settled::Rest(rest)) => self.take_rest(&rest, now),
        }
    }

    /// A frame reads otherwise than the one before.
    fn notice_change(&mut self) {
        if !self.tracker.is_still() && !self.shows_the_game() && self.is_about_the_game() {
            self.wait(Waiting::Moving);
        }
    }

    fn disbelieve(&mut self, reason: Waiting) {
        if self.state.waiting() != Some(&reason) {
            tracing::info!(why = reason.for_others(), "not believed");
        }
        self.wait(reason);
    }

    fn lose_source(&mut self, reason: Waiting) {
        self.tracker.close();
        self.wait(reason);
    }

    /// Whether the state says something of the game's position, and so is out of date when that changes.
    fn is_about_the_game(&self) -> bool {
        self.state.is_advising()
            || matches!(
                self.state.waiting(),
                Some(
                    Waiting::GameOver { .. }
                        | Waiting::SearchFailed
                        | Waiting::NoMove
                        | Waiting::Unsolvable(_)
                )
            )
    }

    /// In any other state the view has yet to be judged, and the verdict will present the advice.
    fn present_if_believed(&mut self) {
        if self.is_about_the_game() {
            self.present();
        }
    }

    /// Says where advice stands, if the screen shows the position that it is for.
    fn present(&mut self) {
        let on_screen = self.shows_the_game();
        let Some(game) = self.games.last_mut().filter(|_| on_screen) else { return };
        self.tracker.believe(!game.is_over());
        match &mut game.planner {
            Planner::Idle | Planner::Searching { .. } => {
                self.enter(State::Thinking, "the position has changed")
            }
            Planner::Failed { .. } => self.wait(Waiting::SearchFailed),
            &mut Planner::PlanningAgain { score, .. } => self.wait(Waiting::GameOver { score }),
            Planner::Blocked(reason) => {
                let reason = reason.clone();
                self.wait(reason);
            }
            Planner::Advised { hint, said, .. } => {
                if !std::mem::replace(said, true) {
                    tracing::info!(played = %hint.turn.played, grid = ?hint.position.board().rows(), "hint");
                    self.effects.say(Event::Hint(hint.clone()));
                } else if self.state.hint().is_none() {
                    self.effects.say(Event::Resumed);
                }
                self.state = State::Hinting(hint.clone());
            }
        }
    }

    /// Only a command ends a pause.
    fn wait(&mut self, reason: Waiting) {
        if !self.is_paused() && self.state.waiting() != Some(&reason) {
            self.enter(State::Waiting(reason.clone()), &reason.for_others());
            self.effects.say(Event::Waiting(reason));
        }
    }

    /// Goes to a state that has no hint.
    fn enter(&mut self, state: State, why: &str) {
        if std::mem::replace(&mut self.state, state).hint().is_some() {
            tracing::info!(why, "hint withdrawn");
        }
    }

    fn is_paused(&self) -> bool {
        self.state.waiting() == Some(&Waiting::Paused)
    }
}
