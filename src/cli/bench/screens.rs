//! `zhaohe bench screens` and `zhaohe bench reader`.

use std::path::PathBuf;

use super::{show, with_bar};
use crate::bench::reader::{self, Trials};
use crate::bench::screens::{self, Report, Screen};
use crate::cli::flags::number;
use crate::cli::{Context, Failure};
use crate::config::limits;
use crate::game::MAX_STEPS;
use crate::lang::{Text, text, tr};

const MOST_COPIES: u64 = 10_000;

#[derive(clap::Args)]
pub struct ScreensArgs {
    #[arg(value_name = "DIR", help = tr(
        "A folder for each game, holding NN.png, its grid in NN.yaml and its rectangle in NN.json",
        "每个游戏一个子文件夹，内含截图 NN.png、沙盘 NN.yaml 和沙盘范围 NN.json",
    ))]
    folder: PathBuf,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(0..=MOST_COPIES), help = tr(
        "Also change each screenshot N times in each of twelve ways, and find its board again",
        "再对每张截图用十二种方式各改动 N 次，重新寻找沙盘",
    ))]
    alter: u64,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(limits::SEED), help = tr("Seed of everything random", "随机种子"))]
    seed: u64,
}

#[derive(clap::Args)]
pub struct ReaderArgs {
    #[arg(value_name = "PATH", help = tr(
        "A labelled screenshot, or a folder of them, of which the one with the most tiers is taken",
        "一张带标注的截图；也可以是文件夹，此时取等级最多的一张",
    ))]
    path: PathBuf,

    #[arg(long, value_name = "N", default_value = "20", value_parser = number(1..=MOST_COPIES),
        help = tr("Worn copies to read", "劣化副本的数量"))]
    copies: u64,

    #[arg(long, value_name = "N", value_parser = number(0..=MAX_STEPS.into()),
        help = tr("What its counter shows; by default its board file's steps", "截图中显示的剩余步数；默认取沙盘文件中的 steps"))]
    steps: Option<u64>,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(limits::SEED), help = tr("Seed of everything random", "随机种子"))]
    seed: u64,
}

pub fn screens(args: ScreensArgs, context: &Context) -> Result<(), Failure> {
    let all = Screen::all_in(&args.folder)?;
    judge(with_bar(|progress| screens::measure(&all, args.alter as usize, args.seed, progress)), context)
}

pub fn reader(args: ReaderArgs, context: &Context) -> Result<(), Failure> {
    let mut screen = reader::with_most_tiers(Screen::all_in(&args.path)?).expect("there is a screenshot");
    screen.steps = args.steps.map(|steps| steps as u32).or(screen.steps);
    let trials = Trials { count: args.copies as usize, seed: args.seed };
    judge(with_bar(|progress| reader::measure(&screen, trials, progress))?, context)
}

/// Prints the tables, and fails if a target was missed.
pub(super) fn judge(report: Report, context: &Context) -> Result<(), Failure> {
    let missed = report.missed();
    report.into_tables().into_iter().try_for_each(|table| show(context, |_| table))?;
    if missed.is_empty() {
        return Ok(());
    }
    Err(Failure::Input(text!(
        "targets missed: {missed}; add -v to have each fault listed",
        "未达标：{missed}；加上 -v 可列出每个错误",
        missed = Text::list(missed)
    )))
}
