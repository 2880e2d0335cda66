//! What a player calls the families. Files and JSON keep their letters.

use std::collections::BTreeMap;

use super::tile::{Cell, Family, Tile};
use crate::lang::{Say, Text, text};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FamilyNames(BTreeMap<Family, String>);

impl FamilyNames {
    /// In characters: what fits under a tile's picture in two lines.
    pub const LONGEST: usize = 16;

    /// `typed` as a name, if it can be one.
    pub fn checked(typed: &str) -> Option<String> {
        let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        // A printed move has its tiles in brackets, and must read back.
        let is_allowed = |letter: char| !letter.is_control() && !"()（）".contains(letter);
        let fits = (1..=FamilyNames::LONGEST).contains(&name.chars().count());
        (fits && name.chars().all(is_allowed)).then_some(name)
    }

    pub fn get(&self, family: Family) -> Option<&str> {
        self.0.get(&family).map(String::as_str)
    }

    /// `None` gives the family its letters back.
    pub fn set(&mut self, family: Family, name: Option<String>) {
        self.0.remove(&family);
        self.0.extend(name.map(|name| (family, name)));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Family, &str)> {
        self.0.iter().map(|(&family, name)| (family, name.as_str()))
    }

    /// The families that the two call differently.
    pub fn differing(&self, other: &FamilyNames) -> Vec<Family> {
        Family::all().filter(|&family| self.get(family) != other.get(family)).collect()
    }

    /// A message about the game, with `green A2` or `A2` as `green 猫咪`. It must hold no path or title.
    pub fn applied_to(&self, words: &Text) -> Text {
        Text {
            en: self.applied_in(&words.en, |text| text.en),
            zh: self.applied_in(&words.zh, |text| text.zh),
        }
    }

    fn applied_in(&self, words: &str, language: fn(Text) -> String) -> String {
        let mut applied = String::new();
        for piece in words.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric()) {
            let word = piece.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
            let tile = word.parse().ok().and_then(Cell::tile).filter(|tile| tile.to_string() == word);
            applied += word;
            if let Some((tile, named)) = tile.and_then(|tile| Some((tile, self.of_tile(tile)?))) {
                let lettered = applied.strip_suffix(&language(tile.say())).or(applied.strip_suffix(word));
                applied = format!("{}{}", lettered.unwrap_or_default(), language(named));
            }
            applied += &piece[word.len()..];
        }
        applied
    }

    fn of_tile(&self, tile: Tile) -> Option<Text> {
        let name = self.get(tile.family)?;
        Some(text!("{tier} {name}", "{tier}色{name}", tier = tile.tier))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_family_is_called_so_with_its_tier_said_once() {
        let mut names = FamilyNames::default();
        names.set(Family::FIRST, FamilyNames::checked(" 猫咪 "));
        let words = text!("(green A2 with white B1) 3 × A1, AA1 a1", "（绿色 A2）3 个A1");
        let named = text!("(green 猫咪 with white B1) 3 × white 猫咪, AA1 a1", "（绿色猫咪）3 个白色猫咪");
        assert_eq!(names.applied_to(&words), named);
    }

    #[test]
    fn a_name_is_short_and_has_no_bracket_or_control() {
        for typed in ["", " ", "a(b)", "猫（大）", "a\u{1b}b", &"长".repeat(17)] {
            assert_eq!(FamilyNames::checked(typed), None, "{typed:?}");
        }
    }
}
