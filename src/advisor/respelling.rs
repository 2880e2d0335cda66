//! What an edit of the templates does to the names that a game is spelt in. Pictures tell, not files.

use std::collections::{BTreeMap, BTreeSet};

use crate::game::Cell;
use crate::vision::{Look, Template, Templates};

#[derive(Debug, Default)]
pub struct Respelling {
    /// The names all of whose pictures now have one other name.
    renamed: BTreeMap<Cell, Cell>,
    /// The names that have gained or lost only some pictures. The screen must show what became of their cells.
    pub unsettled: BTreeSet<Cell>,
}

impl Respelling {
    /// `old` are the looks that the game was read by.
    pub fn between(old: &[Template], new: &Templates) -> Respelling {
        let is_same = |a: &Template, b: &Template| a.picture == b.picture;
        let added: Vec<&Template> =
            new.entries().iter().filter(|it| old.iter().all(|old| !is_same(old, it))).collect();
        let name_now = |old: &Template| {
            let twins = || new.entries().iter().filter(|it| is_same(old, it));
            let is_alike = |it: &&Template| Look::of(&it.picture).same_tile(&Look::of(&old.picture));
            let now = twins().find(|it| it.cell == old.cell).or_else(|| twins().next());
            let now = now.or_else(|| added.iter().copied().find(is_alike));
            now.or_else(|| new.fallback().iter().find(|it| is_same(old, it))).map(|it| it.cell)
        };
        let mut names: BTreeMap<Cell, BTreeSet<Option<Cell>>> = BTreeMap::new();
        for template in old {
            names.entry(template.cell).or_default().insert(name_now(template));
        }
        let mut respelling = Respelling::default();
        for (from, names) in names {
            match Vec::from_iter(names)[..] {
                [Some(to)] => respelling.renamed.extend((to != from).then_some((from, to))),
                ref names => respelling.unsettled.extend(names.iter().flatten().chain([&from])),
            }
        }
        if !respelling.unsettled.is_empty() {
            respelling.unsettled.extend(added.iter().map(|it| it.cell));
        }
        respelling
    }

    pub fn renames(&self) -> bool {
        !self.renamed.is_empty()
    }

    pub fn name(&self, cell: Cell) -> Cell {
        self.renamed.get(&cell).copied().unwrap_or(cell)
    }

    /// Leaves the renames to the screen too.
    pub fn unsettle(&mut self) {
        self.unsettled
            .extend(std::mem::take(&mut self.renamed).into_iter().flat_map(|(from, to)| [from, to]));
    }
}
