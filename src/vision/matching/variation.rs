//! Ways in which an uncovered tile may differ from its template: a swaying sprite, another
//! backdrop, another resolution.

use super::grid::{GRID, Grid, offset, points};
use super::patch::{Patch, Pose};
use crate::vision::colour::Colour;

/// Points across a part of a sprite that moves as one, and how many samples it may move: what the
/// copies of one creature in the real screenshot need.
const LIMB: usize = 7;
const LIMB_REACH: f32 = 1.3;
/// A point is the board behind a tile if it is this near the corners' colour, and not if it is that far.
const GROUND: (f32, f32) = (18.0, 45.0);
/// The most levels by which scenery that shows through a board changes it.
const SHOWING_THROUGH: f32 = 70.0;

/// The template with the board around its sprite in the shades that the cell has there.
pub fn on_other_ground(expected: &Grid<Colour>, seen: &Grid<Colour>, weights: &Grid<f32>) -> Grid<Colour> {
    /// Keeps a quarter that shows little of the board near the shade of the others.
    const SHARED: f32 = 0.05;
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

/// As it would look at half the resolution. Tints spread further, as JPEG and video store fewer.
pub fn softened(colours: &Grid<Colour>) -> Grid<Colour> {
    let blurred = |grid: &Grid<Colour>| {
        let across = |grid: &Grid<Colour>| -> Grid<Colour> {
            let at = |row: usize, col: usize| {
                (grid[row][col.saturating_sub(1)] + grid[row][(col + 1).min(GRID - 1)]) * 0.25
                    + grid[row][col] * 0.5
            };
            // Turned over, so that doing this twice does both directions.
            std::array::from_fn(|col| std::array::from_fn(|row| at(row, col)))
        };
        across(&across(grid))
    };
    let mut once = blurred(colours);
    let thrice = blurred(&blurred(&once));
    points().for_each(|(row, col)| once[row][col] += thrice[row][col].tint() - once[row][col].tint());
    once
}

/// The cell with each part slid a little by itself. The real game's sprites nod and sway.
pub fn with_limbs_moved_back(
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
