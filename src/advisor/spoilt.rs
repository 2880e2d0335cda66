//! Looks that were learnt with something on them, and the bare ones that make up for them.
//!
//! A kind that is first made under a key label is learnt with the label, and then reads badly everywhere else.

use super::covers::Covers;
use crate::game::{Board, Cell, Square};
use crate::vision::{Look, NewLook, Reading, Templates};

/// The looks of this game that were cut from a cell on which a cover had been seen.
#[derive(Default)]
pub struct SpoiltLooks(Vec<Look>);

impl SpoiltLooks {
    /// Takes in the looks that a board teaches. `covers` has yet to take in that board.
    pub fn note(
        &mut self,
        new: &[NewLook],
        covers: &Covers,
        board: &Board,
        look_at: &dyn Fn(Square) -> Look,
    ) {
        if new.is_empty() {
            return;
        }
        let covered = board.size().squares().filter(|&square| covers.was_covered(board.size(), square));
        self.0.extend(
            covered.map(look_at).filter(|it| new.iter().any(|new| new.look.picture() == it.picture())),
        );
    }

    /// Whether `cell` has looks, and all are spoilt.
    fn are_all_of(&self, cell: Cell, templates: &Templates) -> bool {
        templates.has_look_of(cell)
            && templates.looks_of(cell).all(|entry| self.0.iter().any(|it| it.picture() == &*entry.picture))
    }
}

/// Two believed boards, with a move between them that explains every name.
pub struct Sightings<'a> {
    pub before: &'a Board,
    pub after: &'a Board,
    pub look_before: &'a dyn Fn(Square) -> Option<Look>,
    pub look_after: &'a dyn Fn(Square) -> Look,
    /// What the pixels say of `after`.
    pub reading: &'a Reading,
}

impl Sightings<'_> {
    /// A second look for each kind whose looks are spoilt. It is from a cell on which no cover stays, and
    /// it showed on both boards, which nothing that passes over a tile does.
    pub fn bare_looks(&self, spoilt: &SpoiltLooks, covers: &Covers, templates: &Templates) -> Vec<NewLook> {
        let mut found: Vec<NewLook> = Vec::new();
        for (square, cell) in self.after.cells() {
            let evidence = self.reading.evidence_at(square);
            let is_wanted = !evidence.is_clear()
                && evidence.likenesses.first().is_some_and(|&(name, _)| name == cell)
                && covers.has_been_bare(self.after.size(), square)
                && found.iter().all(|new| new.cell != cell)
                && spoilt.are_all_of(cell, templates);
            let look = is_wanted.then(|| (self.look_after)(square));
            found.extend(look.filter(|it| self.showed_before(cell, it)).map(|look| NewLook { cell, look }));
        }
        found
    }

    fn showed_before(&self, cell: Cell, look: &Look) -> bool {
        let squares = self.before.cells().filter(|&(_, other)| other == cell);
        squares
            .filter_map(|(square, _)| (self.look_before)(square))
            .any(|earlier| earlier.names_clearly(look))
    }
}
