//! `zhaohe replay`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::flags::GameFlags;
use super::{Context, Failure, game_of, position_of, print, print_json};
use crate::files::{BoardFile, replay_moves_file};
use crate::game::{Plan, Position, Wave};
use crate::lang::{Say, text, tr};
use crate::show::plan::{army, collected_json, goal_standing, turn_json, wave_json};
use crate::show::terminal;
use crate::store::journal::{self, JournalEntry, JournalError};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "BOARD", help = tr(
        "A plan file, a board file (- for standard input), or a journal that `watch` saved",
        "方案文件、沙盘文件（- 表示标准输入），或 watch 保存的对局记录",
    ))]
    board: PathBuf,

    #[arg(long, value_name = "FILE", help = tr("The moves to play on a board file: one a line, or whatever `solve` printed", "要在沙盘上回放的走法：每行一手，或 solve 输出的内容"))]
    moves: Option<PathBuf>,

    #[arg(long, help = tr(
        "Take a board that holds a match, and show how it resolves before any move",
        "接受已有三连的沙盘，并显示它在走棋之前如何自行合成",
    ))]
    settle: bool,

    #[command(flatten)]
    game: GameFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    if args.moves.is_none() && !args.settle && args.board != Path::new("-") {
        match journal::load(&args.board) {
            Err(JournalError::Other(_)) => {}
            journal => return replay_journal(journal?, &args.board, context),
        }
    }
    let mut file = BoardFile::load(&args.board)?;
    let own_plan = file.plan.take();
    let settings = context.settings(&[&args.game])?;
    let (start, settling) = match args.settle {
        true => game_of(file, &args.board, &settings, Position::settled)?,
        false => (position_of(file, &args.board, &settings)?, Vec::new()),
    };
    let plan = match (&args.moves, own_plan) {
        (Some(moves), _) => replay_moves_file(moves, start)?,
        // The file has been checked on its own game. Flags may have made this another.
        (None, Some(plan)) => Plan::new(start, plan.moves()).map_err(|(index, illegal)| {
            let number = index + 1;
            text!("move {number}: {illegal}", "第 {number} 手：{illegal}", illegal = illegal)
                .in_file(&args.board, None)
        })?,
        (None, None) if args.settle => Plan::while_legal(start, &[]),
        (None, None) => return Err(Failure::Usage(JournalError::Other(args.board).say())),
    };
    replay_plan(&settling, &plan, context)
}

fn replay_plan(settling: &[Wave], plan: &Plan, context: &Context) -> Result<(), Failure> {
    let end = plan.end();
    if context.json {
        let settled = (!settling.is_empty()).then(|| {
            json!({
                "move": null,
                "points": plan.start().score(),
                "free": true,
                "dragged": null,
                "waves": settling.iter().map(wave_json).collect::<Vec<_>>(),
                "drops": settling.iter().flat_map(Wave::drops).map(|drop| drop.to_string()).collect::<Vec<_>>(),
            })
        });
        return print_json(&json!({
            "turns": settled.into_iter().chain(plan.turns().map(|(_, turn)| turn_json(&turn))).collect::<Vec<_>>(),
            "grid": end.board().rows(),
            "bonuses": end.board().bonus_rows(),
            "score": end.score(),
            "steps": end.steps(),
            "dropped": end.dropped(),
            "collected": collected_json(plan),
            "reached": end.goal().map(|goal| goal.is_reached()),
        }));
    }
    if !settling.is_empty() {
        print(terminal::waves(settling).join("\n") + "\n")?;
    }
    for (number, (before, turn)) in (1..).zip(plan.turns()) {
        print(terminal::turn_in_waves(number, &before, &turn))?;
    }
    print(terminal::standing(end.board(), end.score(), end.steps()))?;
    army(plan).into_iter().try_for_each(print)?;
    end.goal().into_iter().try_for_each(|goal| print(goal_standing(goal)))
}

fn replay_journal(journal: journal::Journal, path: &Path, context: &Context) -> Result<(), Failure> {
    if let Some(line) = journal.cut_line {
        let cause = text!("this last line is cut short, and is left out", "最后这一行不完整，已略过");
        super::output::warn(cause.in_file(path, Some(line)));
    }
    let entries = journal.changes;
    if !context.json {
        return print(terminal::journal(&entries));
    }
    let change = |entry: &JournalEntry| {
        json!({
            "hint": entry.hint.map(|(hint, _)| hint.to_string()),
            "projected": entry.hint.map(|(_, projected)| projected),
            "moves": entry.turns.iter().map(|(_, turn)| turn.played.to_string()).collect::<Vec<_>>(),
            "cause": entry.cause,
            "lost": entry.lost,
            "predicted": entry.mispredicted().map(|board| board.rows()),
            "grid": entry.seen.rows(),
        })
    };
    let last = entries.last();
    print_json(&json!({
        "grid": last.map(|last| last.seen.rows()),
        "bonuses": last.map(|last| last.seen.bonus_rows()),
        "score": last.map(|last| last.score_after),
        "steps": last.map(|last| last.steps_after),
        "dropped": entries.iter().flat_map(|entry| &entry.turns).map(|(_, turn)| turn.drops().count()).sum::<usize>(),
        "turns": entries.iter().flat_map(|entry| &entry.turns).map(|(_, turn)| turn_json(turn)).collect::<Vec<_>>(),
        "changes": entries.iter().map(change).collect::<Vec<_>>(),
    }))
}
