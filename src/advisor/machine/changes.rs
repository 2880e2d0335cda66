//! What the player changes while a game goes on: by a command, or in the settings, plans and templates.

use std::sync::Arc;
use std::time::Duration;

use super::Advisor;
use crate::advisor::command::{self, Command, CommandError};
use crate::advisor::effect::{GameChange, Save};
use crate::advisor::event::Notice;
use crate::advisor::respelling::Respelling;
use crate::advisor::settings::AdvisorSettings;
use crate::advisor::state::{State, Waiting};
use crate::follow::Follower;
use crate::game::Plan;
use crate::vision::{Reader, Template, Templates};

impl Advisor {
    pub(super) fn obey(&mut self, command: Command, now: Duration) -> Result<(), CommandError> {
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
    pub(super) fn change_settings(&mut self, settings: AdvisorSettings, now: Duration) {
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

    pub(super) fn change_plans(&mut self, plans: Arc<[Plan]>) {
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
    pub(super) fn change_templates(&mut self, templates: Templates, now: Duration) {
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
            if respelling.renames() {
                game.respell(&mut respelling, cycles, settings, effects);
            }
            // With the looks that are now on probation, and the names that are unsettled.
            game.save(GameChange::Updated, settings, effects);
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
}
