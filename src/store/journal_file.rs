//! Writing a journal. It is derived from the game, and so is written anew whenever more is known of any move.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::journal::{self, EXTENSION};
use crate::advisor::Journal;
use crate::files::{Existing, FileError, encode_png, write_whole};
use crate::game::Cell;

/// A journal being written.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JournalFile {
    pub name: String,
    pub started: String,
    /// The lines of a game that was begun by a version which kept no log to derive them from.
    pub earlier: Vec<String>,
    /// What the file is known to hold.
    #[serde(skip)]
    pub written: String,
}

impl JournalFile {
    /// Named for the time in UTC, and unlike anything in `folder` or among `others`.
    pub fn new<'a>(folder: &Path, others: impl Iterator<Item = &'a JournalFile> + Clone) -> JournalFile {
        let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let stem = started.replace(':', "");
        let stems = std::iter::once(stem.clone()).chain((2..).map(|copy: u32| format!("{stem}_{copy}")));
        let name = stems
            .map(|stem| format!("{stem}.{EXTENSION}"))
            .find(|name| !folder.join(name).exists() && others.clone().all(|other| other.name != *name))
            .expect("some number is free");
        JournalFile { name, started, earlier: Vec::new(), written: String::new() }
    }

    /// The name may have come in a report, so it is only ever a journal's inside `folder`.
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(Path::new(&self.name).file_name().unwrap_or("game".as_ref())).with_extension(EXTENSION)
    }

    /// Brings the file level with the game, after the pictures that it names.
    pub fn write(
        &mut self,
        Journal { follower, pictures, .. }: &Journal,
        folder: &Path,
    ) -> Result<(), FileError> {
        let records = follower.records();
        let boards = records.iter().flat_map(|record| [&record.before.board, &record.seen]);
        let shown: BTreeSet<Cell> = boards.flat_map(|board| board.cells()).map(|(_, cell)| cell).collect();
        let mut named = BTreeMap::new();
        for (id, verdict) in follower.facts().pictures.iter().filter(|it| it.1.name != Cell::Unknown) {
            if let Some(template) = pictures.get(id.0).filter(|_| shown.contains(&verdict.name)) {
                named.entry(verdict.name).or_insert(template);
            }
        }
        let header = journal::header(&self.started, named.iter().map(|(&cell, it)| (cell, it.id)));
        let text: String = [header]
            .into_iter()
            .chain(self.earlier.clone())
            .chain(records.iter().map(journal::line_of))
            .collect();
        if text == self.written {
            return Ok(());
        }
        for template in named.values() {
            let path = journal::picture_path(folder, template.id);
            if !path.exists() {
                write_whole(&path, &encode_png(&template.picture), Existing::Replace)?;
            }
        }
        write_whole(&self.path(folder), text.as_bytes(), Existing::Replace)?;
        self.written = text;
        Ok(())
    }
}
