//! What the player changes while a game goes on: by a command, or in the settings, plans and templates. The game
//! is then explained afresh, so to take a change back loses nothing.

use std::sync::Arc;
use std::time::Duration;

use super::Advisor;
use crate::advisor::command::{self, Command, CommandError};
use crate::advisor::effect::{GameChange, Save};
use crate::advisor::event::Notice;
use crate::advisor::plan_entry::PlanEntry;
use crate::advisor::playing::Game;
use crate::advisor::reading::tiles;
use crate::advisor::settings::AdvisorSettings;
use crate::advisor::state::{State, Waiting};
use crate::follow::{Follower, Statement};
use crate::vision::{Reader, Templates};

impl Advisor {
    pub(super) fn obey(&mut self, command: Command, now: Duration) -> Result<(), CommandError> {
        tracing::info!(command = command.words(self.templates()).en, "a command");
        let mut templates = match command {
            Command::Pause(paused) => {
                self.pause(paused, now);
                return Ok(());
            }
            Command::Steps(steps) => {
                self.recount(|follower| follower.tell(Statement::Steps(steps)))?;
                let overruled = self.facts().and_then(|facts| facts.count.overruled_counter);
                overruled
                    .into_iter()
                    .for_each(|counter| self.effects.notify(Notice::CounterOverruled { counter, steps }));
                return Ok(());
            }
            Command::Score(score) => return self.recount(|follower| follower.tell(Statement::Score(score))),
            Command::Retract => return self.recount(Follower::retract),
            Command::Look { look, cell, .. } => {
                command::with_look_named(self.with_builtin_adopted(), &look, cell)
            }
            Command::Picture { file, cell } => {
                command::with_picture_named(self.editable_templates(), &file, cell)?
            }
            Command::Link { kind, family } => command::with_link(self.editable_templates(), kind, family)?,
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
        let game = self.games.last_mut().filter(|game| game.is_seen).ok_or(CommandError::NoGame)?;
        change(&mut game.follower);
        game.advise(GameChange::Updated, &self.settings, &mut self.effects);
        self.present_if_believed();
        Ok(())
    }

    /// Disturbs only what the new settings change.
    pub(super) fn change_settings(&mut self, settings: AdvisorSettings, now: Duration) {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.game != self.settings.game {
            let Advisor { settings, games, tracker, effects, .. } = self;
            for game in games.iter_mut() {
                let library =
                    tiles::library(&game.with_its_pictures(tracker.reader.templates()), game.is_builtin);
                game.follower.revise(library, &settings.game, |_| {});
            }
            if let Some(game) = games.last_mut() {
                // Without a counter, other steps in the settings are how the count is put right.
                if old.game.steps != settings.game.steps && game.follower.facts().counter.is_none() {
                    game.follower.tell(Statement::Steps(settings.game.steps));
                }
                game.objective.change_rules(&mut game.follower, &old.game, effects);
                game.advise(GameChange::Updated, settings, effects);
            }
            self.present_if_believed();
        }
        let layout = self.settings.layout.clone();
        if old.layout != layout {
            let is_elsewhere = (old.layout.guide, old.layout.mark) != (layout.guide, layout.mark);
            self.tracker.reader = Reader::new(self.templates().clone(), layout);
            if is_elsewhere {
                self.tracker.forget_the_place();
            }
            self.tracker.reread(is_elsewhere, now);
        }
    }

    pub(super) fn change_plans(&mut self, plans: Arc<[PlanEntry]>) {
        let Advisor { settings, games, effects, .. } = self;
        if let Some(game) = games.last_mut()
            && game.objective.change_plans(plans.clone(), &mut game.follower, &game.planner, effects)
        {
            game.advise(GameChange::Updated, settings, effects);
            self.present_if_believed();
        }
        self.plans = plans;
    }

    /// The games go on under the new names, in view or not.
    pub(super) fn change_templates(&mut self, templates: Templates, now: Duration) {
        let looks = |templates: &Templates| -> Vec<_> {
            templates.entries().iter().map(tiles::named).map(|it| (it.id, it.name, it.standing)).collect()
        };
        let reads_otherwise = looks(&templates) != looks(self.templates());
        let old = std::mem::replace(self.tracker.reader.templates_mut(), templates.clone());
        let Some(mut game) = self.games.pop_if(|_| reads_otherwise) else {
            if reads_otherwise {
                self.tracker.reread(false, now);
            }
            return;
        };
        for earlier in &mut self.games {
            earlier
                .change_templates(&earlier.with_its_pictures(&old), &earlier.with_its_pictures(&templates));
        }
        let before = game.follower.facts().clone();
        let templates = game.change_templates(&old, &templates);
        // Two kinds that have been merged by mistake may lie in a line. Nothing is learnt until that is undone.
        if game.follower.facts().position().is_ok() {
            self.learn(templates, &mut game, now);
            game.reconsider(&before, &mut self.cycles, &mut self.effects);
        } else {
            game.note_pictures(&templates);
            *self.tracker.reader.templates_mut() = templates;
        }
        self.advise_anew(game, &before.setup);
        self.tracker.reread(false, now);
        self.present_if_believed();
    }

    /// A hint that is on show stays, unless the position is another or has become certain.
    fn advise_anew(&mut self, mut game: Game, before: &crate::game::Setup) {
        match game.follower.facts().setup == *before {
            true => game.save(GameChange::Updated, &mut self.effects),
            false => {
                game.objective.find_plan(&mut game.follower);
                game.advise(GameChange::Updated, &self.settings, &mut self.effects);
            }
        }
        self.games.push(game);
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
        if let Some(game) = self.game().filter(|game| game.is_builtin) {
            templates.adopt(
                &game.pictures.entries().iter().filter_map(|it| Some(it.cell.tile()?.family)).collect(),
            );
        }
        templates
    }
}
