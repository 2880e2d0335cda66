//! A template as the points that are compared, and sliding them over a cell until they fit.

use super::grid::{GRID, Grid, Mask, offset, points};
use crate::vision::colour::Colour;
use crate::vision::linear::solve;
use crate::vision::patch::{Patch, Pose, SIDE};
use crate::vision::tuning::reference::*;

/// Samples from the centre that count.
const REACH: f32 = GRID as f32 / 2.0;

/// A point, and how its colour changes as it moves right and down.
#[derive(Clone, Copy, Debug)]
pub struct Slope {
    pub row: usize,
    pub col: usize,
    x: f32,
    y: f32,
    colour: Colour,
    pub right: Colour,
    pub down: Colour,
}

impl Slope {
    pub fn energy(&self) -> f32 {
        (self.right * self.right + self.down * self.down).total()
    }
}

/// What lies behind a tile's sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    /// Part of the tile: its colour is the tier.
    Card,
    /// The board, which may differ from cell to cell.
    Board,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub backing: Backing,
    pub colours: Box<Grid<Colour>>,
    /// The points that are compared.
    pub counted: Mask,
    /// 1 for each of those, else 0.
    pub weights: Box<Grid<f32>>,
    /// Those that show what is behind the sprite.
    pub ground: Mask,
    /// The squared change to the next point, of the colour and of its tint.
    pub steepness: Box<Grid<[f32; 2]>>,
    /// Each point's share in what identifies the tile: the sprite's area and its lines.
    detail: Box<Grid<f32>>,
    /// A quarter of the points that count, which is enough to slide by.
    slopes: Vec<Slope>,
    /// The points that count and lie on a line.
    pub lines: Vec<Slope>,
}

impl Reference {
    /// Only the points for which `is_known(x, y)` are compared.
    pub fn new(patch: &Patch, backing: Backing, is_known: impl Fn(f32, f32) -> bool) -> Reference {
        const INSET: usize = (SIDE - GRID) / 2;
        let counted = Mask::of(|row, col| {
            let (x, y) = (offset(col), offset(row));
            x.abs() + y.abs() <= CORNER && !BADGE.iter().any(|at| x > at.0 && y > at.1) && is_known(x, y)
        });
        let mut colours = Box::new([[Colour::BLACK; GRID]; GRID]);
        let mut steepness = Box::new([[[0.0; 2]; GRID]; GRID]);
        let (mut slopes, mut lines) = (Vec::new(), Vec::new());
        for (row, col) in points() {
            let near = |right: usize, down: usize| patch.at(col + INSET + right - 1, row + INSET + down - 1);
            let colour = near(1, 1);
            let steps = [near(0, 1), near(2, 1), near(1, 0), near(1, 2)].map(|other| other - colour);
            let steepest = |part: fn(Colour) -> Colour| {
                let [left, right, up, down] = steps.map(|step| part(step).energy());
                left.max(right) + up.max(down)
            };
            colours[row][col] = colour;
            steepness[row][col] = [steepest(|step| step), steepest(Colour::tint)];
            if counted.has(row, col) {
                let (right, down) = ((steps[1] - steps[0]) * 0.5, (steps[3] - steps[2]) * 0.5);
                let slope = Slope { row, col, x: offset(col), y: offset(row), colour, right, down };
                slopes.extend((row % 2 == 0 && (col + row / 2) % 2 == 0).then_some(slope));
                lines.extend((slope.energy() > LINE * LINE).then_some(slope));
            }
        }
        let ground = ground_of(&colours, counted);
        let mut detail = Box::new([[0.0; GRID]; GRID]);
        for (row, col) in (counted - ground).points() {
            detail[row][col] = FLAT_DETAIL + steepness[row][col][0].sqrt();
        }
        let total = detail.as_flattened().iter().sum::<f32>().max(1.0);
        detail.as_flattened_mut().iter_mut().for_each(|share| *share /= total);
        let weights = Box::new(counted.weights());
        Reference { backing, colours, counted, weights, ground, steepness, detail, slopes, lines }
    }

    /// The ground within three points of the edge.
    pub fn outer_ground(&self) -> Mask {
        self.ground - self.counted.shrunk().shrunk().shrunk()
    }

    /// The share of what identifies the tile that lies in `part`.
    pub fn detail_in(&self, part: Mask) -> f32 {
        part.points().map(|(row, col)| self.detail[row][col]).sum()
    }

    /// The pose near `start` in which the `usable` points fit best, in any light (Lucas–Kanade).
    pub fn slide(&self, patch: &Patch, start: Pose, usable: Mask) -> Pose {
        let slopes: Vec<Slope> =
            self.slopes.iter().copied().filter(|slope| usable.has(slope.row, slope.col)).collect();
        let own = Spread::of(slopes.iter().map(|slope| slope.colour));
        let mut pose = start;
        let mut seen = Vec::with_capacity(slopes.len());
        for _ in 0..MAX_STEPS {
            seen.clear();
            seen.extend(slopes.iter().map(|slope| patch.under(slope.x, slope.y, pose)));
            let step = step(&slopes, &own, &seen).map(|step| step.clamp(-LONGEST_STEP, LONGEST_STEP));
            let [x, y, wider, taller] = step;
            pose = Pose {
                x: pose.x + x,
                y: pose.y + y,
                width: pose.width * (1.0 + wider / REACH),
                height: pose.height * (1.0 + taller / REACH),
            };
            if step.iter().all(|step| step.abs() < SETTLED) {
                break;
            }
        }
        pose
    }
}

/// The points that have the commonest colour of the outermost ones, and are joined to those.
fn ground_of(colours: &Grid<Colour>, counted: Mask) -> Mask {
    let rim = counted - counted.shrunk().shrunk();
    let (ground, _) =
        Colour::commonest(&rim.points().map(|(row, col)| colours[row][col]).collect::<Vec<_>>(), GROUND);
    let alike = counted & Mask::of(|row, col| colours[row][col].is_near(ground, GROUND));
    // A white belly is no part of a white card.
    (0..GRID).fold(alike & rim, |reached, _| reached.grown() & alike)
}

/// The least-squares move right, down, wider and taller, in samples at the card's edge.
fn step(slopes: &[Slope], own: &Spread, seen: &[Colour]) -> [f32; 4] {
    let theirs = Spread::of(seen.iter().copied());
    let gain = (own.variance / theirs.variance).sqrt();
    // The normal equations, each with its right side. The diagonal starts above zero, so that
    // a featureless reference stays where it is.
    let mut equations: [[f32; 5]; 4] =
        std::array::from_fn(|row| std::array::from_fn(|col| if row == col { STIFFNESS } else { 0.0 }));
    for (&Slope { x, y, colour, right, down, .. }, &seen) in slopes.iter().zip(seen) {
        let error = colour - own.mean - (seen - theirs.mean) * gain;
        // A point far off is under a pointer or an effect, and must not drag the rest.
        let weight = own.variance / (own.variance + 4.0 * error.energy());
        let (x, y) = (x / REACH, y / REACH);
        let terms = |slope: Colour| {
            let (a, b) = (slope.dot(right), slope.dot(down));
            [a, b, a * x, b * y, slope.dot(error)]
        };
        let (by_x, by_y) = (terms(right), terms(down));
        for (equation, (terms, factor)) in
            equations.iter_mut().zip([(by_x, 1.0), (by_y, 1.0), (by_x, x), (by_y, y)])
        {
            equation.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor * weight);
        }
    }
    solve(equations.map(|row| [row[0], row[1], row[2], row[3]]), equations.map(|row| row[4]))
}

struct Spread {
    mean: Colour,
    /// Never zero.
    variance: f32,
}

impl Spread {
    fn of(colours: impl ExactSizeIterator<Item = Colour> + Clone) -> Spread {
        let count = colours.len().max(1) as f32;
        let mean = colours.clone().sum::<Colour>() / count;
        let squares: Colour = colours.map(|colour| (colour - mean) * (colour - mean)).sum();
        Spread { mean, variance: squares.total() / count + 1.0 }
    }
}
