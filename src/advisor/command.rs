//! What a player can tell the advisor.

use std::collections::BTreeSet;

use image::RgbImage;

use super::reading::{Named, name_board};
use super::watching::{BoardTracker, View};
use crate::game::{Cell, Family, MAX_FAMILIES, Square, Tile, regions};
use crate::vision::{Found, Guide, Layout, Look, Reader, Template, Templates};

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
    /// Takes back the newest of those two.
    Retract,
    /// Names a picture that was cut from a cell that read as `was`, and all the cells that look like it.
    Look {
        look: Look,
        was: Cell,
        cell: Cell,
    },
    /// Gives one template, by its file name, another name. The others of its name keep theirs.
    Picture {
        file: String,
        cell: Cell,
    },
    /// Answers which family a kind is of.
    Link {
        kind: Tile,
        family: Family,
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
    Some((view.reading.look(picture, square), cell))
}

pub(super) fn with_look_named(mut templates: Templates, look: &Look, cell: Cell) -> Templates {
    // A template that only shows through a cover is not what the player means.
    let mut ids = templates.naming_clearly(look);
    if ids.is_empty() {
        let template = Template::on_probation(Cell::Unknown, look.picture().clone());
        ids.push(template.id);
        templates.insert(template);
    }
    name_pictures(&mut templates, &ids, cell);
    templates
}

pub(super) fn with_picture_named(
    mut templates: Templates,
    file: &str,
    cell: Cell,
) -> Result<Templates, CommandError> {
    let id = templates.entries().iter().find(|it| it.file == file).ok_or(CommandError::NoSuchTile)?.id;
    name_pictures(&mut templates, &[id], cell);
    Ok(templates)
}

/// Where other pictures have that name, the player says that these show the same, and nothing of its family.
/// Otherwise the name is the player's own.
fn name_pictures(templates: &mut Templates, ids: &[u64], cell: Cell) {
    let others: Vec<Template> =
        templates.looks_of(cell).filter(|it| !ids.contains(&it.id)).cloned().collect();
    let confirmed = others.is_empty() || others.iter().any(|it| it.confirmed) || cell.tile().is_none();
    others.iter().for_each(|it| templates.set_standing(it.id, true, it.confirmed));
    templates.rename_each(&ids.iter().map(|&id| (id, cell)).collect::<Vec<_>>());
    ids.iter().for_each(|&id| templates.set_standing(id, true, confirmed));
    if others.is_empty() {
        cell.tile().into_iter().for_each(|tile| confirm(templates, Cell::Tile(Tile::white(tile.family))));
    }
}

pub(super) fn with_link(templates: Templates, kind: Tile, family: Family) -> Result<Templates, CommandError> {
    with_tile_renamed(templates, Cell::Tile(kind), Cell::Tile(Tile { family, ..kind }), false)
}

fn confirm(templates: &mut Templates, cell: Cell) {
    let ids: Vec<u64> = templates.looks_of(cell).map(|it| it.id).collect();
    ids.into_iter().for_each(|id| templates.set_standing(id, true, true));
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
    // To say that two kinds are one says nothing of their family.
    if join && from != to && to.tile().is_some() && templates.has_look_of(to) {
        let ids: Vec<u64> = templates.looks_of(from).map(|it| it.id).collect();
        name_pictures(&mut templates, &ids, to);
        return Ok(templates);
    }
    match join {
        true => templates.rename(from, to),
        false => templates.exchange(from, to),
    }
    // A letter stands for its white, so that is confirmed with whatever is said to be of its family.
    let white = to.tile().map(|tile| Cell::Tile(Tile::white(tile.family)));
    white.into_iter().chain([to]).for_each(|cell| confirm(&mut templates, cell));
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
    let tiles =
        templates.entries().iter().filter(|it| it.cell.tile().is_some_and(|tile| tile.family == family));
    let tiles: Vec<Template> = tiles.cloned().collect();
    tiles.iter().for_each(|it| templates.set_standing(it.id, true, it.confirmed));
    templates.names.set(family, name);
    Ok(templates)
}

/// A letter with no tile left goes to the next new family, which must not inherit its name.
pub(super) fn drop_unused_names(templates: &mut Templates) {
    templates.unused_families().for_each(|family| templates.names.set(family, None));
}

pub(super) fn with_unread_learnt(
    tracker: &BoardTracker,
    templates: Templates,
) -> Result<Templates, CommandError> {
    let (frame, view) = tracker.picture().zip(tracker.view()).ok_or(CommandError::NoBoard)?;
    let layout = tracker.reader.layout();
    let finder = Reader::new(templates.clone(), Layout { guide: Guide::default(), ..layout.clone() });
    if finder.find(frame).is_ok_and(|found| cuts_the_tiles(&view.found, &found)) {
        return Err(CommandError::Misplaced);
    }
    let named = learnable(frame, &view.found, &Reader::new(templates.clone(), layout.clone()))?;
    let has_learnt = named.templates.entries().len() > templates.entries().len();
    has_learnt.then_some(named.templates).ok_or(CommandError::NothingToLearn)
}

/// The board with its unread cells named, if a game can have them.
pub fn learnable(frame: &RgbImage, found: &Found, reader: &Reader) -> Result<Named, CommandError> {
    let named = name_board(frame, found, reader, &reader.read(frame, found), true);
    let new = named.templates.entries().iter().filter(|it| reader.templates().get(it.id).is_none());
    let (kinds, board): (BTreeSet<Cell>, _) = (new.map(|it| it.cell).collect(), &named.reading.board);
    let cells = board.cells().filter(|(_, cell)| kinds.contains(cell)).count();
    if board.families().len() > MAX_FAMILIES || (kinds.len() > FEW_KINDS && 2 * kinds.len() > cells) {
        return Err(CommandError::TooManyKinds(kinds.len()));
    }
    regions(board).is_empty().then_some(named).ok_or(CommandError::NothingToLearn)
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
