//! A game being advised: how it begins and goes on, and what is said and saved as it does.

use std::sync::Arc;

use crate::advisor::effect::{Effects, GameChange, Journal, Save};
use crate::advisor::event::Notice;
use crate::advisor::memory::SavedGame;
use crate::advisor::plan_entry::PlanEntry;
use crate::advisor::planning::{Objective, Planner};
use crate::advisor::reading::tiles;
use crate::advisor::settings::AdvisorSettings;
use crate::follow::{Advised, Cause, Cycles, Facts, Follower, PictureId, Sighting, Spelt, Statement};
use crate::game::{Cell, Square};
use crate::vision::{Look, Template, Templates};

/// How far into a plan a player can get between two boards that are seen.
const PLAN_MOVES_KEPT: usize = 6;

pub struct Game {
    /// Tells its journal from those of the other games of this run.
    pub id: u64,
    pub follower: Follower,
    pub planner: Planner,
    pub objective: Objective,
    /// Whether this source has shown the game. Until it has, it may be showing any other.
    pub is_seen: bool,
    /// Whether the built-in tiles read it.
    pub is_builtin: bool,
    /// Every picture that it has shown, under its latest name, be it stored or not, or forgotten since.
    pub pictures: Templates,
    /// The cells that showed no card when it was last seen.
    pub blank: Vec<Square>,
}

impl Game {
    pub fn begin(
        id: u64,
        mut follower: Follower,
        cycles: &Cycles,
        plans: Arc<[PlanEntry]>,
        effects: &mut Effects,
    ) -> Game {
        let recalled =
            cycles.recall(&follower.facts().setup.board).filter(|_| follower.told().drops.is_empty());
        recalled.iter().for_each(|(board, cycle)| follower.recall(board, cycle, None));
        effects.notify(Notice::NewGame {
            remembered: recalled.is_some() && follower.facts().is_cycle_confirmed,
        });
        let objective = Objective::begin(plans, &mut follower, effects);
        follower.facts().mode_taken.into_iter().for_each(|mode| effects.notify(Notice::Mode(mode)));
        let (planner, pictures, blank) = Default::default();
        Game { id, follower, objective, planner, is_seen: true, is_builtin: false, pictures, blank }
    }

    pub fn restore(
        saved: &SavedGame,
        stored: &Templates,
        plans: Arc<[PlanEntry]>,
        settings: &AdvisorSettings,
    ) -> Option<Game> {
        let log = Some(saved.log.clone()).filter(|log| log.is_sound())?;
        let mut pictures = Templates::empty();
        saved.pictures_on_probation().for_each(|it| pictures.insert(it));
        let mut game = Game {
            id: 0,
            follower: Follower::new(
                log,
                tiles::library(&with_probation(stored, &pictures), saved.is_builtin),
                &settings.game,
            ),
            objective: Objective::restore(plans, saved.goal_left(&settings.game)),
            planner: Planner::Idle,
            is_seen: false,
            is_builtin: saved.is_builtin,
            pictures,
            blank: Vec::new(),
        };
        // Starting again with other `--steps` is how a count without a counter is put right.
        if saved.told_steps != settings.game.steps && game.follower.facts().counter.is_none() {
            game.follower.tell(Statement::Steps(settings.game.steps));
        }
        // Any other game would find the plan that it had itself just kept, and stop improving on it.
        if saved.is_on_kept_plan() {
            game.objective.find_plan(&mut game.follower);
        }
        game.planner = saved.hint(game.follower.facts()).map_or(Planner::Idle, Planner::holding);
        Some(game)
    }

    pub fn is_over(&self) -> bool {
        self.follower.facts().count.steps == 0
    }

    /// The stored `templates`, with this game's pictures that are on probation.
    pub fn with_its_pictures(&self, templates: &Templates) -> Templates {
        with_probation(templates, &self.pictures)
    }

    /// The advice that stands, as the log keeps it.
    pub fn advised(&self) -> Option<Advised> {
        self.planner.hint().map(|hint| Advised {
            moves: hint.advice.moves.iter().take(PLAN_MOVES_KEPT).copied().map(Spelt).collect(),
            gain: hint.advice.score,
            knew_drops: hint.position.drops_are_known(),
        })
    }

    /// Whether `next` says anything that the game does not know. The log keeps only rests that do.
    pub fn learns_from(&self, next: &Follower) -> bool {
        let (old, new) = (self.follower.facts(), next.facts());
        let has_new_kind = |(id, verdict): (&PictureId, &crate::follow::Verdict)| {
            verdict.name != Cell::Unknown && !old.pictures.contains_key(id)
        };
        new.last.is_a_change
            || !old.setup.board.same_cells(&new.setup.board)
            || (old.is_certain, &old.setup.drops, old.theory)
                != (new.is_certain, &new.setup.drops, new.theory)
            || new.counter.is_some_and(|counter| old.counter != Some(counter))
            || self.follower.log().last_rest().places != next.log().last_rest().places
            || (!new.last.is_odd() && new.pictures.iter().any(has_new_kind))
    }

    /// Keeps a copy of each picture of the game, as `templates` now have it.
    pub fn note_pictures(&mut self, templates: &Templates) {
        let log = self.follower.log();
        let mut pictures = Templates::empty();
        let in_use = templates
            .reading(self.is_builtin)
            .iter()
            .filter(|it| log.pictures.contains_key(&PictureId(it.id)));
        in_use.for_each(|it| pictures.insert(it.clone()));
        // One that has left the templates is kept for the journal, but reads no board.
        self.pictures
            .entries()
            .iter()
            .for_each(|it| pictures.insert(Template { on_probation: false, ..it.clone() }));
        self.pictures = pictures;
    }

    /// Explains the game again after the templates have changed from `old` to `new` by the player's doing, and
    /// gives them with the pictures that are still on probation.
    pub fn change_templates(&mut self, old: &Templates, new: &Templates) -> Templates {
        let had_builtin = |it: &Template| self.pictures.get(it.id).is_some();
        let is_builtin = new.fallback().iter().any(had_builtin) && !new.entries().iter().any(had_builtin);
        let (mut templates, mut log) = (new.clone(), self.follower.log().clone());
        let (stored, length) = (new.kept(), log.entries.len());
        for picture in self.pictures.entries() {
            let Some(noted) = log.pictures.get_mut(&PictureId(picture.id)) else { continue };
            if stored.get(picture.id).is_some_and(|it| it.cell != picture.cell) {
                noted.renamed_at = length;
            }
            if stored.get(picture.id).is_some() {
                noted.same_as = None;
            } else if !is_builtin {
                // It goes with the stored pictures that had its name, or with a new one that shows the same.
                let namesakes = old.entries().iter().filter(|it| !it.on_probation && it.cell == picture.cell);
                let namesake = namesakes.map(|it| it.id).find(|&id| stored.get(id).is_some());
                let is_new = |id: &u64| old.get(*id).is_none_or(|it| it.on_probation);
                let twin = stored.naming_clearly(&Look::of(&picture.picture)).into_iter().find(is_new);
                noted.same_as =
                    twin.or(namesake.filter(|_| !picture.on_probation)).map(PictureId).or(noted.same_as);
                if let Some(entry) = twin.and(new.get(picture.id)) {
                    templates.remove(&entry.file);
                }
                if old.get(picture.id).is_some() && templates.get(picture.id).is_none() {
                    noted.forgotten_at = length;
                    // A guess that the player has thrown out is no kind at all.
                    noted.or_else = noted
                        .or_else
                        .take()
                        .or((picture.on_probation && twin.is_none()).then_some(Sighting::Hidden));
                }
            }
        }
        self.is_builtin = is_builtin;
        let told = self.follower.told().clone();
        self.follower.revise(tiles::library(&templates, is_builtin), &told, |old| *old = log);
        templates
    }

    /// Says and saves what has changed since the game stood at `before`, and gets advice.
    pub fn go_on(
        &mut self,
        before: &Facts,
        has_moved: bool,
        cycles: &mut Cycles,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let now = self.follower.facts().clone();
        if !std::mem::replace(&mut self.is_seen, true) {
            tracing::info!(score = now.count.score, "the screen shows the game from before");
            effects.notify(Notice::SameGame { score: before.count.score });
        }
        if let Some(cause) = now.last.cause().filter(|_| has_moved) {
            tracing::info!(
                ?cause,
                cost = now.last.cost,
                score = now.count.score,
                steps = now.count.steps,
                "the game went on"
            );
            if cause != Cause::Move {
                effects.notify(Notice::Unforeseen(cause));
            }
            if before.count.steps == 0 && now.counter.is_none() {
                effects.notify(Notice::StepsRestarted(now.count.steps));
            }
            self.objective.go_on(before, &mut self.follower, self.planner.hint(), effects);
        }
        self.reconsider(before, cycles, effects);
        self.advise(if has_moved { GameChange::Moved } else { GameChange::Updated }, settings, effects);
    }

    /// Says what has been found out about the mode, the rules and the cycle, and stores the cycle.
    pub fn reconsider(&mut self, before: &Facts, cycles: &mut Cycles, effects: &mut Effects) {
        let now = self.follower.facts();
        let (from, to) = (before.theory, now.theory);
        match now.mode_taken {
            Some(mode) if from.rules.preset != to.rules.preset => effects.notify(Notice::Mode(mode)),
            _ if from != to && from.rules.preset == to.rules.preset => {
                effects.notify(Notice::Switched { from: Box::new(from), to: Box::new(to) })
            }
            _ => {}
        }
        let board = &now.first.board;
        if now.is_cycle_confirmed && now.first.drops.fully_known() && board.unknown().is_empty() {
            if !before.is_cycle_confirmed {
                effects.notify(Notice::CycleKnown(now.setup.drops.clone()));
            }
            if cycles.recall_as_on(board).as_ref() != Some(&now.first.drops) {
                cycles.remember(board, Some(&now.first.drops));
                effects.save(Save::Cycle { board: board.clone(), cycle: Some(now.first.drops.clone()) });
            }
        } else if from.cycle.is_some()
            && to.cycle.is_none()
            && self.follower.told().cycle > 0
            && cycles.recall(board).is_some()
        {
            cycles.remember(board, None);
            effects.save(Save::Cycle { board: board.clone(), cycle: None });
        }
    }

    /// Gets advice for the game as it now stands, and saves it.
    pub fn advise(&mut self, change: GameChange, settings: &AdvisorSettings, effects: &mut Effects) {
        self.objective.advise(&mut self.planner, &mut self.follower, settings, effects);
        self.save(change, effects);
    }

    pub fn save(&self, change: GameChange, effects: &mut Effects) {
        let saved = SavedGame::of(
            &self.follower,
            &self.pictures,
            self.is_builtin,
            self.planner.hint().map(Arc::as_ref),
            self.objective.goal(),
        );
        let journal =
            Journal { game: self.id, follower: self.follower.clone(), pictures: self.pictures.clone() };
        effects.save(Save::Game(Arc::new(saved), Box::new(journal), change));
    }
}

fn with_probation(stored: &Templates, pictures: &Templates) -> Templates {
    let mut templates = stored.kept();
    pictures.entries().iter().filter(|it| it.on_probation).for_each(|it| templates.insert(it.clone()));
    templates
}
