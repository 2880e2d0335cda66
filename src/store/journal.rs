//! The record of a watched game: a line of JSON for each change of the board.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{BoardFile, FileError};
use crate::follow::{Cause, Record};
use crate::game::{Board, Cell, Drops, Move, Position, Setup, Turn, parse_drop};

const VERSION: u32 = 1;
pub(super) const EXTENSION: &str = "jsonl";
/// Several times the longest game.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    zhaohe_journal: u32,
    started: String,
    /// The file in `pictures/` that shows each name as the game had it. Earlier releases did not say.
    #[serde(default)]
    pictures: BTreeMap<String, String>,
}

/// One change, as stored.
#[derive(Serialize, Deserialize)]
struct StoredChange {
    /// A board file of the game before it.
    position: String,
    score: u64,
    hint: Option<String>,
    projected: Option<u64>,
    cause: Cause,
    played: Vec<String>,
    /// The drops that the played moves drew.
    drawn: Vec<String>,
    /// The rows that the screen showed afterwards.
    seen: Vec<String>,
    score_after: u64,
    /// Of `score_after`. The first release did not say.
    score_estimated: Option<bool>,
    steps_after: u32,
}

pub(super) fn header(started: &str, pictures: impl Iterator<Item = (Cell, u64)>) -> String {
    let pictures = pictures.map(|(cell, id)| (cell.to_string(), format!("{id:016x}"))).collect();
    json_line(&Header { zhaohe_journal: VERSION, started: started.to_owned(), pictures })
}

/// Where the picture with this fingerprint is kept for the journals in `folder`.
pub fn picture_path(folder: &Path, id: u64) -> PathBuf {
    folder.join("pictures").join(format!("{id:016x}.png"))
}

impl Header {
    fn pictures(&self) -> BTreeMap<Cell, u64> {
        let read =
            |(name, id): (&String, &String)| Some((name.parse().ok()?, u64::from_str_radix(id, 16).ok()?));
        self.pictures.iter().filter_map(read).collect()
    }
}

pub(super) fn line_of(record: &Record) -> String {
    let turns = &record.turns;
    json_line(&StoredChange {
        position: BoardFile::of(&record.before).to_string(),
        score: record.score_before,
        hint: record.hint.map(|(hint, _)| hint.to_string()),
        projected: record.hint.map(|(_, projected)| projected),
        cause: record.cause,
        played: turns.iter().map(|turn| turn.played.to_string()).collect(),
        drawn: turns.iter().flat_map(Turn::drops).map(|cell| cell.to_string()).collect(),
        seen: record.seen.to_string().lines().map(str::to_owned).collect(),
        score_after: record.after.score,
        score_estimated: Some(record.after.score_is_estimate),
        steps_after: record.after.steps,
    })
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a journal holds only text and numbers") + "\n"
}

/// One change, as read back.
pub struct JournalEntry {
    pub before: Position,
    pub score: u64,
    /// The move advised, and the final score that it was to lead to.
    pub hint: Option<(Move, u64)>,
    pub cause: Cause,
    /// Each move played, with the position before it.
    pub turns: Vec<(Position, Turn)>,
    pub seen: Board,
    pub score_after: u64,
    pub steps_after: u32,
    /// By how much the projected score fell when the hint was not followed.
    pub lost: u64,
}

impl JournalEntry {
    fn read(text: &str) -> Option<JournalEntry> {
        let line: StoredChange = serde_json::from_str(text).ok()?;
        let setup = BoardFile::parse(&line.position).ok()?.into_setup()?;
        let drawn = line.drawn.iter().map(|token| parse_drop(token).ok()).collect::<Option<Vec<_>>>()?;
        // The count can be short of the truth, and the moves were played all the same.
        let steps = setup.steps.max(line.played.len() as u32);
        let mut position = Position::new(Setup { steps, drops: Drops::once(drawn), ..setup.clone() }).ok()?;
        let mut play = |played: &String| Some((position.clone(), position.play(played.parse().ok()?).ok()?));
        Some(JournalEntry {
            turns: line.played.iter().map(&mut play).collect::<Option<_>>()?,
            before: Position::new(setup).ok()?,
            score: line.score,
            hint: match line.hint {
                Some(hint) => Some((hint.parse().ok()?, line.projected?)),
                None => None,
            },
            cause: line.cause,
            seen: line.seen.join("\n").parse().ok()?,
            score_after: line.score_after,
            steps_after: line.steps_after,
            lost: 0,
        })
    }

    /// Whether the hint was followed, where both it and the move are known.
    pub fn followed_hint(&self) -> Option<bool> {
        Some(self.hint?.0.ordered() == self.turns.first()?.1.played.ordered())
    }

    /// The board that was expected, where the screen showed another. Unknown drops are `??`.
    pub fn mispredicted(&self) -> Option<Board> {
        let expected = self.turns.first().map(|(_, turn)| turn.played).or(self.hint.map(|(hint, _)| hint));
        let mut position = self.before.clone();
        if let Some(expected) = expected {
            position.play(expected).ok()?;
        }
        matches!(self.cause, Cause::OddDrops | Cause::Surprise).then(|| position.board().clone())
    }
}

#[derive(Debug)]
pub enum JournalError {
    File(FileError),
    /// Not a journal at all.
    Other(PathBuf),
    Newer(PathBuf),
    Damaged(PathBuf, usize),
}

pub struct Journal {
    pub changes: Vec<JournalEntry>,
    /// The number of a last line that was cut short, and is left out.
    pub cut_line: Option<usize>,
}

/// A journal's lines, with their numbers.
struct Lines {
    header: Header,
    changes: Vec<(usize, String)>,
    cut_line: Option<usize>,
}

fn lines_of(path: &Path) -> Result<Lines, JournalError> {
    let failed = |cause| JournalError::File(FileError::reading(path, cause));
    let lines = BufReader::new(File::open(path).map_err(failed)?.take(MAX_BYTES)).split(b'\n');
    let lines: Vec<Vec<u8>> = lines.collect::<Result<_, _>>().map_err(failed)?;
    let mut lines = (1..)
        .zip(lines.iter().map(|bytes| String::from_utf8_lossy(bytes)))
        .filter(|(_, text)| !text.trim().is_empty());
    let header = lines
        .next()
        .and_then(|(_, text)| serde_json::from_str::<Header>(text.trim_start_matches('\u{feff}')).ok());
    let header = header.ok_or_else(|| JournalError::Other(path.to_owned()))?;
    if header.zhaohe_journal > VERSION {
        return Err(JournalError::Newer(path.to_owned()));
    }
    let mut changes: Vec<_> = lines.map(|(number, text)| (number, text.into_owned())).collect();
    // A power cut can leave zeros where the end of a file was to go.
    let is_cut = |text: &str| {
        serde_json::from_str::<StoredChange>(text.trim_end_matches(['\0', '\r'])).is_err_and(|it| it.is_eof())
    };
    let cut_line = changes.pop_if(|(_, text)| is_cut(text)).map(|(number, _)| number);
    Ok(Lines { header, changes, cut_line })
}

fn entry_of((number, text): &(usize, String), path: &Path) -> Result<JournalEntry, JournalError> {
    JournalEntry::read(text).ok_or_else(|| JournalError::Damaged(path.to_owned(), *number))
}

/// What a list of games shows of one.
pub struct Summary {
    /// In RFC 3339.
    pub started: String,
    pub changes: usize,
    /// The first change and the last.
    pub ends: Option<(JournalEntry, JournalEntry)>,
    /// Whether the last score has estimated points in it.
    pub is_estimated: bool,
    /// The fingerprint of the picture that each name had. Empty in a journal of an earlier release.
    pub pictures: BTreeMap<Cell, u64>,
}

/// Replays two changes only, so that a thousand games can be listed.
pub fn summarize(path: &Path) -> Result<Summary, JournalError> {
    let Lines { header, changes, .. } = lines_of(path)?;
    let stored = || changes.iter().filter_map(|(_, text)| serde_json::from_str::<StoredChange>(text).ok());
    let is_untraced = |change: StoredChange| matches!(change.cause, Cause::Untraced | Cause::Surprise);
    let ends = match changes.first().zip(changes.last()) {
        Some((first, last)) => Some((entry_of(first, path)?, entry_of(last, path)?)),
        None => None,
    };
    let is_estimated = stored()
        .next_back()
        .and_then(|last| last.score_estimated)
        .unwrap_or_else(|| stored().any(is_untraced));
    Ok(Summary {
        pictures: header.pictures(),
        started: header.started,
        changes: changes.len(),
        ends,
        is_estimated,
    })
}

pub fn load(path: &Path) -> Result<Journal, JournalError> {
    let Lines { changes, cut_line, .. } = lines_of(path)?;
    let mut entries: Vec<_> = changes.iter().map(|line| entry_of(line, path)).collect::<Result<_, _>>()?;

    let mut projected_after =
        entries.last().filter(|last| last.steps_after == 0).map(|last| last.score_after);
    for entry in entries.iter_mut().rev() {
        let projected = entry.hint.map(|(_, projected)| projected);
        if let (Some(false), Some(before), Some(after)) = (entry.followed_hint(), projected, projected_after)
        {
            entry.lost = before.saturating_sub(after);
        }
        projected_after = projected;
    }
    Ok(Journal { changes: entries, cut_line })
}

/// The journals in `folder`, the newest first.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut journals: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION)).collect();
    journals.sort_by(|a, b| b.cmp(a));
    journals
}
