//! The groups of flags that commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::capture::SourceSpec;
use crate::config::{Choices, limits};
use crate::files::{GameChoices, value};
use crate::game::{MAX_CYCLE, MAX_STEPS, Preset, Size, Tile, fold, parse_drop, tokens};
use crate::lang::{Say, Text, text, tr};
use crate::solver::Strategy;
use crate::vision::Rect;

/// Flags that take part in the settings.
pub trait Flags {
    fn choose(&self, choices: &mut Choices);
}

/// A parser for clap that refuses in the current language.
pub fn localized<T, E: Say>(
    parse: impl Fn(&str) -> Result<T, E> + Clone,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |typed| parse(typed).map_err(|error| error.say().to_string())
}

pub fn number(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    localized(move |typed| value::number(typed, range.clone()))
}

pub fn one_of<T: Copy>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    localized(move |typed| value::one_of(typed, all, name))
}

/// A length of time with its unit, in milliseconds.
fn time(typed: &str) -> Result<u64, Text> {
    const UNITS: [(&str, &str); 5] = [("毫秒", "ms"), ("秒", "s"), ("分钟", "m"), ("分", "m"), ("小时", "h")];
    let plain =
        UNITS.iter().fold(fold(typed).to_lowercase(), |text, (chinese, unit)| text.replace(chinese, unit));
    let longest = Duration::from_millis(*limits::TIME_MS.end());
    let time = humantime::parse_duration(plain.trim()).ok().filter(|&time| time <= longest);
    time.map(|time| time.as_millis() as u64).ok_or_else(|| {
        text!(
            "write a time with its unit, such as 90s, 20m or 8h, up to 24h",
            "请写带单位的时间，例如 90s（秒）、20m（分钟）、8h（小时），最长 24h"
        )
    })
}

/// Named so that clap takes the list as one value.
type DropList = Vec<Option<Tile>>;

#[derive(clap::Args, Clone, Default)]
pub struct GameFlags {
    #[arg(long, value_name = "NAME", value_parser = localized(value::preset), help = tr(
        "Game mode: king (the default), boss or sequel",
        "游戏模式：消除王（默认）、魔王（一代的各种战斗）或二代",
    ))]
    rules: Option<Preset>,

    #[arg(long, value_name = "N", value_parser = number(0..=MAX_STEPS.into()), help = tr("Steps left", "剩余步数"))]
    steps: Option<u64>,

    #[arg(long, value_name = "\"A1 B1 …\"",
        value_parser = localized(|typed| tokens(typed).iter().map(|token| parse_drop(token)).collect::<Result<DropList, _>>()),
        help = tr("The coming drops, next first; ?? for unknown", "接下来的掉落，按先后顺序；未知写 ??"))]
    drops: Option<DropList>,

    #[arg(long, value_name = "N", value_parser = number(0..=MAX_CYCLE as u64),
        help = tr("Drops repeat after this many; 0 for never", "掉落每多少个循环一次；0 表示不循环"))]
    cycle: Option<u64>,
}

impl Flags for GameFlags {
    fn choose(&self, choices: &mut Choices) {
        choices.game = GameChoices {
            rules: self.rules.map(Into::into),
            steps: self.steps.map(|steps| steps as u32),
            cycle: self.cycle.map(|cycle| cycle as usize),
            drops: self.drops.clone(),
            goal: None,
        };
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct ReadFlags {
    #[arg(long, value_name = "DIR", help = tr("Folder of tile pictures, such as A1.png", "棋子模板文件夹，内含 A1.png 等图片"))]
    templates: Option<PathBuf>,

    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = localized(|typed| value::rect(typed).map(Rect::from)),
        help = tr("Where the board is, in pixels; by default it is found", "沙盘的位置（像素：左,上,宽,高）；默认自动识别"))]
    rect: Option<Rect>,

    #[arg(long, value_name = "RxC", value_parser = localized(str::parse::<Size>),
        help = tr("The board's rows by columns; by default they are found", "沙盘的行数x列数；默认自动识别"))]
    size: Option<Size>,
}

impl Flags for ReadFlags {
    fn choose(&self, choices: &mut Choices) {
        choices.templates = self.templates.clone();
        choices.rect = self.rect;
        choices.size = self.size;
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct SearchFlags {
    #[arg(long, value_name = "NAME", value_parser = one_of(Strategy::ALL, Strategy::name), help = tr(
        "beam (ours, the default), article (the published solver) or greedy",
        "算法：beam（本程序的，默认）、article（已发表的算法）、greedy（贪心）",
    ))]
    strategy: Option<Strategy>,

    #[arg(long, value_name = "TIME", conflicts_with = "time_ms", value_parser = localized(time),
        help = tr("Thinking time, such as 90s, 20m or 8h; 1s by default", "思考时间，例如 90s、20m、8h；默认 1s"))]
    time: Option<u64>,

    #[arg(long, value_name = "N", value_parser = number(limits::TIME_MS),
        help = tr("The same in milliseconds", "同上，以毫秒计"))]
    time_ms: Option<u64>,

    #[arg(long, value_name = "N", value_parser = number(limits::WIDTH), help = tr(
        "A fixed beam width instead of a time; the plan is then the same on any machine",
        "用固定的搜索宽度代替时间；这样在任何电脑上结果都相同",
    ))]
    width: Option<u64>,

    #[arg(long, value_name = "N", value_parser = number(limits::THREADS),
        help = tr("Threads to use; by default all cores", "使用的线程数；默认全部核心"))]
    threads: Option<u64>,

    #[arg(long, value_name = "N", value_parser = number(limits::SEED), help = tr("Seed of everything random", "随机种子"))]
    seed: Option<u64>,
}

impl Flags for SearchFlags {
    fn choose(&self, choices: &mut Choices) {
        choices.strategy = self.strategy;
        choices.time_ms = self.time.or(self.time_ms);
        choices.width = self.width.map(|width| width as usize);
        choices.threads = self.threads.map(|threads| threads as usize);
        choices.seed = self.seed;
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct SourceFlags {
    #[arg(long, value_name = "SOURCE", value_parser = localized(str::parse::<SourceSpec>), help = tr(
        "mumu[:N], window:TITLE, monitor[:N], adb[:SERIAL], folder:DIR or recording:PATH; by default the fastest way to a running emulator or a phone",
        "画面来源：mumu[:编号]、window:标题、monitor[:编号]、adb[:序列号]、folder:文件夹 或 recording:路径；默认自动寻找模拟器或手机",
    ))]
    source: Option<SourceSpec>,

    #[arg(long, value_name = "PATH", help = tr("The adb program; by default the emulator's own", "adb 程序；默认使用模拟器自带的"))]
    adb: Option<PathBuf>,
}

impl Flags for SourceFlags {
    fn choose(&self, choices: &mut Choices) {
        choices.source = self.source.clone();
        choices.adb = self.adb.clone();
    }
}
