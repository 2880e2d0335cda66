//! Learning the tiles of a screenshot, with labels or without.

mod labelled;
mod unlabelled;

pub use labelled::{Against, Contradiction, LabelsError, Trust, teach_labels};
pub use unlabelled::work_out;

use super::Look;
use super::matching::SAME;
use crate::game::{Cell, Square, Tier};

/// A cell gets a look of its own unless a stored one comes this near. The rest of the way to
/// [`SAME`] is left for what scaling and JPEG add in other screenshots.
const COVERED: f32 = 0.7 * SAME;
/// How many cells of a kind are tried as its first look.
const TYPICAL_AMONG: usize = 9;

/// A picture that the templates lack.
#[derive(Clone, Debug)]
pub struct NewLook {
    pub cell: Cell,
    pub look: Look,
}

/// Cells that show the same thing, the most typical first.
struct Kind(Vec<(Square, Look)>);

impl Kind {
    /// The cells in groups of equals, in the order of their first cells.
    fn group(cells: impl IntoIterator<Item = (Square, Look)>) -> Vec<Kind> {
        let mut kinds: Vec<Kind> = Vec::new();
        for (square, look) in cells {
            // The first may be the one under the pointer, so the latest is asked too.
            let distance = |kind: &Kind| {
                let asked = kind.0.first().into_iter().chain(kind.0[1..].last());
                asked
                    .map(|(_, other)| other.difference(&look).min(look.difference(other)))
                    .fold(f32::INFINITY, f32::min)
            };
            let near =
                kinds.iter_mut().map(|kind| (distance(kind), kind)).filter(|(distance, _)| *distance <= SAME);
            match near.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, kind)) => kind.0.push((square, look)),
                None => kinds.push(Kind(vec![(square, look)])),
            }
        }
        kinds.iter_mut().for_each(Kind::put_typical_first);
        kinds
    }

    fn put_typical_first(&mut self) {
        let tried = &self.0[..self.0.len().min(TYPICAL_AMONG)];
        let spread =
            |look: &Look| tried.iter().map(|(_, other)| look.difference(other).min(1.0)).sum::<f32>();
        let spreads = tried.iter().map(|(_, look)| spread(look)).enumerate();
        let typical = spreads.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        self.0[..=typical].rotate_right(1);
    }

    fn look(&self) -> &Look {
        &self.0[0].1
    }

    fn square(&self) -> Square {
        self.0[0].0
    }

    /// What most of its cards' colours say.
    fn tier(&self) -> Option<Tier> {
        let tiers = self.0.iter().map(|(_, look)| look.card_tier());
        tiers
            .clone()
            .max_by_key(|&tier| (tiers.clone().filter(|&other| other == tier).count(), tier))
            .flatten()
    }

    fn squares(&self) -> impl Iterator<Item = Square> {
        self.0.iter().map(|(square, _)| *square)
    }

    /// The few looks that come near all of its cells.
    fn looks_to_store(&self) -> Vec<Look> {
        let mut stored: Vec<Look> = Vec::new();
        for (_, look) in &self.0 {
            if !stored.iter().any(|earlier| earlier.difference(look) <= COVERED) {
                stored.push(look.clone());
            }
        }
        stored
    }
}
