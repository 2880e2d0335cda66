//! The pictures that a board is drawn with, where its letters need not be those of today's templates.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::daemon::Snapshot;
use crate::game::{Cell, Tile};
use crate::store::journal;

/// The default leaves every tile to today's templates.
#[derive(Clone, Default, Serialize)]
pub struct Cast {
    /// An address for each name. An empty one shows the letters.
    pub pictures: BTreeMap<String, String>,
    /// What the player calls its families. If this is given, nothing is taken from today's templates.
    pub families: Option<BTreeMap<String, String>>,
}

impl Cast {
    /// `fingerprints` are a journal's. A family has the name that its pictures have today, under any letter.
    pub fn of_game(fingerprints: &BTreeMap<Cell, u64>, today: &Snapshot) -> Cast {
        let (folder, templates) = (today.settings.journals_folder(), &today.editable);
        let kept = fingerprints.iter().filter(|&(_, &id)| journal::picture_path(&folder, id).exists());
        let named = |(cell, &id): (&Cell, &u64)| {
            let name = templates.names.get(templates.get(id)?.cell.tile()?.family)?;
            Some((cell.tile()?.family.to_string(), name.to_owned()))
        };
        Cast {
            pictures: kept.map(|(cell, id)| (cell.to_string(), format!("api/pictures/{id:x}"))).collect(),
            // The lowest tier comes last and stands, as a higher one may have been a guess.
            families: (!fingerprints.is_empty())
                .then(|| fingerprints.iter().rev().filter_map(named).collect()),
        }
    }

    /// Each picture follows its tile to the other name.
    pub fn exchange(&mut self, pair: [Tile; 2]) {
        let names = pair.map(|tile| tile.to_string());
        let [first, second] = names.each_ref().map(|name| self.pictures.remove(name));
        if first.is_some() || second.is_some() {
            self.pictures.extend(names.into_iter().zip([second, first].map(Option::unwrap_or_default)));
        }
    }
}
