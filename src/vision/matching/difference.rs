//! How far what a cell shows differs from what a template expects.
//!
//! Two creatures of one size and colour differ little in tone but much in their lines, so the worse of those counts.

use super::grid::{GRID, Grid};
use crate::vision::colour::Colour;
use crate::vision::rule::Rule;
pub use crate::vision::tuning::SAME;
use crate::vision::tuning::differences::*;

/// The error as a share of the tiles' own contrast: 0 for equal, about 1 for unrelated.
pub fn difference(expected: &Grid<Colour>, seen: &Grid<Colour>, weights: &Grid<f32>) -> f32 {
    let tones = Moments::of(expected, seen, weights, |colour| colour);
    let gain = tones.gain();
    let shift = tones.shift - tones.level();
    let tone = ((tones.error(gain) + shift.energy()) / (tones.contrast() + NOISE.0)).sqrt();
    if tone > 2.0 * SAME {
        return tone;
    }
    tone.max(Rule::Lines.weight(LINES) * line_error(expected, seen, weights, gain))
}

/// `expected` with the contrast and the level that `seen` has, as far as one tile may shimmer.
pub fn shimmering(expected: &Grid<Colour>, seen: &Grid<Colour>, weights: &Grid<f32>) -> Grid<Colour> {
    let tones = Moments::of(expected, seen, weights, |colour| colour);
    let (gain, level) = (tones.gain(), tones.mean + tones.level());
    expected.map(|line| line.map(|colour| (colour - tones.mean) * gain + level))
}

/// How alike the two are in shape, by this `part` of their colours: up to 1.
pub fn correlation(
    a: &Grid<Colour>,
    b: &Grid<Colour>,
    weights: &Grid<f32>,
    part: impl Fn(Colour) -> Colour,
) -> f32 {
    let Moments { variances: [ours, theirs], covariance, .. } = Moments::of(a, b, weights, part);
    covariance / (ours * theirs).max(1.0).sqrt()
}

struct Moments {
    /// Of what is expected.
    mean: Colour,
    /// The mean of what is seen, less the mean of what is expected.
    shift: Colour,
    /// Of what is expected, and of what is seen.
    variances: [f32; 2],
    covariance: f32,
}

impl Moments {
    fn of(
        expected: &Grid<Colour>,
        seen: &Grid<Colour>,
        weights: &Grid<f32>,
        part: impl Fn(Colour) -> Colour,
    ) -> Moments {
        let mut count = f32::EPSILON;
        let [mut our_sum, mut their_sum, mut our_squares, mut their_squares, mut products] =
            [Colour::BLACK; 5];
        let pairs = expected.as_flattened().iter().zip(seen.as_flattened());
        for ((&ours, &theirs), &weight) in pairs.zip(weights.as_flattened()) {
            let (ours, theirs) = (part(ours) * weight, part(theirs) * weight);
            count += weight;
            our_sum += ours;
            their_sum += theirs;
            our_squares += ours * ours;
            their_squares += theirs * theirs;
            products += ours * theirs;
        }
        let (ours, theirs) = (our_sum / count, their_sum / count);
        Moments {
            mean: ours,
            shift: theirs - ours,
            variances: [
                our_squares.total() / count - ours.energy(),
                their_squares.total() / count - theirs.energy(),
            ],
            covariance: products.total() / count - ours.dot(theirs),
        }
    }

    fn gain(&self) -> f32 {
        (self.covariance / self.variances[0].max(1.0)).clamp(1.0 - SHIMMER.0, 1.0 + SHIMMER.0)
    }

    fn level(&self) -> Colour {
        Colour::grey((self.shift.total() / 3.0).clamp(-SHIMMER.1, SHIMMER.1))
    }

    fn contrast(&self) -> f32 {
        (self.variances[0] + self.variances[1]) / 2.0
    }

    /// The mean squared error about the means, with what is expected multiplied by `gain`.
    fn error(&self, gain: f32) -> f32 {
        (self.variances[1] - 2.0 * gain * self.covariance + gain * gain * self.variances[0]).max(0.0)
    }
}

/// The error in the steps between neighbouring points, as a share of the steps themselves.
fn line_error(expected: &Grid<Colour>, seen: &Grid<Colour>, weights: &Grid<f32>, gain: f32) -> f32 {
    let (mut error, mut energy, mut count) = (Colour::BLACK, Colour::BLACK, f32::EPSILON);
    for row in 0..GRID - 1 {
        for col in 0..GRID - 1 {
            for (other_row, other_col) in [(row, col + 1), (row + 1, col)] {
                let weight = weights[row][col] * weights[other_row][other_col];
                let ours = (expected[other_row][other_col] - expected[row][col]) * (weight * gain);
                let theirs = (seen[other_row][other_col] - seen[row][col]) * weight;
                error += (ours - theirs) * (ours - theirs);
                energy += ours * ours + theirs * theirs;
                count += weight;
            }
        }
    }
    (error.total() / (energy.total() / 2.0 + count * NOISE.1)).sqrt()
}
