//! `zhaohe plans`: the best plan kept for each game.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::error;
use super::plan_out::OutFlags;
use super::{Context, Failure, note, print, print_json, warn};
use crate::files::{BoardFile, rules_entry, value};
use crate::game::{Plan, Rules};
use crate::lang::{Say, Text, text, tr};
use crate::show::plan::{collected_json, goal_json, goal_left, moves_json};
use crate::show::terminal;
use crate::solver::Advice;
use crate::store::{Keeping, KeptPlan, KeptPlans};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("List the kept plans with their boards (the default)", "列出已保存的方案及其沙盘（默认）"))]
    List,

    #[command(about = tr("Print a kept plan move by move", "逐手显示一个已保存的方案"))]
    Show(Named),

    #[command(about = tr("Check plan files, and keep each that beats its game's kept plan", "检查方案文件；比已保存的更好就保存"))]
    Import {
        #[arg(value_name = "PLAN", required = true, help = tr("Plan files; - for standard input", "方案文件；- 表示标准输入"))]
        files: Vec<PathBuf>,
    },

    #[command(about = tr("Print a kept plan's file to share, or write it with --out", "输出方案文件以便分享，或用 --out 保存"))]
    Export {
        #[command(flatten)]
        named: Named,
        #[command(flatten)]
        out: OutFlags,
    },
}

#[derive(clap::Args)]
struct Named {
    #[arg(value_name = "ID", help = tr(
        "The plan's name in the list, or its first letters; not needed if only one is kept",
        "列表中的方案编号，写开头几位即可；只有一个方案时可以不写",
    ))]
    id: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[])?;
    let plans = KeptPlans::in_folder(settings.plans_folder());
    match args.action.unwrap_or(Action::List) {
        Action::List => list(&plans, context.json),
        Action::Import { files } => import(&plans, &files, context.json),
        Action::Export { named, out } if let Some(mut out) = out.open(&settings)? => {
            out.write(&named.among(&plans)?.plan)?;
            note(text!("Wrote {out}", "已写入 {out}", out = out.path()));
            Ok(())
        }
        Action::Show(named) | Action::Export { named, .. } if context.json => {
            print_json(&plan_json(&named.among(&plans)?))
        }
        Action::Show(named) => {
            let KeptPlan { plan, .. } = named.among(&plans)?;
            print(terminal::plan(plan.start(), &Advice::of_plan(&plan)))
        }
        Action::Export { named, .. } => {
            print(BoardFile::of_plan(&named.among(&plans)?.plan).to_string().trim_end())
        }
    }
}

fn readable(plans: &KeptPlans) -> Vec<KeptPlan> {
    let (kept, unread) = plans.list();
    unread.into_iter().for_each(|error| warn(text!("left out {error}", "已跳过 {error}", error = error)));
    kept
}

impl Named {
    fn among(&self, plans: &KeptPlans) -> Result<KeptPlan, Text> {
        let typed = self.id.as_deref().unwrap_or_default().trim();
        let mut kept = readable(plans);
        let is_exact = kept.iter().any(|kept| kept.id == typed);
        kept.retain(
            |kept| if is_exact { kept.id == typed } else { kept.id.starts_with(&typed.to_lowercase()) },
        );
        match kept.len() {
            1 => Ok(kept.remove(0)),
            0 if typed.is_empty() => Err(none_kept(plans)),
            0 => Err(text!(
                "no kept plan is called {typed:?}; `zhaohe plans` lists them",
                "没有编号为 {typed:?} 的方案；可用 zhaohe plans 查看列表"
            )),
            _ => Err(text!(
                "say which plan: {ids}",
                "请指明是哪个方案：{ids}",
                ids = Text::list(kept.iter().map(|kept| Text::verbatim(&kept.id)))
            )),
        }
    }
}

fn none_kept(plans: &KeptPlans) -> Text {
    text!(
        "No plan is kept in {folder}. `zhaohe solve --keep`, `zhaohe watch` and `zhaohe plans import` add them.",
        "{folder} 里还没有方案。zhaohe solve --keep、zhaohe watch 和 zhaohe plans import 都会保存方案。",
        folder = plans.folder()
    )
}

fn list(plans: &KeptPlans, json: bool) -> Result<(), Failure> {
    let kept = readable(plans);
    if json {
        return kept.iter().try_for_each(|kept| print_json(&plan_json(kept)));
    }
    for KeptPlan { id, plan } in &kept {
        let (start, score, moves) = (plan.start(), plan.score(), plan.moves().len());
        let (rules, steps) = (rules_in_words(start.rules()), start.steps());
        let mut heading = text!(
            "{id}  score {score}, moves {moves}, steps {steps}, rules {rules}",
            "{id}  得分 {score}，共 {moves} 手，步数 {steps}，规则 {rules}",
            rules = rules
        );
        if let Some(goal) = start.goal() {
            heading = text!(
                "{heading}, goal: {goal}",
                "{heading}，目标：{goal}",
                heading = heading,
                goal = goal_left(goal)
            );
        }
        print(format!("{heading}\n{}\n", terminal::board(start.board(), &terminal::Marks::default())))?;
    }
    note(match kept.is_empty() {
        true => none_kept(plans),
        false => text!("They are kept in {folder}", "方案保存在 {folder}", folder = plans.folder()),
    });
    Ok(())
}

/// As a file has them. In Chinese the mode has the name that players give it.
fn rules_in_words(rules: &Rules) -> Text {
    let (en, [name, chinese]) = (rules_entry::write(&(*rules).into()), value::mode_names(Some(rules.preset)));
    Text { zh: en.replacen(name, chinese, 1), en }
}

fn plan_json(KeptPlan { id, plan }: &KeptPlan) -> Value {
    let start = plan.start();
    json!({
        "id": id,
        "score": plan.score(),
        "moves": moves_json(plan.moves()),
        "collected": collected_json(plan),
        "grid": start.board().rows(),
        "steps": start.steps(),
        "rules": rules_entry::write(&(*start.rules()).into()),
        "drops": start.drops().tokens(),
        "goal": start.goal().map(goal_json),
    })
}

/// One bad file does not keep the others out.
fn import(plans: &KeptPlans, files: &[PathBuf], json: bool) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for file in files {
        let imported = import_one(plans, file);
        if json {
            let (id, kept) = match &imported {
                Ok((_, Keeping::Kept { id, .. })) => (Some(id), true),
                Ok((_, Keeping::NotBetter { id, .. })) => (Some(id), false),
                _ => (None, false),
            };
            let score = imported.as_ref().ok().map(|(plan, _)| plan.score());
            let error = imported.as_ref().err().map(|error| &error.en);
            print_json(
                &json!({"file": file.to_string_lossy(), "id": id, "kept": kept, "score": score, "error": error}),
            )?;
        }
        match imported {
            Ok(_) if json => {}
            Ok((_, keeping)) => print(keeping.say().in_file(file, None))?,
            Err(cause) => {
                error(cause);
                outcome = Err(Failure::Reported);
            }
        }
    }
    outcome
}

fn import_one(plans: &KeptPlans, file: &Path) -> Result<(Plan, Keeping), Text> {
    let plan = BoardFile::load_plan(file).map_err(|error| error.say())?;
    match plans.keep(&plan).map_err(|error| error.say())? {
        refused @ (Keeping::Uncertain | Keeping::Unsure(_)) => Err(refused.say().in_file(file, None)),
        keeping => Ok((plan, keeping)),
    }
}
