//! What the planner keeps of a screenshot: enough to show it, and to show each tile as it looks there.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use image::RgbImage;

use crate::files::encode_png;
use crate::game::{Board, Cell, Square, Tier, Tile};
use crate::vision::{Look, Reading, Templates, bounds, cut};

/// Twice the width that it is shown at.
const LONGEST_SIDE: u32 = 1280;

pub struct Screenshot {
    /// Tells its pictures' addresses from another screenshot's.
    pub id: String,
    /// Upright, as a PNG.
    pub picture: Vec<u8>,
    /// Whether its tiles' names were worked out from it alone.
    pub is_guessed: bool,
    read: Board,
    looks: Vec<Look>,
    /// The templates that it was read with.
    templates: Templates,
}

impl Screenshot {
    pub fn new(upright: &RgbImage, reading: &Reading, is_guessed: bool, templates: Templates) -> Screenshot {
        let (width, height) = upright.dimensions();
        let shrunk = |side: u32| (side * LONGEST_SIDE / width.max(height).max(LONGEST_SIDE)).max(1);
        let picture = encode_png(&cut(upright, bounds(upright), shrunk(width), shrunk(height)));
        let mut hasher = DefaultHasher::new();
        picture.hash(&mut hasher);
        let look = |square| reading.look(upright, square);
        Screenshot {
            id: format!("{:x}", hasher.finish()),
            picture,
            is_guessed,
            read: reading.board.clone(),
            looks: reading.board.size().squares().map(look).collect(),
            templates,
        }
    }

    pub fn look_at(&self, square: Square) -> Option<&Look> {
        self.read.get(square).map(|_| &self.looks[self.read.size().index(square)])
    }

    /// A cell that was read as `cell`, with no badge if there is such a one.
    pub fn picture_of(&self, cell: Cell) -> Option<&RgbImage> {
        let squares = self.read.cells().filter(|&(_, read)| read == cell).map(|(square, _)| square);
        Some(self.look_at(squares.min_by_key(|&square| self.read.bonus(square))?)?.picture())
    }

    /// For each name on `board` that no template shows, the square that does. The other tiers of a guessed
    /// family have none, as a picture of that name from elsewhere would be of another creature.
    pub fn own_pictures(&self, board: &Board) -> BTreeMap<Cell, Option<Square>> {
        let mut pictures = BTreeMap::new();
        for family in board.families().into_iter().filter(|_| self.is_guessed) {
            pictures.extend(Tier::ALL.iter().map(|&tier| (Cell::Tile(Tile { family, tier }), None)));
        }
        // The last one stands: a cell that was read so beats one that was named, and a plain one a badge.
        let mut shown: Vec<(Square, Cell)> = board.cells().collect();
        let is_its_look = |&(square, cell): &(Square, Cell)| {
            let read = self.read[square];
            let is_renamed = || self.read.cells().all(|(other, alike)| alike != read || board[other] == cell);
            cell != Cell::Unknown && (read == cell || read == Cell::Unknown || is_renamed())
        };
        shown.retain(is_its_look);
        shown.sort_by_key(|&(square, cell)| (self.read[square] == cell, self.read.bonus(square) == 0));
        pictures.extend(shown.into_iter().map(|(square, cell)| (cell, Some(square))));
        pictures.retain(|&cell, _| cell != Cell::Hole && !self.templates.has_look_of(cell));
        pictures
    }
}
