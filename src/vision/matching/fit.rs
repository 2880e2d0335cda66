//! A template laid on a cell, and how far the two differ.

use super::backdrop::on_other_ground;
use super::difference::{SAME, correlation, difference};
use super::grid::{GRID, Grid, Mask, offset};
use super::limbs;
use super::reference::{Backing, Reference};
use crate::vision::colour::Colour;
use crate::vision::patch::{Patch, Pose};
use crate::vision::rule::Rule;
use crate::vision::tuning::fit::*;

/// A tile that fits only with its limbs moved is never counted nearer than this.
pub const VARIED: f32 = 0.75 * SAME;

pub struct Fit<'a> {
    pub pose: Pose,
    pub reference: &'a Reference,
    pub patch: &'a Patch,
    /// What the cell shows under each point.
    pub seen: Box<Grid<Colour>>,
}

impl<'a> Fit<'a> {
    /// Slid from `start` to where it fits best.
    pub fn new(reference: &'a Reference, patch: &'a Patch, start: Pose) -> Fit<'a> {
        Fit::at(reference, patch, reference.slide(patch, start, Mask::ALL))
    }

    pub fn at(reference: &'a Reference, patch: &'a Patch, pose: Pose) -> Fit<'a> {
        let places = |shift: f32, size: f32| std::array::from_fn(|index| shift + size * offset(index));
        let seen = patch.crossings::<GRID>(places(pose.x, pose.width), places(pose.y, pose.height));
        Fit { pose, reference, patch, seen }
    }

    pub fn correlation(&self, part: impl Fn(Colour) -> Colour) -> f32 {
        correlation(&self.reference.colours, &self.seen, &self.reference.weights, part)
    }

    pub fn difference(&self) -> f32 {
        difference(&self.expected(), &self.seen, &self.reference.weights)
    }

    /// The difference that is left by limbs that have moved or by another backdrop, where it is `plain` without.
    pub fn varied_difference(&self, plain: f32) -> f32 {
        if plain > HOPELESS {
            return plain;
        }
        let (expected, weights) = (self.expected(), &*self.reference.weights);
        let moved = difference(&expected, &self.with_limbs_moved_back(&expected, weights), weights);
        let shaded = match self.reference.backing {
            Backing::Board => {
                difference(&on_other_ground(&expected, &self.seen, weights), &self.seen, weights)
            }
            Backing::Card => plain,
        };
        moved.min(shaded).max(VARIED).min(plain)
    }

    pub fn with_limbs_moved_back(&self, expected: &Grid<Colour>, weights: &Grid<f32>) -> Grid<Colour> {
        match Rule::Limbs.holds() {
            true => limbs::moved_back(expected, &self.seen, weights, self.patch, self.pose),
            false => *self.seen,
        }
    }

    /// The template's colours, less what the screen's filter has wiped out of the cell.
    pub fn expected(&self) -> Grid<Colour> {
        let mut colours = *self.reference.colours;
        self.patch.light.iter().for_each(|light| light.wear(colours.as_flattened_mut()));
        colours
    }
}
