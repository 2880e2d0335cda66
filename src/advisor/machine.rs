//! The advisor's one entry, [`Advisor::step`], and the only code that changes its [`State`].

mod changes;
mod queries;

use std::sync::Arc;
use std::time::Duration;

use super::effect::{Effect, Effects, GameChange, Save};
use super::event::Event;
use super::game::Game;
use super::hint::Hint;
use super::input::Input;
use super::judge::{Judge, Judgement, Verdict};
use super::learning;
use super::memory::Memory;
use super::panels::PanelSearch;
use super::planner::Planner;
use super::renames::renamed;
use super::rest::Rest;
use super::settings::AdvisorSettings;
use super::state::{State, Waiting};
use super::tracker::{BoardTracker, Settled, View};
use crate::follow::{Change, Cycles, Follower, Observation};
use crate::game::{Plan, Tile};
use crate::lang::Say;
use crate::vision::{Layout, Look, Reader, Reading};

pub struct Advisor {
    settings: AdvisorSettings,
    state: State,
    tracker: BoardTracker,
    judge: Judge,
    panels: PanelSearch,
    game: Option<Game>,
    /// Whether the last believed board was read by the built-in tiles.
    is_builtin: bool,
    cycles: Cycles,
    plans: Arc<[Plan]>,
    effects: Effects,
}

impl Advisor {
    pub fn new(settings: AdvisorSettings, memory: Memory) -> Advisor {
        let (templates, unsettled) = match &memory.game {
            Some(game) => (game.with_probation(memory.templates), game.unsettled()),
            None => (memory.templates, Default::default()),
        };
        Advisor {
            state: State::Settling,
            tracker: BoardTracker::new(Reader::new(templates, settings.layout.clone())),
            judge: Judge { unsettled, ..Judge::default() },
            panels: PanelSearch::default(),
            game: memory.game.and_then(|saved| Game::restore(&saved, memory.plans.clone(), &settings.game)),
            is_builtin: false,
            cycles: Arc::unwrap_or_clone(memory.cycles),
            plans: memory.plans,
            effects: Effects::default(),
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
                self.game.iter_mut().for_each(|game| game.is_seen = false);
            }
            Input::Searched(id, outcome) => {
                if let Some(game) = &mut self.game
                    && game.objective.answer(
                        &mut game.planner,
                        (id, outcome),
                        &game.follower,
                        &self.settings,
                        &mut self.effects,
                    )
                {
                    game.save(GameChange::Updated, &self.settings, &mut self.effects);
                    self.present_if_believed();
                }
            }
            Input::SearchFailed(id) => {
                if self.game.as_mut().is_some_and(|game| game.planner.fail(id, now)) {
                    self.present_if_believed();
                }
            }
            Input::Command(command) => {
                if let Err(refusal) = self.obey(command, now) {
                    self.effects.push(Effect::Refuse(refusal));
                }
            }
            Input::Settings(settings) => self.change_settings(settings, now),
            Input::Templates(templates) => {
                self.change_templates(templates.with_probation_of(self.templates()), now)
            }
            Input::Plans(plans) => self.change_plans(plans),
        }
        // Whatever has changed the view or the game, this is what keeps a hint true to the screen.
        if self.state.is_advising() && !self.shows_the_game() {
            self.enter(State::Settling, "the board in view is another");
        }
        let mut effects = self.effects.take();
        for effect in &mut effects {
            if let Effect::Save(Save::Game(game, _)) = effect {
                Arc::make_mut(game).note_names(self.templates(), &self.judge.unsettled);
            }
        }
        effects
    }

    /// Judges the view if it has come to rest.
    fn look(&mut self, now: Duration) {
        if self.is_paused() {
            return;
        }
        if let Some(game) = self.game.as_mut().filter(|game| game.planner.is_due_for_retry(now)) {
            game.objective.advise(&mut game.planner, &mut game.follower, &self.settings, &mut self.effects);
            self.present_if_believed();
        }
        if self.tracker.catch_up(now) {
            self.notice_change();
        }
        match self.tracker.settle(now) {
            None => {}
            Some(Settled::NoBoard(error)) => self.disbelieve(Waiting::NoBoard(error)),
            Some(Settled::Rest(rest)) => {
                let _span = tracing::debug_span!("judge").entered();
                let (game, guessing) = (self.game.as_ref(), self.settings.guessing);
                if let Some(judgement) = self.judge.judge(&rest, &mut self.tracker, game, guessing, now) {
                    self.accept(judgement, &rest, now);
                }
            }
        }
    }

    /// A frame reads otherwise than the one before.
    fn notice_change(&mut self) {
        self.judge.is_correcting = false;
        if !self.tracker.is_still() && !self.shows_the_game() && self.is_about_the_game() {
            self.wait(Waiting::Moving);
        }
    }

    fn disbelieve(&mut self, reason: Waiting) {
        if self.state.waiting() != Some(&reason) {
            tracing::info!(reason = reason.say().en, "not believed");
        }
        self.wait(reason);
    }

    fn accept(
        &mut self,
        Judgement { verdict, learning, mut reading }: Judgement,
        rest: &Rest,
        now: Duration,
    ) {
        let Advisor { settings, tracker, judge, panels, game, cycles, plans, effects, .. } = self;
        let lost_name = learning.apply(tracker.reader.templates_mut(), effects);
        let mut moved = None;
        let is_another_position = !matches!(verdict, Verdict::Same(_));
        match (verdict, game.as_mut()) {
            (Verdict::NotBelieved(reason), _) => {
                tracker.show(reading, false);
                return self.disbelieve(reason);
            }
            (Verdict::TooSoon(wait), _) => {
                tracing::debug!(?wait, grid = ?reading.board.rows(), "too soon to believe");
                tracker.show(reading, false);
                tracker.settle_again(wait);
                if self.is_about_the_game() && !self.shows_the_game() {
                    self.wait(Waiting::Moving);
                }
                return;
            }
            (Verdict::Misread(board), Some(game)) => {
                game.follower.withdraw(lost_name, board);
                game.advise(GameChange::Updated, settings, effects);
                return tracker.reread(false, now);
            }
            (Verdict::Same(observation), Some(game)) => game.stay(observation, settings, effects),
            (Verdict::Revealed(observation), Some(game)) => game.reveal(observation, settings, effects),
            (Verdict::Corrected(observation), Some(game)) => game.correct(observation, settings, effects),
            (Verdict::Next(transition), Some(game)) => {
                learning::confirm(&transition, tracker, effects);
                let change = transition.before.change_to(transition.after.observation(), game.planner.plan());
                moved = Some((transition.before.clone(), change));
                game.go_on(*transition, cycles, settings, effects);
            }
            (Verdict::NewGame(mut observation), last) => {
                let reason =
                    if last.is_some() { "the last game does not lead here" } else { "the first board" };
                tracing::info!(reason, grid = ?observation.board.rows(), counter = observation.counter, "new game");
                last.into_iter().for_each(|last| drop(last.planner.stop(effects)));
                (judge.covers, judge.spoilt) = Default::default();
                tracker.reader.templates_mut().drop_probation_but_for(&observation.board);
                let layout = panels.begin(&rest.picture, &reading, tracker.reader.layout(), &settings.layout);
                read_by(layout, tracker, rest, (&mut reading, &mut observation), now);
                *game = Some(Game::begin(observation, cycles, plans.clone(), settings, effects));
            }
            (_, None) => return,
        }
        if let Some(game) = game.as_ref().filter(|_| !std::mem::take(&mut judge.unsettled).is_empty()) {
            game.save(GameChange::Updated, settings, effects);
        }
        self.is_builtin = reading.is_builtin;
        let look_at = |square| Look::cut(&rest.picture, reading.lattice.cell(square));
        judge.spoilt.note(&learning.looks, &judge.covers, &reading.board, &look_at);
        if is_another_position {
            judge.covers.note(&rest.picture, &reading);
            tracker.covers = judge.covers.lasting();
        }
        if !learning.is_empty() {
            tracker.relearn(now);
        }
        if let Some(believed) = game.as_ref().map(|game| game.follower.observation()) {
            reading.board = believed.board.clone();
            let renamed = |drop: &mut Option<Tile>| *drop = renamed(&learning.renames, (*drop).into()).tile();
            reading.drops.iter_mut().flatten().for_each(renamed);
        }
        if let Some((before, change)) = moved {
            self.seek_panels(&before, &change, rest, &mut reading, now);
        }
        self.tracker.show(reading, true);
        self.present();
    }

    /// Looks for the counter and the preview in what a move has changed, and reads by what is found.
    fn seek_panels(
        &mut self,
        before: &Follower,
        change: &Change,
        rest: &Rest,
        reading: &mut Reading,
        now: Duration,
    ) {
        let Advisor { settings, tracker, game: Some(game), panels, effects, .. } = self else { return };
        let _span = tracing::debug_span!("panels").entered();
        let old = tracker.reader.layout().clone();
        let (new, news) = panels.go_on(&tracker.reader, (&rest.picture, reading), before, change);
        news.into_iter().for_each(|notice| effects.notify(notice));
        let mut observation = game.follower.observation().clone();
        if read_by(new.clone(), tracker, rest, (reading, &mut observation), now) {
            tracing::info!(counter = ?new.counter, preview = ?new.preview, "the moves show where to read");
            panels.read_again(reading);
            game.read_elsewhere(observation, [&old, &new], settings, effects);
        }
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
        let Some(game) = self.game.as_mut().filter(|_| on_screen) else { return };
        self.tracker.believe(game.follower.steps() > 0);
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
                Hint::qualify(hint, &game.follower);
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
            self.enter(State::Waiting(reason.clone()), &reason.say().en);
            self.effects.say(Event::Waiting(reason));
        }
    }

    /// Goes to a state that has no hint.
    fn enter(&mut self, state: State, reason: &str) {
        if std::mem::replace(&mut self.state, state).hint().is_some() {
            tracing::info!(reason, "hint withdrawn");
        }
    }

    fn is_paused(&self) -> bool {
        self.state.waiting() == Some(&Waiting::Paused)
    }
}

/// Returns whether `layout` is new. If it is, what stands beside the board at rest is read again.
fn read_by(
    layout: Layout,
    tracker: &mut BoardTracker,
    rest: &Rest,
    (reading, observation): (&mut Reading, &mut Observation),
    now: Duration,
) -> bool {
    let Some(View { found, .. }) = tracker.view().filter(|_| layout != *tracker.reader.layout()) else {
        return false;
    };
    let reader = Reader::new(tracker.reader.templates().clone(), layout);
    let Reading { steps, drops, .. } = reader.read(&rest.picture, found);
    (observation.counter, observation.preview) = (steps, drops.clone().unwrap_or_default());
    (reading.steps, reading.drops, tracker.reader) = (steps, drops, reader);
    tracker.relearn(now);
    true
}
