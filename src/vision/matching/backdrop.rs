//! Behind a tile that is no card is the board, whose colour differs from level to level.

use super::grid::{GRID, Grid, points};
use crate::vision::colour::Colour;
use crate::vision::tuning::backdrop::*;

/// The template with the board around its sprite in the shades that the cell has there.
pub fn on_other_ground(expected: &Grid<Colour>, seen: &Grid<Colour>, weights: &Grid<f32>) -> Grid<Colour> {
    let corners = [(0, 0), (0, GRID - 1), (GRID - 1, 0), (GRID - 1, GRID - 1)];
    let is_ground = |row: usize, col: usize| {
        let apart = corners.map(|corner| (expected[row][col] - expected[corner.0][corner.1]).energy());
        let nearest = apart.into_iter().fold(f32::MAX, f32::min).sqrt();
        ((GROUND.1 - nearest) / (GROUND.1 - GROUND.0)).clamp(0.0, 1.0)
    };
    let nearness = |row: usize, col: usize| {
        let along = |from: usize, to: usize| 1.0 - from.abs_diff(to) as f32 / (GRID - 1) as f32;
        corners.map(|corner| along(corner.0, row) * along(corner.1, col))
    };
    let mut sums = [(Colour::BLACK, f32::EPSILON); 4];
    for (row, col) in points() {
        let counts = weights[row][col] * is_ground(row, col);
        for ((sum, count), near) in sums.iter_mut().zip(nearness(row, col)) {
            *sum += (seen[row][col] - expected[row][col]) * (counts * (near * near + SHARED));
            *count += counts * (near * near + SHARED);
        }
    }
    let limit = Colour::grey(SHOWING_THROUGH);
    let shifts = sums.map(|(sum, count)| (sum / count).zip(limit, |shift, most| shift.clamp(-most, most)));
    let mut shaded = *expected;
    for (row, col) in points() {
        let shift: Colour =
            shifts.into_iter().zip(nearness(row, col)).map(|(shift, near)| shift * near).sum();
        shaded[row][col] += shift * is_ground(row, col);
    }
    shaded
}
