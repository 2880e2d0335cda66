//! What makes some families, and tiles with a bonus, score more than others.

use std::fmt;

use super::tile::Family;

/// A number that points are multiplied by. It is held in millionths, so that rules compare exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Factor(u32);

impl Factor {
    const MILLION: u32 = 1_000_000;
    pub const ZERO: Factor = Factor(0);
    pub const ONE: Factor = Factor(Self::MILLION);
    /// The largest round number whose millionths fit 32 bits.
    pub const MAX: u32 = 1000;

    /// `None` unless `value` is from 0 to [`Factor::MAX`].
    pub fn new(value: f64) -> Option<Factor> {
        let millionths = (value * f64::from(Self::MILLION)).round() as u32;
        (0.0..=f64::from(Self::MAX)).contains(&value).then_some(Factor(millionths))
    }

    pub fn value(self) -> f64 {
        f64::from(self.0) / f64::from(Self::MILLION)
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

/// What each family's points are multiplied by: 1 unless it is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    /// In order, so that equal weights compare equal. Only the first `listed` mean anything.
    families: [Family; Weights::MAX_LISTED],
    factors: [Factor; Weights::MAX_LISTED],
    listed: u8,
}

impl Weights {
    /// Twice the families of one game, since a config serves several. A fixed number keeps rules `Copy`.
    pub const MAX_LISTED: usize = 16;
    pub const EVEN: Weights = Weights {
        families: [Family::FIRST; Self::MAX_LISTED],
        factors: [Factor::ONE; Self::MAX_LISTED],
        listed: 0,
    };

    /// `None` if a family comes twice, or too many differ from 1.
    pub fn new(weights: impl IntoIterator<Item = (Family, Factor)>) -> Option<Weights> {
        let mut weights: Vec<_> = weights.into_iter().collect();
        weights.sort_by_key(|&(family, _)| family);
        if weights.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return None;
        }
        weights.retain(|&(_, factor)| factor != Factor::ONE);
        let mut table = Weights::EVEN;
        for (index, (family, factor)) in weights.into_iter().enumerate() {
            *table.families.get_mut(index)? = family;
            table.factors[index] = factor;
            table.listed += 1;
        }
        Some(table)
    }

    /// The families whose weight is not 1.
    pub fn listed(&self) -> impl Iterator<Item = (Family, Factor)> + '_ {
        self.families.iter().copied().zip(self.factors).take(self.listed.into())
    }

    pub fn of(&self, family: Family) -> Factor {
        self.listed().find(|&(listed, _)| listed == family).map_or(Factor::ONE, |(_, factor)| factor)
    }
}
