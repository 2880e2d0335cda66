//! `zhaohe bench kinds`: the suite, and asking another build for its score on the same boards.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::effort::{MOST_GAMES, options};
use super::printing::{show, with_bar};
use crate::bench::solver::Kinds;
use crate::cli::flags::{SearchFlags, number};
use crate::cli::{Context, Failure};
use crate::files::BoardFile;
use crate::game::Position;
use crate::lang::{Text, text, tr};
use crate::solver::Options;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "N", default_value = "8", value_parser = number(1..=MOST_GAMES),
        help = tr("Boards of each kind", "每种对局的沙盘数"))]
    games: u64,
    #[arg(long, value_name = "PROGRAM", help = tr("Also run this build of zhaohe on each board", "同时在每个沙盘上运行另一个版本的 zhaohe"))]
    beside: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut options = options(&args.search, 300);
    // The article's solver has one thread, so by default ours has too.
    options.threads = options.threads.max(1);
    let other = |position: &Position| {
        let score = |program: &PathBuf| {
            score_of(program, position, &options).map_err(|cause| {
                text!(
                    "{program} gave no score ({cause}); give `--beside` the path of another build of zhaohe",
                    "{program} 没有给出得分（{cause}）；请给 `--beside` 指定另一个版本的 zhaohe 的路径",
                    program = Text::verbatim(program.display()),
                    cause = Text::verbatim(cause),
                )
            })
        };
        args.beside.as_ref().map(score).transpose()
    };
    let kinds = with_bar(|progress| Kinds::measure(args.games as usize, &options, other, progress))?;
    show(context, |_| kinds.table())
}

fn score_of(program: &Path, position: &Position, options: &Options) -> std::io::Result<u64> {
    #[derive(serde::Deserialize)]
    struct Solved {
        score: u64,
    }
    let mut board = tempfile::NamedTempFile::new()?;
    write!(board, "{}", BoardFile::of(position.setup()))?;
    let time = format!("--time-ms={}", options.time.as_millis());
    let effort = options.width.map_or(time, |width| format!("--width={width}"));
    let flags = ["--json", "--strategy=beam", &effort, &format!("--threads={}", options.threads)];
    let output = Command::new(program).arg("solve").arg(board.path()).args(flags).output()?;
    Ok(serde_json::from_slice::<Solved>(&output.stdout)?.score)
}
