//! `zhaohe bench restless` and `zhaohe bench restless-cost`.

use super::printing::with_bar;
use super::screens::judge;
use crate::bench::restless::{self, Games};
use crate::cli::flags::number;
use crate::cli::{Context, Failure};
use crate::config::limits;
use crate::game::MAX_STEPS;
use crate::lang::tr;
use crate::practice::Effect;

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

    #[arg(long, help = tr("Use the second ten effects, not the first ten", "使用后十种特效，而不是前十种"))]
    held_out: bool,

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

pub fn games(args: GamesArgs, context: &Context) -> Result<(), Failure> {
    let effects = if args.held_out { Effect::HELD_OUT } else { Effect::DEVELOPED_ON }.to_vec();
    let (count, steps, mixed) = (args.games as usize, args.steps as u32, args.mixed as usize);
    let games = Games { count, steps, effects, mixed, seed: args.seed };
    judge(with_bar(|progress| restless::games(&games, progress)), context)
}

pub fn cost(args: CostArgs, context: &Context) -> Result<(), Failure> {
    judge(with_bar(|progress| restless::costs(args.frames as usize, args.seed, progress)), context)
}
