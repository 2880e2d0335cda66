//! Places where the edges repeat both across and down, with the pitch at which they do.
//!
//! Each window of a level is compared with itself at every shift. A lattice shows as a dip in the
//! difference at its pitch. Long lines and flat areas differ alike at all shifts, so they show nothing.

use super::grid::{Axis, Grid, X, Y};
use super::pyramid::{Plane, distance};
use crate::vision::cores;
use crate::vision::tuning::seeds::*;

/// The difference at each shift.
type Curve = [f32; SHIFTS];

pub struct Seed {
    /// Three cells each way, at a rough pitch and with their borders anywhere.
    pub grid: Grid,
    pub dip: f32,
}

impl Seed {
    /// Whether growing it would lead to `grid` again.
    pub fn is_part_of(&self, grid: Grid) -> bool {
        let same_pitch =
            |axis: usize| (grid.0[axis].pitch / self.grid.0[axis].pitch - 1.0).abs() < SAME_PITCH;
        grid.contains(self.grid.middle()) && same_pitch(X) && same_pitch(Y)
    }

    /// Whether it repeats only because `grid` does. It is not if that grid's cells may hold several tiles.
    pub fn is_explained_by(&self, grid: Grid) -> bool {
        grid.contains(self.grid.middle()) && self.grid.pitch() > ECHO_PITCH * grid.pitch()
    }
}

/// The seeds of one level.
pub fn seeds(edges: &Plane) -> Vec<Seed> {
    let (cols, rows) = (edges.width / BLOCK, edges.height / BLOCK);
    let curves = cores::each(&[X, Y], |&axis| pooled(&block_curves(edges, axis), cols, rows));
    let mut seeds = Vec::new();
    for (block, (along_x, along_y)) in curves[X].iter().zip(&curves[Y]).enumerate() {
        let middle = [block % cols, block / cols].map(|index| (index as f32 + 0.5) * BLOCK as f32);
        for (width, across) in dips(along_x) {
            for (height, down) in dips(along_y) {
                let aspect = (width / height).max(height / width);
                if aspect <= MAX_ASPECT && PITCHES.contains(&(width * height).sqrt()) {
                    let axis = |middle: f32, pitch: f32, len: usize| {
                        let middle = middle.min(len as f32 - 1.5 * pitch).max(1.5 * pitch);
                        Axis::around(middle * edges.scale, pitch * edges.scale, 3)
                    };
                    let grid =
                        Grid([axis(middle[X], width, edges.width), axis(middle[Y], height, edges.height)]);
                    seeds.push(Seed { grid, dip: (across * down).sqrt() / aspect });
                }
            }
        }
    }

    seeds
}

/// For each block, how the pixels half a shift before it differ from those half a shift after.
fn block_curves(edges: &Plane, axis: usize) -> Vec<Curve> {
    let (cols, rows) = (edges.width / BLOCK, edges.height / BLOCK);
    let mut curves = vec![[0.0; SHIFTS]; cols * rows];
    // An edge is two pixels thick, so every other row tells enough.
    for y in (0..rows * BLOCK).step_by(2) {
        let curves = &mut curves[y / BLOCK * cols..][..cols];
        for shift in MIN_SHIFT / 4..SHIFTS {
            // At the image's border the pair slides inwards, so that all shifts sum as many pixels.
            let before =
                |at: usize, room: usize| Some(at.saturating_sub(shift / 2).min(room.checked_sub(shift)?));
            for (col, curve) in curves.iter_mut().enumerate() {
                let x = col * BLOCK;
                let pair = match axis {
                    X => before(x, edges.width - BLOCK).map(|x| [(x, y), (x + shift, y)]),
                    _ => before(y, edges.height - 1).map(|y| [(x, y), (x, y + shift)]),
                };
                curve[shift] += pair.map_or(f32::INFINITY, |[(x, y), (u, v)]| {
                    distance(&edges.row(y)[x..x + BLOCK], &edges.row(v)[u..u + BLOCK])
                });
            }
        }
    }
    curves
}

/// The sum of the curves in the window around each block.
fn pooled(curves: &[Curve], cols: usize, rows: usize) -> Vec<Curve> {
    let pool = |curves: &[Curve], stride: usize, len: usize| -> Vec<Curve> {
        let window = |block: usize| {
            let at = block / stride % len;
            let mut sum = [0.0; SHIFTS];
            for other in at.saturating_sub(REACH)..len.min(at + REACH + 1) {
                let curve = &curves[block - at * stride + other * stride];
                sum.iter_mut().zip(curve).for_each(|(sum, value)| *sum += value);
            }
            sum
        };
        (0..curves.len()).map(window).collect()
    };
    pool(&pool(curves, 1, cols), cols, rows)
}

/// The shifts at which `curve` dips, each with the share of the usual difference that vanishes there.
fn dips(curve: &Curve) -> impl Iterator<Item = (f32, f32)> {
    (MIN_SHIFT..SHIFTS - 1).filter_map(|shift| {
        let (before, here, after) = (curve[shift - 1], curve[shift], curve[shift + 1]);
        if here >= before || here > after || after.is_infinite() {
            return None;
        }
        let between = &curve[shift / 4..shift - 1];
        let usual = between.iter().sum::<f32>() / between.len() as f32;
        let offset = (before - after) / (2.0 * (before + after - 2.0 * here));
        let bottom = here - (before - after) * offset / 4.0;
        let dip = (usual - bottom) / (usual + FAINT);
        (dip >= MIN_DIP).then_some((shift as f32 + offset, dip))
    })
}
