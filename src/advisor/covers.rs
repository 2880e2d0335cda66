//! What the last believed board's picture had on it. What stays at one place on the screen while the
//! tiles change under it is a cover, and its points can be left out.

use std::sync::Arc;

use image::RgbImage;

use crate::game::{Cell, Size, Square};
use crate::vision::{Evidence, Look, Mask, Reading};

#[derive(Default)]
pub struct Covers {
    /// The picture of the last believed board.
    pub picture: Option<Arc<RgbImage>>,
    /// Its cells that the pixels did not name, as they looked.
    pub unread: Vec<(Square, Look)>,
    cells: Vec<Covered>,
}

#[derive(Clone, Copy, Default)]
struct Covered {
    /// The last tile that was read here with something on it, and where that lay.
    last: Option<(Cell, Mask)>,
    /// What has lain on two different tiles.
    lasting: Mask,
    /// Whether any tile was read here with nothing on it.
    has_been_bare: bool,
}

impl Covers {
    /// Takes in a believed board's picture, and what its pixels alone say.
    pub fn note(&mut self, picture: &Arc<RgbImage>, reading: &Reading) {
        let size = reading.board.size();
        self.cells.resize(size.area(), Covered::default());
        for (((_, cell), evidence), covered) in
            reading.board.cells().zip(&reading.evidence).zip(&mut self.cells)
        {
            covered.note(cell, evidence);
        }
        let look = |square| (square, Look::cut(picture, reading.lattice.cell(square)));
        self.unread = reading.board.unknown().into_iter().map(look).collect();
        self.picture = Some(picture.clone());
    }

    /// For each cell in reading order, what lies on it whatever its tile.
    pub fn lasting(&self) -> Vec<Mask> {
        self.cells.iter().map(|covered| covered.lasting).collect()
    }

    /// Whether the last tile on `square` was unread, or read through something.
    pub fn was_covered(&self, size: Size, square: Square) -> bool {
        self.cells.get(size.index(square)).is_some_and(|covered| covered.last.is_some())
            || self.unread.iter().any(|(unread, _)| *unread == square)
    }

    pub fn has_been_bare(&self, size: Size, square: Square) -> bool {
        self.cells.get(size.index(square)).is_some_and(|covered| covered.has_been_bare)
    }

    /// Whether `square` was unread on the last board too, and looked as it does now.
    pub fn has_lasted(&self, square: Square, look: &Look) -> bool {
        self.unread.iter().any(|(then, earlier)| *then == square && earlier.same_picture(look))
    }
}

impl Covered {
    fn note(&mut self, cell: Cell, evidence: &Evidence) {
        if evidence.is_clear() {
            *self = Covered { has_been_bare: true, ..Covered::default() };
        } else if evidence.template.is_some() {
            if let Some((_, earlier)) = self.last.filter(|&(tile, _)| tile != cell) {
                self.lasting = earlier.grown() & evidence.cover;
            }
            self.last = Some((cell, evidence.cover));
        }
    }
}
