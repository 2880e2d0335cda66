//! What was seen and said in one game. All else is derived from it, and can be derived again.
//!
//! These types are a stored format. A field that is added needs a default.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::{Board, Cell, Move, Size, Tier};

/// A picture's identity: a fingerprint of its pixels, which no renaming changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PictureId(pub u64);

/// What the pixels of one cell say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sighting {
    /// Nearly this very picture.
    Exact(PictureId),
    /// This picture with nothing on it, though not as near as it could be.
    Clear(PictureId),
    /// Something lies on it, and what shows passes for each of these.
    Covered(Vec<PictureId>),
    /// A card of this colour, and nothing more.
    Card(#[serde(with = "tier_number")] Tier),
    /// A stone, or the scenery.
    NoCard,
    Hidden,
}

/// What is noted of a picture when a game first shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// The card's colour, from 1 to 5. `None` for a stone or a hole.
    pub tier: Option<u8>,
    /// If it may be no kind of its own, what its cell showed without it.
    pub or_else: Option<Sighting>,
    /// Another picture of its kind, for when the templates folder does not have this one.
    pub same_as: Option<PictureId>,
    /// The length of the log when the player last had it forgotten. Earlier moves do not store it again.
    pub forgotten_at: usize,
    /// The same for when the player last renamed it. Earlier moves do not undo a merge of two kinds.
    pub renamed_at: usize,
}

/// A board at rest, and what stood beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rest {
    pub size: Spelt<Size>,
    /// In reading order, as are the badges.
    pub cells: Vec<Sighting>,
    pub badges: Vec<u32>,
    /// The cells that are sure to be holes, if they are no tiles.
    pub holes: Vec<usize>,
    pub counter: Option<u32>,
    /// Next first; empty where there is no preview.
    pub preview: Vec<Option<PictureId>>,
    pub places: Places,
    /// The advice that stood before it.
    pub advised: Option<Advised>,
}

/// Tells where the counter and the preview were read. Only what was read at the latest places counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Places {
    pub counter: [i32; 4],
    pub preview: [i32; 6],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advised {
    /// The hint, and the first moves planned after it.
    pub moves: Vec<Spelt<Move>>,
    /// The points that were expected from then on.
    pub gain: u64,
    pub knew_drops: bool,
}

/// What the player said of the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Statement {
    Steps(u32),
    Score(u64),
    /// A score from a run that did not know it for certain.
    Estimate(u64),
}

/// What an earlier game or a kept plan has shown of the position in view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Precedent {
    /// Tells which kind each letter of `drops` stands for.
    pub board: Spelt<Board>,
    pub drops: Vec<Spelt<Cell>>,
    pub cycle: Option<usize>,
    /// The names of the mode, the landing, the fill and the stones' rule.
    pub rules: Option<[String; 4]>,
    /// For a game with no counter.
    pub steps: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    Rest(Rest),
    Statement(Statement),
    Precedent(Precedent),
}

/// Cheap to clone. Its first entry is a rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Log {
    pub entries: Vec<Arc<Entry>>,
    pub pictures: BTreeMap<PictureId, Picture>,
    /// A game whose first board had fewer steps than this may have begun unseen.
    pub opening_steps: u32,
}

impl Log {
    pub fn rests(&self) -> impl DoubleEndedIterator<Item = &Rest> + Clone {
        self.entries
            .iter()
            .filter_map(|entry| if let Entry::Rest(rest) = &**entry { Some(rest) } else { None })
    }

    pub fn last_rest(&self) -> &Rest {
        self.rests().next_back().expect("a log starts with a rest")
    }

    /// Whether it has what explaining takes for granted. One that was read from a file may not.
    pub fn is_sound(&self) -> bool {
        let Some(Entry::Rest(first)) = self.entries.first().map(Arc::as_ref) else { return false };
        let area = first.size.0.area();
        self.rests().all(|rest| {
            rest.size == first.size
                && (rest.cells.len(), rest.badges.len()) == (area, area)
                && rest.holes.iter().all(|&hole| hole < area)
        })
    }
}

impl Sighting {
    /// The picture that it shows with nothing on it.
    pub fn bare(&self) -> Option<PictureId> {
        match *self {
            Sighting::Exact(id) | Sighting::Clear(id) => Some(id),
            _ => None,
        }
    }

    pub fn pictures(&self) -> &[PictureId] {
        match self {
            Sighting::Exact(id) | Sighting::Clear(id) => std::slice::from_ref(id),
            Sighting::Covered(ids) => ids,
            _ => &[],
        }
    }
}

impl Picture {
    pub fn of(cell: Cell) -> Picture {
        let tier = cell.tile().map(|tile| tile.tier.number());
        Picture { tier, or_else: None, same_as: None, forgotten_at: 0, renamed_at: 0 }
    }
}

/// A value that is stored as board files spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelt<T>(pub T);

impl<T: Display> Serialize for Spelt<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Spelt<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Spelt<T>, D::Error> {
        String::deserialize(deserializer)?.parse().map(Spelt).map_err(de::Error::custom)
    }
}

/// `Tier` is public, and is not to gain serde's traits for the sake of this file.
mod tier_number {
    use super::*;

    pub fn serialize<S: Serializer>(tier: &Tier, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(tier.number())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tier, D::Error> {
        Tier::numbered(u8::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("no such tier"))
    }
}
