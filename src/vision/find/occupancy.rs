//! Which cells of a trial grid hold tiles.
//!
//! Two things tell a tile. Its outline is that of the other tiles, and it often has a twin: another
//! cell with the same picture. Cards rely on the first, and gems of many shapes on the second.

use crate::vision::rule::Rule;
use std::ops::RangeInclusive;

use super::cell::{Face, OUTLINE_SIDE, Outline};
use super::grid::{Axis, Grid, X, Y};
use super::pyramid::{Pyramid, Quad, add, dot, times, total};
use super::scoring::ramp;
use crate::vision::tuning::occupancy::*;

pub struct Cell {
    /// Its column and row.
    pub place: [usize; 2],
    /// Among the cells that the others are compared with.
    in_core: bool,
    pub outline: Outline,
    pub face: Face,
    /// The correlation of its outline with the core's average one.
    fit: f32,
    /// From 0 to 1: how surely it has a twin, and how surely it holds a tile.
    pub twin: f32,
    pub presence: f32,
}

pub struct Occupancy {
    pub grid: Grid,
    /// In reading order.
    pub cells: Vec<Cell>,
    /// The fit of an ordinary tile.
    pub usual_fit: f32,
    /// The indices of cells that look the same.
    twins: Vec<[usize; 2]>,
}

impl Occupancy {
    /// Compares each cell of `grid` with the cells inside `core`, which is the board as far as is known.
    pub fn new(pyramid: &Pyramid, grid: Grid, core: Grid) -> Occupancy {
        let cell = |place| {
            let area = grid.cell(place);
            let (outline, face) = (Outline::of(pyramid, area), Face::of(pyramid, area));
            Cell {
                place,
                in_core: core.contains(area.middle()),
                outline,
                face,
                fit: 0.0,
                twin: 0.0,
                presence: 0.0,
            }
        };
        let mut occupancy =
            Occupancy { grid, cells: grid.places().map(cell).collect(), usual_fit: 0.0, twins: Vec::new() };
        occupancy.fit_outlines();
        occupancy.match_faces();
        for cell in &mut occupancy.cells {
            let outlined = ramp(cell.fit / occupancy.usual_fit.max(MIN_USUAL_FIT), RELATIVE_FIT)
                * ramp(cell.fit, ABSOLUTE_FIT);
            cell.presence = (OUTLINE_ALONE * outlined).max(cell.twin);
        }
        occupancy
    }

    fn fit_outlines(&mut self) {
        let core = || self.cells.iter().filter(|cell| cell.in_core);
        let count = core().count() as f32;
        if count < 2.0 {
            return;
        }
        let mut average = vec![[0.0; 4]; OUTLINE_SIDE * OUTLINE_SIDE];
        let mut squares = average.clone();
        for cell in core() {
            for ((average, square), &sample) in
                average.iter_mut().zip(&mut squares).zip(&cell.outline.samples)
            {
                *average = add(*average, sample, 1.0 / count);
                *square = add(*square, times(sample, sample), 1.0 / count);
            }
        }
        // Where the cells agree counts most: a card's sides, and not the sprite on it.
        let weight = |(&average, &square): (&Quad, &Quad)| {
            [1.0 / (STEADY
                + total(add(square, times(average, average), -1.0)) * Rule::SteadyOutline.weight(0.25));
                4]
        };
        let weights: Vec<Quad> = average.iter().zip(&squares).map(weight).collect();
        let weigh = |outline: &[Quad]| -> Vec<Quad> {
            outline.iter().zip(&weights).map(|(&a, &b)| times(a, b)).collect()
        };
        let norm = dot(&weigh(&average), &average);
        for cell in &mut self.cells {
            let weighed = weigh(&cell.outline.samples);
            let (own, shared) = (dot(&weighed, &cell.outline.samples), dot(&weighed, &average));
            // A cell's own part in the average is taken out, or any cell would fit a small core.
            let part = if cell.in_core { 1.0 / count } else { 0.0 };
            let others = norm - 2.0 * part * shared + part * part * own;
            // The floor keeps a faint pattern from fitting a bold one.
            cell.fit = (shared - part * own) / (own.max(others / 2.0) * others).max(1e-6).sqrt();
        }
        let mut fits: Vec<f32> = self.cells.iter().filter(|cell| cell.in_core).map(|cell| cell.fit).collect();
        fits.sort_by(f32::total_cmp);
        self.usual_fit = fits[fits.len() * 3 / 5].max(0.0);
    }

    fn match_faces(&mut self) {
        for second in 0..self.cells.len() {
            for first in 0..second {
                let (a, b) = (&self.cells[first], &self.cells[second]);
                // Two bricks of a wall are twins too. Outside the core, twins must be shaped like tiles, as stones are.
                let trust = if a.in_core || b.in_core || !Rule::StoneTwins.holds() {
                    1.0
                } else {
                    ramp(a.fit.min(b.fit), STONE_FIT)
                };
                let twinship = if trust > 0.0 { trust * a.face.twinship(&b.face) } else { 0.0 };
                if twinship > 0.0 {
                    self.twins.push([first, second]);
                    [first, second]
                        .into_iter()
                        .for_each(|index| self.cells[index].twin = self.cells[index].twin.max(twinship));
                }
            }
        }
    }

    /// `part` of the grid, at the pitch that brings twins to the same place in their cells.
    pub fn tuned_by_twins(&self, part: Grid) -> Grid {
        Grid([X, Y].map(|axis| {
            let error = |&[first, second]: &[usize; 2]| {
                let (a, b) = (&self.cells[first], &self.cells[second]);
                let apart = b.place[axis] as f32 - a.place[axis] as f32;
                (apart.abs() >= 2.0).then(|| a.face.offset(&b.face, axis) / apart)
            };
            let mut errors: Vec<f32> = self.twins.iter().filter_map(error).collect();
            errors.sort_by(f32::total_cmp);
            let error = if Rule::Twins.holds() && errors.len() >= MIN_TWIN_PAIRS {
                errors[errors.len() / 2]
            } else {
                0.0
            };
            let axis = part.0[axis];
            Axis::around(axis.middle(), axis.pitch * (1.0 + error), axis.count)
        }))
    }

    /// The part of the grid, with sides in these ranges, that takes in most tiles and fewest gaps.
    pub fn best_part(&self, sides: &[RangeInclusive<usize>; 2]) -> Option<Grid> {
        let [cols, rows] = self.grid.counts();
        let mut sums = vec![vec![0.0; cols + 1]; rows + 1];
        for cell in &self.cells {
            let [x, y] = cell.place;
            sums[y + 1][x + 1] = cell.worth() + sums[y][x + 1] + sums[y + 1][x] - sums[y][x];
        }
        let spans = |axis: usize| {
            let count = self.grid.0[axis].count;
            sides[axis].clone().flat_map(move |side| (side..=count).map(move |end| end - side..end))
        };
        let parts = spans(X).flat_map(|x| spans(Y).map(move |y| (x.clone(), y)));
        let (x, y) = super::scoring::best(parts, |(x, y)| {
            sums[y.end][x.end] - sums[y.start][x.end] - sums[y.end][x.start] + sums[y.start][x.start]
        })?;
        Some(Grid([self.grid.0[X].part(x), self.grid.0[Y].part(y)]))
    }

    /// The share of the tiles in `these` that have a twin in `those`.
    pub fn twinned_share(&self, these: Grid, those: Grid) -> f32 {
        let is_in =
            |part: Grid, index: usize| part.contains(self.grid.cell(self.cells[index].place).middle());
        let tiles =
            || (0..self.cells.len()).filter(|&index| is_in(these, index) && self.cells[index].is_tile());
        let is_twinned = |&index: &usize| {
            self.twins
                .iter()
                .any(|&[a, b]| (a == index && is_in(those, b)) || (b == index && is_in(those, a)))
        };
        tiles().filter(is_twinned).count() as f32 / tiles().count().max(1) as f32
    }

    /// The edges that are met along `axis` and run on between the cells of `part`, to one within a cell.
    pub fn crossing(&self, part: Grid, axis: usize) -> f32 {
        let sum = |of: fn(&Outline) -> [f32; 2]| {
            self.inside(part).map(|cell| of(&cell.outline)[1 - axis]).sum::<f32>()
        };
        sum(|outline| outline.crossing) / sum(|outline| outline.level).max(f32::EPSILON)
    }

    /// The cells inside `part`, in reading order.
    pub fn inside(&self, part: Grid) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(move |cell| part.contains(self.grid.cell(cell.place).middle()))
    }
}

impl Cell {
    pub fn is_tile(&self) -> bool {
        self.presence > PRESENT
    }

    /// What it adds to a board. Squared, so that a row of faint hints is not worth one sure tile.
    pub fn worth(&self) -> f32 {
        self.presence * self.presence * (1.0 + GAP_COST) - GAP_COST
    }
}
