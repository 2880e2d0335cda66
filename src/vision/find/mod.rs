//! Finding a board in a screenshot, knowing nothing of the game's art. `docs/finding.md` has the method.

mod align;
mod grid;
mod pyramid;
mod seeds;
mod survey;

use std::ops::RangeInclusive;

use image::RgbImage;

use self::align::Profile;
use self::grid::{Grid, X, Y};
use self::pyramid::Pyramid;
use self::survey::{OUTLINE_PIXELS, Survey, Traits};
use super::{Lattice, Rect};
use crate::game::{Size, Square};

/// The most seeds of one level that are grown.
const SEEDS_PER_LEVEL: usize = 8;
/// The most boards that are offered.
const MAX_BOARDS: usize = 5;
/// The share of a cell that the image's border may cut off.
const OVERHANG: f32 = 0.25;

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
    let any = Size::MIN_SIDE..=Size::MAX_SIDE;
    let sides = guide.size.map_or([any.clone(), any], |size| [size.cols(), size.rows()].map(|n| n..=n));
    let search = Search { image, pyramid, sides };
    let mut candidates = match guide.rect {
        Some(rect) => search.within(rect),
        None => search.anywhere(),
    };
    candidates.sort_by(|a, b| b.traits.strength().total_cmp(&a.traits.strength()));
    let is_new = |&(rank, candidate): &(usize, &Candidate)| {
        !candidates[..rank].iter().any(|better| better.grid.matches(candidate.grid))
    };
    let found = |(_, candidate): (usize, &Candidate)| {
        let lattice = candidate.grid.lattice()?;
        let lattice = Lattice { rect: guide.rect.unwrap_or(lattice.rect), ..lattice };
        Some(Found { lattice, holes: Vec::new(), strength: candidate.traits.strength() })
    };
    candidates.iter().enumerate().filter(is_new).filter_map(found).take(MAX_BOARDS).collect()
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    grid: Grid,
    traits: Traits,
}

struct Search<'a> {
    image: &'a RgbImage,
    pyramid: Pyramid,
    /// The numbers of columns and of rows that a board may have.
    sides: [RangeInclusive<usize>; 2],
}

impl Search<'_> {
    /// The sizes that divide `rect` into cells.
    fn within(&self, rect: Rect) -> Vec<Candidate> {
        let [cols, rows] = self.sides.clone();
        let sizes: Vec<Size> =
            cols.flat_map(|cols| rows.clone().filter_map(move |rows| Size::new(rows, cols))).collect();
        let candidates = sizes.iter().map(|&size| self.measure(Grid::over(rect, size)));
        candidates.filter(|candidate| sizes.len() == 1 || candidate.traits.is_board()).collect()
    }

    fn anywhere(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for level in &self.pyramid.levels {
            let mut tried: Vec<Grid> = Vec::new();
            let mut budget = SEEDS_PER_LEVEL;
            for seed in seeds::seeds(&level.edges) {
                let covers = |grid: &Grid| {
                    let same_pitch =
                        |axis: usize| (grid.0[axis].pitch / seed.grid.0[axis].pitch - 1.0).abs() < 0.08;
                    grid.contains(seed.grid.middle()) && same_pitch(X) && same_pitch(Y)
                };
                if tried.iter().any(covers) {
                    continue;
                }
                let patch = self.spread(seed.grid);
                tried.push(seed.grid.widened(1, self.pyramid.limits, 1.0));
                let candidate = patch.and_then(|patch| self.settle(patch));
                tracing::trace!(seed = ?seed.grid, seed.dip, ?patch, ?candidate);
                if let Some(candidate) = candidate {
                    tried.push(candidate.grid);
                    candidates.extend(Some(candidate).filter(|candidate| candidate.traits.is_board()));
                }
                budget -= 1;
                if budget == 0 {
                    break;
                }
            }
        }
        candidates
    }

    /// Grows a seed over all that repeats with it, tuning the pitch as it goes.
    fn spread(&self, seed: Grid) -> Option<Grid> {
        let mut grid = seed;
        for slack in [0.05, 0.04, 0.02, 0.01] {
            grid = Grid([X, Y].map(|axis| self.profile(grid, axis).tuned(slack).axis()));
            let survey = Survey::new(&self.pyramid, grid.widened(2, self.pyramid.limits, 0.6), grid);
            if survey.usual_fit < 0.25 {
                return None;
            }
            let grown = survey.best_part(&[3..=Size::MAX_SIDE + 1, 3..=Size::MAX_SIDE + 1])?;
            if grown.matches(grid) {
                break;
            }
            grid = grown;
        }
        Some(grid)
    }

    /// Puts the borders of a patch's cells between the tiles, and its sides at the board's.
    fn settle(&self, patch: Grid) -> Option<Candidate> {
        let [x, y] = [X, Y].map(|axis| self.profile(patch, axis).tuned(0.02).centred(0.25));
        // Symmetry cannot tell a cell's border from its middle, so both are tried.
        let phases = [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [0.5, 0.5]];
        let trials =
            phases.into_iter().filter_map(|[dx, dy]| self.bound(Grid([x.shifted(dx), y.shifted(dy)]), 1));
        let mut grid = best(trials, |trial| trial.traits.strength())?.grid;
        for _ in 0..3 {
            let polished = self.polish(grid);
            grid = self.bound(polished, 2)?.grid;
            if grid.matches(polished) {
                break;
            }
        }
        Some(self.measure(grid))
    }

    /// The best board among the cells of `core` and those within `margin` of it.
    fn bound(&self, core: Grid, margin: usize) -> Option<Candidate> {
        let lacking = [X, Y].map(|axis| self.sides[axis].start().saturating_sub(core.0[axis].count));
        let around = core.widened(margin + lacking[X].max(lacking[Y]), self.pyramid.limits, OVERHANG);
        let survey = Survey::new(&self.pyramid, around, core).with_twins(&self.pyramid);
        let grid = survey.best_part(&self.sides)?;
        Some(Candidate { grid, traits: survey.traits(grid) })
    }

    fn polish(&self, grid: Grid) -> Grid {
        Grid(
            [X, Y]
                .map(|axis| Profile::of_image(self.image, grid, axis).sharpened().tuned(0.02).centred(0.12)),
        )
    }

    fn measure(&self, grid: Grid) -> Candidate {
        Candidate {
            grid,
            traits: Survey::new(&self.pyramid, grid, grid).with_twins(&self.pyramid).traits(grid),
        }
    }

    fn profile(&self, grid: Grid, axis: usize) -> Profile {
        Profile::of_edges(&self.pyramid.level_for(grid, OUTLINE_PIXELS).edges, grid, axis)
    }
}

/// The first item with the highest score.
fn best<T>(items: impl Iterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    items.map(|item| (score(&item), item)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}
