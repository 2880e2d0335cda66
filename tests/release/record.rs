//! The release's record, and comparing today's JSON with it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::support::{Scratch, project};

pub fn recorded(path: &str) -> PathBuf {
    project("fixtures/release-0.1.0").join(path)
}

pub fn answers(name: &str) -> Map<String, Value> {
    serde_json::from_slice(&fs::read(recorded(&format!("answers/{name}.json"))).unwrap()).unwrap()
}

/// Each file under `folder`, by its path below it.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let named =
        |file: PathBuf| (file.strip_prefix(folder).unwrap().display().to_string(), fs::read(&file).unwrap());
    files.filter(|path| path.is_file()).map(named).collect()
}

/// A copy of the release's home folder and board, with the screenshot also in `shots/`.
pub fn upgraded() -> Scratch {
    let scratch = Scratch::new();
    for (name, bytes) in files_in(&recorded("")) {
        scratch.write(&name, bytes);
    }
    scratch.write("shots/start.png", fs::read(recorded("start.png")).unwrap());
    scratch
}

/// The rows of `start.png`, as JSON gives them.
pub fn start_grid() -> Value {
    let board = fs::read_to_string(recorded("start.yaml")).unwrap();
    board.lines().filter_map(|line| line.strip_prefix("  ")).collect()
}

/// The first key of `released` that `now` lacks, or holds with another type.
fn missing(released: &Value, now: &Value) -> Option<String> {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => released.iter().find_map(|(key, released)| {
            let is_kind = ["event", "suite"].contains(&key.as_str());
            match now.get(key).filter(|now| !is_kind || *now == released) {
                Some(now) => missing(released, now).map(|rest| format!(".{key}{rest}")),
                None => Some(format!(".{key}")),
            }
        }),
        (Value::Array(released), Value::Array(now)) => released.iter().find_map(|released| {
            let lacks: Option<Vec<String>> = now.iter().map(|now| missing(released, now)).collect();
            Some(format!("[]{}", lacks?.into_iter().max_by_key(String::len).unwrap_or_default()))
        }),
        // A program may read into an integer what was always a whole number.
        (Value::Number(released), Value::Number(now)) if released.is_f64() || !now.is_f64() => None,
        (Value::Null, _) | (Value::Bool(_), Value::Bool(_)) | (Value::String(_), Value::String(_)) => None,
        _ => Some(String::new()),
    }
}

#[track_caller]
pub fn assert_same_keys(what: &str, released: &Value, now: &Value) {
    if let Some(path) = missing(released, now) {
        panic!("{what}: {path} is gone or has another type\nreleased: {released}\nnow: {now}");
    }
}

/// `now` without the keys that `released` lacks.
pub fn without_new_keys(released: &Value, now: &Value) -> Value {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => (now.iter())
            .filter_map(|(key, now)| Some((key.clone(), without_new_keys(released.get(key)?, now))))
            .collect(),
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => {
            released.iter().zip(now).map(|(released, now)| without_new_keys(released, now)).collect()
        }
        _ => now.clone(),
    }
}

#[test]
fn a_new_key_passes_and_a_lost_or_retyped_one_does_not() {
    let released = json!({"event": "hint", "moves": [{"score": 1}], "error": null});
    for (now, lost) in [
        (json!({"event": "hint", "moves": [{"score": 7, "new": 0}], "error": "text"}), None),
        (json!({"event": "hint", "moves": [{"score": 7}]}), Some(".error")),
        (json!({"event": "hint", "moves": [{"score": 7.5}], "error": null}), Some(".moves[].score")),
        (json!({"event": "hint", "moves": [], "error": null}), Some(".moves[]")),
        (json!({"event": "tip", "moves": [{"score": 7}], "error": null}), Some(".event")),
    ] {
        assert_eq!(missing(&released, &now).as_deref(), lost, "{now}");
    }
}
