//! `zhaohe bench paired`: one side of a comparison, and the file that carries it to the other.

use std::path::{Path, PathBuf};

use super::effort::{MOST_GAMES, options};
use super::printing::{show, with_bar};
use crate::bench::solver::{Pairing, Side};
use crate::cli::flags::{SearchFlags, number};
use crate::cli::{Context, Failure};
use crate::files::{Existing, FileError, write_whole};
use crate::lang::{text, tr};
use crate::solver::{Model, Techniques};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "N", default_value = "600", value_parser = number(1..=MOST_GAMES),
        help = tr("Games to deal", "局数"))]
    games: u64,
    #[arg(long, help = tr("Hide the drops; the time is then for each move", "隐藏掉落；此时的时间是每一步的思考时间"))]
    hidden: bool,
    #[arg(long, value_name = "FILE", help = tr("Play with the weights that `bench fit` wrote", "使用 `bench fit` 写出的权重"))]
    weights: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = tr("Compare with the scores that --out saved", "与 --out 保存的得分比较"))]
    against: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = tr("Save the scores", "保存得分"))]
    out: Option<PathBuf>,
    #[arg(long, help = tr("Replace the file if it exists", "文件已存在时覆盖"))]
    force: bool,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let options = options(&args.search, if args.hidden { 5 } else { 50 });
    let pairing = Pairing { games: args.games as usize, seed: options.seed, hidden: args.hidden };
    let existing = Existing::replace_if(args.force);
    args.out.iter().try_for_each(|path| existing.check(path))?;
    let other = args.against.map(|path| load_side(&path, pairing)).transpose()?;
    let model = args.weights.map(|path| load_model(&path)).transpose()?;

    let techniques =
        Techniques { model: model.as_ref().unwrap_or(Model::builtin()), ..Techniques::default() };
    let side = with_bar(|progress| pairing.play(&options, &techniques, progress));
    if let Some(path) = &args.out {
        write_whole(path, &serde_json::to_vec(&side).expect("numbers are JSON"), existing)?;
    }
    show(context, |_| side.table(other.as_ref(), &options))
}

fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    std::fs::read(path).map_err(|cause| FileError::reading(path, cause))
}

fn load_side(path: &Path, pairing: Pairing) -> Result<Side, Failure> {
    let file = path.display();
    let side = serde_json::from_slice(&read(path)?).ok().filter(Side::is_whole).ok_or_else(|| {
        text!(
            "{file} holds no scores of the games that this version deals; save some with `bench paired --out`",
            "{file} 中没有本版本所用对局的得分；请先用 `bench paired --out` 保存"
        )
    })?;
    if side.pairing != pairing {
        let Pairing { games, seed, hidden } = side.pairing;
        let flags = format!("--games {games} --seed {seed}{}", if hidden { " --hidden" } else { "" });
        return Err(text!(
            "{file} holds the scores of other games; deal those with `{flags}`",
            "{file} 保存的是另一批对局的得分；请使用 `{flags}`"
        )
        .into());
    }
    Ok(side)
}

fn load_model(path: &Path) -> Result<Model, Failure> {
    let file = path.display();
    Model::from_bytes(&read(path)?).ok_or_else(|| {
        text!(
            "{file} holds no weights for this build; write some with `bench fit --out`",
            "{file} 不是本版本的权重；请用 `bench fit --out` 生成"
        )
        .into()
    })
}
