//! What stays at one place on the screen while the
//! tiles change under it is a cover, and its points can be left out.

use crate::game::Cell;
use crate::vision::{Evidence, Mask, Reading};

#[derive(Default)]
pub struct Covers {
    cells: Vec<Covered>,
}

#[derive(Clone, Copy, Default)]
struct Covered {
    /// The last tile that was read here with something on it, and where that lay.
    last: Option<(Cell, Mask)>,
    /// What has lain on two different tiles.
    lasting: Mask,
}

impl Covers {
    /// Takes in what the pixels alone say of a believed board.
    pub fn note(&mut self, reading: &Reading) {
        let size = reading.board.size();
        self.cells.resize(size.area(), Covered::default());
        for (((_, cell), evidence), covered) in
            reading.board.cells().zip(&reading.evidence).zip(&mut self.cells)
        {
            covered.note(cell, evidence);
        }
    }

    /// For each cell in reading order, what lies on it whatever its tile.
    pub fn lasting(&self) -> Vec<Mask> {
        self.cells.iter().map(|covered| covered.lasting).collect()
    }
}

impl Covered {
    fn note(&mut self, cell: Cell, evidence: &Evidence) {
        if evidence.is_clear() {
            *self = Covered::default();
        } else if evidence.template.is_some() {
            if let Some((_, earlier)) = self.last.filter(|&(tile, _)| tile != cell) {
                self.lasting = earlier.grown() & evidence.cover;
            }
            self.last = Some((cell, evidence.cover));
        }
    }
}
