//! `planner.json` in the data folder: the planner's game with its pictures and its best plan, for the next run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::draft::{Assumed, Draft, Origin};
use super::outcome::Outcome;
use super::work::Work;
use crate::files::{BoardFile, Existing, FileError, decode_picture, encode_png, rename, write_whole};
use crate::game::{Move, Plan};
use crate::lang::{Say, Text, text};

pub const FILE: &str = "planner.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    zhaohe_planner: u32,
    /// As a board file has it.
    game: String,
    assumed: BTreeSet<Assumed>,
    /// PNGs in Base64, by the tiles' names. A name with none is shown by its letters.
    pictures: BTreeMap<String, Option<String>>,
    families: Option<BTreeMap<String, String>>,
    /// The moves, and the score that they were reckoned at.
    best: Option<(Vec<String>, u64)>,
}

pub fn save(Work { draft, best, .. }: &Work, path: &Path) -> Result<(), FileError> {
    let pictures = draft.own_pictures().into_iter();
    let saved = Saved {
        zhaohe_planner: VERSION,
        game: draft.board_file().to_string(),
        assumed: draft.assumed.clone(),
        pictures: pictures
            .map(|(cell, it)| (cell.to_string(), it.map(|it| BASE64.encode(&encode_png(it)))))
            .collect(),
        families: draft.cast.families.clone(),
        best: best
            .as_ref()
            .map(|it| (it.plan.moves().iter().map(Move::to_string).collect(), it.advice.score)),
    };
    write_whole(path, &serde_json::to_vec(&saved).expect("it holds only text and numbers"), Existing::Replace)
}

/// A file that is not understood is set aside, so that the next save does not destroy it.
pub fn load(path: &Path) -> Result<Option<Work>, Text> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|cause| FileError::reading(path, cause).say())?,
    };
    if let Some(work) = serde_json::from_slice(&bytes).ok().and_then(restored) {
        return Ok(Some(work));
    }
    let names = (1..).map(|number| path.with_extension(format!("json.damaged-{number}")));
    let aside: PathBuf = names.into_iter().find(|it| !it.exists()).expect("some number is free");
    rename(path, &aside).map_err(|cause| FileError::writing(&aside, cause).say())?;
    Err(text!(
        "the Planner's last game could not be opened, and is now in {aside}; start from a board again",
        "“规划”页上次的内容无法打开，已移到 {aside}；请重新选择沙盘",
        aside = aside
    ))
}

fn restored(saved: Saved) -> Option<Work> {
    let setup =
        BoardFile::parse(&saved.game).ok()?.into_setup().filter(|_| saved.zhaohe_planner == VERSION)?;
    let mut draft = Draft { assumed: saved.assumed, ..Draft::of(&setup, Origin::Saved) };
    draft.cast.families = saved.families;
    for (name, picture) in saved.pictures {
        match picture {
            Some(it) => draft.hold(
                name.parse().ok()?,
                Arc::new(decode_picture(&BASE64.decode(it.as_bytes()).ok()?).ok()?),
            ),
            None => drop(draft.cast.pictures.insert(name, String::new())),
        }
    }
    let outcome = |(moves, score): (Vec<String>, u64)| {
        let moves: Vec<Move> = moves.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let mut outcome = Outcome::of_plan(Plan::new(draft.position().ok()?, &moves).ok()?);
        if !outcome.is_sure() {
            (outcome.advice.score, outcome.advice.exact) = (score, false);
        }
        Some(outcome)
    };
    let best = saved.best.and_then(outcome);
    Some(Work::new(draft, best))
}
