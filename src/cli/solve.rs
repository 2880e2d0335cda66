//! `zhaohe solve`.

use std::path::PathBuf;

use super::flags::{GameFlags, SearchFlags};
use super::plan_out::{OutFlags, PlanOut};
use super::search::{Answer, FirstFlag, Search};
use super::{Context, Failure, note, position_of, print, print_json, warn};
use crate::files::{BoardFile, FileError};
use crate::game::{Plan, Position};
use crate::lang::{Say, Text, text, tr};
use crate::show::{self, terminal};
use crate::store::{Keeping, KeptPlans};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "BOARD", help = tr(
        "A board file, or a plan file to improve on; - for standard input",
        "沙盘文件，或要继续改进的方案文件；- 表示标准输入",
    ))]
    board: PathBuf,

    #[command(flatten)]
    out: OutFlags,

    #[arg(long, help = tr(
        "Start from this game's kept plan, and keep a better one for `watch` and `hint` to follow",
        "从这局已保存的方案继续搜索，并保存更好的方案，供 watch 和 hint 使用",
    ))]
    keep: bool,

    #[command(flatten)]
    first: FirstFlag,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.game, &args.search])?;
    let mut file = BoardFile::load(&args.board)?;
    let (given, unsure_line) = (file.plan.take(), file.lines.unsure);
    let position = position_of(file, &args.board, &settings)?;
    let opening = args.first.opening(&position)?;
    let mut out = args.out.open(&settings)?;
    let kept_plans = args.keep.then(|| KeptPlans::in_folder(settings.plans_folder()));
    let unknown = position.board().unknown();
    if !unknown.is_empty() {
        warn(text!(
            "planning around the ?? at {squares}, so the score is an estimate",
            "{squares}是 ??，方案会绕开它们，得分只是估计",
            squares = Text::list(unknown)
        ));
    }
    if !position.unsure().is_empty() {
        let guesses = text!(
            "the families of {kinds} are guesses, so the score is an estimate; correct their letters where they are wrong, and delete the `unsure` line",
            "{kinds} 的家族只是猜测，所以得分只是估计；请改正其中写错的字母，再删掉 unsure 这一行",
            kinds = Text::list(position.unsure().iter().map(Text::verbatim))
        );
        warn(guesses.in_file(&args.board, unsure_line));
    }

    let plan_of = |moves: &[_]| Plan::while_legal(position.clone(), moves);
    let kept = kept_plans.as_ref().and_then(|plans| plans.find(position.setup()).map_err(warn).ok()?);
    let earlier = given.iter().chain(&kept).map(|plan| plan_of(plan.moves()));
    let earlier = earlier.reduce(|best, plan| if plan.beats(&best) { plan } else { best });
    let start_from = earlier.as_ref().map_or(&[][..], Plan::moves);

    let search = Search { position: &position, options: settings.options(), opening, start_from };
    let mut kept_meanwhile = None;
    let answer = search.run(|advice| {
        // A failure here must not end a search of hours. The next improvement tries again.
        let plan = plan_of(&advice.moves);
        out.iter_mut().filter_map(|out| out.write(&plan).err()).for_each(warn);
        match kept_plans.as_ref().map(|plans| plans.keep(&plan)) {
            Some(Ok(keeping @ Keeping::Kept { .. })) => kept_meanwhile = Some((keeping, plan.score())),
            Some(Err(error)) => warn(error),
            _ => {}
        }
    });
    let answer = answer.map_err(|error| error.say().in_file(&args.board, None))?;

    // Each of the three is tried whatever becomes of the others, so that the plan is somewhere.
    let written = out.map(|out| write(out, &plan_of(&answer.advice().moves)));
    let best = answer.what_if().map_or(answer.advice(), |what_if| &what_if.best);
    let kept = kept_plans.map(|plans| keep(&plans, &plan_of(&best.moves), kept_meanwhile));
    let printed = report(&position, &answer, context.json);
    written.into_iter().chain(kept).collect::<Result<(), FileError>>()?;
    printed
}

fn write(mut out: PlanOut, plan: &Plan) -> Result<(), FileError> {
    out.write(plan)?;
    note(text!("Wrote {out}", "已写入 {out}", out = out.path()));
    if !plan.is_whole() {
        let (moves, score) = (plan.moves().len(), plan.score());
        warn(text!(
            "the drops are not all known, so it holds only the moves that can be planned ({moves}) and their sure points ({score})",
            "掉落并非全部已知，所以文件里只有能够确定的 {moves} 手，以及它们确定的 {score} 分"
        ));
    }
    Ok(())
}

/// `meanwhile` is what this search has kept already, with its score.
fn keep(plans: &KeptPlans, plan: &Plan, meanwhile: Option<(Keeping, u64)>) -> Result<(), FileError> {
    match (if plan.is_whole() { plans.keep(plan)? } else { Keeping::refusing(plan) }, meanwhile) {
        (refused @ (Keeping::Uncertain | Keeping::Unsure(_)), _) => warn(refused),
        (Keeping::NotBetter { score, .. }, Some((kept, its_score))) if score == its_score => note(kept),
        (keeping, _) => note(keeping),
    }
    Ok(())
}

fn report(position: &Position, answer: &Answer, json: bool) -> Result<(), Failure> {
    if json {
        return print_json(&show::plan::json(position, answer.advice(), answer.what_if().map(|it| &it.best)));
    }
    print(terminal::plan(position, answer.advice()))?;
    answer.what_if().iter().try_for_each(|what_if| print(show::plan::comparison(position, what_if)))
}
