//! Placing a loose crop: finding which part of a cell it shows, and at what scale.
//!
//! Each crop is searched for once a board, in one cell of each kind. After that it is a template
//! like any other.

use std::sync::Arc;

use image::RgbImage;

use super::fit::Fit;
use super::leeway::Leeway;
use super::patch::{CELL, Patch, Pose};
use super::stencil::Stencil;
use super::thumbnail::{BOXES, Thumbnail, Windows};
use super::whole::Whole;
use crate::vision::Rect;
use crate::vision::resample::{bounds, resample};

/// A crop's shorter side is between these shares of a cell.
const SIDES: (f32, f32) = (0.52, 1.25);
const SIDE_STEP: f32 = 1.13;
/// Places tried are this share of the window apart.
const PLACE_STEP: f32 = 0.11;
/// Samples by which a crop may stick out of its cell.
const OVERHANG: f32 = 3.5;
/// Cells that are this similar in thumbnail are of one kind.
const SAME_KIND: f32 = 0.97;
/// A place must be this similar in thumbnail to be looked into.
const PROMISING: f32 = 0.65;
/// Kinds of cell that are looked into for each crop, if they come this near the likeliest.
const TRIES: usize = 4;
const RIVAL: f32 = 0.08;
/// A crop that fits no cell with this correlation is not on the board.
const PRESENT: f32 = 0.75;

/// A picture of part of a cell, at a scale that is not known.
#[derive(Clone, Debug)]
pub struct Loose {
    picture: Arc<RgbImage>,
    /// At the greatest square in its middle.
    thumbnail: Thumbnail,
}

/// A square window in a cell: its centre and its width, in samples.
#[derive(Clone, Copy)]
struct Window {
    x: f32,
    y: f32,
    width: f32,
}

#[derive(Clone, Copy)]
struct Sighting<'a> {
    similarity: f32,
    patch: &'a Patch,
    window: Window,
}

/// A crop fitted to a cell.
struct Placement<'a> {
    correlation: f32,
    /// Where the whole cell would be, in the crop's pixels.
    cell: Rect,
    patch: &'a Patch,
}

impl Loose {
    pub fn new(picture: Arc<RgbImage>) -> Loose {
        let Rect { w, h, .. } = bounds(&picture);
        let side = w.min(h);
        let middle = Rect { x: (w - side) / 2.0, y: (h - side) / 2.0, w: side, h: side };
        let boxes = resample(&picture, middle, BOXES, BOXES);
        Loose { thumbnail: Thumbnail::new(&boxes), picture }
    }

    fn place<'a>(&self, Sighting { patch, window, .. }: Sighting<'a>) -> Option<Placement<'a>> {
        let crop = bounds(&self.picture);
        let sample = crop.w.min(crop.h) / window.width;
        let (w, h) = (sample * CELL as f32, sample * CELL as f32 / patch.aspect);
        let centred = Rect { x: (crop.w - w) / 2.0, y: (crop.h - h) / 2.0, w, h };
        let rough = Pose::new(-window.x, -window.y, 1.0).applied_to(centred);

        let first = self.stencil(rough);
        let fit = Fit::new(&first, patch, Pose::CENTRED);
        let (cell, correlation) = (fit.pose.inverse().applied_to(rough), fit.evidence().correlation());
        let room = cell.scaled(1.0 + 2.0 * (OVERHANG + 1.0) / CELL as f32);
        let is_there = correlation >= PRESENT && Leeway::WIDE.allows(fit.pose) && room.contains(crop);
        is_there.then_some(Placement { correlation, cell, patch })
    }

    fn placed(&self, Placement { cell, patch, .. }: Placement) -> Whole {
        // The crop lacks part of whin thumbnail takes in, so the cell stands in for it.
        Whole { stencil: self.stencil(cell), thumbnail: Windows::of(patch).tile(Pose::CENTRED) }
    }

    /// The stencil, given where the whole cell would be in the crop's pixels.
    fn stencil(&self, cell: Rect) -> Stencil {
        let crop = bounds(&self.picture);
        let (centre_x, centre_y) = cell.centre();
        let (across, down) = (cell.w / CELL as f32, cell.h / CELL as f32);
        Stencil::partial(&Patch::cut(&self.picture, cell), |x, y| {
            let blurred_over = Rect {
                x: centre_x + (x - 1.0) * across,
                y: centre_y + (y - 1.0) * down,
                w: 2.0 * across,
                h: 2.0 * down,
            };
            crop.contains(blurred_over)
        })
    }
}

/// Each crop as a whole template, or `None` if no cell shows it.
pub fn place_all(crops: &[&Loose], cells: &[&Patch]) -> Vec<Option<Whole>> {
    if crops.is_empty() {
        return Vec::new();
    }
    let mut sightings: Vec<Vec<Sighting>> = vec![Vec::new(); crops.len()];
    let mut kinds: Vec<Thumbnail> = Vec::new();
    for &patch in cells {
        let windows = Windows::of(patch);
        let kind = windows.tile(Pose::CENTRED);
        if kinds.iter().any(|earlier| earlier.similarity(&kind) >= SAME_KIND) {
            continue;
        }
        kinds.push(kind);
        let mut best: Vec<Option<Sighting>> = vec![None; crops.len()];
        for window in windows_in_a_cell(patch.aspect) {
            let thumbnail = windows.thumbnail(window.x, window.y, window.width, window.width * patch.aspect);
            for (crop, best) in crops.iter().zip(&mut best) {
                let similarity = crop.thumbnail.similarity(&thumbnail);
                if similarity > best.map_or(PROMISING, |best| best.similarity) {
                    *best = Some(Sighting { similarity, patch, window });
                }
            }
        }
        sightings.iter_mut().zip(best).for_each(|(all, best)| all.extend(best));
    }
    let place = |(crop, mut sightings): (&&Loose, Vec<Sighting>)| {
        sightings.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let least = sightings.first()?.similarity - RIVAL;
        let rivals = sightings.into_iter().take(TRIES).take_while(|sighting| sighting.similarity >= least);
        let best = rivals
            .filter_map(|sighting| crop.place(sighting))
            .max_by(|a, b| a.correlation.total_cmp(&b.correlation))?;
        Some(crop.placed(best))
    };
    crops.iter().zip(sightings).map(place).collect()
}

fn windows_in_a_cell(aspect: f32) -> impl Iterator<Item = Window> {
    let places = |length: f32| {
        let step = length * PLACE_STEP;
        let steps = (((CELL as f32 - length) / 2.0 + OVERHANG / 2.0).max(0.0) / step).round() as i32;
        (-steps..=steps).map(move |place| place as f32 * step)
    };
    std::iter::successors(Some(SIDES.0), |side| Some(side * SIDE_STEP))
        .take_while(|&side| side <= SIDES.1)
        .map(move |side| side * CELL as f32 / aspect.max(1.0))
        .flat_map(move |width| {
            places(width * aspect).flat_map(move |y| places(width).map(move |x| Window { x, y, width }))
        })
}
