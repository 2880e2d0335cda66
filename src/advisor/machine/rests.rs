//! Taking in a board that has come to rest.

use std::time::Duration;

use super::Advisor;
use crate::advisor::effect::{GameChange, Save};
use crate::advisor::event::Notice;
use crate::advisor::playing::{Believed, Game, Verdict, judge};
use crate::advisor::reading::{Observed, Screen, tiles};
use crate::advisor::state::Waiting;
use crate::advisor::watching::{Covers, Rest};
use crate::follow::{Cause, Facts};
use crate::game::Cell;
use crate::vision::{Layout, Reader, Reading, Templates};

/// The present game, and the earlier ones that the screen may yet come back to.
const GAMES_KEPT: usize = 3;

impl Advisor {
    pub(super) fn take_rest(&mut self, rest: &Rest, now: Duration) {
        let _span = tracing::debug_span!("judge").entered();
        let Some(view) = self.tracker.view() else { return };
        let restless = &rest.restless();
        let screen =
            Screen { picture: &rest.picture, found: &view.found, covers: &self.tracker.covers, restless };
        match judge(rest, screen, &self.tracker.reader, &self.games, &self.settings) {
            Verdict::NotBelieved(reason) => {
                self.tracker.show(rest.reading.clone(), false);
                self.disbelieve(reason);
            }
            Verdict::TooSoon(wait) => {
                tracing::debug!(?wait, grid = ?rest.reading.board.rows(), "too soon to believe");
                self.tracker.show(rest.reading.clone(), false);
                self.tracker.settle_again(wait);
                if self.is_about_the_game() && !self.shows_the_game() {
                    self.wait(Waiting::Moving);
                }
            }
            Verdict::Believed(believed) => {
                // What no move explains may be a board that has shifted, or part of a larger one.
                let is_unexplained = match believed.game {
                    Some(_) => believed.follower.facts().last.cause() == Some(Cause::Surprise),
                    None => !self.games.is_empty(),
                };
                if !(is_unexplained && self.tracker.search(now)) {
                    self.believe(*believed, rest, now);
                }
            }
        }
    }

    fn believe(&mut self, Believed { game, follower, observed }: Believed, rest: &Rest, now: Duration) {
        let Observed { mut templates, reading, blank, .. } = observed;
        let before = game.map(|index| self.games[index].follower.facts().clone());
        let is_news = game.is_none_or(|index| self.games[index].learns_from(&follower));
        let has_moved = before.is_some() && follower.facts().last.is_a_change;
        let is_another = game != Some(self.games.len().wrapping_sub(1));
        let was_watched = self.game().is_some_and(|it| {
            it.is_seen && (it.is_over() || it.follower.facts().counter < follower.facts().counter)
        });
        if is_another {
            self.games.last_mut().into_iter().for_each(|last| drop(last.planner.stop(&mut self.effects)));
            self.games.iter_mut().for_each(|game| game.is_seen = false);
            self.covers = Covers::default();
            let layout = self.panels.begin(
                &rest.picture,
                &reading,
                self.tracker.reader.layout(),
                &self.settings.layout,
            );
            if game.is_none() && self.read_by(layout, now) {
                return;
            }
        }
        let mut game = match game {
            Some(index) if is_news => Game { follower, ..self.games.remove(index) },
            Some(index) => {
                templates = self.games[index].with_its_pictures(self.templates());
                self.games.remove(index)
            }
            None => {
                tracing::info!(grid = ?follower.facts().setup.board.rows(), counter = reading.steps, "new game");
                self.games_begun += 1;
                let mut game = Game::begin(
                    self.games_begun,
                    follower,
                    &self.cycles,
                    self.plans.clone(),
                    &mut self.effects,
                );
                if was_watched {
                    game.follower.witness_opening();
                }
                game
            }
        };
        (game.is_builtin, game.blank) = (reading.is_builtin, blank);
        let facts = game.follower.facts().clone();
        if has_moved {
            self.learn_counter(&mut templates, before.as_deref(), &facts);
        }
        self.learn(templates, &mut game, now);
        let Advisor { settings, cycles, effects, .. } = self;
        match &before {
            None => game.advise(GameChange::Began, settings, effects),
            Some(before) if is_news || !game.is_seen => {
                game.go_on(before, has_moved, cycles, settings, effects)
            }
            Some(_) => {}
        }
        let facts = game.follower.facts().clone();
        self.games.push(game);
        self.games.drain(..self.games.len().saturating_sub(GAMES_KEPT));
        if is_news {
            self.covers.note(&reading);
            self.tracker.covers = self.covers.lasting();
        }
        let reading = Reading {
            board: facts.setup.board.clone(),
            drops: reading.drops.as_ref().map(|_| facts.preview.clone()),
            ..reading
        };
        if has_moved {
            let _span = tracing::debug_span!("panels").entered();
            let (layout, news) = self.panels.go_on(&self.tracker.reader, (&rest.picture, &reading), &facts);
            news.into_iter().for_each(|notice| self.effects.notify(notice));
            if self.read_by(layout, now) {
                return;
            }
        } else {
            self.panels.look_again(&rest.picture, &reading);
        }
        self.tracker.show(reading, true);
        self.present();
    }

    /// Returns whether `layout` is new. If it is, the rest is read and judged again by it.
    fn read_by(&mut self, layout: Layout, now: Duration) -> bool {
        let is_new = layout != *self.tracker.reader.layout();
        if is_new {
            tracing::info!(counter = ?layout.counter, preview = ?layout.preview, "the panels are read elsewhere");
            self.tracker.reader = Reader::new(self.templates().clone(), layout);
            self.tracker.reread(false, now);
            self.look(now);
        }
        is_new
    }

    /// Reads by `templates` from now on, with their pictures named and stored as `game` has shown them.
    pub(super) fn learn(&mut self, mut templates: Templates, game: &mut Game, now: Duration) {
        let learnt = if game.is_builtin {
            Default::default()
        } else {
            tiles::learn(&mut templates, game.follower.facts())
        };
        let is_new = |it: &&crate::vision::Template| it.on_probation && self.templates().get(it.id).is_none();
        let guessed =
            templates.entries().iter().filter(is_new).map(|it| it.cell).filter(|&it| it != Cell::Unknown);
        let guessed: std::collections::BTreeSet<Cell> = guessed.collect();
        let notices = (learnt.renamed.into_iter().map(|(from, to)| Notice::Renamed { from, to }))
            .chain(learnt.withdrawn.into_iter().map(Notice::Withdrawn))
            .chain((!guessed.is_empty()).then(|| Notice::Guessed(Vec::from_iter(guessed))))
            .chain((!learnt.stored.is_empty()).then(|| Notice::Learnt(Vec::from_iter(learnt.stored))));
        notices.for_each(|notice| self.effects.notify(notice));
        if tiles::stored_state(&templates) != tiles::stored_state(self.templates()) {
            self.effects.save(Save::Templates(templates.kept()));
        }
        game.note_pictures(&templates);
        let names = |templates: &Templates| -> Vec<_> {
            templates.entries().iter().map(|it| (it.id, it.cell)).collect()
        };
        let old = std::mem::replace(self.tracker.reader.templates_mut(), templates);
        if names(&old) != names(self.templates()) {
            self.tracker.relearn(now);
        }
    }

    /// A count that a plain move has kept teaches the counter's digits.
    fn learn_counter(&self, templates: &mut Templates, before: Option<&Facts>, now: &Facts) {
        let turns = now.last.record.iter().filter(|it| it.cause == Cause::Move).flat_map(|it| &it.turns);
        let counted = before.and_then(Facts::sure_steps).zip(turns.last());
        if counted.is_some_and(|(steps, turn)| steps == now.count.steps + u32::from(!turn.free))
            && let Some((frame, view)) = self.tracker.frame().zip(self.tracker.view())
        {
            let counter = self.tracker.reader.layout().counter.beside(view.found.lattice.rect);
            templates.learn_digits(frame, counter, now.count.steps);
        }
    }
}
