//! `zhaohe hint`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbImage;
use serde::Serialize;
use serde_json::{Value, json};

use super::convert::guess_help;
use super::flags::{GameFlags, ReadFlags, SearchFlags};
use super::search::{Answer, FirstFlag, Search, was_interrupted};
use super::{Context, Failure, bad_drops, note, output, print, print_json, warn};
use crate::advisor::{Hint, Naming, Notice};
use crate::config::Settings;
use crate::daemon::{ScreenshotAdvice, advise_screenshot};
use crate::files::{Existing, GameChoices, batch, encode_png, load_picture, write_whole};
use crate::game::Drops;
use crate::lang::{Say, Text, text, tr};
use crate::show::reading::ReadingJson;
use crate::show::{advice, picture, plan, terminal};
use crate::solver::Options;
use crate::store::TemplateFolder;
use crate::vision::{Reader, Reading, bounds};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "IMAGE", required = true, help = tr("One or more screenshots", "一张或多张游戏截图"))]
    images: Vec<PathBuf>,

    #[arg(long, value_name = "PNG", help = tr("Draw the move on a copy of the screenshot", "把走法画在截图的副本上"))]
    out: Option<PathBuf>,

    #[arg(long, help = tr("Replace the --out file if it exists", "--out 文件已存在时覆盖它"))]
    force: bool,

    #[arg(long, help = guess_help())]
    guess: bool,

    #[command(flatten)]
    first: FirstFlag,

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

    let mut naming = Naming::new(&Reader::new(templates, settings.layout()), args.guess);
    let mut outcome = Ok(());
    for path in images.iter().take_while(|_| !was_interrupted()) {
        if images.len() > 1 && !context.json {
            print(path.say())?;
        }
        match advise(path, &args, &settings, &mut naming, context) {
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
    naming: &mut Naming,
    context: &Context,
) -> Result<(), Failure> {
    let screenshot = load_picture(path).map_err(|error| {
        let cause = error.in_file(path);
        refusal(ReadingJson::of(path, None, Some(&cause)), None, cause, context.json)
    })?;
    let ScreenshotAdvice { reading, guessed, notices, framing, steps_are_assumed, outcome, .. } =
        advise_screenshot(&screenshot, settings, naming, |search| {
            // With --first, only the position is wanted of this search.
            let hurried = Options { time: Duration::ZERO, width: None, ..settings.options() };
            let options = if args.first.is_given() { hurried } else { settings.options() };
            let search = Search { position: &search.position, options, opening: None, start_from: &[] };
            search.run(|_| {}).map(|answer| answer.advice().clone())
        });
    let mut screenshot = framing.picture(screenshot);
    let reading_json = |failure: Option<&Text>| {
        let turned = reading.as_ref().filter(|_| !framing.is_as_it_came());
        let rect = turned.map(|reading| framing.source(reading.lattice.rect, bounds(&screenshot)));
        let mut json = ReadingJson::of(path, reading.as_ref(), failure).turned_from(rect);
        json.guessed = guessed;
        json
    };
    let (position, advice) = outcome.map_err(|reason| {
        let cause = reason.say().in_file(path, None);
        refusal(reading_json(Some(&cause)), reading.as_ref(), cause, context.json)
    })?;
    if guessed {
        note(advice::guessed());
    } else if !position.unsure().is_empty() {
        note(advice::unsure(position.unsure()));
    }
    notices.iter().for_each(note);

    let is_kept = notices.contains(&Notice::PlanTakenUp);
    let answer = match args.first.opening(&position)? {
        None => Answer::Best(advice),
        opening => {
            let start_from = if is_kept { &advice.moves[..] } else { &[] };
            let search = Search { position: &position, options: settings.options(), opening, start_from };
            search.run(|_| {}).map_err(|error| error.say().in_file(path, None))?
        }
    };
    let mut fields = plan::json(&position, answer.advice(), answer.what_if().map(|what_if| &what_if.best));
    fields["kept"] = (is_kept && answer.what_if().is_none()).into();
    (fields["rules"], fields["steps_assumed"]) =
        (position.rules().preset.name().into(), steps_are_assumed.into());
    if notices.contains(&Notice::GoalReached) && position.is_certain() {
        (fields["reached"], fields["proved"], fields["chance"]) = (true.into(), true.into(), 1.0.into());
    }
    let json = HintJson { advice: fields, reading: reading_json(None) };
    let hint = Hint::new(position.clone(), 0, answer.advice().clone())
        .map(|hint| Hint { steps_are_assumed, ..hint });
    if let Some(out) = &args.out {
        draw(&mut screenshot, reading.as_ref(), hint.as_ref());
        write_whole(out, &encode_png(&screenshot), Existing::replace_if(args.force))?;
        note(text!("Wrote {out}", "已写入 {out}", out = out));
    }
    match hint {
        _ if context.json => print_json(&json),
        Some(hint) => {
            let is_builtin = reading.as_ref().is_some_and(|reading| reading.is_builtin);
            let names = Some(naming.taught().templates().names.clone()).filter(|_| !is_builtin);
            answer.what_if().iter().try_for_each(|what_if| print(plan::comparison(&position, what_if)))?;
            print(terminal::hint(&hint, &names.unwrap_or_default()))
        }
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
fn refusal(read: ReadingJson, reading: Option<&Reading>, cause: Text, json: bool) -> Failure {
    let no_advice = json!({"moves": [], "score": null, "exact": false, "unsure": [], "alternatives": [], "simulated": 0, "elapsed_ms": 0});
    let shown = match reading {
        _ if json => print_json(&HintJson { advice: no_advice, reading: read }),
        Some(reading) => print(terminal::board(&reading.board, &terminal::Marks::default())),
        None => Ok(()),
    };
    shown.err().unwrap_or(Failure::Input(cause))
}
