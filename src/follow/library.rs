//! What the pictures are called just now, in the templates folder or only in memory.

use std::sync::Arc;

use super::log::PictureId;
use crate::game::{Cell, Family};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It lives in memory until the game bears it out.
    Unstored,
    /// It is stored, but its family is a guess.
    Guessed,
    Confirmed,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub id: PictureId,
    /// `??` for one that has no name yet, or shows a cover.
    pub name: Cell,
    pub standing: Standing,
    /// Its sprite's colours. The dot product of two is their likeness, from 0 to 1.
    pub palette: Arc<[f32]>,
}

/// Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Library(pub Arc<[Named]>);

impl Library {
    pub fn get(&self, id: PictureId) -> Option<&Named> {
        self.0.iter().find(|it| it.id == id)
    }

    pub fn stored(&self) -> impl Iterator<Item = &Named> {
        self.0.iter().filter(|it| it.standing > Standing::Unstored)
    }

    pub fn has_stored(&self, family: Family) -> bool {
        self.stored().any(|it| it.family() == Some(family))
    }
}

impl Named {
    pub fn family(&self) -> Option<Family> {
        self.name.tile().map(|tile| tile.family)
    }

    pub fn likeness(&self, other: &Named) -> f32 {
        self.palette.iter().zip(other.palette.iter()).map(|(ours, theirs)| ours * theirs).sum()
    }
}
