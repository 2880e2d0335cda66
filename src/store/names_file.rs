//! `names.txt`, among the templates: what the player calls each family.

use std::path::Path;

use super::listing::delete_file;
use crate::files::{Existing, FileError, MAX_TEXT_BYTES, TextFile, write_whole};
use crate::game::{Family, FamilyNames, fold};

pub(super) const FILE: &str = "names.txt";
const HEADER: &str =
    "# A family's letter, and what you call it. 每行是一个家族的字母，以及你给它起的名字。\n";

/// Lines that name no family are passed over.
pub(super) fn read(folder: &Path) -> FamilyNames {
    let mut names = FamilyNames::default();
    text_in(folder).lines().filter_map(entry).for_each(|(family, name)| names.set(family, Some(name)));
    names
}

/// Changes only the lines of the families that `saved` calls otherwise, since the user may have written the others.
pub(super) fn write(folder: &Path, saved: &FamilyNames, wanted: &FamilyNames) -> Result<(), FileError> {
    let changed = saved.differing(wanted);
    let old = Some(text_in(folder)).filter(|text| !text.is_empty()).unwrap_or(HEADER.to_owned());
    let kept = old.lines().filter(|line| entry(line).is_none_or(|(family, _)| !changed.contains(&family)));
    let new = wanted.iter().filter(|(family, _)| changed.contains(family));
    let text: String = kept
        .map(|line| format!("{line}\n"))
        .chain(new.map(|(family, name)| format!("{family} {name}\n")))
        .collect();
    match text == HEADER {
        true => delete_file(&folder.join(FILE)),
        false => write_whole(&folder.join(FILE), text.as_bytes(), Existing::Replace),
    }
}

fn text_in(folder: &Path) -> String {
    TextFile::load(&folder.join(FILE), MAX_TEXT_BYTES).map(|file| file.text()).unwrap_or_default()
}

fn entry(line: &str) -> Option<(Family, String)> {
    let (letters, name) = line.trim().split_once(|it: char| it.is_whitespace() || ":：=".contains(it))?;
    Some((Family::named(&fold(letters).to_ascii_uppercase())?, FamilyNames::checked(name)?))
}
