//! `zhaohe convert --game`: the first board of the game that a video, a recording or some screenshots show.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::recording;
use crate::advisor::WholeGame;
use crate::cli::folders::{no_screenshots, warn_of_videos};
use crate::cli::{Failure, note, output, print, print_json, warn};
use crate::config::Settings;
use crate::daemon::{LeftOut, game_reader, read_into};
use crate::files::recording::{frame_name, frame_time};
use crate::files::{BoardFile, Existing, batch, rules_entry, write_whole};
use crate::game::Tile;
use crate::lang::{Say, text};
use crate::show::plan::moves_json;
use crate::store::TemplateFolder;
use crate::vision::Templates;

/// Pictures that are named by their times and lie so far apart are the frames of a recording, and no screenshots.
const FRAME_GAP: RangeInclusive<Duration> = Duration::from_millis(5)..=Duration::from_millis(500);

pub fn convert(
    paths: &[PathBuf],
    (out, existing): (Option<&Path>, Existing),
    settings: &Settings,
    (mut folder, templates): (TemplateFolder, Templates),
    json: bool,
) -> Result<(), Failure> {
    let inputs = inputs(paths, &settings.templates_folder())?;
    let name = Path::new(inputs[0].file_name().unwrap_or_default()).with_extension("yaml");
    let out = out.map(|out| out.join(name));
    out.iter().try_for_each(|out| existing.check(out))?;

    let mut reader = game_reader(settings, templates);
    let (bar, mut is_whole) = (output::progress_bar(inputs.len() as u64), true);
    for input in bar.wrap_iter(inputs.iter()) {
        for failure in read_into(&mut reader, input) {
            bar.suspend(|| {
                output::error(match failure {
                    LeftOut::Unreadable(cause) => cause,
                    LeftOut::NoBoard(reason) => reason.say().in_file(input, None),
                })
            });
            is_whole = false;
        }
    }
    let game = reader.finish();
    bar.finish_and_clear();
    let game = game.map_err(|reason| match is_whole {
        true => reason.say().in_file(&inputs[0], None).into(),
        false => Failure::Reported,
    })?;
    // The letters mean nothing without their pictures, which a plan for the player to follow is drawn with.
    if !game.is_builtin {
        folder.save(&game.templates.kept()).err().into_iter().for_each(warn);
    }
    let file = format!("# {}\n{}", inputs[0].say(), BoardFile::of(&game.first));
    if let Some(out) = &out {
        write_whole(out, file.as_bytes(), existing)?;
        note(text!("Wrote {out}", "已写入 {out}", out = out));
    }
    if json {
        print_json(&to_json(&inputs[0], &game))?;
    } else if out.is_none() {
        print(file.trim_end())?;
    }
    game.missing.iter().for_each(warn);
    if is_whole && game.first.board.unknown().is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// The files and the folders of frames, in their natural order. There is at least one.
fn inputs(paths: &[PathBuf], templates: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut inputs = Vec::new();
    for path in paths {
        if let Some(recording) = recording::named_by(path) {
            inputs.push(recording);
            continue;
        }
        let path = std::slice::from_ref(path);
        let (screenshots, unlisted) = batch::screenshots(path, &[templates]);
        unlisted.into_iter().try_for_each(Err)?;
        let files: Vec<PathBuf> = screenshots.into_iter().map(|it| it.path).collect();
        if path[0].is_dir() && are_frames(&files) {
            inputs.push(path[0].clone());
        } else if files.is_empty() {
            inputs.extend(batch::videos_under(path));
        } else {
            warn_of_videos(path);
            inputs.extend(files);
        }
    }
    inputs.sort_by_cached_key(|path| batch::natural_key(path));
    inputs.dedup();
    if inputs.is_empty() { Err(no_screenshots(paths)) } else { Ok(inputs) }
}

fn are_frames(files: &[PathBuf]) -> bool {
    let time = |file: &PathBuf| {
        let name = file.file_name()?;
        frame_time(name).filter(|&time| Path::new(&frame_name(time)).file_stem() == file.file_stem())
    };
    let times: Vec<Duration> = files.iter().filter_map(time).collect();
    let close = times.windows(2).filter(|pair| FRAME_GAP.contains(&pair[1].saturating_sub(pair[0])));
    2 * close.count() >= files.len().max(1)
}

fn to_json(input: &Path, WholeGame { first, facts, missing, .. }: &WholeGame) -> Value {
    json!({
        "file": input.to_string_lossy(),
        "grid": first.board.rows(),
        "bonuses": first.board.bonus_rows(),
        "rules": rules_entry::write(&first.rules.into()),
        "steps": first.steps,
        "cycle": first.drops.cycle().unwrap_or(0),
        "drops": first.drops.tokens(),
        "unsure": first.unsure.iter().map(Tile::to_string).collect::<Vec<_>>(),
        "moves": moves_json(&facts.moves),
        "score": facts.count.score,
        "score_estimated": facts.count.score_is_estimate,
        "missing": missing.iter().map(|it| it.say().en).collect::<Vec<_>>(),
    })
}
