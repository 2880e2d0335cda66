//! The saved games: their list, their moves, and how each move is judged.

use std::path::{Path, PathBuf};

use image::RgbImage;
use serde_json::{Value, json};

use super::cast::Cast;
use super::http::{Response, not_found, unprocessable};
use super::state::{grid, of_move};
use crate::daemon::Snapshot;
use crate::files::load_picture;
use crate::follow::Cause;
use crate::game::{Cell, Move};
use crate::lang::Say;
use crate::show::review::{self, Judgement, Verdict};
use crate::store::journal::{self, JournalEntry, Summary};

pub fn answer(route: &[&str], snapshot: &Snapshot) -> Result<Response, Response> {
    let folder = &snapshot.settings.journals_folder();
    let answer: Value = match route {
        ["journals"] => journal::list(folder).iter().map(|path| of_summary(path, snapshot)).collect(),
        ["pictures", id] => {
            let path = journal::picture_path(folder, u64::from_str_radix(id, 16).map_err(|_| not_found())?);
            return Ok(Response::tile(&load_picture(&path).map_err(|_| not_found())?));
        }
        ["games", id] => {
            let entries = load(folder, id)?;
            (0..entries.len()).map(|index| of_entry(&entries, index)).collect()
        }
        // One move to a request, so that the page can show what it has and stop asking.
        ["games", id, index] => {
            let entries = load(folder, id)?;
            let index = index.parse().ok().filter(|&index| index < entries.len()).ok_or_else(not_found)?;
            of_judgement(review::judge(&entries, index))
        }
        _ => return Err(not_found()),
    };
    Ok(Response::json(&answer))
}

/// `id` is only ever looked up in the list, and never opened as a path.
fn find(folder: &Path, id: &str) -> Result<PathBuf, Response> {
    journal::list(folder).into_iter().find(|path| id_of(path) == id).ok_or_else(not_found)
}

pub fn load(folder: &Path, id: &str) -> Result<Vec<JournalEntry>, Response> {
    Ok(journal::load(&find(folder, id)?).map_err(unprocessable)?.changes)
}

/// The pictures that a game was played with, and what their families are called.
pub fn cast(id: &str, snapshot: &Snapshot) -> Result<(Vec<(Cell, RgbImage)>, Cast), Response> {
    let folder = snapshot.settings.journals_folder();
    let fingerprints = journal::summarize(&find(&folder, id)?).map_err(unprocessable)?.pictures;
    let load =
        |(&cell, &id): (&Cell, &u64)| Some((cell, load_picture(&journal::picture_path(&folder, id)).ok()?));
    Ok((fingerprints.iter().filter_map(load).collect(), Cast::of_game(&fingerprints, snapshot)))
}

/// A journal's name as an address carries it.
fn id_of(path: &Path) -> String {
    let keep = |byte: &u8| match byte {
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'-' | b'_' => char::from(*byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.file_stem().unwrap_or_default().to_string_lossy().as_bytes().iter().map(keep).collect()
}

fn of_summary(path: &Path, snapshot: &Snapshot) -> Value {
    match journal::summarize(path) {
        Ok(Summary { started, changes, ends, is_estimated, pictures }) => json!({
            "id": id_of(path),
            "started": started,
            "cast": Cast::of_game(&pictures, snapshot),
            "played": ends.map(|(first, last)| json!({
                "grid": grid(first.before.board()),
                // The mode may have come to light only as the game went on.
                "mode": last.before.rules().preset.name(),
                "moves": changes,
                "score": last.score_after,
                "estimated": is_estimated,
                "steps": last.steps_after,
            })),
        }),
        Err(error) => json!({"id": id_of(path), "error": error.say()}),
    }
}

fn of_entry(entries: &[JournalEntry], index: usize) -> Value {
    let entry = &entries[index];
    let is_on_board = |played: &Move| entry.before.check(*played).is_ok();
    json!({
        "grid": grid(entry.before.board()),
        "steps": entry.before.steps(),
        "score": entry.score,
        "score_after": entry.score_after,
        "hint": entry.hint.map(|(hint, _)| hint).filter(is_on_board).map(|hint| of_move(&entry.before, hint)),
        "played": entry.turns.iter().map(|(before, turn)| of_move(before, turn.played)).collect::<Vec<_>>(),
        "followed": entry.followed_hint(),
        "lost": entry.lost,
        "note": (entry.cause != Cause::Move).then(|| entry.cause.say()),
        "hidden": !entry.before.drops_are_known(),
        "judgement": review::judge_at_once(entries, index).map(of_judgement),
    })
}

fn of_judgement(Judgement { verdict, luck }: Judgement) -> Value {
    match verdict {
        Verdict::Followed => json!({"verdict": "followed", "cost": 0, "luck": luck}),
        Verdict::Cost(cost) => json!({"verdict": "departed", "cost": cost, "luck": luck}),
        Verdict::NotJudged(why) => json!({"verdict": "unjudged", "cost": 0, "luck": luck, "why": why.say()}),
    }
}
