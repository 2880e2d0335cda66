//! A template laid on a cell, and how far the two differ.

use super::difference::{SAME, difference};
use super::grid::{GRID, Grid, Mask, offset};
use super::light::{Light, Pairs};
use super::patch::{Patch, Pose};
use super::reference::{Backing, Reference};
use super::variation;
use crate::vision::colour::Colour;

/// A tile that fits only with a variation is never counted nearer than this.
pub const VARIED: f32 = 0.75 * SAME;
/// No variation makes up for a greater difference than this.
const HOPELESS: f32 = 1.2;
/// Another resolution is supposed only if it leaves this share of the difference.
const SOFTENED: f32 = 0.8;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Template,
    Cell,
}

pub struct Fit<'a> {
    pub pose: Pose,
    pub reference: &'a Reference,
    pub patch: &'a Patch,
    /// What the cell shows under each point.
    pub seen: Box<Grid<Colour>>,
    /// Which of the two has been blurred to be as sharp as the other.
    softened: Option<Side>,
}

impl<'a> Fit<'a> {
    /// Slid from `start` to where it fits best.
    pub fn new(reference: &'a Reference, patch: &'a Patch, start: Pose) -> Fit<'a> {
        Fit::at(reference, patch, reference.slide(patch, start, Mask::ALL))
    }

    pub fn at(reference: &'a Reference, patch: &'a Patch, pose: Pose) -> Fit<'a> {
        let places = |shift: f32, size: f32| std::array::from_fn(|index| shift + size * offset(index));
        let seen = patch.crossings::<GRID>(places(pose.x, pose.width), places(pose.y, pose.height));
        Fit { pose, reference, patch, seen, softened: None }
    }

    pub fn pairs(&self) -> Pairs {
        Pairs::of(&self.reference.colours, &self.seen, &self.reference.weights)
    }

    pub fn difference(&self, light: Light) -> f32 {
        difference(&self.expected(light), &self.seen, &self.reference.weights)
    }

    /// This fit with the sharper of the two blurred, and the difference then, if that is well below `plain`.
    pub fn at_one_sharpness(&self, light: Light, plain: f32) -> Option<(Fit<'a>, f32)> {
        let blurring = |side: Side| {
            let seen =
                Box::new(if side == Side::Cell { variation::softened(&self.seen) } else { *self.seen });
            let fit = Fit { seen, softened: Some(side), ..*self };
            let difference = fit.difference(light);
            (difference <= SOFTENED * plain).then_some((fit, difference))
        };
        blurring(Side::Template).or_else(|| blurring(Side::Cell))
    }

    /// The least difference that is left by limbs that have moved or by another backdrop, where it
    /// is `plain` without.
    pub fn varied_difference(&self, light: Light, plain: f32) -> f32 {
        if plain > HOPELESS {
            return plain;
        }
        let (expected, weights) = (self.expected(light), &*self.reference.weights);
        let moved = difference(&expected, &self.with_limbs_moved_back(&expected, weights), weights);
        let ground = match self.reference.backing {
            Backing::Board => {
                difference(&variation::on_other_ground(&expected, &self.seen, weights), &self.seen, weights)
            }
            Backing::Card => plain,
        };
        moved.min(ground).max(VARIED).min(plain)
    }

    pub fn with_limbs_moved_back(&self, expected: &Grid<Colour>, weights: &Grid<f32>) -> Grid<Colour> {
        let moved = variation::with_limbs_moved_back(expected, &self.seen, weights, self.patch, self.pose);
        if self.softened == Some(Side::Cell) { variation::softened(&moved) } else { moved }
    }

    pub fn expected(&self, light: Light) -> Grid<Colour> {
        let taught = &self.reference.colours;
        let mut colours =
            if self.softened == Some(Side::Template) { variation::softened(taught) } else { **taught };
        colours.as_flattened_mut().iter_mut().for_each(|colour| *colour = light.on(*colour));
        colours
    }
}
