//! A stencil laid on a cell, and how far the two differ.

use super::allowances;
use super::difference::{SAME, difference};
use super::light::{Evidence, Light};
use super::patch::{Patch, Pose};
use super::stencil::{Backing, GRID, Grid, Stencil, offset};
use crate::vision::colour::Colour;

/// A tile that needs an allowance is never counted nearer than this.
const NEAREST_WITH_ALLOWANCE: f32 = 0.75 * SAME;
/// What leaves points out would help a wrong template too, so the rest must fit this much better.
const PRICE: f32 = 1.15;
/// No allowance makes up for a greater difference than this.
const HOPELESS: f32 = 1.2;

pub struct Fit<'a> {
    pub pose: Pose,
    stencil: &'a Stencil,
    patch: &'a Patch,
    /// What the cell shows under each point.
    seen: Box<Grid<Colour>>,
}

impl<'a> Fit<'a> {
    pub fn new(stencil: &'a Stencil, patch: &'a Patch, start: Pose) -> Fit<'a> {
        let pose = stencil.slide(patch, start);
        let places = |shift: f32, size: f32| std::array::from_fn(|index| shift + size * offset(index));
        let seen = patch.crossings::<GRID>(places(pose.x, pose.width), places(pose.y, pose.height));
        Fit { pose, stencil, patch, seen }
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::of(&self.stencil.colours, &self.seen, &self.stencil.weights)
    }

    pub fn difference(&self, light: Light) -> f32 {
        difference(&self.expected(light), &self.seen, &self.stencil.weights)
    }

    /// The least difference that is left by limbs that have moved, a pointer, a glow or another ground,
    /// where it is `plain` with no allowance.
    pub fn difference_with_allowances(&self, light: Light, plain: f32) -> f32 {
        if plain > HOPELESS {
            return plain;
        }
        let (expected, weights) = (self.expected(light), &*self.stencil.weights);
        let moved = |weights: &Grid<f32>| {
            let seen =
                allowances::with_limbs_moved_back(&expected, &self.seen, weights, self.patch, self.pose);
            difference(&expected, &seen, weights)
        };
        let glow = allowances::glowing(&expected, &self.seen, weights)
            .map_or(plain, |(expected, weights)| PRICE * difference(&expected, &self.seen, &weights));
        let pointer = PRICE * moved(&allowances::beside_pointer(&expected, &self.seen, weights));
        let ground = match self.stencil.backing {
            Backing::Board => {
                difference(&allowances::on_other_ground(&expected, &self.seen, weights), &self.seen, weights)
            }
            Backing::Own => plain,
        };
        moved(weights).min(ground).min(pointer).min(glow).max(NEAREST_WITH_ALLOWANCE).min(plain)
    }

    fn expected(&self, light: Light) -> Grid<Colour> {
        let mut colours = *self.stencil.colours;
        colours.as_flattened_mut().iter_mut().for_each(|colour| *colour = light.on(*colour));
        colours
    }
}
