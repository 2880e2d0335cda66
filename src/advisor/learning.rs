//! Changing the templates by what play has shown.
//!
//! A new look is on probation: it lives in memory, and is stored once a move has borne it out.

use std::collections::BTreeSet;
use std::ffi::OsString;

use super::effect::{Effects, Save};
use super::event::Notice;
use super::game::Transition;
use super::renames::{self, Rename};
use super::tracker::BoardTracker;
use crate::follow::Cause;
use crate::game::{Board, Cell, Square, Tier, Turn};
use crate::vision::{NewLook, Templates};

/// What the templates must learn for a board to read as it was judged.
#[derive(Default)]
pub struct Learning {
    pub looks: Vec<NewLook>,
    pub renames: Vec<Rename>,
    /// A guessed template that a move has contradicted.
    pub withdrawn: Option<OsString>,
}

impl Learning {
    pub fn is_empty(&self) -> bool {
        self.looks.is_empty() && self.renames.is_empty() && self.withdrawn.is_none()
    }

    /// Gives the name that has lost its last look, if one has.
    pub fn apply(&self, templates: &mut Templates, effects: &mut Effects) -> Option<Cell> {
        let Learning { looks, renames, withdrawn } = self;
        for (from, to) in renames.iter().map(|rename| rename.cells()) {
            tracing::info!(%from, %to, reason = "only so is the change a move", "renamed");
            if looks.iter().all(|look| look.cell != from) {
                effects.notify(Notice::Renamed { from, to });
            }
        }
        let contradicted = templates
            .entries()
            .iter()
            .find(|entry| Some(&entry.file) == withdrawn.as_ref())
            .map(|entry| entry.cell);
        edit(templates, effects, |templates| {
            looks.iter().for_each(|new| templates.add_on_probation(new.cell, &new.look));
            renames.iter().for_each(|rename| rename.apply(templates));
            if let Some(file) = withdrawn {
                templates.remove(file);
            }
        });
        let guessed: BTreeSet<Cell> = looks.iter().map(|look| renames::renamed(renames, look.cell)).collect();
        if !guessed.is_empty() {
            let cells: Vec<String> = guessed.iter().map(Cell::to_string).collect();
            tracing::info!(
                cells = cells.join(" "),
                reason = "they make the board one to believe",
                "on probation"
            );
            effects.notify(Notice::Guessed(guessed.into_iter().collect()));
        }
        let cell = contradicted?;
        tracing::info!(%cell, reason = "a move shows its cells to be other tiles", "withdrawn");
        effects.notify(Notice::Withdrawn(cell));
        (!templates.has_look_of(cell)).then_some(cell)
    }
}

/// Records what a move has shown: looks that are tiles, names that are right, the counter's digits.
pub fn confirm(transition: &Transition, tracker: &mut BoardTracker, effects: &mut Effects) {
    let Transition { before, after, followed } = transition;
    let (Cause::Move | Cause::Untraced | Cause::OddDrops, [turn]) = (followed.cause, &followed.turns[..])
    else {
        return;
    };
    let change = before.change_to(after.observation(), &[]);
    let templates = tracker.reader.templates_mut();
    let on_probation: BTreeSet<Cell> =
        templates.entries().iter().filter(|entry| entry.on_probation).map(|entry| entry.cell).collect();
    let is_borne_out = |&cell: &Cell| is_borne_out(cell, turn, &change.before.board, &change.after.board);
    let borne_out: Vec<Cell> = on_probation.into_iter().filter(is_borne_out).collect();
    let proved = if followed.cause == Cause::Move {
        renames::proved(turn, &change, templates)
    } else {
        BTreeSet::new()
    };
    edit(templates, effects, |templates| {
        borne_out.iter().for_each(|&cell| templates.end_probation(cell));
        for &cell in &proved {
            if templates.looks_of(cell).all(|entry| !entry.on_probation) {
                tracing::info!(%cell, reason = "it moved or merged as its name says", "confirmed");
                templates.confirm(cell);
            }
        }
    });
    if !borne_out.is_empty() {
        let cells: Vec<String> = borne_out.iter().map(Cell::to_string).collect();
        tracing::info!(cells = cells.join(" "), reason = "a move has borne them out", "learnt");
        effects.notify(Notice::Learnt(borne_out));
    }
    let counted_down = before.sure_steps().and_then(|steps| steps.checked_sub(u32::from(!turn.free)));
    if followed.cause == Cause::Move && counted_down == Some(after.steps()) {
        learn_counter(after.steps(), tracker, effects);
    }
}

/// Whether `cell` did in this move what only a tile or a stone does. Anything can seem to drop in or to
/// be dragged off, so that is not enough.
fn is_borne_out(cell: Cell, turn: &Turn, before: &Board, after: &Board) -> bool {
    let squares = |board: &Board| -> Vec<Square> {
        board.size().squares().filter(|&square| board[square] == cell).collect()
    };
    let (was, is) = (squares(before), squares(after));
    let mut falls = turn.falls.iter().chain(turn.waves.iter().flat_map(|wave| &wave.falls));
    let mut merges = turn.waves.iter().flat_map(|wave| &wave.merges);
    match cell.tile() {
        Some(tile) => {
            let has_moved = !was.is_empty() && is.iter().any(|square| !was.contains(square));
            let was_made = tile.tier > Tier::White
                && !is.is_empty()
                && merges.clone().any(|merge| merge.tile.merged() == Some(tile));
            has_moved || was_made || (!was.is_empty() && merges.any(|merge| merge.tile == tile))
        }
        None => falls.any(|fall| {
            let passes = |stone: &Square| {
                stone.col == fall.to.col
                    && stone.row < fall.to.row
                    && fall.from.is_none_or(|from| from.row < stone.row)
            };
            fall.cell == cell || was.iter().any(passes)
        }),
    }
}

/// Takes the counter in view to show `steps`.
fn learn_counter(steps: u32, tracker: &mut BoardTracker, effects: &mut Effects) {
    let Some((frame, view)) = tracker.frame().cloned().zip(tracker.view()) else { return };
    let counter = tracker.reader.layout().counter.beside(view.found.lattice.rect);
    edit(tracker.reader.templates_mut(), effects, |templates| {
        templates.learn_digits(&frame, counter, steps);
    });
}

/// Saves the templates if `change` alters any that are kept.
fn edit(templates: &mut Templates, effects: &mut Effects, change: impl FnOnce(&mut Templates)) {
    let summary = |templates: &Templates| {
        let kept = templates.entries().iter().filter(|entry| !entry.on_probation);
        let kept: Vec<_> =
            kept.map(|entry| (entry.file.clone(), entry.confirmed, entry.picture.as_ptr())).collect();
        (kept, templates.digit_looks().len())
    };
    let before = summary(templates);
    change(templates);
    if summary(templates) != before {
        effects.save(Save::Templates(templates.kept()));
    }
}
