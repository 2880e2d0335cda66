//! Bringing the templates in line with what a game has shown of their pictures.

use std::collections::BTreeSet;

use crate::follow::{Facts, Library, Named, PictureId, Standing};
use crate::game::{Cell, Tile};
use crate::vision::{Template, Templates};

/// What has changed that a player would want to know.
#[derive(Default)]
pub struct Learnt {
    pub stored: BTreeSet<Cell>,
    pub renamed: BTreeSet<(Cell, Cell)>,
    pub withdrawn: BTreeSet<Cell>,
}

pub fn named(template: &Template) -> Named {
    let standing = match (template.on_probation, template.confirmed) {
        (true, _) => Standing::Unstored,
        (false, false) => Standing::Guessed,
        (false, true) => Standing::Confirmed,
    };
    Named { id: PictureId(template.id), name: template.cell, standing, palette: template.palette.clone() }
}

pub fn library(templates: &Templates, is_builtin: bool) -> Library {
    Library(templates.reading(is_builtin).iter().map(named).collect())
}

/// Names each picture as the game does, and stores it once it has moved as a tile or a stone does.
pub fn learn(templates: &mut Templates, facts: &Facts) -> Learnt {
    let (mut learnt, mut names, mut standings) = (Learnt::default(), Vec::new(), Vec::new());
    for template in templates.entries() {
        let Some(verdict) = facts.pictures.get(&PictureId(template.id)) else { continue };
        let (was, is_a_hole) =
            (named(template).standing, (template.cell, verdict.name) == (Cell::Hole, Cell::Stone));
        let name = if is_a_hole { Cell::Hole } else { verdict.name };
        let standing = match name {
            // A picture that the player vouched for stays, whatever one game makes of it.
            Cell::Unknown
                if was == Standing::Confirmed || (was == Standing::Guessed && !verdict.is_overruled) =>
            {
                continue;
            }
            Cell::Unknown => Standing::Unstored,
            _ if name != template.cell => verdict.standing.max(was.min(Standing::Guessed)),
            _ => verdict.standing.max(was),
        };
        match (was > Standing::Unstored, standing > Standing::Unstored) {
            (false, true) => drop(learnt.stored.insert(name)),
            (true, false) => drop(learnt.withdrawn.insert(template.cell)),
            (true, true) if name != template.cell => drop(learnt.renamed.insert((template.cell, name))),
            _ => {}
        }
        names.push((template.id, name));
        standings.push((template.id, standing));
    }
    // A guess from another game gives way to a picture of this one, or the two would pass for one kind.
    let taken = names.iter().zip(&standings).filter(|(_, it)| it.1 > Standing::Unstored);
    let taken: BTreeSet<Cell> = taken.map(|(it, _)| it.1).collect();
    let is_absent = |it: &&Template| !it.on_probation && !facts.pictures.contains_key(&PictureId(it.id));
    let displaced: Vec<&Template> =
        templates.entries().iter().filter(is_absent).filter(|it| taken.contains(&it.cell)).collect();
    let in_use: BTreeSet<_> = names.iter().filter_map(|it| Some(it.1.tile()?.family)).collect();
    let families: BTreeSet<_> = displaced.iter().filter_map(|it| Some(it.cell.tile()?.family)).collect();
    for (old, family) in
        families.into_iter().zip(templates.unused_families().filter(|it| !in_use.contains(it)))
    {
        let tiles = displaced
            .iter()
            .filter_map(|it| Some((it.id, it.cell.tile().filter(|tile| tile.family == old)?)));
        names.extend(tiles.map(|(id, tile)| (id, Cell::Tile(Tile { family, ..tile }))));
    }
    for &(id, _) in standings.iter().filter(|it| it.1 == Standing::Unstored) {
        templates.set_standing(id, false, false);
    }
    templates.rename_each(&names);
    for (id, standing) in standings {
        templates.set_standing(id, standing > Standing::Unstored, standing == Standing::Confirmed);
    }
    learnt
}

/// What tells whether the templates folder must be written.
pub fn stored_state(templates: &Templates) -> impl PartialEq + use<> {
    let kept = templates.entries().iter().filter(|entry| !entry.on_probation);
    let kept: Vec<_> = kept.map(|entry| (entry.file.clone(), entry.confirmed, entry.id)).collect();
    (kept, templates.digit_looks().len())
}
