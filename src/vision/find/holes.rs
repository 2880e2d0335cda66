//! The squares of a board where the scenery shows through.
//!
//! That a cell is unlike the tiles does not make it a hole: it may be a stone, a rare tile, or under
//! an effect. A hole also has the colours that show between the tiles near it, or just off the board.
//! And either nothing in it has an outline, or it is part of a notch in the board's side.

use image::RgbImage;

use super::grid::{X, Y};
use super::occupancy::{Cell, Occupancy};
use crate::game::Square;
use crate::vision::tuning::holes::*;

/// A column and a row.
type Place = [usize; 2];

/// `occupancy` covers the board and no more.
pub fn holes(image: &RgbImage, occupancy: &Occupancy, framed: bool) -> Vec<Square> {
    let board = Board { image, occupancy };
    let doubtful = || occupancy.cells.iter().filter(|cell| cell.presence < MAX_PRESENCE);
    let bare: Vec<Place> = doubtful()
        .map(|cell| cell.place)
        .filter(|&place| board.ground_corners(place) < GROUND_CORNERS)
        .collect();
    let square = |place: &Place| Square::new(place[Y], place[X]);
    let squares: Vec<Square> = bare.iter().map(square).collect();
    let group =
        |place| joined_to(square(&place), &squares).iter().map(|it| [it.col, it.row]).collect::<Vec<_>>();
    let is_hole = |&&Cell { place, presence, .. }: &&Cell| {
        // Between gems the ground is the scenery, but a card's ground is the card.
        let is_empty = if framed { bare.contains(&place) } else { presence < MAX_PRESENCE_AMONG_GEMS };
        let is_blank = is_empty && board.scenery(place) >= MIN_SCENERY && board.is_unbounded(place);
        is_blank || (bare.contains(&place) && board.is_notch(&group(place), &bare))
    };
    doubtful().filter(is_hole).map(|cell| square(&cell.place)).collect()
}

/// `start`, and the `places` that can be reached from it side by side.
pub fn joined_to(start: Square, places: &[Square]) -> Vec<Square> {
    let touch = |a: &Square, b: &Square| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 1;
    let mut group = vec![start];
    while let Some(&next) =
        places.iter().find(|place| !group.contains(place) && group.iter().any(|member| touch(member, place)))
    {
        group.push(next);
    }
    group
}

struct Board<'a> {
    image: &'a RgbImage,
    occupancy: &'a Occupancy,
}

impl Board<'_> {
    /// Whether `group`, among the `bare` cells, is cut out of the board's side. Scenery may be busy
    /// there, so it counts that levels are mostly symmetric, as rare tiles and effects are not.
    fn is_notch(&self, group: &[Place], bare: &[Place]) -> bool {
        let counts = self.occupancy.grid.counts();
        let reaches =
            |axis: usize| [0, counts[axis] - 1].map(|end| group.iter().any(|place| place[axis] == end));
        // What runs from side to side is more likely a banner.
        if [X, Y].map(reaches) == [[false; 2]; 2] || [X, Y].map(reaches).contains(&[true; 2]) {
            return false;
        }
        // One cell in the middle of a side says too little: two effects may mirror each other.
        if group.len() == 1 && [X, Y].map(reaches).contains(&[false; 2]) {
            return false;
        }
        let is_mirrored = |axis: usize| {
            group.iter().all(|&(mut image)| {
                image[axis] = counts[axis] - 1 - image[axis];
                bare.contains(&image) && !group.contains(&image)
            })
        };
        let scenery = group.iter().map(|&place| self.scenery(place)).fold(0.0, f32::max);
        (is_mirrored(X) || is_mirrored(Y)) && scenery >= MIN_SCENERY_IF_MIRRORED
    }

    /// How many of a cell's corners look as that corner of some tile does.
    fn ground_corners(&self, place: Place) -> usize {
        let is_ground = |far: &[bool; 2]| {
            let colours = |place: Place| {
                CORNER.map(|inset| {
                    self.colour([X, Y].map(|axis| {
                        place[axis] as f32 + if far[axis] { 1.0 - inset[axis] } else { inset[axis] }
                    }))
                })
            };
            let ours = colours(place);
            let mut tiles = self.occupancy.cells.iter().filter(|cell| cell.is_tile() && cell.place != place);
            tiles.any(|tile| {
                ours.iter().zip(colours(tile.place)).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| is_same(a, b)))
            })
        };
        [[false, false], [true, false], [false, true], [true, true]].into_iter().filter(is_ground).count()
    }

    /// The share of a cell's middle that has the colours of its surroundings.
    fn scenery(&self, place: Place) -> f32 {
        let scenery: Vec<[u8; 3]> = self.surroundings(place).filter_map(|point| self.colour(point)).collect();
        let is_scenery = |inner: &[u8; 3]| scenery.iter().any(|&outer| is_same(*inner, outer));
        let spread = |step: usize| 0.5 + MIDDLE * (step as f32 / (SIDE - 1) as f32 - 0.5);
        let middle = (0..SIDE * SIDE)
            .map(|index| [place[X] as f32 + spread(index % SIDE), place[Y] as f32 + spread(index / SIDE)]);
        middle.filter_map(|point| self.colour(point)).filter(is_scenery).count() as f32 / (SIDE * SIDE) as f32
    }

    /// Whether many ways lead from a cell's middle to its border without crossing an outline. One must
    /// lead to a corner: an effect that covers those spoils the neighbours too, and so is noticed.
    fn is_unbounded(&self, place: Place) -> bool {
        let is_clear = |ray: &usize| {
            let (down, across) = (std::f32::consts::TAU * *ray as f32 / RAYS as f32).sin_cos();
            let reach = 0.49 / across.abs().max(down.abs());
            let point = |step: usize| {
                let out = reach * step as f32 / RAY_STEPS as f32;
                [place[X] as f32 + 0.5 + across * out, place[Y] as f32 + 0.5 + down * out]
            };
            let colours: Vec<_> =
                (RAY_STEPS / 3..=RAY_STEPS).filter_map(|step| self.colour(point(step))).collect();
            colours.windows(3).all(|near| is_same(near[0], near[1]) && is_same(near[0], near[2]))
        };
        let mut diagonals = (RAYS / 8..RAYS).step_by(RAYS / 4);
        (0..RAYS).filter(is_clear).count() >= MIN_CLEAR_RAYS && diagonals.any(|ray| is_clear(&ray))
    }

    /// Points near a cell that no tile covers and no effect on the cell is likely to: on the lines
    /// between tiles, and off the board.
    fn surroundings(&self, place: Place) -> impl Iterator<Item = [f32; 2]> {
        let occupancy = self.occupancy;
        let [cols, rows] = occupancy.grid.counts();
        let cell_at = move |[x, y]: [f32; 2]| {
            let inside = (0.0..cols as f32).contains(&x) && (0.0..rows as f32).contains(&y);
            inside.then(|| &occupancy.cells[y as usize * cols + x as usize])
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

    /// At a point in cells from the board's corner.
    fn colour(&self, point: [f32; 2]) -> Option<[u8; 3]> {
        let [x, y] = [X, Y].map(|axis| self.occupancy.grid.0[axis].at(point[axis]));
        let pixel = self.image.get_pixel_checked(x as u32, y as u32);
        pixel.filter(|_| x >= 0.0 && y >= 0.0).map(|pixel| pixel.0)
    }
}

fn is_same(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= SAME)
}
