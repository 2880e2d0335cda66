//! The templates of our own art, inside the executable.

use super::Entry;

pub fn entries() -> &'static [Entry] {
    &[]
}
