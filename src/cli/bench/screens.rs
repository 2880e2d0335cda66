//! `zhaohe bench screens` and `zhaohe bench reader`.

use std::path::PathBuf;

use super::{show, with_bar};
use crate::bench::changes::{self, Art, Change};
use crate::bench::reader::{self, Trials};
use crate::bench::screens::{self, Report, Screen};
use crate::cli::flags::{number, one_of};
use crate::cli::{Context, Failure};
use crate::config::limits;
use crate::game::MAX_STEPS;
use crate::lang::{Text, text, tr};
use crate::vision::Rule;

const MOST_COPIES: u64 = 10_000;

#[derive(clap::Args)]
pub struct ScreensArgs {
    #[arg(value_name = "DIR", help = tr(
        "A folder for each game, holding NN.png, its grid in NN.yaml and its rectangle in NN.json",
        "每个游戏一个子文件夹，内含截图 NN.png、沙盘 NN.yaml 和沙盘范围 NN.json",
    ))]
    folder: PathBuf,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(0..=MOST_COPIES), help = tr(
        "Also change each screenshot N times in each of thirteen ways, and find its board again",
        "再对每张截图用十三种方式各改动 N 次，重新寻找沙盘",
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

type ChangeSet = (&'static str, fn() -> Vec<Change>);
const SETS: [ChangeSet; 2] = [("first", changes::first_set), ("second", changes::second_set)];

#[derive(clap::Args)]
pub struct ArtArgs {
    #[arg(value_name = "PATH", help = tr(
        "A labelled screenshot, or a folder of them, of which the one with the most tiers is taken",
        "一张带标注的截图；也可以是文件夹，此时取等级最多的一张",
    ))]
    path: PathBuf,

    #[arg(long, value_name = "DIR", help = tr(
        "Also deal boards of these sprites: a folder for each family, with a picture for each tier",
        "另用这些角色图片生成沙盘：每个家族一个子文件夹，每个等级一张图片",
    ))]
    sprites: Option<PathBuf>,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(limits::SEED), help = tr("Seed of everything random", "随机种子"))]
    seed: u64,
}

impl ArtArgs {
    /// The screenshots, the one with the most tiers, and the arts.
    fn load(&self) -> Result<(Vec<Screen>, Screen, Vec<Art>), Text> {
        let screens = Screen::all_in(&self.path)?;
        let cards = reader::with_most_tiers(screens.clone()).expect("there is a screenshot");
        let sprites = self.sprites.as_ref().map(|folder| Art::of_sprites(folder, &cards)).transpose()?;
        let arts = [Art::of_screen(&cards)].into_iter().chain(sprites).collect();
        Ok((screens, cards, arts))
    }
}

#[derive(clap::Args)]
pub struct ChangesArgs {
    #[command(flatten)]
    art: ArtArgs,

    #[arg(long, value_name = "N", default_value = "5", value_parser = number(1..=MOST_COPIES),
        help = tr("Boards of each art for each change", "每种改动、每套美术的沙盘数量"))]
    boards: u64,

    #[arg(long, value_name = "first|second", default_value = "first", value_parser = one_of(&SETS, |set| set.0),
        help = tr("The changes that the reader was developed on, or the others", "开发时用过的改动（first）或其余改动（second）"))]
    changes: ChangeSet,
}

pub fn changes(args: ChangesArgs, context: &Context) -> Result<(), Failure> {
    let ((.., arts), set) = (args.art.load()?, args.changes.1());
    judge(
        with_bar(|progress| changes::measure(&arts, &set, args.boards as usize, args.art.seed, progress)),
        context,
    )
}

pub fn rules(args: ArtArgs, context: &Context) -> Result<(), Failure> {
    let (screens, cards, arts) = args.load()?;
    show(context, |progress| {
        crate::bench::rules::measure(&screens, &cards, &arts, Rule::ALL, args.seed, progress)
    })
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
