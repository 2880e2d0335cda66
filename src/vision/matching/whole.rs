//! A template that shows one whole cell, and where in a cell it may lie.

use super::reference::{Backing, Reference};
use super::thumbnail::{Sums, Thumbnail};
use crate::vision::patch::{Patch, Pose};
use crate::vision::tuning::whole::*;

/// A picture of exactly one cell.
#[derive(Clone, Debug)]
pub struct Whole {
    pub(super) reference: Reference,
    pub(super) thumbnail: Thumbnail,
}

impl Whole {
    pub fn new(patch: &Patch, backing: Backing) -> Whole {
        let reference = Reference::new(patch, backing, |_, _| true);
        Whole { reference, thumbnail: Sums::of(patch).tile(Pose::CENTRED) }
    }
}

/// How far from the middle of its cell, and from its taught size, a tile may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leeway {
    /// In samples.
    shift: f32,
    zoom: f32,
    /// The shifts and the sizes from which sliding may start.
    starts: (&'static [f32], &'static [f32]),
}

impl Leeway {
    /// For a board at rest. Further off, a card is falling, lifted or being dragged.
    pub const AT_REST: Leeway = Leeway { shift: 4.2, zoom: 1.07, starts: (&[0.0, -2.5, 2.5], &[1.0]) };
    /// For a tile that stays in the middle of its cell, but swells or shrinks to draw the eye.
    pub(super) const PULSING: Leeway = Leeway { shift: 3.0, zoom: 1.3, starts: (&[0.0], &[1.0, 1.15, 0.87]) };
    /// For a rectangle that is only roughly right.
    pub const WIDE: Leeway =
        Leeway { shift: 8.5, zoom: 1.25, starts: (&[0.0, -4.5, 4.5], &[1.0, 0.87, 1.15]) };

    pub(super) fn allows(self, pose: Pose) -> bool {
        let factor = |ratio: f32| ratio.max(ratio.recip());
        pose.x.abs().max(pose.y.abs()) <= self.shift
            && factor(pose.width * pose.height) <= self.zoom * self.zoom
            && factor(pose.width / pose.height) <= SQUASH
    }

    pub(super) fn starting_poses(self) -> impl Iterator<Item = Pose> {
        let (shifts, zooms) = self.starts;
        zooms.iter().flat_map(move |&zoom| {
            shifts.iter().flat_map(move |&y| shifts.iter().map(move |&x| Pose::new(x, y, zoom)))
        })
    }
}
