//! `zhaohe hint`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbImage;
use serde::Serialize;
use serde_json::{Value, json};

use super::flags::{GameFlags, ReadFlags, SearchFlags};
use super::{Context, Failure, bad_drops, note, output, print, print_json, solve, warn};
use crate::advisor::Hint;
use crate::config::Settings;
use crate::daemon::{ScreenshotAdvice, advise_screenshot};
use crate::files::{Existing, GameChoices, batch, encode_png, load_picture, write_whole};
use crate::game::Drops;
use crate::lang::{Say, Text, text, tr};
use crate::show::reading::ReadingJson;
use crate::show::{advice, picture, terminal};
use crate::store::TemplateFolder;
use crate::vision::{Reading, Templates};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "IMAGE", required = true, help = tr("One or more screenshots", "一张或多张游戏截图"))]
    images: Vec<PathBuf>,

    #[arg(long, value_name = "PNG", help = tr("Draw the move on a copy of the screenshot", "把走法画在截图的副本上"))]
    out: Option<PathBuf>,

    #[arg(long, help = tr("Replace the --out file if it exists", "--out 文件已存在时覆盖它"))]
    force: bool,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Serialize)]
struct HintJson {
    #[serde(flatten)]
    advice: Value,
    #[serde(flatten)]
    reading: ReadingJson,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.read, &args.game, &args.search])?;
    let images = batch::expand_wildcards(&args.images);
    if let (Some(_), count @ 2..) = (&args.out, images.len()) {
        return Err(Failure::Usage(text!(
            "--out draws on one screenshot, and {count} were named; name one, or leave --out out",
            "--out 只能用于一张截图，而指定了 {count} 张；请只指定一张，或去掉 --out"
        )));
    }
    args.out.iter().try_for_each(|out| Existing::replace_if(args.force).check(out))?;
    let (folder, templates) = TemplateFolder::for_reading(&settings)?;
    folder.skipped().iter().for_each(warn);
    let game = settings.game(&GameChoices::default());
    Drops::new(&game.drops, game.cycle).map_err(|error| bad_drops(error, &settings))?;

    let mut outcome = Ok(());
    for path in &images {
        if images.len() > 1 && !context.json {
            print(path.say())?;
        }
        match advise(path, &args, &settings, templates.clone(), context) {
            Err(Failure::Input(cause)) => {
                output::error(cause);
                outcome = Err(Failure::Reported);
            }
            other => other?,
        }
    }
    outcome
}

fn advise(
    path: &Path,
    args: &Args,
    settings: &Settings,
    templates: Templates,
    context: &Context,
) -> Result<(), Failure> {
    let refuse = |reading: Option<&Reading>, cause: Text| refusal(path, reading, cause, context.json);

    let screenshot = Arc::new(load_picture(path).map_err(|error| refuse(None, error.in_file(path)))?);
    let ScreenshotAdvice { reading, guessed, outcome } =
        advise_screenshot(screenshot.clone(), settings, templates, |search| {
            solve::search(&search.position, settings)
        });
    let (position, advice) =
        outcome.map_err(|reason| refuse(reading.as_ref(), reason.say().in_file(path, None)))?;
    if guessed {
        note(advice::guessed());
    }

    let json =
        HintJson { advice: advice::json(&advice), reading: ReadingJson::of(path, reading.as_ref(), None) };
    let hint = Hint::new(position.clone(), 0, advice);
    if let Some(out) = &args.out {
        let mut screenshot = Arc::unwrap_or_clone(screenshot);
        draw(&mut screenshot, reading.as_ref(), hint.as_ref());
        write_whole(out, &encode_png(&screenshot), Existing::replace_if(args.force))?;
        note(text!("Wrote {out}", "已写入 {out}", out = out));
    }
    match hint {
        _ if context.json => print_json(&json),
        Some(hint) => print(terminal::hint(&hint)),
        None => print(advice::no_move(&position)),
    }
}

fn draw(screenshot: &mut RgbImage, reading: Option<&Reading>, hint: Option<&Hint>) {
    if let Some((hint, reading)) = hint.zip(reading) {
        let caption = advice::caption(hint.projected(), hint.advice.exact);
        picture::mark_move(screenshot, &reading.lattice, hint.turn.played, &caption);
    }
}

/// Shows what was read all the same, so that the cells which the message names can be seen.
fn refusal(path: &Path, reading: Option<&Reading>, cause: Text, json: bool) -> Failure {
    let no_advice = json!({"moves": [], "score": null, "exact": false, "alternatives": [], "simulated": 0, "elapsed_ms": 0});
    let shown = match reading {
        _ if json => {
            print_json(&HintJson { advice: no_advice, reading: ReadingJson::of(path, reading, Some(&cause)) })
        }
        Some(reading) => print(terminal::board(&reading.board, &terminal::Marks::default())),
        None => Ok(()),
    };
    shown.err().unwrap_or(Failure::Input(cause))
}
