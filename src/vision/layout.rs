//! Where things are on the screen.

use super::find::Guide;
use super::{Lattice, Rect, Region};

/// Where things are on the screen, as far as that is known beforehand.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub guide: Guide,
    pub mark: Option<Mark>,
    pub counter: Region,
    /// A row or a column of square slots, the next drop leftmost or on top.
    pub preview: Region,
    /// How the preview is divided, where that has been seen. Otherwise its shape tells.
    pub slots: Option<Slots>,
    /// Whether the user placed the counter, and the preview. Then no other place is tried.
    pub counter_is_marked: bool,
    pub preview_is_marked: bool,
}

/// Where a player once showed the board to be. Unlike a guide it may be rough, or out of date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub lattice: Lattice,
    /// The bounds of the frame that it was made on, if they are known.
    pub frame: Option<Rect>,
}

impl Mark {
    /// Where it is in a frame with these bounds.
    pub fn lattice_in(self, frame: Rect) -> Lattice {
        let rect = self.lattice.rect;
        Lattice { rect: self.frame.map_or(rect, |then| Region::of(rect, then).beside(frame)), ..self.lattice }
    }
}

/// Squares spread evenly from one end of a region to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    pub count: usize,
    /// Whether the next drop is rightmost, or lowest.
    pub reversed: bool,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout {
            guide: Guide::default(),
            mark: None,
            counter: Region::COUNTER,
            preview: Region::PREVIEW,
            slots: None,
            counter_is_marked: false,
            preview_is_marked: false,
        }
    }
}
