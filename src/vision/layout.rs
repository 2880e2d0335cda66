//! Where things are on the screen.

use super::Region;
use super::find::Guide;

/// Where things are on the screen, as far as that is known beforehand.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub guide: Guide,
    pub counter: Region,
    /// A row or a column of square slots, the next drop leftmost or on top.
    pub preview: Region,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { guide: Guide::default(), counter: Region::COUNTER, preview: Region::PREVIEW }
    }
}
