//! `zhaohe bench`: speed and score beside the baselines.

mod effort;
mod kinds;
mod paired;
mod printing;
mod restless;
mod screens;

use std::path::PathBuf;

use effort::{MOST_GAMES, options};
use printing::{show, with_bar};

use super::flags::{SearchFlags, number, one_of};
use super::{Context, Failure, output};
use crate::bench::follow::{self, Deals};
use crate::bench::solver::{self as suites, Boards, Curve, Games};
use crate::files::{Existing, write_whole};
use crate::game::Preset;
use crate::lang::tr;
use crate::solver::{self, FitOptions, Model, Options};

/// The beam of `speed`: wide enough that starting a search is a small part of its time.
const SPEED_WIDTH: usize = 2000;
/// The beam of `follow`, which measures learning and needs only plausible moves.
const FOLLOW_WIDTH: usize = 20;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    suite: Option<Suite>,

    #[command(flatten)]
    search: SearchFlags,
}

#[derive(clap::Subcommand)]
enum Suite {
    #[command(about = tr("Moves simulated a second, on one thread and on all", "每秒模拟的步数（单线程与多线程）"))]
    Speed(OnBoards),

    #[command(about = tr("Scores with the drops known, beside the article's solver", "掉落已知时的得分，与文章算法对比"))]
    Known(OnBoards),

    #[command(about = tr("Small, crowded and short games, beside the article's solver at equal time", "小沙盘、拥挤的沙盘和短对局，与同样时间的文章算法对比"))]
    Kinds(kinds::Args),

    #[command(about = tr("Whole games with the drops hidden, beside the greedy rule", "掉落未知时的整局得分，与贪心策略对比"))]
    Hidden(OnGames),

    #[command(about = tr("Two builds or two sets of weights on the same dealt games", "在相同的随机对局上比较两个版本或两套权重"))]
    Paired(paired::Args),

    #[command(about = tr("What planning for weights and bonuses gains over ignoring them", "按权重和加成规划，比不考虑它们多得多少分"))]
    Weights {
        #[arg(long, value_name = "N", default_value = "30", value_parser = number(1..=MOST_GAMES),
            help = tr("Boards to deal", "沙盘数"))]
        games: u64,
        #[command(flatten)]
        search: SearchFlags,
    },

    #[command(about = tr("Puzzles solved and proved shortest, and how soon", "解出并证明最短的谜题数，以及用时"))]
    Puzzles {
        #[arg(long, value_name = "N", default_value = "100", value_parser = number(1..=MOST_GAMES),
            help = tr("Puzzles to deal", "题数"))]
        games: u64,
        #[command(flatten)]
        search: SearchFlags,
    },

    #[command(about = tr("Time and memory, on usual games and the largest", "时间与内存：常见对局和最大的对局"))]
    Limits(SearchFlags),

    #[command(about = tr("Score against thinking time, up to --time-ms", "得分随思考时间的变化，最长到 --time-ms"))]
    Curve {
        #[command(flatten)]
        on: OnBoards,
        #[arg(long, value_name = "SVG", help = tr("Also plot it in this file", "同时把曲线画到这个文件"))]
        out: Option<PathBuf>,
        #[arg(long, help = tr("Replace the file if it exists", "文件已存在时覆盖"))]
        force: bool,
    },

    #[command(about = tr("What each technique is worth with the drops known", "掉落已知时，每项技术的作用"))]
    Ablation(OnBoards),

    #[command(about = tr("What each technique is worth with the drops hidden", "掉落未知时，每项技术的作用"))]
    AblationHidden(OnGames),

    #[command(about = tr("A hash of the search's moves, the same on any machine", "搜索结果的哈希值，在任何电脑上都相同"))]
    Signature(SearchFlags),

    #[command(about = tr("How soon the drop cycle and the real rules are learnt", "学会掉落循环和真实规则需要多久"))]
    Follow {
        #[arg(long, value_name = "N", default_value = "100", value_parser = number(1..=MOST_GAMES),
            help = tr("Games of each kind", "每种对局的局数"))]
        games: u64,
        #[command(flatten)]
        search: SearchFlags,
    },

    #[command(about = tr("Scores of whole games whose cycle has to be learnt", "需要学习掉落循环时的整局得分"))]
    FollowScore {
        #[arg(long, value_name = "N", default_value = "9", value_parser = number(1..=MOST_GAMES),
            help = tr("Games to play", "局数"))]
        games: u64,
        #[command(flatten)]
        search: SearchFlags,
    },

    #[command(about = tr("Boards found and cells read in a folder of labelled screenshots", "在带标注的截图文件夹中寻找沙盘、识别格子"))]
    Screens(screens::ScreensArgs),

    #[command(about = tr("The reader's speed, and what it reads in worn copies of a screenshot", "识别速度，以及截图劣化后的识别率"))]
    Reader(screens::ReaderArgs),

    #[command(about = tr("Whole boards read through tints, filters, stretching and slants", "在色调、滤镜、拉伸和倾斜下完整识别沙盘的比例"))]
    Changes(screens::ChangesArgs),

    #[command(about = tr("What each rule of the matcher and of the finder is worth", "匹配和寻找沙盘的每条规则各有多大作用"))]
    Rules(screens::ArtArgs),

    #[command(about = tr("Whole practice games under effects, with nothing taught", "在各种特效下进行完整的练习对局（未学习任何棋子）"))]
    Restless(restless::GamesArgs),

    #[command(about = tr("Time to a hint, processor and memory, on a clean and a restless screen", "画面静止和不停变化时的提示延迟、处理器与内存占用"))]
    RestlessCost(restless::CostArgs),

    #[command(about = tr("Fit the solver's weights by self-play", "通过自我对弈拟合求解器的权重"))]
    Fit(Fit),
}

#[derive(clap::Args)]
struct OnBoards {
    #[arg(long, value_name = "N", value_parser = number(1..=MOST_GAMES), help = tr(
        "Deal N boards each of 3, 4 and 5 families, instead of the 30 reference boards",
        "随机生成 3、4、5 种棋子的沙盘各 N 个，代替 30 个基准沙盘",
    ))]
    deal: Option<u64>,

    #[command(flatten)]
    search: SearchFlags,
}

impl OnBoards {
    fn boards(&self) -> Boards {
        let dealt = |each| Boards::dealt(each as usize, options(&self.search, 0).seed);
        self.deal.map_or_else(|| Boards::reference(usize::MAX), dealt)
    }
}

#[derive(clap::Args)]
struct OnGames {
    #[arg(long, value_name = "N", default_value = "10", value_parser = number(1..=MOST_GAMES), help = tr(
        "Games of 3 families, and again of 4; with --threads 1, one runs on each core",
        "3 种和 4 种棋子各下多少局；使用 --threads 1 时每个核心同时下一局",
    ))]
    games: u64,

    #[arg(long, value_name = "NAME", default_value = "boss", value_parser = one_of(Preset::ALL, Preset::name),
        help = tr("Game mode", "游戏模式"))]
    rules: Preset,

    #[command(flatten)]
    search: SearchFlags,
}

impl OnGames {
    fn games(&self) -> Games {
        Games { preset: self.rules, each: self.games as usize, seed: options(&self.search, 0).seed }
    }
}

#[derive(clap::Args)]
struct Fit {
    #[arg(long, value_name = "FILE", help = tr("Where to write the weights", "权重的输出文件"))]
    out: PathBuf,
    #[arg(long, help = tr("Replace the file if it exists", "文件已存在时覆盖"))]
    force: bool,
    #[arg(long, value_name = "N", default_value = "22000", value_parser = number(0..=MOST_GAMES),
        help = tr("Games with the drops known", "掉落已知的对局数"))]
    known: u64,
    #[arg(long, value_name = "N", default_value = "12000", value_parser = number(0..=MOST_GAMES),
        help = tr("Games with the drops hidden", "掉落未知的对局数"))]
    hidden: u64,
    #[arg(long, help = tr("Start from the built-in weights, not from random ones", "从内置权重开始，而不是随机权重"))]
    resume: bool,
    #[arg(long, value_name = "N", default_value = "0", value_parser = number(0..=u64::MAX), help = tr("Seed of everything random", "随机种子"))]
    seed: u64,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let Some(suite) = args.suite else { return overview(&args.search, context) };
    match suite {
        Suite::Speed(on) => {
            let Options { width, threads, .. } = options(&on.search, 0);
            show(context, |progress| {
                suites::speed(&on.boards(), width.unwrap_or(SPEED_WIDTH), threads, progress)
            })
        }
        Suite::Known(on) => {
            show(context, |progress| suites::known(&on.boards(), &options(&on.search, 1000), progress))
        }
        Suite::Hidden(on) => {
            show(context, |progress| suites::hidden(on.games(), &options(&on.search, 50), progress))
        }
        Suite::Kinds(args) => kinds::run(args, context),
        Suite::Paired(args) => paired::run(args, context),
        Suite::Weights { games, search } => {
            show(context, |progress| suites::weights(games as usize, &options(&search, 100), progress))
        }
        Suite::Puzzles { games, search } => {
            show(context, |progress| suites::puzzles(games as usize, &options(&search, 2000), progress))
        }
        Suite::Limits(search) => show(context, |progress| suites::limits(&options(&search, 1000), progress)),
        Suite::Curve { on, out, force } => {
            let existing = Existing::replace_if(force);
            out.iter().try_for_each(|path| existing.check(path))?;
            let curve =
                with_bar(|progress| Curve::measure(&on.boards(), &options(&on.search, 1000), progress));
            out.iter().try_for_each(|path| write_whole(path, curve.svg().as_bytes(), existing))?;
            show(context, |_| curve.table())
        }
        Suite::Ablation(on) => show(context, |progress| {
            suites::ablation_known(&on.boards(), &options(&on.search, 100), progress)
        }),
        Suite::AblationHidden(on) => {
            show(context, |progress| suites::ablation_hidden(on.games(), &options(&on.search, 5), progress))
        }
        Suite::Signature(search) => show(context, |_| suites::signature(options(&search, 0).threads)),
        Suite::Follow { games, search } => {
            let Options { width, seed, .. } = options(&search, 0);
            let deals = Deals { count: games as usize, seed };
            show(context, |progress| follow::learning(deals, width.unwrap_or(FOLLOW_WIDTH), progress))
        }
        Suite::FollowScore { games, search } => {
            let options = options(&search, 1000);
            let deals = Deals { count: games as usize, seed: options.seed };
            show(context, |progress| follow::scoring(deals, &options, progress))
        }

        Suite::Screens(args) => screens::screens(args, context),
        Suite::Reader(args) => screens::reader(args, context),
        Suite::Changes(args) => screens::changes(args, context),
        Suite::Rules(args) => screens::rules(args, context),
        Suite::Restless(args) => restless::games(args, context),
        Suite::RestlessCost(args) => restless::cost(args, context),
        Suite::Fit(args) => fit(args),
    }
}

/// A short run of the main suites.
fn overview(search: &SearchFlags, context: &Context) -> Result<(), Failure> {
    let Options { width, threads, seed, .. } = options(search, 0);
    let games = Games { preset: Preset::Boss, each: 5, seed };
    show(context, |progress| {
        suites::speed(&Boards::reference(1), width.unwrap_or(SPEED_WIDTH), threads, progress)
    })?;
    show(context, |progress| suites::known(&Boards::reference(usize::MAX), &options(search, 100), progress))?;
    show(context, |progress| suites::hidden(games, &options(search, 5), progress))?;
    show(context, |_| suites::signature(threads))
}

fn fit(args: Fit) -> Result<(), Failure> {
    let existing = Existing::replace_if(args.force);
    existing.check(&args.out)?;
    let course =
        FitOptions { known_games: args.known as usize, hidden_games: args.hidden as usize, seed: args.seed };
    let bar = output::progress_bar(args.known + args.hidden);
    let model = solver::fit(args.resume.then(|| Model::builtin().clone()), course, |error| {
        tracing::debug!(error, "fitted to a game");
        bar.inc(1);
    });
    bar.finish_and_clear();
    Ok(write_whole(&args.out, &model.into_bytes(), existing)?)
}
