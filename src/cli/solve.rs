//! `zhaohe solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::flags::{GameFlags, SearchFlags};
use super::output::progress_bar;
use super::{Context, Failure, note, open_position, print, print_json, warn};
use crate::advisor::Hint;
use crate::config::Settings;
use crate::files::{Existing, write_whole};
use crate::game::Position;
use crate::lang::{Say, Text, text, tr};
use crate::show::{advice, gif, terminal};
use crate::solver::{Advice, Aids, SolveError, solve};

/// A search that is over sooner needs no progress bar.
const LONG_RUN: Duration = Duration::from_millis(1200);

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "BOARD", help = tr("A board file; - for standard input", "棋盘文件；- 表示标准输入"))]
    board: PathBuf,

    #[arg(long, value_name = "GIF", help = tr("Write the plan as an animation too", "同时把整个方案保存为动图"))]
    out: Option<PathBuf>,

    #[arg(long, help = tr("Replace the --out file if it exists", "--out 文件已存在时覆盖它"))]
    force: bool,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.game, &args.search])?;
    let position = open_position(&args.board, &settings)?;
    let existing = Existing::replace_if(args.force);
    args.out.iter().try_for_each(|out| existing.check(out))?;
    let unknown = position.board().unknown();
    if !unknown.is_empty() {
        warn(text!(
            "planning around the ?? at {squares}, so the score is an estimate",
            "{squares}是 ??，方案会绕开它们，得分只是估计",
            squares = Text::list(unknown)
        ));
    }

    let advice = search(&position, &settings).map_err(|error| error.say().in_file(&args.board, None))?;
    if let Some(out) = &args.out {
        write_whole(out, &gif::plan(&position, &advice.moves), existing)?;
        note(text!("Wrote {out}", "已写入 {out}", out = out));
    }
    if context.json {
        return print_json(&advice::json(&advice));
    }
    match Hint::new(position.clone(), 0, advice) {
        Some(hint) => print(terminal::plan(&hint)),
        None => print(advice::no_move(&position)),
    }
}

/// Solves, with a progress bar if that takes long.
pub fn search(position: &Position, settings: &Settings) -> Result<Advice, SolveError> {
    const TICKS: u64 = 1000;
    let (bar, started) = (progress_bar(TICKS), Instant::now());
    let progress = |share: f32| {
        if started.elapsed() >= LONG_RUN {
            bar.set_position((share * TICKS as f32) as u64);
        }
    };
    let advice = solve(position, &settings.options(), &Aids { progress: Some(&progress), ..Aids::default() });
    bar.finish_and_clear();
    advice
}
