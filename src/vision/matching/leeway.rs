//! How far a tile may be from where it is expected.

use super::patch::Pose;

/// The most that a breathing sprite changes its width against its height.
const SQUASH: f32 = 1.16;

/// How far from the middle of its cell, and from its taught size, a tile may be.
#[derive(Clone, Copy, Debug)]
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
