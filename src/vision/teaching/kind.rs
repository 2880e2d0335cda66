//! The cells of one board, in groups that show the same thing.

use crate::game::{Square, Tier};
use crate::vision::look::Look;
use crate::vision::matching::SAME;

/// A cell gets a look of its own unless a stored one comes this near. The rest of the way to
/// [`SAME`] is left for what scaling and JPEG add in other screenshots.
pub const NEAR_ENOUGH: f32 = 0.7 * SAME;
/// How many cells of a kind are tried as its first look.
const TYPICAL_AMONG: usize = 9;

/// Cells that show the same thing, the most typical first.
pub struct Kind(pub Vec<(Square, Look)>);

impl Kind {
    /// The cells in groups of equals, in the order of their first cells.
    pub fn group(cells: impl IntoIterator<Item = (Square, Look)>) -> Vec<Kind> {
        let mut kinds: Vec<Kind> = Vec::new();
        for (square, look) in cells {
            // The first may be the one under the pointer, so the latest is asked too.
            let distance = |kind: &Kind| {
                let asked = kind.0.first().into_iter().chain(kind.0[1..].last());
                asked.filter_map(|(_, other)| other.distance_if_same(&look)).reduce(f32::min)
            };
            let near = kinds.iter_mut().filter_map(|kind| Some((distance(kind)?, kind)));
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

    pub fn look(&self) -> &Look {
        &self.0[0].1
    }

    pub fn square(&self) -> Square {
        self.0[0].0
    }

    /// What most of its cards' colours say.
    pub fn tier(&self) -> Option<Tier> {
        let tiers = self.0.iter().map(|(_, look)| look.tier_among_cards());
        tiers
            .clone()
            .max_by_key(|&tier| (tiers.clone().filter(|&other| other == tier).count(), tier))
            .flatten()
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.0.iter().map(|(square, _)| *square)
    }

    /// The few looks that come near all of its cells.
    pub fn looks_to_store(&self) -> Vec<Look> {
        let mut stored: Vec<Look> = Vec::new();
        for (_, look) in &self.0 {
            // A cell with something on it is read through that, and is no picture to keep.
            let serves = |earlier: &Look| {
                earlier.compare(look).is_some_and(|found| {
                    found.difference <= NEAR_ENOUGH
                        || (found.accepted
                            && !found.is_clear()
                            && !found.is_another_pose
                            && earlier.card_tier().is_some())
                })
            };
            if !stored.iter().any(serves) {
                stored.push(look.clone());
            }
        }
        stored
    }
}
