//! The squares of a board where the scenery shows through.
//!
//! That a cell is unlike the tiles does not make it a hole: it may be a stone, a rare tile, or under
//! an effect. A hole also has no outline, and has the colours that show between the tiles near it, or
//! just off the board.

use image::RgbImage;

use super::grid::{Grid, X, Y};
use super::survey::Survey;
use crate::game::Square;

/// A cell that may hold a tile more surely than this is no hole. Where tiles have frames, the lack
/// of an outline is telling enough to overrule a stray twin in the scenery.
const MAX_PRESENCE: f32 = 0.05;
const MAX_PRESENCE_IF_FRAMED: f32 = 0.6;
/// The samples across the middle of a cell, which spans this share of it.
const SIDE: usize = 7;
const MIDDLE: f32 = 0.7;
/// Two colours this close, of 255 in every channel, are the same scenery.
const SAME: u8 = 18;
/// The share of a hole that must be scenery.
const MIN_SCENERY: f32 = 0.7;
/// The ways out of a cell that are tried, the samples along each, and how many must be clear in a hole.
const RAYS: usize = 16;
const RAY_STEPS: usize = 24;
const MIN_CLEAR_RAYS: usize = 4;
/// How far past a cell its surroundings are sampled, in cells. An effect may spill over the nearest.
const REACHES: [f32; 6] = [0.2, 0.3, 0.4, 0.55, 0.7, 0.85];

/// `survey` covers the board and no more.
pub fn holes(image: &RgbImage, survey: &Survey, framed: bool) -> Vec<Square> {
    let board = survey.grid;
    let is_hole = |place: [usize; 2]| {
        let scenery: Vec<[u8; 3]> =
            surroundings(survey, place).filter_map(|point| colour(image, board, point)).collect();
        let is_scenery = |inner: &[u8; 3]| scenery.iter().any(|&outer| is_same(*inner, outer));
        let spread = |step: usize| 0.5 + MIDDLE * (step as f32 / (SIDE - 1) as f32 - 0.5);
        let middle = (0..SIDE * SIDE)
            .map(|index| [place[X] as f32 + spread(index % SIDE), place[Y] as f32 + spread(index / SIDE)]);
        let matching = middle.filter_map(|point| colour(image, board, point)).filter(is_scenery).count();
        matching as f32 >= MIN_SCENERY * (SIDE * SIDE) as f32
    };
    let most = if framed { MAX_PRESENCE_IF_FRAMED } else { MAX_PRESENCE };
    let empty = survey.cells.iter().filter(|cell| cell.presence < most).map(|cell| cell.place);
    empty
        .filter(|&place| is_hole(place) && is_unbounded(image, board, place))
        .map(|[col, row]| Square::new(row, col))
        .collect()
}

/// Whether many ways lead from a cell's middle to its border without crossing an outline.
fn is_unbounded(image: &RgbImage, board: Grid, place: [usize; 2]) -> bool {
    let is_clear = |ray: &usize| {
        let (down, across) = (std::f32::consts::TAU * *ray as f32 / RAYS as f32).sin_cos();
        let reach = 0.49 / across.abs().max(down.abs());
        let point = |step: usize| {
            let out = reach * step as f32 / RAY_STEPS as f32;
            [place[X] as f32 + 0.5 + across * out, place[Y] as f32 + 0.5 + down * out]
        };
        let colours: Vec<_> =
            (RAY_STEPS / 3..=RAY_STEPS).filter_map(|step| colour(image, board, point(step))).collect();
        colours.windows(3).all(|near| is_same(near[0], near[1]) && is_same(near[0], near[2]))
    };
    (0..RAYS).filter(is_clear).count() >= MIN_CLEAR_RAYS
}

fn is_same(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= SAME)
}

/// Points near a cell, in cells from the board's corner, that no tile covers and no effect on the
/// cell is likely to: on the lines between tiles, and off the board.
fn surroundings(survey: &Survey, place: [usize; 2]) -> impl Iterator<Item = [f32; 2]> {
    let [cols, rows] = survey.grid.counts();
    let cell_at = move |[x, y]: [f32; 2]| {
        let inside = (0.0..cols as f32).contains(&x) && (0.0..rows as f32).contains(&y);
        inside.then(|| &survey.cells[y as usize * cols + x as usize])
    };
    let is_open = move |point: [f32; 2], axis: usize, on_line: bool| {
        let beside = |offset: f32| {
            let mut point = point;
            point[1 - axis] += offset;
            cell_at(point).is_some_and(|cell| cell.is_tile())
        };
        cell_at(point).is_none() || on_line && (beside(-0.5) || beside(0.5))
    };
    let outwards = REACHES.into_iter().flat_map(|reach| [-reach, 1.0 + reach]);
    outwards.flat_map(move |along| {
        (0..=SIDE).flat_map(move |step| {
            [X, Y].into_iter().filter_map(move |axis| {
                let mut point = place.map(|at| at as f32);
                point[axis] += along;
                point[1 - axis] += step as f32 / SIDE as f32;
                is_open(point, axis, step % SIDE == 0).then_some(point)
            })
        })
    })
}

fn colour(image: &RgbImage, board: Grid, point: [f32; 2]) -> Option<[u8; 3]> {
    let [x, y] = [X, Y].map(|axis| board.0[axis].at(point[axis]));
    image.get_pixel_checked(x as u32, y as u32).filter(|_| x >= 0.0 && y >= 0.0).map(|pixel| pixel.0)
}
