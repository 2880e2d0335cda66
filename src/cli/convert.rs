//! `zhaohe convert`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::flags::{Flags, GameFlags, ReadFlags, number};
use super::{Context, Failure, note, output, print, print_json, warn};
use crate::config::{Choices, limits};
use crate::files::batch::{self, ANNOTATED, Screenshot};
use crate::files::{BoardFile, Existing, FileError, GameChoices, encode_png, load_picture, write_whole};
use crate::follow::Cycles;
use crate::game::{Drops, Tile};
use crate::lang::{Say, Text, text, tr};
use crate::show::reading::{ReadingJson, annotated};
use crate::store::{TemplateFolder, read_cycles};
use crate::vision::{Reader, Reading};

/// Screenshots that each thread takes before their results are printed, in order.
const ROUND: usize = 8;
const BOARD_FILE: &str = ".yaml";

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PATH", required = true, help = tr(
        "Screenshots (PNG, JPEG, WebP, BMP), or folders to search for them",
        "截图（PNG、JPEG、WebP、BMP），或包含截图的文件夹",
    ))]
    paths: Vec<PathBuf>,

    #[arg(long, value_name = "DIR", help = tr(
        "Write the board files here, in the inputs' folder tree; by default they are printed",
        "把棋盘文件按原有目录结构写到这里；默认直接输出",
    ))]
    out: Option<PathBuf>,

    #[arg(long, requires = "out", help = tr(
        "Also write NAME.seen.png: a copy with the grid, names and confidence drawn on it",
        "同时生成 名称.seen.png：画有网格、棋子名和置信度的副本",
    ))]
    annotate: bool,

    #[arg(long, help = tr("Replace files that exist", "覆盖已存在的文件"))]
    force: bool,

    #[arg(long, value_name = "N", value_parser = number(limits::THREADS),
        help = tr("Screenshots read at once; by default one for each core", "同时处理的截图数；默认等于核心数"))]
    threads: Option<u64>,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    game: GameFlags,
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
    let reader = Reader::new(templates, settings.layout());

    let templates = settings.templates_folder();
    let avoid: Vec<&Path> = args.out.as_deref().into_iter().chain([&*templates]).collect();
    let (screenshots, unlisted) = batch::screenshots(&args.paths, &avoid);
    if screenshots.is_empty() && unlisted.is_empty() {
        return Err(Failure::Input(text!(
            "{paths}: no PNG, JPEG, WebP or BMP picture is in there; name a folder of screenshots",
            "{paths}：其中没有 PNG、JPEG、WebP 或 BMP 图片；请指定存放截图的文件夹",
            paths = Text::list(&args.paths)
        )));
    }

    let (cycles, cycle) =
        (read_cycles(&settings.journals_folder()), settings.game(&GameChoices::default()).cycle);
    let job = Job { args: &args, reader, flags: &settings.flags.game, cycles, cycle };
    let mut report = Report {
        job: &job,
        json: context.json,
        is_batch: screenshots.len() + unlisted.len() > 1,
        tally: Tally::default(),
    };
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
    let bar = output::progress_bar(screenshots.len() as u64);
    for round in screenshots.chunks(ROUND * threads) {
        let convert = |screenshot| {
            let outcome = job.convert(screenshot).unwrap_or_else(Outcome::failed);
            bar.inc(1);
            outcome
        };
        let outcomes: Vec<Outcome> = pool.install(|| round.par_iter().with_max_len(1).map(convert).collect());
        bar.suspend(|| {
            round
                .iter()
                .zip(outcomes)
                .try_for_each(|(screenshot, outcome)| report.add(&screenshot.path, outcome))
        })?;
    }
    bar.finish_and_clear();
    report.close()
}

struct Job<'a> {
    args: &'a Args,
    reader: Reader,
    /// What the flags say of the game, which beats what a screen shows.
    flags: &'a GameChoices,
    cycles: Cycles,
    /// After how many the drops repeat, by the flags and the config.
    cycle: usize,
}

/// What became of one screenshot. It may have been read, and then not written.
struct Outcome {
    reading: Option<Reading>,
    /// With the name of the file at fault.
    failure: Option<Text>,
}

impl Outcome {
    fn failed(failure: Text) -> Outcome {
        Outcome { reading: None, failure: Some(failure) }
    }
}

impl Job<'_> {
    fn convert(&self, screenshot: &Screenshot) -> Result<Outcome, Text> {
        let Screenshot { path, .. } = screenshot;
        let existing = Existing::replace_if(self.args.force);
        let board_path = self.args.out.as_ref().map(|out| screenshot.mirrored(out, BOARD_FILE));
        let copy_path = self
            .args
            .out
            .as_ref()
            .filter(|_| self.args.annotate)
            .map(|out| screenshot.mirrored(out, ANNOTATED));
        board_path
            .iter()
            .chain(&copy_path)
            .try_for_each(|path| existing.check(path))
            .map_err(|error| error.say())?;

        let picture = load_picture(path).map_err(|error| error.in_file(path))?;
        let found = self.reader.find(&picture).map_err(|error| error.say().in_file(path, None))?;
        let mut reading = self.reader.read(&picture, &found);
        let copy =
            copy_path.map(|path| (path, encode_png(&annotated(picture, &reading, self.reader.layout()))));
        reading.steps = self.flags.steps.or(reading.steps);
        reading.drops = self.flags.drops.clone().or_else(|| self.learnt_cycle(&reading)).or(reading.drops);

        let board = board_path.map(|board_path| (board_path, self.board_file(path, &reading).into_bytes()));
        let written: Result<(), FileError> =
            board.iter().chain(&copy).try_for_each(|(path, bytes)| write_whole(path, bytes, existing));
        Ok(Outcome { reading: Some(reading), failure: written.err().map(|error| error.say()) })
    }

    /// The cycle that `watch` learnt of this board, unless the preview shows that it is another game.
    fn learnt_cycle(&self, reading: &Reading) -> Option<Vec<Option<Tile>>> {
        let cycle = self.cycles.recall(&reading.board).filter(|cycle| cycle.len() == self.cycle)?;
        Some(
            Drops::repeating(cycle).knowing(reading.drops.as_deref().unwrap_or_default())?.listed().collect(),
        )
    }

    fn board_file(&self, screenshot: &Path, reading: &Reading) -> String {
        let game = GameChoices { steps: reading.steps, drops: reading.drops.clone(), ..self.flags.clone() };
        format!("# {}\n{}", screenshot.say(), BoardFile::new(reading.board.clone(), game))
    }
}

#[derive(Default)]
struct Tally {
    whole: usize,
    in_part: usize,
    failed: usize,
}

struct Report<'a> {
    job: &'a Job<'a>,
    json: bool,
    is_batch: bool,
    tally: Tally,
}

impl Report<'_> {
    fn add(&mut self, path: &Path, Outcome { reading, failure }: Outcome) -> Result<(), Failure> {
        if self.json {
            print_json(&ReadingJson::of(path, reading.as_ref(), failure.as_ref()))?;
        } else if let (Some(reading), None) = (&reading, &self.job.args.out) {
            // Several boards are a stream of YAML documents.
            let separator = if self.tally.whole + self.tally.in_part > 0 { "---\n" } else { "" };
            print(format!("{separator}{}", self.job.board_file(path, reading).trim_end()))?;
        }
        if let Some(failure) = failure {
            self.tally.failed += 1;
            output::error(failure);
        } else if let Some(unread) = reading.and_then(|reading| reading.unread()) {
            self.tally.in_part += 1;
            output::error(unread.say().in_file(path, None));
        } else {
            self.tally.whole += 1;
        }
        Ok(())
    }

    fn close(self) -> Result<(), Failure> {
        let Tally { whole, in_part, failed } = self.tally;
        let written = match &self.job.args.out {
            Some(out) if whole + in_part > 0 => {
                text!("; board files are in {out}", "；棋盘文件在 {out}", out = out)
            }
            _ => Text::default(),
        };
        if self.is_batch || self.job.args.out.is_some() {
            note(text!(
                "{whole} read whole, {in_part} with unread cells, {failed} failed{written}",
                "完整识别 {whole} 张，部分识别 {in_part} 张，失败 {failed} 张{written}",
                written = written
            ));
        }
        if in_part + failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
