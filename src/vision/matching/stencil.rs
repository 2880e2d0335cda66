//! The points of a tile that are compared, and sliding them over a cell until they fit.

use super::patch::{CELL, CENTRE, MARGIN, Patch, Pose};
use crate::vision::colour::Colour;

/// Samples from the centre that count. Further out are the card's edge and the scenery in the gaps.
const REACH: f32 = 13.0;
/// Corners are cut at this sum of distances: behind round tiles they show a chequered board.
const CORNER: f32 = 21.0;
/// A `+N` badge lies right of and below this point.
const BADGE: (f32, f32) = (1.0, 6.0);
const MAX_STEPS: usize = 8;
/// A step shorter than this many samples ends the sliding.
const SETTLED: f32 = 0.06;
/// Samples that a single step may move; the slopes say nothing of what is further off.
const LONGEST_STEP: f32 = 1.5;

/// A point of a tile, in samples from its centre.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub colour: Colour,
}

/// A point with how its colour changes as it moves right and down.
#[derive(Clone, Copy, Debug)]
struct Slope {
    point: Point,
    right: Colour,
    down: Colour,
}

#[derive(Clone, Debug)]
pub struct Stencil {
    points: Vec<Point>,
    /// A quarter of the points, which is enough to slide by.
    slopes: Vec<Slope>,
}

impl Stencil {
    pub fn whole(patch: &Patch) -> Stencil {
        Stencil::partial(patch, |_, _| true)
    }

    /// Only the points for which `is_known(x, y)`.
    pub fn partial(patch: &Patch, is_known: impl Fn(f32, f32) -> bool) -> Stencil {
        let mut stencil = Stencil { points: Vec::new(), slopes: Vec::new() };
        for row in MARGIN..MARGIN + CELL {
            for col in MARGIN..MARGIN + CELL {
                let (x, y) = (col as f32 - CENTRE, row as f32 - CENTRE);
                let on_card = x.abs().max(y.abs()) <= REACH && x.abs() + y.abs() <= CORNER;
                if !on_card || (x > BADGE.0 && y > BADGE.1) || !is_known(x, y) {
                    continue;
                }
                let point = Point { x, y, colour: patch.at(col, row) };
                stencil.points.push(point);
                if row % 2 == 0 && (col + row / 2) % 2 == 0 {
                    let right = (patch.at(col + 1, row) - patch.at(col - 1, row)) * 0.5;
                    let down = (patch.at(col, row + 1) - patch.at(col, row - 1)) * 0.5;
                    stencil.slopes.push(Slope { point, right, down });
                }
            }
        }
        stencil
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// What `patch` shows under each point.
    pub fn seen(&self, patch: &Patch, pose: Pose) -> Vec<Colour> {
        self.points.iter().map(|point| under(point, patch, pose)).collect()
    }

    /// The pose near `start` in which the stencil fits best, in any light (Lucas–Kanade).
    pub fn slide(&self, patch: &Patch, start: Pose) -> Pose {
        let own = Spread::of(self.slopes.iter().map(|slope| slope.point.colour));
        let mut pose = start;
        let mut seen = Vec::with_capacity(self.slopes.len());
        for _ in 0..MAX_STEPS {
            seen.clear();
            seen.extend(self.slopes.iter().map(|slope| under(&slope.point, patch, pose)));
            let [x, y, growth] = self.step(&own, &seen).map(|step| step.clamp(-LONGEST_STEP, LONGEST_STEP));
            pose = Pose { x: pose.x + x, y: pose.y + y, zoom: pose.zoom * (1.0 + growth / REACH) };
            if x.abs().max(y.abs()).max(growth.abs()) < SETTLED {
                break;
            }
        }
        pose
    }

    /// The least-squares move right, down and outward, in samples.
    fn step(&self, own: &Spread, seen: &[Colour]) -> [f32; 3] {
        let theirs = Spread::of(seen.iter().copied());
        let gain = (own.variance / theirs.variance).sqrt();
        // The diagonal starts above zero, so that a featureless stencil stays where it is.
        let mut normal =
            [Colour::new(50.0, 0.0, 0.0), Colour::new(0.0, 50.0, 0.0), Colour::new(0.0, 0.0, 50.0)];
        let mut pull = Colour::BLACK;
        for (&Slope { point, right, down }, &seen) in self.slopes.iter().zip(seen) {
            let error = point.colour - own.mean - (seen - theirs.mean) * gain;
            // A point far off is under a pointer or an effect, and must not drag the rest.
            let weight = own.variance / (own.variance + 2.0 * error.energy());
            let (x, y) = (point.x / REACH, point.y / REACH);
            // Each `Colour` below is a plain vector of the three unknowns.
            let unknowns = |a: f32, b: f32| Colour::new(a, b, a * x + b * y) * weight;
            let across = right.dot(down);
            let (by_x, by_y) = (unknowns(right.energy(), across), unknowns(across, down.energy()));
            normal[0] += by_x;
            normal[1] += by_y;
            normal[2] += by_x * x + by_y * y;
            pull += unknowns(right.dot(error), down.dot(error));
        }
        solve(normal.map(Colour::channels), pull.channels())
    }
}

#[inline(always)]
fn under(point: &Point, patch: &Patch, pose: Pose) -> Colour {
    patch.around_centre(pose.x + pose.zoom * point.x, pose.y + pose.zoom * point.y)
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

/// Cramer's rule for a symmetric matrix; all zeros if it is singular.
fn solve(matrix: [[f32; 3]; 3], right_side: [f32; 3]) -> [f32; 3] {
    let determinant = |[a, b, c]: [[f32; 3]; 3]| {
        a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0])
            + a[2] * (b[0] * c[1] - b[1] * c[0])
    };
    let whole = determinant(matrix);
    std::array::from_fn(|unknown| {
        let mut replaced = matrix;
        replaced[unknown] = right_side;
        if whole > 0.0 { determinant(replaced) / whole } else { 0.0 }
    })
}
