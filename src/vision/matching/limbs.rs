//! The real game's sprites nod and sway, so each part of a cell may be slid a little by itself.

use super::grid::{GRID, Grid, offset};
use crate::vision::colour::Colour;
use crate::vision::patch::{Patch, Pose};
use crate::vision::tuning::limbs::*;

pub fn moved_back(
    expected: &Grid<Colour>,
    seen: &Grid<Colour>,
    weights: &Grid<f32>,
    patch: &Patch,
    pose: Pose,
) -> Grid<Colour> {
    let mut seen = *seen;
    let spans = || (0..GRID).step_by(LIMB).map(|start| start..(start + LIMB).min(GRID));
    for (rows, cols) in spans().flat_map(|rows| spans().map(move |cols| (rows.clone(), cols))) {
        let limb = || rows.clone().flat_map(|row| cols.clone().map(move |col| (row, col)));
        let (mut x, mut y) = (0.0, 0.0);
        for _ in 0..2 {
            let (right, down) =
                limb_step(expected, &seen, limb().filter(|&(row, col)| weights[row][col] > 0.0));
            (x, y) = ((x + right).clamp(-LIMB_REACH, LIMB_REACH), (y + down).clamp(-LIMB_REACH, LIMB_REACH));
            limb()
                .for_each(|(row, col)| seen[row][col] = patch.under(offset(col) + x, offset(row) + y, pose));
        }
    }
    seen
}

/// The least-squares move of some points, right and down.
fn limb_step(
    expected: &Grid<Colour>,
    seen: &Grid<Colour>,
    limb: impl Iterator<Item = (usize, usize)>,
) -> (f32, f32) {
    /// Keeps a featureless part where it is.
    const STIFFNESS: f32 = 500.0;
    let mut sums = [Colour::BLACK; 5];
    for (row, col) in limb {
        let right = (expected[row][(col + 1).min(GRID - 1)] - expected[row][col.saturating_sub(1)]) * 0.5;
        let down = (expected[(row + 1).min(GRID - 1)][col] - expected[row.saturating_sub(1)][col]) * 0.5;
        let error = expected[row][col] - seen[row][col];
        let terms = [right * right, right * down, down * down, right * error, down * error];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let [xx, xy, yy, pull_x, pull_y] = sums.map(Colour::total);
    let (xx, yy) = (xx + STIFFNESS, yy + STIFFNESS);
    let determinant = xx * yy - xy * xy;
    ((yy * pull_x - xy * pull_y) / determinant, (xx * pull_y - xy * pull_x) / determinant)
}
