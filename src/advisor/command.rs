//! What a player can tell the advisor.

use std::collections::BTreeMap;

use super::tracker::BoardTracker;
use crate::game::{Cell, Square, regions};
use crate::vision::{Look, Reader, Templates, work_out};

#[derive(Clone, Debug)]
pub enum Command {
    Pause(bool),
    /// The steps left.
    Steps(u32),
    /// Names the cell in view, and all that look like it.
    Cell(Square, Cell),
    /// Exchanges the two names, or with `join` gives both kinds the second.
    Tile {
        from: Cell,
        to: Cell,
        join: bool,
    },
    /// A template's file name.
    Forget(String),
    /// Takes the unread cells for new tiles, whatever the advisor's doubts.
    Learn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandError {
    NoBoard,
    NoGame,
    NoSuchTile,
    /// Naming the unread cells gives no board that can be played.
    NothingToLearn,
}

/// The templates in which the cell at `square` is called `cell`.
pub(super) fn with_cell_named(
    tracker: &BoardTracker,
    square: Square,
    cell: Cell,
) -> Result<Templates, CommandError> {
    let (frame, view) = tracker.picture().zip(tracker.view()).ok_or(CommandError::NoBoard)?;
    let board = &view.reading.board;
    let old = board.get(square).ok_or(CommandError::NoBoard)?;
    let look_at = |square| Look::cut(frame, view.found.lattice.cell(square));
    let mut reader: Reader = tracker.reader.clone();
    reader.templates_mut().relabel(&look_at(square), cell);

    // The built-in tiles name all of a board or none, so to be overruled they must be taught first.
    if reader.read(frame, &view.found).board.get(square) != Some(cell) {
        let others = board.cells().filter(|&(_, other)| other != old && other != Cell::Unknown);
        let kinds: BTreeMap<Cell, Square> = others.map(|(square, other)| (other, square)).collect();
        kinds.into_iter().for_each(|(other, square)| reader.templates_mut().relabel(&look_at(square), other));
    }
    Ok(reader.templates().clone())
}

pub(super) fn with_tile_renamed(
    templates: &Templates,
    from: Cell,
    to: Cell,
    join: bool,
) -> Result<Templates, CommandError> {
    if templates.entries().iter().all(|entry| entry.cell != from) {
        return Err(CommandError::NoSuchTile);
    }
    let mut templates = templates.clone();
    match join {
        true => templates.rename(from, to),
        false => templates.exchange(from, to),
    }
    templates.confirm(to);
    Ok(templates)
}

pub(super) fn without_file(templates: &Templates, file: &str) -> Result<Templates, CommandError> {
    let mut templates = templates.clone();
    templates.remove(file).then_some(templates).ok_or(CommandError::NoSuchTile)
}

pub(super) fn with_unread_learnt(tracker: &BoardTracker) -> Result<Templates, CommandError> {
    let (frame, view) = tracker.picture().zip(tracker.view()).ok_or(CommandError::NoBoard)?;
    let (board, looks) = work_out(frame, &view.found, &tracker.reader);
    if looks.is_empty() || !regions(&board).is_empty() {
        return Err(CommandError::NothingToLearn);
    }
    let mut templates = tracker.reader.templates().clone();
    looks.iter().for_each(|new| templates.add(new.cell, &new.look, false));
    Ok(templates)
}
