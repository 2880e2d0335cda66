//! From seeds to boards.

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

/// The most seeds of one level that are grown.
const SEEDS_PER_LEVEL: usize = 7;
/// Once there is a conclusive board, a seed needs this share of its seed's dip to be grown.
const RIVAL_DIP: f32 = 0.5;
/// The same for a seed elsewhere with larger cells: the board so far may be a diagram of that one.
const LARGER_RIVAL_DIP: f32 = 0.25;
/// A pitch this many times another is a multiple of it, and not the same one.
const COARSER: f32 = 1.5;
/// A seed whose cells fit each other less than this is dropped.
const MIN_FIT: f32 = 0.2;
/// The share of a cell that the image's border may cut off.
const OVERHANG: f32 = 0.25;
/// The same while a seed spreads, when its borders may still be half a cell out.
const SPREADING_OVERHANG: f32 = 0.6;
/// How far the pitch may be tuned in each round of spreading, as a share of itself.
const SPREADING_SLACKS: [f32; 3] = [0.03, 0.03, 0.02];
/// The same at full resolution: after twins have set the pitch, and without them.
const TWINNED_SLACK: f32 = 0.008;
const TWINLESS_SLACK: f32 = 0.025;
/// How far aligning may move the borders, in cells: of cards, and of tiles with no frame.
const FRAMED_SHIFT: f32 = 0.12;
const UNFRAMED_SHIFT: f32 = 0.15;
/// Aligning and bounding take turns until they agree, at most this often.
const ALIGNING_ROUNDS: usize = 4;
/// In a rectangle that the user gave, a cell's longer side is at most this many times its shorter.
const MAX_GIVEN_ASPECT: f32 = 2.0;
/// A grid that is too large is measured up to this many rows and columns.
const LARGEST_MEASURED: usize = 30;
/// An outermost line is foreign to the board if at most this share of it has twins there, while
/// at least that share of the board has. By chance that befalls six tiles once in 200 boards.
const FOREIGN_TWINNED: f32 = 0.2;
const BOARD_TWINNED: f32 = 0.75;
/// A line whose cells are twins of each other to this share is one of stones.
const STONES_TWINNED: f32 = 0.6;
/// Rare tiles gather at the bottom, so a line there stays if its outlines fit this well.
const RARE_TILES_FIT: f32 = 0.8;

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
        if self.size.is_some() || !board.evidence.is_board() {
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
                && (side != Side::Bottom || occupancy.relative_fit(line) < RARE_TILES_FIT)
                && !shows_covered_tiles(self.image, grid, side)
        };
        let mut grid = board.grid;
        while let Some(side) = Side::ALL.into_iter().find(|&side| is_foreign(grid, side)) {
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
        let others = trials.take(if first.evidence.is_clear() { 0 } else { phases.len() });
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
