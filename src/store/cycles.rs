//! `cycles.json`, beside the journals.

use std::path::{Path, PathBuf};

use super::listing::{Loaded, load_json, peek_json};
use crate::files::{Existing, FileError, write_whole};
use crate::follow::Cycles;

pub(super) const FILE: &str = "cycles.json";

/// The cycles if they can be read, for a command that stores nothing.
pub fn read_cycles(journals: &Path) -> Cycles {
    peek_json(&journals.join(FILE)).unwrap_or_default()
}

/// The cycles, and where a damaged file has been set aside.
pub(super) fn load(journals: &Path) -> Result<(Cycles, Option<PathBuf>), FileError> {
    Ok(match load_json(&journals.join(FILE))? {
        Loaded::Whole(cycles) => (cycles, None),
        Loaded::Absent => (Cycles::default(), None),
        Loaded::SetAside(path) => (Cycles::default(), Some(path)),
    })
}

pub(super) fn save(journals: &Path, cycles: &Cycles) -> Result<(), FileError> {
    let json = serde_json::to_vec(cycles).expect("cycles hold only text");
    write_whole(&journals.join(FILE), &json, Existing::Replace)
}
