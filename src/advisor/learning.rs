//! Changing the templates by what play has shown.

use std::collections::BTreeSet;
use std::time::Duration;

use super::effect::{Effects, Save};
use super::event::Notice;
use super::game::Transition;
use super::renames::{self, Rename};
use super::tracker::BoardTracker;
use crate::follow::Cause;
use crate::game::Cell;
use crate::vision::{NewLook, Templates};

/// Adds the new looks and puts the names right, and reads the frame again with them.
pub fn learn(
    looks: &[NewLook],
    renames: &[Rename],
    tracker: &mut BoardTracker,
    effects: &mut Effects,
    now: Duration,
) {
    if looks.is_empty() && renames.is_empty() {
        return;
    }
    for (from, to) in renames.iter().map(|rename| rename.cells()) {
        tracing::info!(%from, %to, reason = "only so is the change a move", "renamed");
        if looks.iter().all(|look| look.cell != from) {
            effects.notify(Notice::Renamed { from, to });
        }
    }
    edit(tracker, effects, |templates| {
        looks.iter().for_each(|new| templates.add(new.cell, &new.look, false));
        renames.iter().for_each(|rename| rename.apply(templates));
    });
    let learnt: BTreeSet<Cell> = looks.iter().map(|look| renames::renamed(renames, look.cell)).collect();
    if !learnt.is_empty() {
        let cells: Vec<String> = learnt.iter().map(Cell::to_string).collect();
        tracing::info!(cells = cells.join(" "), reason = "they make the board one to believe", "learnt");
        effects.notify(Notice::Learnt(learnt.into_iter().collect()));
    }
    tracker.reread(false, now);
}

/// Records what a move has proved: guessed names, and the digits of the counter.
pub fn confirm(transition: &Transition, tracker: &mut BoardTracker, effects: &mut Effects) {
    let Transition { before, after, followed } = transition;
    let (Cause::Move, [turn]) = (followed.cause, &followed.turns[..]) else { return };
    let change = before.change_to(after.observation(), &[]);
    for cell in renames::proved(turn, &change, tracker.reader.templates()) {
        tracing::info!(%cell, reason = "it moved or merged as its name says", "confirmed");
        edit(tracker, effects, |templates| templates.confirm(cell));
    }
    let counted_down = before.sure_steps().and_then(|steps| steps.checked_sub(u32::from(!turn.free)));
    if counted_down == Some(after.steps()) {
        learn_counter(after.steps(), tracker, effects);
    }
}

/// Takes the counter in view to show `steps`.
pub fn learn_counter(steps: u32, tracker: &mut BoardTracker, effects: &mut Effects) {
    let Some((frame, view)) = tracker.frame().cloned().zip(tracker.view()) else { return };
    let counter = tracker.reader.layout().counter.beside(view.found.lattice.rect);
    let known = tracker.reader.templates().digit_looks().len();
    tracker.reader.templates_mut().learn_digits(&frame, counter, steps);
    if tracker.reader.templates().digit_looks().len() > known {
        effects.save(Save::Templates(tracker.reader.templates().clone()));
    }
}

fn edit(tracker: &mut BoardTracker, effects: &mut Effects, edit: impl FnOnce(&mut Templates)) {
    edit(tracker.reader.templates_mut());
    effects.save(Save::Templates(tracker.reader.templates().clone()));
}
