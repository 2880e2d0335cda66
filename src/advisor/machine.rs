//! The advisor's one entry, [`Advisor::step`], and the only code that changes its [`State`].

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::command::{self, Command, CommandError};
use super::covers::Covers;
use super::doubts::{Doubt, doubts};
use super::effect::{Effect, Effects, GameChange, Save};
use super::event::{Event, Notice};
use super::game::Game;
use super::hint::Hint;
use super::input::Input;
use super::judge::{Judge, Judgement, Verdict};
use super::learning;
use super::memory::Memory;
use super::panels::PanelSearch;
use super::planner::Planner;
use super::renames::renamed;
use super::respelling::Respelling;
use super::rest::Rest;
use super::settings::AdvisorSettings;
use super::state::{State, Waiting};
use super::tracker::{BoardTracker, Settled, View};
use crate::follow::{Change, Cycles, Follower, Observation};
use crate::game::{Cell, FamilyNames, Goal, Plan, Square, Tile};
use crate::lang::Say;
use crate::vision::{Layout, MarkFit, Orientation, Reader, Reading, Rect, Template, Templates, bounds};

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
        let templates = match &memory.game {
            Some(game) => game.with_probation(memory.templates),
            None => memory.templates,
        };
        Advisor {
            state: State::Settling,
            tracker: BoardTracker::new(Reader::new(templates, settings.layout.clone())),
            judge: Judge::default(),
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
                Arc::make_mut(game).note_probation(self.templates());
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
                judge.covers = Covers::default();
                tracker.reader.templates_mut().drop_probation_but_for(&observation.board);
                let layout = panels.begin(&rest.picture, &reading, tracker.reader.layout(), &settings.layout);
                read_by(layout, tracker, rest, (&mut reading, &mut observation), now);
                *game = Some(Game::begin(observation, cycles, plans.clone(), settings, effects));
            }
            (_, None) => return,
        }
        judge.unsettled.clear();
        self.is_builtin = reading.is_builtin;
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

    fn obey(&mut self, command: Command, now: Duration) -> Result<(), CommandError> {
        tracing::info!(command = command.words(self.templates()).en, "a command");
        let mut templates = match command {
            Command::Pause(paused) => {
                self.pause(paused, now);
                return Ok(());
            }
            Command::Steps(steps) => {
                self.recount(|follower| follower.tell_steps(steps))?;
                let overruled = self.follower().and_then(Follower::overruled_counter);
                overruled
                    .into_iter()
                    .for_each(|counter| self.effects.notify(Notice::CounterOverruled { counter, steps }));
                return Ok(());
            }
            Command::Score(score) => return self.recount(|follower| follower.set_score(score)),
            Command::Recount(count) => return self.recount(|follower| follower.recount(count)),
            Command::Cell(square, cell) => {
                let (picture, view) = self.picture().zip(self.view()).ok_or(CommandError::NoBoard)?;
                let (look, _) = command::cell_in(picture, view, square).ok_or(CommandError::NoBoard)?;
                command::with_look_named(self.with_builtin_adopted(), &look, cell)
            }
            Command::Look { look, cell, .. } => {
                command::with_look_named(self.with_builtin_adopted(), &look, cell)
            }
            Command::Tile { from, to, join } => {
                command::with_tile_renamed(self.editable_templates(), from, to, join)?
            }
            Command::Forget(file) => command::without_file(self.editable_templates(), &file)?,
            Command::Learn => command::with_unread_learnt(&self.tracker, self.with_builtin_adopted())?,
            Command::Name(family, name) => {
                command::with_family_named(self.editable_templates(), family, name)?
            }
            Command::Restore(templates) => templates,
        };
        command::drop_unused_names(&mut templates);
        self.effects.save(Save::Templates(templates.kept()));
        self.change_templates(templates, now);
        Ok(())
    }

    fn pause(&mut self, paused: bool, now: Duration) {
        if paused {
            self.wait(Waiting::Paused);
        } else if self.is_paused() {
            self.enter(State::Settling, "no longer paused");
            self.tracker.reread(false, now);
        }
    }

    fn recount(&mut self, change: impl FnOnce(&mut Follower)) -> Result<(), CommandError> {
        let game = self.game.as_mut().filter(|game| game.is_seen).ok_or(CommandError::NoGame)?;
        game.recount(change, &self.settings, &mut self.effects);
        self.present_if_believed();
        Ok(())
    }

    /// Disturbs only what the new settings change.
    fn change_settings(&mut self, settings: AdvisorSettings, now: Duration) {
        let old = std::mem::replace(&mut self.settings, settings);
        let Advisor { settings, game, cycles, effects, .. } = self;
        let new = &settings.game;
        if (old.game.steps, &old.game.drops) != (new.steps, &new.drops) {
            game.take().into_iter().for_each(|mut game| drop(game.planner.stop(effects)));
            self.read_anew(false, now);
        } else if let Some(game) = game.as_mut().filter(|_| old.game != *new) {
            game.change_rules(&old.game, cycles, settings, effects);
            self.present_if_believed();
        }
        let layout = self.settings.layout.clone();
        if old.layout != layout {
            let is_elsewhere = (old.layout.guide, old.layout.mark) != (layout.guide, layout.mark);
            self.tracker.reader = Reader::new(self.templates().clone(), layout);
            if is_elsewhere {
                self.tracker.forget_the_place();
            }
            self.read_anew(is_elsewhere, now);
        }
    }

    fn change_plans(&mut self, plans: Arc<[Plan]>) {
        let Advisor { settings, game, effects, .. } = self;
        if let Some(game) = game
            && game.objective.change_plans(
                plans.clone(),
                &mut game.follower,
                &game.planner,
                &settings.game,
                effects,
            )
        {
            game.advise(GameChange::Updated, settings, effects);
            self.present_if_believed();
        }
        self.plans = plans;
    }

    /// The game goes on under the new names, whether it is in view or not.
    fn change_templates(&mut self, templates: Templates, now: Duration) {
        let looks = |templates: &Templates| -> Vec<_> {
            templates.entries().iter().map(|it| (it.cell, Arc::as_ptr(&it.picture))).collect()
        };
        let reads_otherwise = looks(&templates) != looks(self.templates());
        self.judge.is_correcting |= reads_otherwise && self.shows_the_game();
        let Advisor { settings, tracker, judge, game, is_builtin, cycles, effects, .. } = self;
        let old = std::mem::replace(tracker.reader.templates_mut(), templates);
        let (old, new) =
            (if *is_builtin { old.fallback() } else { old.entries() }, tracker.reader.templates());
        let mut respelling = Respelling::between(old, new);
        // The folder reads the game once it has its pictures, and the built-in tiles once it has no others.
        let has_builtin = |looks: &[Template]| {
            looks.iter().any(|it| new.fallback().iter().any(|own| own.picture == it.picture))
        };
        *is_builtin = has_builtin(old) && !has_builtin(new.entries());
        if let Some(game) = game {
            match respelling.renames() {
                true => game.respell(&mut respelling, cycles, settings, effects),
                // With the looks that are now on probation.
                false => game.save(GameChange::Updated, settings, effects),
            }
        }
        judge.unsettled.extend(respelling.unsettled);
        if reads_otherwise {
            self.tracker.reread(false, now);
            self.present_if_believed();
        }
    }

    /// Reads the frame in hand again, taking any difference for a correction.
    fn read_anew(&mut self, search_anew: bool, now: Duration) {
        self.judge.is_correcting |= self.shows_the_game();
        self.tracker.reread(search_anew, now);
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

/// How things stand, for whoever drives the advisor.
impl Advisor {
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn view(&self) -> Option<&View> {
        self.tracker.view()
    }

    /// What sets the source's frames upright, as the view is.
    pub fn orientation(&self) -> Orientation {
        self.tracker.orientation()
    }

    /// The settings' layout, with the places that have been found since.
    pub fn layout(&self) -> &Layout {
        self.tracker.reader.layout()
    }

    /// Where something was read in the source's frame, as that came.
    pub fn areas_read(&self) -> Vec<Rect> {
        let Some((frame, View { reading, .. })) = self.tracker.frame().zip(self.view()) else {
            return Vec::new();
        };
        let (board, back) = (reading.lattice.rect, self.orientation().inverse());
        let cells = reading.board.cells().filter(|&(_, cell)| cell != Cell::Unknown);
        let areas = cells.map(|(square, _)| reading.lattice.cell(square));
        let areas = areas.chain(self.tracker.reader.counter_area(frame, board));
        let areas = areas.chain(reading.drops.as_ref().map(|_| self.layout().preview.beside(board)));
        areas.map(|area| back.rect(area, bounds(frame))).collect()
    }

    pub fn templates(&self) -> &Templates {
        self.tracker.reader.templates()
    }

    /// The built-in tiles are the practice game's, and so have neither the folder's letters nor its names.
    pub fn reads_by_builtin(&self) -> bool {
        self.is_builtin
    }

    /// What the player calls the game's families.
    pub fn names(&self) -> FamilyNames {
        if self.is_builtin { FamilyNames::default() } else { self.templates().names.clone() }
    }

    /// The templates that a player can change: the folder's, or in their absence the built-in ones in play.
    pub fn editable_templates(&self) -> Templates {
        match self.templates().entries().iter().all(|entry| entry.on_probation) {
            true => self.with_builtin_adopted(),
            false => self.templates().clone(),
        }
    }

    /// The built-in tiles name all of a board or none, so to be overruled they must become the folder's.
    fn with_builtin_adopted(&self) -> Templates {
        let mut templates = self.templates().clone();
        if let Some(game) = self.game.as_ref().filter(|_| self.is_builtin) {
            let mut families = game.follower.observation().families();
            families.extend(game.follower.first_board().families());
            templates.adopt(&families);
        }
        templates
    }

    /// The best picture of the view, upright.
    pub fn picture(&self) -> Option<&Arc<RgbImage>> {
        self.tracker.picture()
    }

    pub fn mark_fit(&self) -> Option<MarkFit> {
        self.tracker.mark_fit()
    }

    pub fn doubts(&self) -> Vec<(Square, Doubt)> {
        self.view().map(|view| doubts(view, &self.tracker.covers)).unwrap_or_default()
    }

    pub fn follower(&self) -> Option<&Follower> {
        self.game.as_ref().filter(|game| game.is_seen).map(|game| &game.follower)
    }

    /// What is left of the goal, while the game is played for one.
    pub fn goal(&self) -> Option<Goal> {
        self.game.as_ref()?.objective.goal()
    }

    /// Whether the frame in hand shows the board that the game stands at.
    pub fn shows_the_game(&self) -> bool {
        let both = self.view().zip(self.follower());
        both.is_some_and(|(view, follower)| !view.observation().differs_from(follower.observation()))
    }

    /// Each screenshot gets its hint before the next is opened.
    pub fn wants_frames(&self) -> bool {
        !(self.is_paused() || self.tracker.is_still() && matches!(self.state, State::Thinking))
    }

    /// The time of the earliest frame that the present reading rests on.
    pub fn evidence_since(&self, now: Duration) -> Duration {
        self.tracker.evidence_since(now)
    }
}
