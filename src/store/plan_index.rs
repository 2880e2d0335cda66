//! `plans/.boards/`: the boards that each kept plan passes through, so that finding one replays no other.
//!
//! A plan's file here starts with the stamp of the plan file that it was made from. Any may be deleted.

use std::fs;
use std::path::{Path, PathBuf};

use super::listing::Stamp;
use crate::advisor::PlanEntry;
use crate::files::{BoardFile, Existing, TextError, write_whole};
use crate::game::Plan;

/// The patterns of the plan file at `path`.
pub(super) fn patterns(path: &Path) -> Result<String, TextError> {
    let (heading, noted) = (heading(path), fs::read_to_string(index_of(path)).unwrap_or_default());
    match noted.strip_prefix(&heading) {
        Some(patterns) => Ok(patterns.to_owned()),
        None => Ok(note(path, &heading, &BoardFile::load_plan(path)?)),
    }
}

/// For a plan that has just been written to `path`.
pub(super) fn add(path: &Path, plan: &Plan) {
    note(path, &heading(path), plan);
}

pub(super) fn remove(path: &Path) {
    let _ = fs::remove_file(index_of(path));
}

/// An uncertain plan is never followed, and so is found by no board.
fn note(path: &Path, heading: &str, plan: &Plan) -> String {
    let patterns = if plan.is_certain() { PlanEntry::patterns(plan) } else { String::new() };
    // Without it the plan is only slower to find.
    let _ = write_whole(&index_of(path), [heading, &patterns].concat().as_bytes(), Existing::Replace);
    patterns
}

fn heading(path: &Path) -> String {
    format!("{}\n", serde_json::json!(Stamp::of(path)))
}

fn index_of(path: &Path) -> PathBuf {
    path.with_file_name(".boards").join(path.file_stem().unwrap_or_default())
}
