//! From seeds to boards.

use crate::vision::rule::Rule;
use std::ops::RangeInclusive;

use image::RgbImage;

use super::align::{Profile, border};
use super::cell::OUTLINE_PIXELS;
use super::evidence::{Evidence, MANY_TILES};
use super::grid::{Grid, X, Y};
use super::occupancy::Occupancy;
use super::pyramid::{Plane, Pyramid};
use super::scoring::best;
use super::seeds::{Seed, seeds};
use super::sides::{Side, shows_covered_tiles};
use crate::game::Size;
use crate::vision::Rect;
use crate::vision::tuning::growing::*;

/// What a search of a whole picture came to.
#[derive(Default)]
pub struct Outcome {
    pub boards: Vec<Candidate>,
    /// Tiles in more rows or columns than a board may have.
    pub oversized: Option<Grid>,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub grid: Grid,
    pub evidence: Evidence,
}

pub struct Search<'a> {
    pub image: &'a RgbImage,
    pub pyramid: &'a Pyramid,
    /// The board's size, if the user gave it.
    pub size: Option<Size>,
}

impl Search<'_> {
    /// The sizes that divide `rect` into tiles.
    pub fn within(&self, rect: Rect) -> Vec<Candidate> {
        let [cols, rows] = self.sides();
        let sizes = cols.flat_map(|cols| rows.clone().filter_map(move |rows| Size::new(rows, cols)));
        let grids = sizes.map(|size| Grid::over(rect, size)).filter(|grid| grid.aspect() <= MAX_GIVEN_ASPECT);
        grids.map(|grid| self.measure(grid)).filter(|candidate| candidate.evidence.is_board()).collect()
    }

    pub fn measure(&self, grid: Grid) -> Candidate {
        Candidate { grid, evidence: Evidence::of(&Occupancy::new(self.pyramid, grid, grid), grid) }
    }

    pub fn anywhere(&self) -> Outcome {
        let levels = self.pyramid.levels.iter().enumerate();
        let mut seeds: Vec<(usize, Seed)> = levels
            .flat_map(|(index, level)| seeds(&level.edges).into_iter().map(move |seed| (index, seed)))
            .collect();
        seeds.sort_by(|a, b| b.1.dip.total_cmp(&a.1.dip));

        let mut budgets = vec![SEEDS_PER_LEVEL; self.pyramid.levels.len()];
        let (mut outcome, mut tried, mut clear) = (Outcome::default(), Vec::new(), Vec::new());
        let mut conclusive: Option<(f32, Grid)> = None;
        for (level, seed) in seeds {
            let least_dip = conclusive.map_or(0.0, |(dip, board)| {
                let is_larger = seed.grid.pitch() > board.pitch() && !board.contains(seed.grid.middle());
                dip * if is_larger { LARGER_RIVAL_DIP } else { RIVAL_DIP }
            });
            if budgets[level] == 0
                || seed.dip < least_dip
                || tried.iter().any(|&grid| seed.is_part_of(grid))
                || clear.iter().any(|&grid| seed.is_explained_by(grid))
            {
                continue;
            }
            budgets[level] -= 1;
            tried.push(seed.grid.widened(1, self.pyramid.limits, 1.0));
            let patch = self.spread(seed.grid);
            let candidate =
                patch.and_then(|patch| self.settle(patch)).map(|board| self.without_foreign_lines(board));
            tracing::trace!(seed = ?seed.grid, seed.dip, ?patch, ?candidate);
            let Some(candidate) = candidate else { continue };
            clear.extend(candidate.evidence.is_clear().then_some(candidate.grid));
            // More than ten rows or columns is a page of something, unless the user asked for a part.
            let endless = self.size.is_none() && candidate.evidence.spills();
            tried.push(candidate.grid.widened(
                if endless { Size::MAX_SIDE } else { 0 },
                self.pyramid.limits,
                1.0,
            ));
            let Candidate { grid, evidence } = candidate;
            if endless && evidence.has_twins() && evidence.is_colourful() && outcome.oversized.is_none() {
                outcome.oversized = self.whole_extent(grid).filter(|whole| whole.lattice().is_none());
            }
            if candidate.evidence.is_board() && !endless {
                outcome.boards.push(candidate);
                if candidate.evidence.is_conclusive() {
                    conclusive.get_or_insert((seed.dip, grid));
                }
            }
        }
        // A large grid also repeats at twice its pitch, but such cells have no twins. If they do, they
        // are the tiles, and the large grid was their quarters.
        if let Some(whole) = outcome.oversized {
            let is_within =
                |grid: Grid| whole.contains(grid.middle()) && grid.pitch() < COARSER * whole.pitch();
            outcome.boards.retain(|board| board.evidence.has_twins() && !is_within(board.grid));
        }
        outcome
    }

    /// All the tiles that go on from `part`, however many.
    fn whole_extent(&self, part: Grid) -> Option<Grid> {
        let around = part.widened(LARGEST_MEASURED - Size::MAX_SIDE, self.pyramid.limits, OVERHANG);
        Occupancy::new(self.pyramid, around, part)
            .best_part(&[X, Y].map(|_| Size::MIN_SIDE..=LARGEST_MEASURED))
    }

    /// Takes off the rows of portraits or buttons that stand in line with the tiles.
    fn without_foreign_lines(&self, board: Candidate) -> Candidate {
        if !Rule::ForeignLines.holds() || self.size.is_some() || !board.evidence.is_board() {
            return board;
        }
        let occupancy = Occupancy::new(self.pyramid, board.grid, board.grid);
        let is_foreign = |grid: Grid, side: Side| {
            let (line, rest) = (side.line(grid), side.moved(grid, -1));
            rest.lattice().is_some()
                && occupancy.inside(rest).filter(|cell| cell.is_tile()).count() >= MANY_TILES
                && occupancy.twinned_share(line, rest) <= FOREIGN_TWINNED
                && occupancy.twinned_share(rest, rest) >= BOARD_TWINNED
                && occupancy.twinned_share(line, line) < STONES_TWINNED
                && !(Rule::CoveredLine.holds() && shows_covered_tiles(self.image, grid, side))
        };
        // Its twins are in itself, and in the frame's other sides.
        let is_a_frame = |grid: Grid, side: Side| {
            let (line, middle) =
                (side.line(grid), Side::ALL.into_iter().fold(grid, |it, side| side.moved(it, -1)));
            Rule::Frames.holds()
                && side.moved(grid, -1).lattice().is_some()
                && occupancy.twinned_share(line, line) >= STONES_TWINNED
                && occupancy.twinned_share(line, middle) == 0.0
                && occupancy.twinned_share(middle, middle) >= BOARD_TWINNED
                && occupancy.crossing(line, side.axis()) > FRAME_CROSSING
        };
        let mut grid = board.grid;
        while let Some(side) =
            Side::ALL.into_iter().find(|&side| is_foreign(grid, side) || is_a_frame(grid, side))
        {
            grid = side.moved(grid, -1);
        }
        if grid == board.grid { board } else { self.measure(self.align(self.measure(grid))) }
    }

    /// Grows a seed over all that repeats with it, tuning the pitch as it goes.
    fn spread(&self, seed: Grid) -> Option<Grid> {
        let mut grid = seed;
        for slack in SPREADING_SLACKS {
            grid = Grid(
                [X, Y].map(|axis| Profile::of_edges(self.edges(grid), grid, axis, axis).tuned(slack).axis()),
            );
            let occupancy =
                Occupancy::new(self.pyramid, grid.widened(2, self.pyramid.limits, SPREADING_OVERHANG), grid);
            if occupancy.usual_fit < MIN_FIT {
                return None;
            }
            let grown = occupancy.best_part(&[3..=Size::MAX_SIDE, 3..=Size::MAX_SIDE])?;
            let stopped = grown.matches(grid);
            grid = occupancy.tuned_by_twins(grown);
            if stopped {
                break;
            }
        }
        Some(grid)
    }

    /// Puts the borders of a patch's cells between the tiles, and its sides at the board's.
    fn settle(&self, patch: Grid) -> Option<Candidate> {
        let [x, y] = [X, Y].map(|axis| border(self.edges(patch), patch, axis, 0.5));
        // A cell's middle can pass for its border, so both are tried.
        let phases = [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [0.5, 0.5]];
        let mut trials =
            phases.into_iter().filter_map(|[dx, dy]| self.bound(Grid([x.shifted(dx), y.shifted(dy)])));
        let first = trials.next()?;
        let others =
            trials.take(if first.evidence.is_clear() || !Rule::Phases.holds() { 0 } else { phases.len() });
        let mut board = best(std::iter::once(first).chain(others), |trial| trial.evidence.strength())?;
        for _ in 0..ALIGNING_ROUNDS {
            if !board.evidence.is_promising() {
                break;
            }
            let aligned = self.align(board);
            board = self.bound(aligned)?;
            if board.grid.matches(aligned) {
                break;
            }
        }
        Some(board)
    }

    /// The best board among the cells of `core` and those near it.
    fn bound(&self, core: Grid) -> Option<Candidate> {
        let sides = self.sides();
        let lacking = [X, Y].map(|axis| sides[axis].start().saturating_sub(core.0[axis].count));
        let around = core.widened(2 + lacking[X].max(lacking[Y]), self.pyramid.limits, OVERHANG);
        let occupancy = Occupancy::new(self.pyramid, around, core);
        let grid = occupancy.best_part(&sides)?;
        Some(Candidate { grid, evidence: Evidence::of(&occupancy, grid) })
    }

    /// By the tiles' frames at full resolution. Tiles of many shapes have none, so there it is by twins.
    fn align(&self, Candidate { grid, evidence }: Candidate) -> Grid {
        let by_twins = |grid| Occupancy::new(self.pyramid, grid, grid).tuned_by_twins(grid);
        let grid = by_twins(grid);
        if evidence.is_framed() {
            let slack = if evidence.has_twins() { TWINNED_SLACK } else { TWINLESS_SLACK };
            return Grid([X, Y].map(|axis| {
                Profile::of_image(self.image, grid, axis).sharpened().tuned(slack).centred(FRAMED_SHIFT)
            }));
        }
        let grid = by_twins(grid);
        Grid([X, Y].map(|axis| border(self.edges(grid), grid, axis, UNFRAMED_SHIFT)))
    }

    fn edges(&self, grid: Grid) -> &Plane {
        &self.pyramid.level_for(grid, OUTLINE_PIXELS).edges
    }

    /// The numbers of columns and of rows that a board may have.
    fn sides(&self) -> [RangeInclusive<usize>; 2] {
        let any = Size::MIN_SIDE..=Size::MAX_SIDE;
        self.size.map_or([any.clone(), any], |size| [size.cols(), size.rows()].map(|side| side..=side))
    }
}
