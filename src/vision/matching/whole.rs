//! A template that shows exactly one cell.

use super::patch::{Patch, Pose};
use super::stencil::{Backing, Stencil};
use super::thumbnail::{Thumbnail, Windows};

/// A picture of exactly one cell.
#[derive(Clone, Debug)]
pub struct Whole {
    pub(super) stencil: Stencil,
    pub(super) thumbnail: Thumbnail,
}

impl Whole {
    pub fn new(patch: &Patch, is_card: bool) -> Whole {
        let backing = if is_card { Backing::Own } else { Backing::Board };
        Whole { stencil: Stencil::whole(patch, backing), thumbnail: Windows::of(patch).tile(Pose::CENTRED) }
    }
}
