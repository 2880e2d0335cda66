//! Deciding what a board that has come to rest is: the same, the next, a new game's, or none to trust.

use std::collections::BTreeSet;
use std::time::Instant;

use super::eyes::{Settled, View};
use super::lesson::Lesson;
use super::links::{self, Rename};
use super::reload::Watched;
use super::{Advisor, Notice, Waiting, archive};
use crate::follow::{Cause, Followed, Follower, Observation};
use crate::game::{Cell, Position, Setup};
use crate::vision::{NewLook, Templates};

/// A way of going on from the present game, not yet taken.
pub(super) struct Step {
    pub before: Follower,
    pub after: Follower,
    /// `None` if the board is another game's.
    pub followed: Option<Followed>,
    renames: Vec<Rename>,
}

impl Step {
    fn is_plain_move(&self) -> bool {
        let is_move = self
            .followed
            .as_ref()
            .is_some_and(|followed| !followed.cause.is_failure() && !followed.turns.is_empty());
        is_move && self.after.theory() == self.before.theory()
    }
}

impl Advisor {
    pub(super) fn judge(&mut self, settled: Settled, now: Instant) {
        let correcting = std::mem::take(&mut self.correcting);
        match settled {
            Settled::NoBoard(error) => self.give_up(Waiting::NoBoard(error)),
            Settled::Clean => self.judge_clean(correcting, now),
            Settled::Doubtful => self.judge_doubtful(correcting),
        }
    }

    fn judge_clean(&mut self, correcting: bool, now: Instant) {
        let Some(observation) = self.eyes.view().map(|view| view.observation()) else { return };
        let last = self.game.as_ref().map(|game| game.follower.observation().clone());
        match &last {
            Some(last) if !observation.differs_from(last) => return self.stay(observation),
            Some(last) if correcting && last.board.size() == observation.board.size() => {
                return self.correct(observation);
            }
            _ => {}
        }
        let step = self.step_to(&observation, &[]);
        if !step.as_ref().is_some_and(Step::is_plain_move) {
            if last.as_ref().is_some_and(|last| last.board.same_cells(&observation.board)) {
                return self.stay(observation);
            }
            // What no move explains may be a board that has shifted, or part of a larger one.
            if self.eyes.search(now) {
                return;
            }
            let same_game = step.as_ref().is_some_and(|step| step.followed.is_some());
            if same_game && last.is_some_and(|last| lost_a_card(&last, &observation)) {
                return self.wait(Waiting::CardLifted);
            }
        }
        self.take(observation, step, &[]);
    }

    fn judge_doubtful(&mut self, correcting: bool) {
        let (Some(frame), Some(view)) = (self.eyes.frame(), self.eyes.view()) else { return };
        let Some(unread) = view.reading.unread() else {
            let refusal = Position::new(Setup::new(view.reading.board.clone())).err();
            return refusal.into_iter().for_each(|error| self.give_up(Waiting::Unplayable(error)));
        };
        let last = self.game.as_ref().map(|game| game.follower.observation().clone());
        let covered = last.as_ref().is_some_and(|last| !unread.all && is_covered(last, &view.observation()));
        // A tile that the player has just had forgotten must not be learnt straight back.
        let lesson =
            if covered || correcting { None } else { Lesson::draft(&frame.image, view, &self.eyes.reader) };
        let Some(lesson) = lesson else { return self.give_up(Waiting::Unread(unread)) };

        let step = self.step_to(&lesson.observation, &lesson.looks);
        if step.as_ref().is_some_and(Step::is_plain_move)
            || lesson.stands_alone(last.as_ref().map(|last| &last.board), self.refused.as_ref())
        {
            self.take(lesson.observation, step, &lesson.looks);
        } else {
            self.refused = Some(lesson);
            self.give_up(Waiting::Unread(unread));
        }
    }

    /// How the game would go on to `observation`, with guessed names put right if that makes it a move.
    fn step_to(&self, observation: &Observation, new: &[NewLook]) -> Option<Step> {
        let game = self.game.as_ref()?;
        let plan = game.plan();
        let attempt = |renames: Vec<Rename>| {
            let name = |cell| links::renamed(&renames, cell);
            let mut before = game.follower.clone();
            if !renames.is_empty() {
                before.rename(&name);
            }
            let mut after = before.clone();
            let followed = after.follow(&observation.renamed(name), plan);
            Step { before, after, followed, renames }
        };
        let step = attempt(Vec::new());
        let change = game.follower.change_to(observation, plan);
        if step.is_plain_move() || game.follower.move_behind(&change).is_some() {
            return Some(step);
        }
        Some(links::explain(&game.follower, &change, self.eyes.reader.templates(), new).map_or(step, attempt))
    }

    /// Believes `observation`: stores what it taught, and moves the game on or starts another.
    pub(super) fn take(&mut self, observation: Observation, step: Option<Step>, new: &[NewLook]) {
        self.refused = None;
        let renames = step.as_ref().map_or(Vec::new(), |step| step.renames.clone());
        self.store(new, &renames);
        match step {
            Some(Step { before, after, followed: Some(followed), .. }) => {
                self.confirm(&before, &after, &followed);
                self.go_on(before, after, followed);
            }
            // The preview may show tiles that have only now been learnt.
            _ => {
                let reread = self
                    .eyes
                    .view()
                    .map(View::observation)
                    .filter(|it| it.board.same_cells(&observation.board));
                self.begin(reread.unwrap_or(observation));
            }
        }
    }

    fn store(&mut self, new: &[NewLook], renames: &[Rename]) {
        if new.is_empty() && renames.is_empty() {
            return;
        }
        for (from, to) in renames.iter().map(|rename| rename.cells()) {
            if new.iter().all(|look| look.cell != from) {
                self.notify(Notice::Renamed { from, to });
            }
        }
        self.edit_templates(|templates| {
            new.iter().for_each(|new| templates.add(new.cell, &new.look, false));
            renames.iter().for_each(|rename| rename.store(templates))
        });
        let learnt: BTreeSet<Cell> = new.iter().map(|look| links::renamed(renames, look.cell)).collect();
        if !learnt.is_empty() {
            self.notify(Notice::Learnt(learnt.into_iter().collect()));
        }
        self.eyes.reread(false, Instant::now());
    }

    /// Records what a move has proved: guessed names, and the digits of the counter.
    fn confirm(&mut self, before: &Follower, after: &Follower, followed: &Followed) {
        let (Cause::Move, [turn]) = (followed.cause, &followed.turns[..]) else { return };
        for cell in
            links::proved(turn, &before.change_to(after.observation(), &[]), self.eyes.reader.templates())
        {
            self.edit_templates(|templates| templates.confirm(cell));
        }
        let counted_down = before.sure_steps().and_then(|steps| steps.checked_sub(u32::from(!turn.free)));
        if counted_down == Some(after.steps()) {
            self.learn_counter(after.steps());
        }
    }

    pub(super) fn learn_counter(&mut self, steps: u32) {
        let (Some(frame), Some(view)) = (self.eyes.frame().cloned(), self.eyes.view()) else { return };
        let counter = self.eyes.reader.layout().counter.beside(view.found.lattice.rect);
        self.edit_templates(|templates| _ = templates.learn_digits(&frame.image, counter, steps));
    }

    /// If the folder cannot be written, learning goes on in memory.
    fn edit_templates(&mut self, edit: impl Fn(&mut Templates)) {
        edit(self.eyes.reader.templates_mut());
        if let Err(error) = self.folder.save(self.eyes.reader.templates()) {
            self.cannot_save(error);
        }
        // Our own writing is no reason to load the folder again.
        self.templates_folder = Watched::new(&self.settings.templates_folder());
    }

    /// Waits, keeping the frame if the player asked for those that cannot be read.
    fn give_up(&mut self, reason: Waiting) {
        let cap = self.settings.chosen(|choices| &choices.keep_unread_mb).unwrap_or(0) << 20;
        if let Some(frame) = self.eyes.frame().filter(|_| cap > 0 && self.waiting.as_ref() != Some(&reason))
            && let Err(error) = archive::keep_unread(&self.settings.journals_folder(), &frame.image, cap)
        {
            self.cannot_save(error);
        }
        self.wait(reason);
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
