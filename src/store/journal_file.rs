//! Writing a journal so that a kill or a full disk neither loses a line nor repeats one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::journal::{self, EXTENSION};
use crate::advisor::Record;
use crate::files::{Existing, FileError, write_whole};

/// A journal being written.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JournalFile {
    name: String,
    started: String,
    /// How many changes the file is known to hold.
    written: usize,
    /// The lines that come after those. The file may hold some of them already.
    unwritten: Vec<String>,
}

impl JournalFile {
    /// Named for the time in UTC, and unlike anything in `folder` or among `others`.
    pub fn new(folder: &Path, others: &[JournalFile]) -> JournalFile {
        let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let stem = started.replace(':', "");
        let stems = std::iter::once(stem.clone()).chain((2..).map(|copy: u32| format!("{stem}_{copy}")));
        let name = stems
            .map(|stem| format!("{stem}.{EXTENSION}"))
            .find(|name| !folder.join(name).exists() && others.iter().all(|other| other.name != *name))
            .expect("some number is free");
        JournalFile { name, started, written: 0, unwritten: Vec::new() }
    }

    /// The name may have come in a report, so it is only ever a journal's inside `folder`.
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(Path::new(&self.name).file_name().unwrap_or("game".as_ref())).with_extension(EXTENSION)
    }

    pub fn add(&mut self, record: &Record) {
        self.unwritten.push(journal::line_of(record));
    }

    /// Adds the lines that the file lacks, in place of any that was cut short.
    pub fn write(&mut self, folder: &Path) -> Result<(), FileError> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        let path = self.path(folder);
        if fs::metadata(&path).is_err() {
            write_whole(&path, journal::header(&self.started).as_bytes(), Existing::Keep)?;
        }
        let append = || -> io::Result<usize> {
            let (mut file, mut bytes) = (File::options().read(true).write(true).open(&path)?, Vec::new());
            file.read_to_end(&mut bytes)?;
            let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
            let changes = bytes.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1);
            let lacking = self.unwritten.get(changes.saturating_sub(self.written)..).unwrap_or_default();
            file.set_len(whole as u64)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(lacking.concat().as_bytes()).map(|()| changes + lacking.len())
        };
        self.written = append().map_err(|cause| FileError::writing(&path, cause))?;
        self.unwritten.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_a_write_was_cut_the_next_gives_the_same_journal() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = JournalFile::new(folder.path(), &[]);
        journal.unwritten = vec!["first\n".to_owned()];
        journal.write(folder.path()).unwrap();
        let path = journal.path(folder.path());
        let before = fs::read_to_string(&path).unwrap();
        journal.unwritten = vec!["second\n".to_owned(), "third\n".to_owned()];
        let whole = before.clone() + "second\nthird\n";
        for cut in before.len()..=whole.len() {
            fs::write(&path, &whole[..cut]).unwrap();
            journal.clone().write(folder.path()).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), whole, "cut at {cut}");
        }
    }
}
