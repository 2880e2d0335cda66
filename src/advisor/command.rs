//! What a player can tell the advisor.

use std::collections::BTreeSet;

use image::RgbImage;

use super::tracker::{BoardTracker, View};
use crate::follow::Count;
use crate::game::{Board, Cell, Family, MAX_FAMILIES, Square, Tier, Tile, regions};
use crate::vision::{Found, Guide, Layout, Look, NewLook, Reader, Templates, work_out};

/// In cells. A grid that is further than this from the finder's cuts the tiles.
const MISPLACED: f32 = 0.12;
/// A board may well hold this many kinds that are each in one cell only.
const FEW_KINDS: usize = 8;

#[derive(Clone, Debug)]
pub enum Command {
    Pause(bool),
    /// The steps left.
    Steps(u32),
    Score(u64),
    /// Puts back a count that `Steps` or `Score` has changed.
    Recount(Count),
    /// Names the cell in view, and all that look like it.
    Cell(Square, Cell),
    /// The same, for a picture that was cut from a cell that read as `was`.
    Look {
        look: Look,
        was: Cell,
        cell: Cell,
    },
    /// Exchanges the two names, or with `join` gives both kinds the second.
    Tile {
        from: Cell,
        to: Cell,
        join: bool,
    },
    /// A template's file name.
    Forget(String),
    /// Takes the unread cells for new tiles, if they can be.
    Learn,
    /// What the player calls a family.
    Name(Family, Option<String>),
    /// The templates with an earlier change taken back.
    Restore(Templates),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandError {
    NoBoard,
    NoGame,
    NoSuchTile,
    /// Naming the unread cells gives no board that can be played.
    NothingToLearn,
    /// The grid in use is not on the lines of the one that the finder sees.
    Misplaced,
    /// The unread cells would be so many kinds of tile.
    TooManyKinds(usize),
}

/// The picture of the cell at `square`, and what it reads as.
pub fn cell_in(picture: &RgbImage, view: &View, square: Square) -> Option<(Look, Cell)> {
    let cell = view.reading.board.get(square)?;
    Some((Look::cut(picture, view.found.lattice.cell(square)), cell))
}

pub(super) fn with_look_named(mut templates: Templates, look: &Look, cell: Cell) -> Templates {
    templates.relabel(look, cell);
    templates
}

pub(super) fn with_tile_renamed(
    mut templates: Templates,
    from: Cell,
    to: Cell,
    join: bool,
) -> Result<Templates, CommandError> {
    if !templates.has_look_of(from) {
        return Err(CommandError::NoSuchTile);
    }
    match join {
        true => templates.rename(from, to),
        false => templates.exchange(from, to),
    }
    templates.confirm(to);
    Ok(templates)
}

pub(super) fn without_file(mut templates: Templates, file: &str) -> Result<Templates, CommandError> {
    templates.remove(file).then_some(templates).ok_or(CommandError::NoSuchTile)
}

pub(super) fn with_family_named(
    mut templates: Templates,
    family: Family,
    name: Option<String>,
) -> Result<Templates, CommandError> {
    if templates.unused_families().any(|unused| unused == family) {
        return Err(CommandError::NoSuchTile);
    }
    // Its tiles are stored with the name, or the next run might give their letter to others.
    Tier::ALL.into_iter().for_each(|tier| templates.end_probation(Cell::Tile(Tile { family, tier })));
    templates.names.set(family, name);
    Ok(templates)
}

/// A letter with no tile left goes to the next new family, which must not inherit its name.
pub(super) fn drop_unused_names(templates: &mut Templates) {
    templates.unused_families().for_each(|family| templates.names.set(family, None));
}

pub(super) fn with_unread_learnt(
    tracker: &BoardTracker,
    mut templates: Templates,
) -> Result<Templates, CommandError> {
    let (frame, view) = tracker.picture().zip(tracker.view()).ok_or(CommandError::NoBoard)?;
    let layout = tracker.reader.layout();
    let finder = Reader::new(templates.clone(), Layout { guide: Guide::default(), ..layout.clone() });
    if finder.find(frame).is_ok_and(|found| cuts_the_tiles(&view.found, &found)) {
        return Err(CommandError::Misplaced);
    }
    let (_, looks) = learnable(frame, &view.found, &Reader::new(templates.clone(), layout.clone()))?;
    if looks.is_empty() {
        return Err(CommandError::NothingToLearn);
    }
    looks.iter().for_each(|new| templates.add(new.cell, &new.look, false));
    Ok(templates)
}

/// The board with its unread cells named, and the looks that this takes, if a game can have them.
pub fn learnable(
    frame: &RgbImage,
    found: &Found,
    reader: &Reader,
) -> Result<(Board, Vec<NewLook>), CommandError> {
    let (board, looks) = work_out(frame, found, reader);
    let kinds: BTreeSet<Cell> = looks.iter().map(|new| new.cell).collect();
    let cells = board.cells().filter(|(_, cell)| kinds.contains(cell)).count();
    if board.families().len() > MAX_FAMILIES || (kinds.len() > FEW_KINDS && 2 * kinds.len() > cells) {
        return Err(CommandError::TooManyKinds(kinds.len()));
    }
    regions(&board).is_empty().then_some((board, looks)).ok_or(CommandError::NothingToLearn)
}

/// Whether `used` lies on the `true_grid` with its lines elsewhere.
fn cuts_the_tiles(used: &Found, true_grid: &Found) -> bool {
    let (used, grid) = (used.lattice, true_grid.lattice);
    let (cell, first) = (grid.cell(Square::new(0, 0)), used.cell(Square::new(0, 0)));
    let across = [first.x, first.right(), used.rect.right()].map(|edge| (edge - cell.x) / cell.w);
    let down = [first.y, first.bottom(), used.rect.bottom()].map(|edge| (edge - cell.y) / cell.h);
    let is_off_the_lines = across.into_iter().chain(down).any(|line| (line - line.round()).abs() > MISPLACED);
    is_off_the_lines && used.rect.within(grid.rect).is_some()
}
