//! `zhaohe replay`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::flags::GameFlags;
use super::{Context, Failure, open_position, print, print_json};
use crate::files::load_moves;
use crate::lang::{Say, text, tr};
use crate::show::terminal;
use crate::store::journal::{self, JournalEntry, JournalError};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "BOARD", help = tr(
        "A board file (- for standard input), or a journal that `watch` saved",
        "棋盘文件（- 表示标准输入），或 watch 保存的对局记录",
    ))]
    board: PathBuf,

    #[arg(long, value_name = "FILE", help = tr("The moves to play on a board file, one a line", "要在棋盘上回放的走法，每行一步"))]
    moves: Option<PathBuf>,

    #[command(flatten)]
    game: GameFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let Some(moves_path) = &args.moves else {
        return replay_journal(&args.board, context);
    };
    let mut position = open_position(&args.board, &context.settings(&[&args.game])?)?;
    // Nothing is printed until every move is known to be legal.
    let mut played = Vec::new();
    for (line, next) in load_moves(moves_path)? {
        let before = position.clone();
        let turn = position.play(next).map_err(|illegal| {
            text!("{next}: {illegal}", "{next}：{illegal}", next = next, illegal = illegal)
                .in_file(moves_path, Some(line))
        })?;
        if !context.json {
            played.push(terminal::turn_in_waves(played.len() + 1, &before, &turn));
        }
    }
    if context.json {
        return print_json(&json!({
            "grid": position.board().rows(),
            "bonuses": position.board().bonus_rows(),
            "score": position.score(),
            "steps": position.steps(),
            "dropped": position.dropped(),
        }));
    }
    played.iter().try_for_each(print)?;
    print(terminal::standing(position.board(), position.score(), position.steps()))
}

fn replay_journal(path: &Path, context: &Context) -> Result<(), Failure> {
    let journal = journal::load(path).map_err(|error| match error {
        JournalError::Other(_) => Failure::Usage(error.say()),
        _ => error.into(),
    })?;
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
        "changes": entries.iter().map(change).collect::<Vec<_>>(),
    }))
}
