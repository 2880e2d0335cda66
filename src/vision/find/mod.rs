//! Finding a board in a screenshot, knowing nothing of the game's art. `docs/finding.md` has the method.

mod align;
mod cell;
mod evidence;
mod grid;
mod holes;
mod pyramid;
mod search;
mod seeds;
mod survey;
#[cfg(test)]
mod tests;

use image::RgbImage;

use self::grid::Grid;
use self::pyramid::Pyramid;
use self::search::{Candidate, Search};
use self::survey::Survey;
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
            holes::holes(image, &Survey::new(&pyramid, grid, grid), evidence.is_framed())
        } else {
            Vec::new()
        };
        let lattice = Lattice { rect: guide.rect.unwrap_or(lattice.rect), ..lattice };
        Some(Found { lattice, holes, strength: evidence.strength() })
    };
    candidates.iter().enumerate().filter(is_new).filter_map(found).take(MAX_BOARDS).collect()
}

/// The first item with the highest score.
fn best<T>(items: impl Iterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    items.map(|item| (score(&item), item)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}

/// 0 at `from` and beyond, 1 at `to` and beyond, and a straight line between.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
