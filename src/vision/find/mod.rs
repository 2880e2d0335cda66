//! Finding a board in a screenshot, knowing nothing of the game's art. `docs/finding.md` has the method.

mod align;
mod cell;
mod evidence;
mod grid;
mod holes;
mod occupancy;
mod pyramid;
mod scoring;
mod search;
mod seeds;
#[cfg(test)]
mod tests;

use image::RgbImage;

use self::grid::Grid;
use self::occupancy::Occupancy;
use self::pyramid::Pyramid;
use self::search::{Candidate, Search};
use super::{Lattice, Rect};
use crate::game::{Size, Square};

/// The most boards that are offered.
const MAX_BOARDS: usize = 5;

/// What the user said about the board. It is obeyed exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guide {
    pub rect: Option<Rect>,
    pub size: Option<Size>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub lattice: Lattice,
    /// The squares that surely hold nothing.
    pub holes: Vec<Square>,
    /// The evidence for this board, to compare with others in the same screenshot.
    pub strength: f32,
}

/// The plausible boards in `image`, the best first. Empty if it shows none.
pub fn boards(image: &RgbImage, guide: &Guide) -> Vec<Found> {
    let Some(pyramid) = Pyramid::new(image) else { return Vec::new() };
    let search = Search { image, pyramid: &pyramid, size: guide.size };
    let mut candidates = match (guide.rect, guide.size) {
        (Some(rect), Some(size)) => vec![search.measure(Grid::over(rect, size))],
        (Some(rect), None) => search.within(rect),
        (None, _) => search.anywhere(),
    };
    candidates.sort_by(|a, b| b.evidence.strength().total_cmp(&a.evidence.strength()));
    let is_new = |&(rank, candidate): &(usize, &Candidate)| {
        !candidates[..rank].iter().any(|better| better.grid.matches(candidate.grid))
    };
    let found = |(_, &Candidate { grid, evidence }): (usize, &Candidate)| {
        let lattice = grid.lattice()?;
        // Where the tiles themselves are hard to tell, no hole is sure.
        let sure = evidence.is_board() && (evidence.is_framed() || evidence.has_twins());
        let holes = if sure {
            holes::holes(image, &Occupancy::new(&pyramid, grid, grid), evidence.is_framed())
        } else {
            Vec::new()
        };
        let lattice = Lattice { rect: guide.rect.unwrap_or(lattice.rect), ..lattice };
        Some(Found { lattice, holes, strength: evidence.strength() })
    };
    candidates.iter().enumerate().filter(is_new).filter_map(found).take(MAX_BOARDS).collect()
}
