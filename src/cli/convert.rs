//! `zhaohe convert`.

mod game;
mod job;
mod recording;
mod report;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::job::{Job, Outcome, Progress, Seen};
use self::report::Report;
use super::flags::{Flags, GameFlags, ReadFlags, number};
use super::folders::{no_screenshots, warn_of_videos};
use super::{Context, Failure, output, warn};
use crate::advisor::Naming;
use crate::config::{Choices, limits};
use crate::files::batch;
use crate::files::{Existing, GameChoices};
use crate::lang::{Say, text, tr};
use crate::store::{TemplateFolder, read_cycles};
use crate::vision::Reader;

/// Screenshots that each thread takes before their results are printed, in order.
const ROUND: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PATH", required = true, help = tr(
        "Screenshots (PNG, JPEG, WebP, BMP), folders to search for them, recording:PATH for each rest of a recording, or with --game a video",
        "截图（PNG、JPEG、WebP、BMP），包含截图的文件夹，recording:路径（录像中每个静止的沙盘），或视频（需加 --game）",
    ))]
    paths: Vec<PathBuf>,

    #[arg(long = "game", conflicts_with = "annotate", help = tr(
        "Read a video, a recording or screenshots as one game, and give its first board with the drop cycle",
        "把视频、录像或一组截图当作一局来识别，给出起始沙盘和掉落循环",
    ))]
    is_one_game: bool,

    #[arg(long, value_name = "DIR", help = tr(
        "Write the board files here, in the inputs' folder tree; by default they are printed",
        "把沙盘文件按原有目录结构写到这里；默认直接输出",
    ))]
    out: Option<PathBuf>,

    #[arg(long, requires = "out", help = tr(
        "Also write NAME.seen.png: a copy with the grid, names and confidence drawn on it",
        "同时生成 名称.seen.png：画有网格、棋子名和置信度的副本",
    ))]
    annotate: bool,

    #[arg(long, help = tr("Replace files that exist", "覆盖已存在的文件"))]
    force: bool,

    #[arg(long, help = guess_help())]
    guess: bool,

    #[arg(long, value_name = "N", value_parser = number(limits::THREADS),
        help = tr("Screenshots read at once; by default one for each core", "同时处理的截图数；默认等于核心数"))]
    threads: Option<u64>,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    game: GameFlags,
}

pub(super) fn guess_help() -> &'static str {
    tr(
        "Work out the unknown tiles of a partly known board too; nothing is stored",
        "沙盘上有部分棋子不认识时，也自动推测它们；不会保存任何模板",
    )
}

impl Flags for Args {
    fn choose(&self, choices: &mut Choices) {
        choices.threads = self.threads.map(|threads| threads as usize);
    }
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args, &args.read, &args.game])?;
    let (folder, templates) = TemplateFolder::for_reading(&settings)?;
    folder.skipped().iter().for_each(warn);
    if args.is_one_game {
        return game::convert(
            &args.paths,
            (args.out.as_deref(), Existing::replace_if(args.force)),
            &settings,
            (folder, templates),
            context.json,
        );
    }
    let reader = Reader::new(templates, settings.layout());

    let templates = settings.templates_folder();
    let avoid: Vec<&Path> = args.out.as_deref().into_iter().chain([&*templates]).collect();
    let recordings: Vec<PathBuf> = args.paths.iter().filter_map(|path| recording::named_by(path)).collect();
    let paths: Vec<PathBuf> =
        args.paths.iter().filter(|path| recording::named_by(path).is_none()).cloned().collect();
    let (screenshots, unlisted) = batch::screenshots(&paths, &avoid);
    warn_of_videos(&paths);
    if screenshots.is_empty() && unlisted.is_empty() && recordings.is_empty() {
        return Err(no_screenshots(&args.paths));
    }

    let (cycles, cycle) =
        (read_cycles(&settings.journals_folder()), settings.game(&GameChoices::default()).cycle);
    let (out, existing) = (args.out.as_deref(), Existing::replace_if(args.force));
    let job =
        Job { reader, flags: &settings.flags.game, out, annotate: args.annotate, existing, cycles, cycle };
    let mut report =
        Report::new(&job, context.json, screenshots.len() + unlisted.len() > 1 || !recordings.is_empty());
    for error in unlisted {
        report.add(&error.path, Outcome::failed(error.say()))?;
    }
    let threads = settings.threads();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        text!(
            "cannot start {threads} threads ({error}); lower --threads",
            "无法启动 {threads} 个线程（{error}）；请减小 --threads"
        )
    })?;
    let mut naming = Naming::new(&job.reader, args.guess);
    let bar = output::progress_bar(screenshots.len() as u64);
    for round in screenshots.chunks(ROUND * threads) {
        let start = |screenshot| {
            let progress = job
                .start(screenshot, &naming)
                .unwrap_or_else(|it| Progress::Done(Box::new(Outcome::failed(it))));
            bar.inc(1);
            progress
        };
        let started: Vec<Progress> = pool.install(|| round.par_iter().with_max_len(1).map(start).collect());
        // Guessing goes in order, so that a tile has one name throughout, with any number of threads.
        for (screenshot, progress) in round.iter().zip(started) {
            let outcome = match progress {
                Progress::Done(outcome) => *outcome,
                Progress::ToGuess(mut upright) => {
                    let named = naming.guess(&mut upright);
                    let seen = Seen::new(&upright, named);
                    job.finish(&screenshot.path, &job.outputs(screenshot), upright.picture, seen)
                }
            };
            bar.suspend(|| report.add(&screenshot.path, outcome))?;
        }
    }
    bar.finish_and_clear();
    recordings.iter().try_for_each(|path| recording::convert(path, &job, args.guess, &mut report))?;
    report.close()
}
