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
mod sides;
#[cfg(test)]
mod tests;

use crate::vision::rule::Rule;
use image::RgbImage;

use self::grid::Grid;
pub use self::holes::joined_to;
use self::occupancy::Occupancy;
use self::pyramid::Pyramid;
use self::search::{Candidate, Outcome, Search};
pub use self::sides::Side;
use self::sides::{Beyond, beyond};
use super::{Lattice, Rect};
use crate::game::{Size, Square};
use crate::vision::tuning::boards::*;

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

/// The only tiles in a picture stand in more rows or columns than a board may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Oversized {
    pub rows: usize,
    pub cols: usize,
}

impl Found {
    /// With so many more rows or columns on one side, unless no board has that size.
    pub(super) fn moved(&self, side: Side, lines: isize) -> Option<Found> {
        let lattice = side.moved(Grid::over(self.lattice.rect, self.lattice.size), lines).lattice()?;
        let step = [Side::Top, Side::Left].map(|first| if side == first { lines } else { 0 });
        let holes = self.holes.iter().filter_map(|hole| hole.step((step[0] as _, step[1] as _)));
        Some(Found {
            lattice,
            holes: holes.filter(|&at| lattice.size.contains(at)).collect(),
            strength: self.strength,
        })
    }

    /// With the rows and columns that something covers in part, or else the side at which the
    /// picture's edge cuts one.
    pub(super) fn completed(mut self, image: &RgbImage) -> Result<Found, Side> {
        for side in Side::ALL {
            loop {
                match (
                    beyond(image, Grid::over(self.lattice.rect, self.lattice.size), side),
                    self.moved(side, 1),
                ) {
                    (Beyond::CutTiles, _) => return Err(side),
                    (Beyond::CoveredTiles, Some(larger)) => self = larger,
                    _ => break,
                }
            }
        }
        Ok(self)
    }
}

/// A second grid, such as a diagram or an inventory, is often more regular than the board, but a game
/// gives its board more room. So of grids that lie apart, the larger is preferred unless it is far weaker.
fn put_the_played_grid_first(candidates: &mut [Candidate]) {
    let Some(&first) = candidates.first() else { return };
    let is_rival = |other: &Candidate| {
        other.grid.rect().within(first.grid.rect()).is_none()
            && other.evidence.has_twins()
            && other.evidence.is_colourful()
            && other.evidence.strength() >= RIVAL_STRENGTH * first.evidence.strength()
    };
    let rivals = (0..candidates.len()).filter(|&rank| rank == 0 || is_rival(&candidates[rank]));
    let room = |&rank: &usize| candidates[rank].grid.rect().h * candidates[rank].grid.rect().w;
    if let Some(rank) = scoring::best(rivals, room) {
        candidates[..=rank].rotate_right(1);
    }
}

/// The plausible boards in `image`, the best first. Empty if it shows none.
pub fn boards(image: &RgbImage, guide: &Guide) -> Result<Vec<Found>, Oversized> {
    let Some(pyramid) = Pyramid::new(image) else { return Ok(Vec::new()) };
    let search = Search { image, pyramid: &pyramid, size: guide.size };
    let mut candidates = match (guide.rect, guide.size) {
        (Some(rect), Some(size)) => vec![search.measure(Grid::over(rect, size))],
        (Some(rect), None) => search.within(rect),
        (None, _) => match search.anywhere() {
            Outcome { boards, oversized: Some(grid) } if boards.is_empty() => {
                let [cols, rows] = grid.counts();
                return Err(Oversized { rows, cols });
            }
            outcome => outcome.boards,
        },
    };
    // With cells of any shape to choose from, some few in the scenery will line up.
    candidates.retain(|Candidate { grid, evidence }| {
        let [across, down] = grid.0.map(|axis| axis.pitch);
        let is_stretched = across.max(down) > STRETCHED.0 * across.min(down);
        guide.rect.is_some() || !is_stretched || evidence.strength() >= STRETCHED.1
    });
    candidates.sort_by(|a, b| b.evidence.strength().total_cmp(&a.evidence.strength()));
    if Rule::PlayedGrid.holds() {
        put_the_played_grid_first(&mut candidates);
    }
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
    Ok(candidates.iter().enumerate().filter(is_new).filter_map(found).take(MAX_BOARDS).collect())
}
