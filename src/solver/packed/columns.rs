//! Masks for arithmetic on all columns at once.

use super::Bits;
use crate::game::Size;

/// The columns as fields of a word, for arithmetic on all of them at once.
pub(super) struct Columns<B> {
    /// The spare bit above each column.
    pub caps: B,
    /// Each column's lowest bit.
    pub feet: B,
    /// `caps` and `feet` once holes and fixed stones are squeezed out of the word.
    pub squeezed_caps: B,
    pub squeezed_feet: B,
}

impl<B: Bits> Columns<B> {
    pub fn new(size: Size, slots: B) -> Columns<B> {
        let none = B::NONE;
        let mut columns = Columns { caps: none, feet: none, squeezed_caps: none, squeezed_feet: none };
        let (rows, mut squeezed) = (size.rows() as u32, 0);
        for foot in (0..size.cols() as u32).map(|col| col * (rows + 1)) {
            let height = (slots & B::bit(foot + rows).minus(B::bit(foot))).count();
            columns.feet |= B::bit(foot);
            columns.caps |= B::bit(foot + rows);
            columns.squeezed_feet |= B::bit(squeezed);
            columns.squeezed_caps |= B::bit(squeezed + height);
            squeezed += height + 1;
        }
        columns
    }
}
