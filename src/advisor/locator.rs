//! Where the board is in a frame, given where it was.

use image::RgbImage;

use crate::vision::{FindError, Found, Lattice, Reader, Rect};

/// In cells. Two searches of one board differ by less, and the matcher's own sliding covers it.
const SAME_PLACE: f32 = 0.04;
/// In cells. A grid found in a part of a board is fitted to fewer cells, and so less exactly.
const SAME_CELL: f32 = 0.15;

#[derive(Default)]
pub struct Locator {
    /// Where the game in progress was last seen, and its counter then.
    game: Option<(Found, Option<u32>)>,
}

impl Locator {
    /// Notes where the game in progress is and what its counter shows, or that there is none.
    pub fn expect(&mut self, game: Option<(Found, Option<u32>)>) {
        self.game = game;
    }

    /// What a dialog leaves uncovered is a smaller grid, and must not pass for the board.
    /// Only a counter that has gone up says that it is a new game's.
    pub fn find(&self, reader: &Reader, image: &RgbImage) -> Result<Found, FindError> {
        let found = tracing::debug_span!("find").in_scope(|| reader.find(image))?;
        Ok(match &self.game {
            Some((whole, steps)) if is_part_of(&found.lattice, &whole.lattice) => {
                let is_new_game = steps.is_some() && reader.read(image, whole).steps > *steps;
                if is_new_game { found } else { whole.clone() }
            }
            _ => found,
        })
    }
}

pub fn same_place(a: &Lattice, b: &Lattice) -> bool {
    let slack = SAME_PLACE * a.rect.w / a.size.cols() as f32;
    let edges = |rect: Rect| [rect.x, rect.y, rect.x + rect.w, rect.y + rect.h];
    a.size == b.size && edges(a.rect).into_iter().zip(edges(b.rect)).all(|(a, b)| (a - b).abs() <= slack)
}

/// Whether `part` has fewer cells, and its corner cells are cells of `whole`.
fn is_part_of(part: &Lattice, whole: &Lattice) -> bool {
    let is_cell = |rect: Rect| {
        let near =
            |(x, y): (f32, f32)| (x - rect.centre().0).hypot(y - rect.centre().1) <= SAME_CELL * rect.w;
        whole.size.squares().any(|square| near(whole.cell(square).centre()))
    };
    let corners = [part.size.squares().next(), part.size.squares().next_back()];
    part.size.area() < whole.size.area()
        && corners.into_iter().flatten().all(|corner| is_cell(part.cell(corner)))
}
