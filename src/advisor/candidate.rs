//! A look that may be a new tile, held against the kinds in play that it resembles.

use std::cmp::Reverse;

use crate::game::{Board, Cell, Square, Tier};
use crate::vision::{Look, NewLook, Templates};

/// A new name, with its looks and the cells that it reads.
pub struct Candidate {
    pub cell: Cell,
    pub looks: Vec<Look>,
    pub squares: Vec<Square>,
    /// Whether the rules say that its cells hold a kind that has no look yet.
    pub is_foretold: bool,
}

/// The looks that the templates have of the families on a board.
pub struct InPlay(Vec<(Cell, Look)>);

impl InPlay {
    pub fn on(board: &Board, templates: &Templates) -> InPlay {
        let families = board.families();
        let entries = templates.entries().iter();
        let entries =
            entries.filter(|entry| entry.cell.tile().is_some_and(|tile| families.contains(&tile.family)));
        InPlay(entries.map(|entry| (entry.cell, Look::of(&entry.picture))).collect())
    }

    /// Families that look alike do so as whites too. Where no whites do, a merged tile that resembles a
    /// known one is that tile. Takes those out, and gives the looks of the ones that two cells vouch for:
    /// the look in hand may have had something on it.
    pub fn take_other_looks(&self, candidates: &mut Vec<Candidate>) -> Vec<NewLook> {
        let new = candidates.iter().map(|it| (it.cell, &it.looks[0]));
        let whites: Vec<(Cell, &Look)> =
            self.looks().chain(new).filter(|(cell, _)| tier(*cell) == Some(Tier::White)).collect();
        let are_alike = |(index, (cell, look)): (usize, &(Cell, &Look))| {
            whites[..index].iter().any(|(other, its_look)| other != cell && look.may_be(its_look))
        };
        let has_merged_ones = candidates.iter().any(|it| tier(it.cell) > Some(Tier::White));
        if !has_merged_ones || whites.iter().enumerate().any(are_alike) {
            return Vec::new();
        }
        let mut other_looks = Vec::new();
        candidates.retain(|it| {
            let is_resembled =
                |(cell, look): &(Cell, &Look)| tier(*cell) == tier(it.cell) && look.resembles(&it.looks[0]);
            let may_be_known = tier(it.cell) > Some(Tier::White) && !it.is_foretold;
            let Some((cell, _)) = self.looks().filter(|_| may_be_known).find(is_resembled) else {
                return true;
            };
            other_looks.extend((it.squares.len() > 1).then(|| NewLook { cell, look: it.looks[0].clone() }));
            false
        });
        other_looks
    }

    /// Cells with the same thing on them may be look-alikes, or under covers. Play will tell.
    pub fn drop_doubtful(&self, candidates: &mut Vec<Candidate>, is_borne_out: &dyn Fn(&Candidate) -> bool) {
        let rank = |it: &Candidate| (it.is_foretold, it.squares.len(), Reverse(it.cell));
        let is_doubtful = |it: &&Candidate| {
            let commoner = candidates.iter().filter(|other| rank(other) > rank(it));
            let mut others = commoner.map(|other| (other.cell, &other.looks[0])).chain(self.looks());
            !is_borne_out(it)
                && others.any(|(cell, look)| tier(cell) == tier(it.cell) && look.may_be(&it.looks[0]))
        };
        let doubtful: Vec<Cell> = candidates.iter().filter(is_doubtful).map(|it| it.cell).collect();
        candidates.retain(|it| !doubtful.contains(&it.cell));
    }

    fn looks(&self) -> impl Iterator<Item = (Cell, &Look)> {
        self.0.iter().map(|(cell, look)| (*cell, look))
    }
}

fn tier(cell: Cell) -> Option<Tier> {
    cell.tile().map(|tile| tile.tier)
}
