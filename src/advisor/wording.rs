//! This module's types and errors in both languages. An error names the cause and the mend.

use crate::advisor::journal::JournalError;
use crate::advisor::{MendError, Notice, Waiting};
use crate::follow::Theory;
use crate::game::{Fill, Landing, Stones};
use crate::lang::{Say, Text, text};

impl Say for Waiting {
    fn say(&self) -> Text {
        match self {
            Waiting::NoSource => text!(
                "no emulator or phone was found; start one, or choose a source (`zhaohe doctor` lists them)",
                "没有找到模拟器或手机；请先启动，或手动选择画面来源（zhaohe doctor 可列出来源）"
            ),
            Waiting::Lost(lost) => lost.say(),
            Waiting::NoBoard(error) => error.say(),
            Waiting::Moving => text!("the board is moving", "棋盘正在变化"),
            Waiting::Unread(unread) => unread.say(),
            Waiting::CardLifted => {
                text!("a card is out of its place; put it down", "有棋子不在格子里；请先放下")
            }
            Waiting::Unplayable(error) => error.say(),
            Waiting::Unsolvable(error) => error.say(),
            Waiting::NoMove => text!("no move can be made on this board", "这个棋盘上无棋可走"),
            Waiting::GameOver { score } => {
                text!("the game is over, with {score} points", "本局结束，得分 {score}")
            }
            Waiting::Paused => text!("paused", "已暂停"),
        }
    }
}

impl Say for Notice {
    fn say(&self) -> Text {
        match self {
            Notice::Source { spec, found: true } => text!(
                "Found {source} (--source \"{spec}\").",
                "已找到{source}（--source \"{spec}\"）。",
                source = spec,
                spec = Text::verbatim(spec.to_string().replace(char::is_control, " "))
            ),
            Notice::Source { spec, found: false } => {
                text!("Watching {spec}.", "正在观察{spec}。", spec = spec)
            }
            Notice::NewGame { remembered: false } => text!("A new game.", "新的一局。"),
            Notice::NewGame { remembered: true } => {
                text!("A board played before, so its drop cycle is known.", "这个棋盘玩过，掉落周期已知。")
            }
            Notice::Unforeseen(cause) => cause.say(),
            Notice::CycleKnown(drops) => {
                let drops = drops.tokens().join(" ");
                text!(
                    "The drop cycle is known: {drops}. Hints are exact now.",
                    "掉落周期已确定：{drops}。此后的提示是精确的。"
                )
            }
            Notice::Switched { from, to } => switched(from, to),
            Notice::StepsRestarted(steps) => text!(
                "The game went on after the count ran out, so {steps} steps are assumed; set the steps to correct it.",
                "步数已数完而游戏仍在继续，暂按剩余 {steps} 步计算；可手动设置剩余步数。"
            ),
            Notice::Learnt(cells) => {
                text!(
                    "Learnt {cells}.",
                    "已学会：{cells}。",
                    cells = Text::list(cells.iter().map(Text::verbatim))
                )
            }
            Notice::Renamed { from, to } => {
                text!(
                    "That move shows that what was called {from} is {to}.",
                    "这一步表明，原先的 {from} 其实是{to}。",
                    to = to
                )
            }
            Notice::Journal(path) => {
                text!("Saving this game as {path}", "本局记录保存在 {path}", path = path)
            }
            Notice::ConfigApplied(path) => {
                text!("Applied the changes to {path}.", "已应用 {path} 的修改。", path = path)
            }
            Notice::ConfigBroken(error) => {
                text!(
                    "{error}. The last good settings stay in use.",
                    "{error}。仍使用之前的设置。",
                    error = error
                )
            }
            Notice::Skipped(words) => words.clone(),
            Notice::TemplatesBroken(error) => {
                text!(
                    "{error}. The last good templates stay in use.",
                    "{error}。仍使用之前的模板。",
                    error = error
                )
            }
            Notice::CannotSave(error) => {
                text!(
                    "{error}. Advice goes on, but this is not saved.",
                    "{error}。提示继续，但不会保存。",
                    error = error
                )
            }
        }
    }
}

fn switched(from: &Theory, to: &Theory) -> Text {
    let (old, new) = (from.rules, to.rules);
    let changes = [
        (old.landing != new.landing).then(|| match new.landing {
            Landing::Highest => text!(
                "merges land as in the first game (landing: highest)",
                "合成落点与一代相同（landing: highest）"
            ),
            Landing::StackOrder => {
                text!(
                    "merges land as in the second game (landing: stack-order)",
                    "合成落点与二代相同（landing: stack-order）"
                )
            }
        }),
        (old.fill != new.fill).then(|| match new.fill {
            Fill::Columns => {
                text!("drops fill column by column (fill: columns)", "掉落按列填充（fill: columns）")
            }
            Fill::Rows => text!("drops fill row by row (fill: rows)", "掉落按行填充（fill: rows）"),
        }),
        (old.stones != new.stones).then(|| match new.stones {
            Stones::Fixed => text!("stones stay put (stones: fixed)", "石头固定不动（stones: fixed）"),
            Stones::Falling => text!("stones fall (stones: falling)", "石头会下落（stones: falling）"),
        }),
        (from.cycle != to.cycle).then(|| {
            text!(
                "the drops do not repeat, so their observed frequencies are used",
                "掉落不循环，改用观察到的频率"
            )
        }),
    ];
    text!(
        "Switched to rules that explain this game better: {changes}.",
        "已改用更符合本局的规则：{changes}。",
        changes = Text::list(changes.into_iter().flatten())
    )
}

impl Say for MendError {
    fn say(&self) -> Text {
        match self {
            MendError::NoBoard => {
                text!("no such place is in view; show the board first", "画面中没有这个位置；请先显示棋盘")
            }
            MendError::NoGame => {
                text!("no game is being followed yet; wait for a hint", "还没有开始跟踪对局；请等到出现提示")
            }
            MendError::NoSuchTile => text!(
                "that tile is not among the templates; choose one from the list",
                "模板中没有这个棋子；请从列表中选择"
            ),
            MendError::NothingToLearn => text!(
                "these cells make no playable board; uncover the board, or check its corners",
                "这些格子构不成可玩的棋盘；请移开遮挡，或检查棋盘四角"
            ),
            MendError::Config(error) => error.say(),
            MendError::File(error) => error.say(),
        }
    }
}

impl Say for JournalError {
    fn say(&self) -> Text {
        match self {
            JournalError::File(error) => error.say(),
            JournalError::Other(path) => text!(
                "it is not a journal that `watch` saved; for a board file, add --moves FILE",
                "这不是 watch 保存的对局记录；回放棋盘文件请加上 --moves 文件"
            )
            .in_file(path, None),
            JournalError::Newer(path) => text!(
                "a newer zhaohe saved it; upgrade to open it",
                "这是更新版本的 zhaohe 保存的；请升级后再打开"
            )
            .in_file(path, None),
            JournalError::Damaged(path, line) => text!(
                "this line is damaged; delete it to open the rest",
                "这一行已损坏；删掉它即可打开其余部分"
            )
            .in_file(path, Some(*line)),
        }
    }
}
