//! Which cells of a grid hold tiles, and how much the whole is like a board.
//!
//! Two things tell a tile. Its outline is that of the other tiles, and it often has a twin: another
//! cell with the same picture.

use std::ops::RangeInclusive;

use super::grid::{Axis, Grid, X, Y};
use super::pyramid::{Pyramid, Quad, add, distance, dot, mean, times, total};

/// The samples across a cell's outline, and the pixels wanted across a cell to take them.
const OUTLINE_SIDE: usize = 20;
pub const OUTLINE_PIXELS: f32 = 18.0;
/// The samples across a cell's face, which is the middle of the cell in colour.
const FACE_SIDE: usize = 8;
const FACE_SHARE: f32 = 0.8;
/// The variance of an edge sample that is steady from cell to cell.
const STEADY: f32 = 0.02;
/// A face whose colours deviate less than this, of 255, is too plain to be anything's twin.
const PLAIN: f32 = 8.0;
/// What a cell without a tile costs the board that includes it, where a sure tile earns 1.
const GAP_COST: f32 = 0.25;

pub struct Cell {
    place: [usize; 2],
    /// Among the cells that the others are compared with.
    in_core: bool,
    /// The edges, about their mean.
    outline: Vec<Quad>,
    face: Vec<Quad>,
    /// The correlation of its outline with the core's average one.
    pub fit: f32,
    /// From 0 to 1: how surely a tile in the core has the same picture.
    pub twin: f32,
}

pub struct Survey {
    pub grid: Grid,
    /// In reading order.
    pub cells: Vec<Cell>,
    /// The fit of an ordinary tile.
    pub usual_fit: f32,
}

impl Survey {
    /// Compares the outline of each cell of `grid` with those of the cells inside `core`.
    pub fn new(pyramid: &Pyramid, grid: Grid, core: Grid) -> Survey {
        let edges = &pyramid.level_for(grid, OUTLINE_PIXELS).edges;
        let cell = |place| {
            let mut outline = edges.patch(grid.cell(place), OUTLINE_SIDE);
            let level = mean(&outline);
            outline.iter_mut().for_each(|sample| *sample = add(*sample, level, -1.0));
            let in_core = core.contains(grid.cell(place).middle());
            Cell { place, in_core, outline, face: Vec::new(), fit: 0.0, twin: 0.0 }
        };
        let mut survey = Survey { grid, cells: grid.places().map(cell).collect(), usual_fit: 0.0 };
        survey.fit_outlines(|_| true);
        // Again without the holes, which blur the average.
        let least = survey.usual_fit / 2.0;
        survey.fit_outlines(|cell| cell.fit >= least);
        survey
    }

    fn fit_outlines(&mut self, is_model: impl Fn(&Cell) -> bool) {
        let models: Vec<bool> = self.cells.iter().map(|cell| cell.in_core && is_model(cell)).collect();
        let count = models.iter().filter(|&&is_model| is_model).count() as f32;
        if count < 2.0 {
            return;
        }
        let mut average = vec![[0.0; 4]; OUTLINE_SIDE * OUTLINE_SIDE];
        let mut squares = vec![[0.0; 4]; average.len()];
        for (cell, _) in self.cells.iter().zip(&models).filter(|(_, is_model)| **is_model) {
            for ((average, square), &sample) in average.iter_mut().zip(&mut squares).zip(&cell.outline) {
                *average = add(*average, sample, 1.0 / count);
                *square = add(*square, times(sample, sample), 1.0 / count);
            }
        }
        // Where the cells agree counts most: a card's sides, and not the sprite on it.
        let weight = |(&average, &square): (&Quad, &Quad)| {
            [1.0 / (STEADY + total(add(square, times(average, average), -1.0)) / 4.0); 4]
        };
        let weights: Vec<Quad> = average.iter().zip(&squares).map(weight).collect();
        let weigh = |outline: &[Quad]| -> Vec<Quad> {
            outline.iter().zip(&weights).map(|(&a, &b)| times(a, b)).collect()
        };
        let norm = dot(&weigh(&average), &average);
        for (cell, is_model) in self.cells.iter_mut().zip(models) {
            let weighed = weigh(&cell.outline);
            let (own, shared) = (dot(&weighed, &cell.outline), dot(&weighed, &average));
            // A cell's own part in the average is taken out, or any cell would fit a small core.
            let part = if is_model { 1.0 / count } else { 0.0 };
            let others = norm - 2.0 * part * shared + part * part * own;
            // The floor keeps a faint pattern from fitting a bold one.
            cell.fit = (shared - part * own) / (own.max(others / 2.0) * others).max(1e-6).sqrt();
        }
        let mut fits: Vec<f32> = self.cells.iter().filter(|cell| cell.in_core).map(|cell| cell.fit).collect();
        fits.sort_by(f32::total_cmp);
        self.usual_fit = fits[fits.len() * 3 / 5].max(0.0);
    }

    /// Looks for each cell's twin among the core's tiles.
    pub fn with_twins(mut self, pyramid: &Pyramid) -> Survey {
        let colours = &pyramid.level_for(self.grid, FACE_SIDE as f32).colours;
        for cell in &mut self.cells {
            let middle = self
                .grid
                .cell(cell.place)
                .0
                .map(|axis| Axis::around(axis.middle(), axis.pitch * FACE_SHARE, 1));
            cell.face = colours.patch(Grid(middle), FACE_SIDE);
        }
        let plain = 3.0 * (FACE_SIDE as f32 * PLAIN).powi(2);
        let contrast = |cell: &Cell| distance(&cell.face, &[mean(&cell.face); FACE_SIDE * FACE_SIDE]);
        let contrasts: Vec<f32> = self.cells.iter().map(contrast).collect();
        let tiles: Vec<usize> = (0..self.cells.len())
            .filter(|&index| self.cells[index].in_core && self.cells[index].fit > 0.4 * self.usual_fit)
            .collect();
        for index in (0..self.cells.len()).filter(|&index| contrasts[index] > plain) {
            let unlikeness = |&other: &usize| {
                distance(&self.cells[index].face, &self.cells[other].face)
                    / (contrasts[index] + contrasts[other])
            };
            let nearest = tiles.iter().filter(|&&other| other != index).map(unlikeness).fold(1.0, f32::min);
            self.cells[index].twin = ramp(nearest, 0.25, 0.08);
        }
        self
    }

    /// From 0 to 1: how surely `cell` holds a tile.
    pub fn presence(&self, cell: &Cell) -> f32 {
        let fit = cell.fit / self.usual_fit.max(0.1);
        (0.8 * ramp(fit, 0.4, 0.9)).max(cell.twin * ramp(fit, 0.1, 0.4))
    }

    /// The part of the grid, with sides in these ranges, that takes in most tiles and fewest gaps.
    pub fn best_part(&self, sides: &[RangeInclusive<usize>; 2]) -> Option<Grid> {
        let [cols, rows] = self.grid.counts();
        let mut sums = vec![vec![0.0; cols + 1]; rows + 1];
        for cell in &self.cells {
            let [x, y] = cell.place;
            let worth = self.presence(cell) * (1.0 + GAP_COST) - GAP_COST;
            sums[y + 1][x + 1] = worth + sums[y][x + 1] + sums[y + 1][x] - sums[y][x];
        }
        let spans = |axis: usize| {
            let count = self.grid.0[axis].count;
            sides[axis].clone().flat_map(move |side| (side..=count).map(move |end| end - side..end))
        };
        let parts = spans(X).flat_map(|x| spans(Y).map(move |y| (x.clone(), y)));
        let (x, y) = super::best(parts, |(x, y)| {
            sums[y.end][x.end] - sums[y.start][x.end] - sums[y.end][x.start] + sums[y.start][x.start]
        })?;
        Some(Grid([self.grid.0[X].part(x), self.grid.0[Y].part(y)]))
    }

    /// The measures of `part` of the grid.
    pub fn traits(&self, part: Grid) -> Traits {
        let inside = |cell: &&Cell| part.contains(self.grid.cell(cell.place).middle());
        let cells: Vec<&Cell> = self.cells.iter().filter(inside).collect();
        let tiles: Vec<&Cell> = cells.iter().copied().filter(|cell| self.presence(cell) > 0.3).collect();
        let count = tiles.len().max(1) as f32;
        let rhythm = [X, Y].map(|axis| {
            let next = |cell: &Cell| {
                let mut place = cell.place;
                place[axis] += 1;
                cells.iter().find(|other| other.place == place)
            };
            let pairs =
                tiles.iter().filter_map(|cell| Some(likeness(&cell.outline, &next(cell)?.outline, axis)));
            let (sum, pairs) = pairs.fold((0.0, 0), |(sum, pairs), likeness| (sum + likeness, pairs + 1));
            sum / pairs.max(1) as f32
        });
        let mut average = vec![[0.0; 4]; FACE_SIDE * FACE_SIDE];
        for cell in &tiles {
            average
                .iter_mut()
                .zip(&cell.face)
                .for_each(|(sum, &sample)| *sum = add(*sum, sample, 1.0 / count));
        }
        let (mut light, mut hue) = (0.0, 0.0);
        for (&sample, &usual) in tiles.iter().flat_map(|cell| cell.face.iter().zip(&average)) {
            let step = add(sample, usual, -1.0);
            let grey = total(step) / 3.0;
            light += grey * grey;
            hue += total(times(step, step)) / 3.0 - grey * grey;
        }
        let deviation = |sum: f32| (sum.max(0.0) / (count * average.len() as f32)).sqrt();
        Traits {
            tiles: cells.iter().map(|cell| self.presence(cell)).sum(),
            cells: cells.len(),
            rhythm: rhythm[X].min(rhythm[Y]),
            twins: tiles.iter().map(|cell| cell.twin).sum::<f32>() / count,
            light_variety: deviation(light),
            hue_variety: deviation(hue),
        }
    }
}

/// The correlation of two outlines, leaving out lines along `axis`, which repeat at any pitch.
fn likeness(a: &[Quad], b: &[Quad], axis: usize) -> f32 {
    let lines = |outline: &[Quad]| {
        let mut sums = [[0.0; 4]; OUTLINE_SIDE];
        for (index, &sample) in outline.iter().enumerate() {
            let line = [index / OUTLINE_SIDE, index % OUTLINE_SIDE][axis];
            sums[line] = add(sums[line], sample, 1.0);
        }
        sums
    };
    let (a, b) = ((a, lines(a)), (b, lines(b)));
    let product = |a: (&[Quad], [Quad; OUTLINE_SIDE]), b: (&[Quad], [Quad; OUTLINE_SIDE])| {
        dot(a.0, b.0) - dot(&a.1, &b.1) / OUTLINE_SIDE as f32
    };
    2.0 * product(a, b) / (product(a, a) + product(b, b) + 1.0)
}

/// What sets a board apart from other things that repeat.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// The number of tiles, doubtful ones counting in part.
    pub tiles: f32,
    pub cells: usize,
    /// How alike the outlines of neighbours are, on the worse axis. Low at a wrong pitch.
    pub rhythm: f32,
    /// The share of tiles that have a twin. Low when cells straddle tiles, and in a gallery.
    pub twins: f32,
    /// How much tiles differ in lightness and in hue, of 255. Low in wallpaper and in text.
    pub light_variety: f32,
    pub hue_variety: f32,
}

impl Traits {
    /// Grows with the evidence for a board; only its order means anything.
    pub fn strength(&self) -> f32 {
        let worth = self.tiles * (1.0 + GAP_COST) - self.cells as f32 * GAP_COST;
        worth.max(0.0) * self.rhythm.max(0.0) * (0.3 + self.twins)
    }

    pub fn is_board(&self) -> bool {
        let varied = self.hue_variety >= 4.0 || self.light_variety >= 30.0;
        let regular = self.rhythm >= 0.45 - 0.3 * self.twins;
        varied && regular && self.tiles >= 4.5 && self.tiles >= 0.4 * self.cells as f32
    }
}

/// 0 at `from` and beyond, 1 at `to` and beyond, and a straight line between.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
