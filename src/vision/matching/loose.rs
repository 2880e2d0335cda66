//! Placing a loose crop: finding which part of a cell it shows, and at what scale.
//!
//! Each crop is searched for once a board, in one cell of each kind. After that it is a template
//! like any other.

use std::sync::Arc;

use image::RgbImage;

use super::fit::Fit;
use super::reference::{Backing, Reference};
use super::thumbnail::{BOXES, Sums, Thumbnail};
use super::whole::{Leeway, Whole};
use crate::vision::Rect;
use crate::vision::patch::{CELL, Patch, Pose};
use crate::vision::resample::{bounds, resample};
use crate::vision::tuning::loose::*;

/// A picture of part of a cell, at a scale that is not known.
#[derive(Clone, Debug)]
pub struct Loose {
    picture: Arc<RgbImage>,
    /// Of the greatest square in its middle.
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
struct Candidate<'a> {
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

    fn place<'a>(&self, Candidate { patch, window, .. }: Candidate<'a>) -> Option<Placement<'a>> {
        let crop = bounds(&self.picture);
        let sample = crop.w.min(crop.h) / window.width;
        let (w, h) = (sample * CELL as f32, sample * CELL as f32 / patch.aspect());
        let centred = Rect { x: (crop.w - w) / 2.0, y: (crop.h - h) / 2.0, w, h };
        let rough = Pose::new(-window.x, -window.y, 1.0).applied_to(centred);

        let first = self.reference(rough);
        let fit = Fit::new(&first, patch, Pose::CENTRED);
        let (cell, correlation) = (fit.pose.inverse().applied_to(rough), fit.correlation(|colour| colour));
        let room = cell.scaled(1.0 + 2.0 * (OVERHANG + 1.0) / CELL as f32);
        let is_there = correlation >= PRESENT && Leeway::WIDE.allows(fit.pose) && room.contains(crop);
        is_there.then_some(Placement { correlation, cell, patch })
    }

    fn placed(&self, Placement { cell, patch, .. }: Placement) -> Whole {
        // The crop lacks part of what a thumbnail shows, so the cell stands in for it.
        Whole { reference: self.reference(cell), thumbnail: Sums::of(patch).tile(Pose::CENTRED) }
    }

    /// The reference, given where the whole cell would be in the crop's pixels.
    fn reference(&self, cell: Rect) -> Reference {
        let crop = bounds(&self.picture);
        let (centre_x, centre_y) = cell.centre();
        let (across, down) = (cell.w / CELL as f32, cell.h / CELL as f32);
        Reference::new(&Patch::cut(&self.picture, cell), Backing::Card, |x, y| {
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
    let mut candidates: Vec<Vec<Candidate>> = vec![Vec::new(); crops.len()];
    let mut kinds: Vec<Thumbnail> = Vec::new();
    for &patch in cells {
        let sums = Sums::of(patch);
        let kind = sums.tile(Pose::CENTRED);
        if kinds.iter().any(|earlier| earlier.similarity(&kind) >= SAME_KIND) {
            continue;
        }
        kinds.push(kind);
        let mut best: Vec<Option<Candidate>> = vec![None; crops.len()];
        for window in windows_in_a_cell(patch.aspect()) {
            let thumbnail = sums.window(window.x, window.y, window.width, window.width * patch.aspect());
            for (crop, best) in crops.iter().zip(&mut best) {
                let similarity = crop.thumbnail.similarity(&thumbnail);
                if similarity > best.map_or(PROMISING, |best| best.similarity) {
                    *best = Some(Candidate { similarity, patch, window });
                }
            }
        }
        candidates.iter_mut().zip(best).for_each(|(all, best)| all.extend(best));
    }
    let place = |(crop, mut candidates): (&&Loose, Vec<Candidate>)| {
        candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let least = candidates.first()?.similarity - RIVAL;
        let rivals = candidates.into_iter().take(TRIES).take_while(|candidate| candidate.similarity >= least);
        let best = rivals
            .filter_map(|candidate| crop.place(candidate))
            .max_by(|a, b| a.correlation.total_cmp(&b.correlation))?;
        Some(crop.placed(best))
    };
    crops.iter().zip(candidates).map(place).collect()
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
