//! `zhaohe bench restless` and `zhaohe bench restless-cost`.

use super::printing::with_bar;
use super::screens::judge;
use crate::bench::restless::{self, Games, Twist};
use crate::cli::flags::{number, one_of};
use crate::cli::{Context, Failure};
use crate::config::limits;
use crate::game::MAX_STEPS;
use crate::lang::{Text, text, tr};
use crate::practice::Effect;

type EffectSet = (&'static str, [Effect; 10]);
const SETS: [EffectSet; 2] = [("first", Effect::FIRST_TEN), ("second", Effect::SECOND_TEN)];

#[derive(clap::Args)]
pub struct GamesArgs {
    #[arg(long, value_name = "N", default_value = "20", value_parser = number(1..=1000), help = tr("Games to play", "局数"))]
    games: u64,

    #[arg(long, value_name = "N", default_value = "50", value_parser = number(1..=MAX_STEPS.into()),
        help = tr("Steps of each game", "每局的步数"))]
    steps: u64,

    #[arg(long, value_name = "N", default_value = "3", value_parser = number(0..=20),
        help = tr("Effects in each game", "每局的特效数量"))]
    mixed: u64,

    #[arg(long, value_name = "first|second", default_value = "first", value_parser = one_of(&SETS, |set| set.0),
        help = tr("Mix the first ten effects, or the second ten", "使用前十种特效（first）或后十种（second）"))]
    effects: EffectSet,

    #[arg(long, value_name = "TWIST,…", value_delimiter = ',', value_parser = one_of(&Twist::ALL, Twist::name),
        help = with_help().to_string())]
    with: Vec<Twist>,

    #[arg(long, value_name = "TWIST,…", value_delimiter = ',', value_parser = one_of(&Twist::ALL, Twist::name),
        help = tr("Give no game these twists, even if --with names them", "每局都不加这些变化，即使 --with 列出了它们"))]
    without: Vec<Twist>,

    #[arg(long, help = tr("No twists but those of --with", "除 --with 列出的以外，不加任何变化"))]
    plain: bool,

    #[arg(long, help = tr("Start each game with no templates", "每局都从空的模板文件夹开始"))]
    fresh: bool,

    #[arg(long, value_name = "N", conflicts_with = "games", value_parser = number(1..=1000),
        help = tr("Play only the game with this number", "只玩这个编号的对局"))]
    only: Option<u64>,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(limits::SEED), help = tr("Seed of everything random", "随机种子"))]
    seed: u64,
}

#[derive(clap::Args)]
pub struct CostArgs {
    #[arg(long, value_name = "N", default_value = "100000", value_parser = number(0..=100_000_000),
        help = tr("Frames over which memory is watched", "观察内存所用的帧数"))]
    frames: u64,

    #[arg(long, value_name = "N", default_value = "0", value_parser = number(limits::SEED), help = tr("Seed of everything random", "随机种子"))]
    seed: u64,
}

fn with_help() -> Text {
    let names = Twist::ALL.map(Twist::name).join(", ");
    text!(
        "Give every game these twists, which by default take turns: {names}",
        "每局都加上这些变化（默认轮流出现）：{names}"
    )
}

pub fn games(args: GamesArgs, context: &Context) -> Result<(), Failure> {
    let allowed = |twists: &[Twist]| twists.iter().copied().filter(|it| !args.without.contains(it)).collect();
    let games = Games {
        numbers: args.only.unwrap_or(1) as usize..=args.only.unwrap_or(args.games) as usize,
        steps: args.steps as u32,
        effects: args.effects.1.to_vec(),
        mixed: args.mixed as usize,
        always: allowed(&args.with),
        in_turn: allowed(if args.plain { &[] } else { &Twist::ALL }),
        fresh: args.fresh,
        seed: args.seed,
    };
    judge(with_bar(|progress| restless::games(&games, progress)), context)
}

pub fn cost(args: CostArgs, context: &Context) -> Result<(), Failure> {
    judge(with_bar(|progress| restless::costs(args.frames as usize, args.seed, progress)), context)
}
