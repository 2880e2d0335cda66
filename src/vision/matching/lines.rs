//! How much of a template's line drawing a cell shows. A line keeps its direction under a veil, in
//! another light and between the strokes of a cover, where few of its colours survive.

use super::grid::offset;
use super::reference::Reference;
use crate::vision::colour::Colour;
use crate::vision::patch::{Between, CENTRE, Patch, Pose, SIDE, interpolate};
use crate::vision::tuning::lines::*;

type Table = Box<[[Colour; SIDE]; SIDE]>;

/// How a cell's colour changes to the right and downward, at each sample.
pub struct Lines {
    right: Table,
    down: Table,
}

impl Lines {
    pub fn of(patch: &Patch) -> Lines {
        let [mut right, mut down]: [Table; 2] = [(); 2].map(|()| Box::new([[Colour::BLACK; SIDE]; SIDE]));
        for y in 1..SIDE - 1 {
            for x in 1..SIDE - 1 {
                right[y][x] = (patch.at(x + 1, y) - patch.at(x - 1, y)) * 0.5;
                down[y][x] = (patch.at(x, y + 1) - patch.at(x, y - 1)) * 0.5;
            }
        }
        Lines { right, down }
    }

    /// The greatest share of the reference's lines that the cell shows, and the pose in which it does.
    pub fn shown(&self, reference: &Reference) -> (f32, Pose) {
        let best = |around: Pose, reach: i8, step: f32, every: usize| {
            let shifts = || (-reach..=reach).map(move |count| f32::from(count) * step);
            let poses =
                shifts().flat_map(|y| shifts().map(move |x| Pose::new(around.x + x, around.y + y, 1.0)));
            let shares = poses.map(|pose| (self.shown_at(reference, pose, every), pose));
            shares.fold((0.0, around), |best, next| if next.0 > best.0 { next } else { best })
        };
        best(best(Pose::CENTRED, REACH, 1.0, QUICK).1, 1, 0.5, 1)
    }

    pub fn shown_at(&self, reference: &Reference, pose: Pose, every: usize) -> f32 {
        let mut shown = 0;
        for line in reference.lines.iter().step_by(every) {
            let x = Between::at(CENTRE + pose.x + pose.width * offset(line.col));
            let y = Between::at(CENTRE + pose.y + pose.height * offset(line.row));
            let (right, down) = (interpolate(&self.right, x, y), interpolate(&self.down, x, y));
            let (ours, theirs) = (line.energy(), (right * right + down * down).total());
            let both = (right * line.right + down * line.down).total();
            shown += usize::from(
                both > 0.0
                    && both * both > SAME_DIRECTION * SAME_DIRECTION * ours * theirs
                    && (STRENGTH.0 * ours..STRENGTH.1 * ours).contains(&theirs),
            );
        }
        shown as f32 / reference.lines.len().div_ceil(every).max(1) as f32
    }
}
