//! From seeds to boards.

use std::ops::RangeInclusive;

use image::RgbImage;

use super::align::{Profile, border};
use super::cell::OUTLINE_PIXELS;
use super::evidence::Evidence;
use super::grid::{Grid, X, Y};
use super::occupancy::Occupancy;
use super::pyramid::{Plane, Pyramid};
use super::scoring::best;
use super::seeds::{Seed, seeds};
use crate::game::Size;
use crate::vision::Rect;

/// The most seeds of one level that are grown.
const SEEDS_PER_LEVEL: usize = 7;
/// Once there is a conclusive board, a seed needs this share of its seed's dip to be grown.
const RIVAL_DIP: f32 = 0.5;
/// A seed whose cells fit each other less than this is dropped.
const MIN_FIT: f32 = 0.2;
/// The share of a cell that the image's border may cut off.
const OVERHANG: f32 = 0.25;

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
        let grids = sizes.map(|size| Grid::over(rect, size)).filter(|grid| grid.aspect() <= 2.0);
        grids.map(|grid| self.measure(grid)).filter(|candidate| candidate.evidence.is_board()).collect()
    }

    pub fn measure(&self, grid: Grid) -> Candidate {
        Candidate { grid, evidence: Evidence::of(&Occupancy::new(self.pyramid, grid, grid), grid) }
    }

    pub fn anywhere(&self) -> Vec<Candidate> {
        let levels = self.pyramid.levels.iter().enumerate();
        let mut seeds: Vec<(usize, Seed)> = levels
            .flat_map(|(index, level)| seeds(&level.edges).into_iter().map(move |seed| (index, seed)))
            .collect();
        seeds.sort_by(|a, b| b.1.dip.total_cmp(&a.1.dip));

        let mut budgets = vec![SEEDS_PER_LEVEL; self.pyramid.levels.len()];
        let (mut boards, mut tried, mut clear) = (Vec::new(), Vec::new(), Vec::new());
        let mut least_dip = 0.0f32;
        for (level, seed) in seeds {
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
            let candidate = patch.and_then(|patch| self.settle(patch));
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
            if candidate.evidence.is_board() && !endless {
                boards.push(candidate);
                if candidate.evidence.is_conclusive() {
                    least_dip = least_dip.max(seed.dip * RIVAL_DIP);
                }
            }
        }
        boards
    }

    /// Grows a seed over all that repeats with it, tuning the pitch as it goes.
    fn spread(&self, seed: Grid) -> Option<Grid> {
        let mut grid = seed;
        for slack in [0.03, 0.03, 0.02] {
            grid = Grid(
                [X, Y].map(|axis| Profile::of_edges(self.edges(grid), grid, axis, axis).tuned(slack).axis()),
            );
            let occupancy = Occupancy::new(self.pyramid, grid.widened(2, self.pyramid.limits, 0.6), grid);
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
        let others = trials.take(if first.evidence.is_clear() { 0 } else { phases.len() });
        let mut board = best(std::iter::once(first).chain(others), |trial| trial.evidence.strength())?;
        for _ in 0..4 {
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
            let slack = if evidence.has_twins() { 0.008 } else { 0.025 };
            return Grid([X, Y].map(|axis| {
                Profile::of_image(self.image, grid, axis).sharpened().tuned(slack).centred(0.12)
            }));
        }
        let grid = by_twins(grid);
        Grid([X, Y].map(|axis| border(self.edges(grid), grid, axis, 0.15)))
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
