//! The points of a tile that are compared, and sliding them over a cell until they fit.

use super::patch::{Patch, Pose, SIDE};
use crate::vision::colour::Colour;

/// Samples from the centre that count. Further out are the card's edge and the scenery in the gaps.
const REACH: f32 = 13.0;
/// Corners are cut at this sum of distances: behind round tiles they show a chequered board.
const CORNER: f32 = 21.0;
/// A badge, wide or tall, lies right of and below one of these points.
const BADGE: [(f32, f32); 2] = [(1.0, 6.0), (4.0, 3.0)];
const MAX_STEPS: usize = 8;
/// A step shorter than this many samples ends the sliding.
const SETTLED: f32 = 0.06;
/// Samples that a single step may move; the slopes say nothing of what is further off.
const LONGEST_STEP: f32 = 1.5;
const STIFFNESS: f32 = 50.0;

/// Points across the square that is compared.
pub const GRID: usize = 2 * REACH as usize;

/// Something for each point of the square, by row and column.
pub type Grid<T> = [[T; GRID]; GRID];

/// How many samples from the tile's centre a row or column of the square is.
#[inline(always)]
pub fn offset(index: usize) -> f32 {
    index as f32 - (GRID - 1) as f32 / 2.0
}

/// A point, and how its colour changes as it moves right and down.
#[derive(Clone, Copy, Debug)]
struct Slope {
    x: f32,
    y: f32,
    colour: Colour,
    right: Colour,
    down: Colour,
}

/// What lies behind a tile's sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    /// Part of the tile, as a card whose colour is its tier.
    Own,
    /// The board, which may differ from cell to cell.
    Board,
}

#[derive(Clone, Debug)]
pub struct Stencil {
    pub backing: Backing,
    pub colours: Box<Grid<Colour>>,
    /// 1 for a point that counts, else 0.
    pub weights: Box<Grid<f32>>,
    /// A quarter of the points that count, which is enough to slide by.
    slopes: Vec<Slope>,
}

impl Stencil {
    pub fn whole(patch: &Patch, backing: Backing) -> Stencil {
        Stencil { backing, ..Stencil::partial(patch, |_, _| true) }
    }

    /// Only the points for which `is_known(x, y)`.
    pub fn partial(patch: &Patch, is_known: impl Fn(f32, f32) -> bool) -> Stencil {
        const INSET: usize = (SIDE - GRID) / 2;
        let (mut colours, mut weights) =
            (Box::new([[Colour::BLACK; GRID]; GRID]), Box::new([[0.0; GRID]; GRID]));
        let mut slopes = Vec::new();
        for (row, col) in points() {
            let (x, y) = (offset(col), offset(row));
            let near = |right: usize, down: usize| patch.at(col + INSET + right - 1, row + INSET + down - 1);
            colours[row][col] = near(1, 1);
            if x.abs() + y.abs() > CORNER
                || BADGE.iter().any(|corner| x > corner.0 && y > corner.1)
                || !is_known(x, y)
            {
                continue;
            }
            weights[row][col] = 1.0;
            if row % 2 == 0 && (col + row / 2) % 2 == 0 {
                let (right, down) = ((near(2, 1) - near(0, 1)) * 0.5, (near(1, 2) - near(1, 0)) * 0.5);
                slopes.push(Slope { x, y, colour: near(1, 1), right, down });
            }
        }
        Stencil { backing: Backing::Own, colours, weights, slopes }
    }

    /// The pose near `start` in which the stencil fits best, in any light (Lucas–Kanade).
    pub fn slide(&self, patch: &Patch, start: Pose) -> Pose {
        let own = Spread::of(self.slopes.iter().map(|slope| slope.colour));
        let mut pose = start;
        let mut seen = Vec::with_capacity(self.slopes.len());
        for _ in 0..MAX_STEPS {
            seen.clear();
            seen.extend(self.slopes.iter().map(|slope| patch.under(slope.x, slope.y, pose)));
            let step = self.step(&own, &seen).map(|step| step.clamp(-LONGEST_STEP, LONGEST_STEP));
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

    /// The least-squares move right, down, wider and taller, in samples at the card's edge.
    fn step(&self, own: &Spread, seen: &[Colour]) -> [f32; 4] {
        let theirs = Spread::of(seen.iter().copied());
        let gain = (own.variance / theirs.variance).sqrt();
        // The normal equations, each with its right side. The diagonal starts above zero, so that
        // a featureless stencil stays where it is.
        let mut equations: [[f32; 5]; 4] =
            std::array::from_fn(|row| std::array::from_fn(|col| if row == col { STIFFNESS } else { 0.0 }));
        for (&Slope { x, y, colour, right, down }, &seen) in self.slopes.iter().zip(seen) {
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
        solve(equations)
    }
}

/// Every row and column of the square.
pub fn points() -> impl Iterator<Item = (usize, usize)> {
    (0..GRID).flat_map(|row| (0..GRID).map(move |col| (row, col)))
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

/// Gauss–Jordan elimination. A positive definite matrix needs no pivoting.
fn solve(mut equations: [[f32; 5]; 4]) -> [f32; 4] {
    for unknown in 0..4 {
        let pivot = equations[unknown].map(|term| term / equations[unknown][unknown]);
        equations = equations.map(|row| std::array::from_fn(|col| row[col] - row[unknown] * pivot[col]));
        equations[unknown] = pivot;
    }
    equations.map(|row| if row[4].is_finite() { row[4] } else { 0.0 })
}
