//! What a cell can hold.

use std::fmt;

/// A line of creatures that merge into each other: `A` to `Z`, then `AA` to `ZZ` except `XX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Family(u16);

impl Family {
    /// `A`.
    pub(crate) const FIRST: Family = Family(0);
    const LETTERS: u16 = 26;
    /// Where `XX`, the stone's name, would fall among the families.
    const STONE: u16 = Self::LETTERS * 24 + 23;

    /// Every family, in the order in which names are handed out.
    pub(crate) fn all() -> impl Iterator<Item = Family> {
        (0..Self::LETTERS * (Self::LETTERS + 1)).filter(|&code| code != Self::STONE).map(Family)
    }

    /// The family with this name in capitals.
    pub(crate) fn named(name: &str) -> Option<Family> {
        let letter = |byte: u8| byte.is_ascii_uppercase().then(|| u16::from(byte - b'A'));
        let code = match *name.as_bytes() {
            [only] => letter(only)?,
            [first, second] => (letter(first)? + 1) * Self::LETTERS + letter(second)?,
            _ => return None,
        };
        (code != Self::STONE).then_some(Family(code))
    }

    /// A number of its own, from 0 for `A`.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |n: u16| char::from(b'A' + n as u8);
        if self.0 >= Self::LETTERS {
            write!(f, "{}", letter(self.0 / Self::LETTERS - 1))?;
        }
        write!(f, "{}", letter(self.0 % Self::LETTERS))
    }
}

/// How far a tile has been merged, named for the colour of its card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    White = 1,
    Green,
    Blue,
    Purple,
    Orange,
}

impl Tier {
    pub(crate) const ALL: [Tier; 5] = [Tier::White, Tier::Green, Tier::Blue, Tier::Purple, Tier::Orange];

    /// The tier written as `number`, from 1 to 5.
    pub(crate) fn numbered(number: u8) -> Option<Tier> {
        Self::ALL.get(usize::from(number).checked_sub(1)?).copied()
    }

    /// The digit in a tile's name.
    pub(crate) fn number(self) -> u8 {
        self as u8
    }

    /// Its place in [`Tier::ALL`].
    pub(crate) fn index(self) -> usize {
        self as usize - 1
    }

    /// What a merge of this tier gives. Oranges do not merge.
    pub(crate) fn next(self) -> Option<Tier> {
        Self::numbered(self.number() + 1)
    }
}

/// A card. Two tiles match when they are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub family: Family,
    pub tier: Tier,
}

impl Tile {
    pub(crate) fn white(family: Family) -> Tile {
        Tile { family, tier: Tier::White }
    }

    /// What three or more of this tile become.
    pub(crate) fn merged(self) -> Option<Tile> {
        Some(Tile { tier: self.tier.next()?, ..self })
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.family, self.tier.number())
    }
}

/// What one square of the board holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Tile(Tile),
    /// `XX`: never matched, swapped or dragged.
    Stone,
    /// `..`: no part of the board.
    Hole,
    /// `??`: a tile of unknown kind. It falls, but cannot be moved or matched.
    Unknown,
}

impl Cell {
    /// The tile here, if there is one of a known kind.
    pub fn tile(self) -> Option<Tile> {
        match self {
            Cell::Tile(tile) => Some(tile),
            _ => None,
        }
    }
}

impl From<Option<Tile>> for Cell {
    fn from(tile: Option<Tile>) -> Cell {
        tile.map_or(Cell::Unknown, Cell::Tile)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Tile(tile) => f.pad(&tile.to_string()),
            Cell::Stone => f.pad("XX"),
            Cell::Hole => f.pad(".."),
            Cell::Unknown => f.pad("??"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_family_is_found_by_its_name_and_none_is_the_stone() {
        assert_eq!(Family::all().count(), 26 + 26 * 26 - 1);
        for family in Family::all() {
            assert_eq!(Family::named(&family.to_string()), Some(family));
        }
        assert_eq!(Family::named("XX"), None);
    }
}
