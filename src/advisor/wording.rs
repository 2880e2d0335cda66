//! This module's types and errors in both languages. An error names the cause and the mend.

use super::command::{Command, CommandError};
use super::event::{Misfit, Notice, Slip};
use super::state::Waiting;
use super::watching::Doubt;
use super::whole_game::Missing;
use crate::follow::Theory;
use crate::game::{Cell, Fill, Landing, Stones, Tile};
use crate::lang::{Say, Text, text};
use crate::vision::{Templates, cell_named_by};

impl Say for Waiting {
    fn say(&self) -> Text {
        match self {
            Waiting::NoSource => text!(
                "no emulator or phone was found; start one, or choose a source (`zhaohe doctor` lists them)",
                "没有找到模拟器或手机；请先启动，或手动选择画面来源（zhaohe doctor 可列出来源）"
            ),
            Waiting::SourceLost(cause) => cause.clone(),
            Waiting::NoBoard(error) => error.say(),
            Waiting::Moving => text!("the board is moving", "沙盘正在变化"),
            Waiting::Unread(unread) => unread.say(),
            Waiting::Unplayable(error) => error.say(),
            Waiting::Unsolvable(error) => error.say(),
            Waiting::SearchFailed => text!(
                "the search failed, and is being started again; if this lasts, send a report (from the page, or `zhaohe report`)",
                "搜索出错，正在重试；如果一直如此，请发送问题报告（在页面上保存，或用 zhaohe report）"
            ),
            Waiting::NoMove => text!("nothing more can be scored on this board", "这个沙盘上已无法再得分"),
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
            Notice::NewGame { remembered: false } => text!("A new game.", "新的一局。"),
            Notice::NewGame { remembered: true } => {
                text!("A board played before, so its drop cycle is known.", "这个沙盘玩过，掉落循环已知。")
            }
            Notice::SameGame { score } => {
                text!(
                    "Going on with the game from before, at {score} points.",
                    "继续之前的对局，当前得分 {score}。"
                )
            }
            Notice::PlanTakenUp => {
                text!("The hints follow this board's kept plan.", "这个沙盘有已保存的方案，提示将按它进行。")
            }
            Notice::PlanNotUsed(misfit) => text!(
                "A plan is kept for this board, but this game has {other}, so it is not used.",
                "这个沙盘有已保存的方案，但本局的{other}与它不同，因此不使用。",
                other = misfit
            ),
            Notice::PlanDropped(misfit) => text!(
                "The screen shows {other} than the kept plan has, so the plan is dropped for this game.",
                "画面上的{other}与已保存的方案不符，本局不再使用该方案。",
                other = misfit
            ),
            Notice::PlanSetAside => text!(
                "This game has shown that the plan kept for its board is wrong, so that plan is set aside.",
                "本局表明这个沙盘已保存的方案有误，该方案已移开。"
            ),
            Notice::Slip(slip) => {
                text!(
                    "That was not the kept plan's move. {cost}",
                    "这一手偏离了已保存的方案。{cost}",
                    cost = slip
                )
            }
            Notice::GoalReached => {
                text!(
                    "The goal is reached. Any steps left are played for points.",
                    "目标已达成。剩余步数将用于争取得分。"
                )
            }
            Notice::GoalOutOfReach => text!(
                "No plan can reach the goal from here, so the steps left are played for points.",
                "从这里已无法达成目标，剩余步数将用于争取得分。"
            ),
            Notice::Unforeseen(cause) => cause.say(),
            Notice::CycleKnown(drops) => {
                let drops = drops.tokens().join(" ");
                text!("The drop cycle is known: {drops}.", "掉落循环已确定：{drops}。")
            }
            Notice::Mode(mode) => mode.say(),
            Notice::CounterFound => text!("Found the steps counter.", "已找到剩余步数的位置。"),
            Notice::NotTheCounter => text!(
                "The number that was taken for the steps does not go down with the moves, so the steps are assumed; set them, or mark the counter on the page.",
                "之前当作剩余步数的数字并不随走法减少，步数改为假定值；请手动设置步数，或在页面上框出剩余步数。"
            ),
            Notice::CounterOverruled { counter, steps } => text!(
                "The counter reads {counter}, but your {steps} steps are used and counted down. Set {counter} to go by the counter again.",
                "画面上的剩余步数是 {counter}，现改用你设定的 {steps} 步往下数。设回 {counter} 即可恢复以画面为准。"
            ),
            Notice::PreviewFound => text!("Found the preview of the drops.", "已找到掉落预览的位置。"),
            Notice::Switched { from, to } => switched(from, to),
            Notice::StepsRestarted(steps) => text!(
                "The game went on after the count ran out, so {steps} steps are assumed; set the steps to correct it.",
                "步数已数完而游戏仍在继续，暂按剩余 {steps} 步计算；可手动设置剩余步数。"
            ),
            Notice::Guessed(cells) => text!(
                "Guessing {cells}, until a move bears them out.",
                "暂时推测为 {cells}，走棋验证后才会保存。",
                cells = Text::list(cells.iter().map(Text::verbatim))
            ),
            Notice::Withdrawn(cell) => text!(
                "That move shows that a picture taken for {cell} is no tile of its own, so it is dropped.",
                "这一步表明，原先当作{cell}的一张图片并不是单独的棋子，已将其撤销。",
                cell = cell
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

impl Say for CommandError {
    fn say(&self) -> Text {
        match self {
            CommandError::NoBoard => {
                text!("no such place is in view; show the board first", "画面中没有这个位置；请先显示沙盘")
            }
            CommandError::NoGame => {
                text!("no game is being followed yet; wait for a hint", "还没有开始跟踪对局；请等到出现提示")
            }
            CommandError::NoSuchTile => text!(
                "that tile is not among the templates; choose one from the list",
                "模板中没有这个棋子；请从列表中选择"
            ),
            CommandError::NothingToLearn => text!(
                "these cells make no playable board; uncover the board, or check its corners",
                "这些格子构不成可玩的沙盘；请移开遮挡，或检查沙盘四角"
            ),
            CommandError::Misplaced => text!(
                "the grid is misplaced: its lines cut through the tiles; mark the board again, or have it found",
                "网格位置不对，格线切在了棋子上；请重新标记沙盘，或改为自动识别"
            ),
            CommandError::TooManyKinds(kinds) => text!(
                "these cells would be {kinds} kinds of tile, more than a board has, so the grid is misplaced or covered; uncover the board, or mark it again",
                "这些格子会被当成 {kinds} 种棋子，一个沙盘不会有这么多，说明网格位置不对或有遮挡；请移开遮挡，或重新标记沙盘"
            ),
        }
    }
}

impl Command {
    /// What it did to a player who had these `templates`.
    pub fn words(&self, templates: &Templates) -> Text {
        let is_taken = |cell: &Cell| templates.has_look_of(*cell);
        match self {
            Command::Pause(true) => text!("paused", "已暂停"),
            Command::Pause(false) => text!("resumed", "已继续"),
            Command::Steps(steps) => text!("set the steps left to {steps}", "把剩余步数设为 {steps}"),
            Command::Score(score) => text!("set the score to {score}", "把得分设为 {score}"),
            Command::Retract => text!("put the steps and the score back", "恢复了步数和得分"),
            Command::Picture { file, cell } => {
                let was = cell_named_by(file.as_ref()).unwrap_or(Cell::Unknown);
                text!(
                    "corrected a picture of {was} to {cell}",
                    "把{was} 的一张图片更正为{cell}",
                    was = was,
                    cell = cell
                )
            }
            Command::Link { kind, family } => {
                let white = Tile::white(*family);
                text!(
                    "put {kind} in the family of {white}",
                    "把{kind} 归入{white} 的家族",
                    kind = kind,
                    white = white
                )
            }
            Command::Tile { from, to, join: true } if from != to && to.tile().is_some() && is_taken(to) => {
                text!("merged {from} into {to}", "把{from} 合并到{to}", from = from, to = to)
            }
            Command::Look { was, cell, .. } | Command::Tile { from: was, to: cell, join: true } => {
                text!("corrected {was} to {cell}", "把{was} 更正为{cell}", was = was, cell = cell)
            }
            Command::Tile { from, to, join: false } => {
                text!("exchanged {from} and {to}", "互换了{from} 和{to}", from = from, to = to)
            }
            Command::Forget(file) => match cell_named_by(file.as_ref()) {
                Some(cell) => text!("forgot a picture of {cell}", "删除了{cell} 的一张模板", cell = cell),
                None => text!("forgot a picture", "删除了一张模板"),
            },
            Command::Learn => text!("learnt the unread cells as tiles", "把未识别的格子学成了棋子"),
            Command::Name(family, Some(name)) => {
                text!("named the family {family} “{name}”", "把 {family} 家族命名为“{name}”")
            }
            Command::Name(family, None) => {
                text!("took the name off the family {family}", "去掉了 {family} 家族的名字")
            }
            Command::Restore(_) => text!("put the tiles back", "恢复了棋子"),
        }
    }
}

impl Say for Doubt {
    fn say(&self) -> Text {
        match self {
            Doubt::Between(first, second) => text!(
                "not read: it looks like both {first} and {second}",
                "未识别：既像{first}，又像{second}",
                first = first,
                second = second
            ),
            Doubt::Glimpsed(cell) => {
                text!(
                    "not read: something covers it, and it may be {cell}",
                    "未识别：被遮住了一部分，可能是{cell}",
                    cell = cell
                )
            }
            Doubt::Strange => text!(
                "not read: a new tile, or one that is wholly covered",
                "未识别：是新棋子，或被完全遮住了"
            ),
            Doubt::Inferred => text!("not to be seen, but known from the moves", "看不清，是根据走法推算的"),
            Doubt::UnderLastingCover => {
                text!(
                    "read through something that stays there, such as a button",
                    "被固定的东西（如悬浮按钮）遮住了一部分，仍能识别"
                )
            }
            Doubt::UnderCover => text!("read through an effect or a mark", "上面有特效或标记，仍能识别"),
        }
    }
}

impl Say for Misfit {
    fn say(&self) -> Text {
        match self {
            Misfit::Drops => text!("other drops", "掉落"),
            Misfit::Steps => text!("other steps", "步数"),
            Misfit::Rules => text!("other rules", "规则"),
            Misfit::DropsOrRules => text!("other drops or rules", "掉落或规则"),
            Misfit::Goal => text!("another goal", "目标"),
        }
    }
}

impl Say for Slip {
    fn say(&self) -> Text {
        match *self {
            Slip::Points { planned, now } if now < planned => {
                let cost = planned - now;
                text!(
                    "The slip cost {cost} points: the best found now ends at {now}, and the plan at {planned}.",
                    "少得 {cost} 分：现在找到的最佳方案最终得 {now} 分，原方案是 {planned} 分。"
                )
            }
            Slip::Points { planned, now } => text!(
                "The slip cost nothing: the best found now ends at {now}, and the plan at {planned}.",
                "没有损失：现在找到的最佳方案最终得 {now} 分，原方案是 {planned} 分。"
            ),
            Slip::Moves { planned, now: Some(now) } => text!(
                "With it the goal takes {now} moves, where the plan took {planned}.",
                "算上这一手，达成目标需要 {now} 手，原方案是 {planned} 手。"
            ),
            Slip::Moves { now: None, .. } => {
                text!("No plan is known that still reaches the goal.", "目前没有找到仍能达成目标的方案。")
            }
        }
    }
}

impl Say for Missing {
    fn say(&self) -> Text {
        match self {
            Missing::Cells(squares) => text!(
                "{squares} of the first board could not be read; fill that in, or start with a picture in which nothing covers it",
                "起始沙盘的{squares}未能识别；请手动填写，或从没有遮挡的画面开始",
                squares = Text::list(squares)
            ),
            Missing::Moves(1) => {
                text!(
                    "the drop cycle is not certain yet; play one more move",
                    "掉落循环还不确定；请再多走 1 手"
                )
            }
            Missing::Moves(moves) => text!(
                "the drop cycle is not certain yet; play about {moves} more moves",
                "掉落循环还不确定；请再多走大约 {moves} 手"
            ),
            Missing::BoardsBetween => text!(
                "the moves between the boards could not be worked out, so the drop cycle is not known; record a video, or take a screenshot after each of the first ten moves",
                "推算不出沙盘之间的走法，因此不知道掉落循环；请录屏，或在前十手每走一手截一张图"
            ),
            Missing::FirstMoves => text!(
                "the first moves could not be worked out, so it is not known which drop comes first; play again, and show the board before the first move and after it",
                "推算不出开头的走法，因此不知道掉落循环从哪里开始；请再玩一次，并录下或截下第一手之前和之后的沙盘"
            ),
            Missing::Repetition => text!(
                "the drops of this game do not repeat, so no plan can be exact; only King of Clearing has a drop cycle",
                "这一局的掉落不循环，所以没有精确的方案；只有消除王有掉落循环"
            ),
            Missing::Families(kinds) => text!(
                "no merge has shown the families of {kinds}; say which they are, or play on until each has been made once",
                "还没有合成能说明 {kinds} 属于哪个家族；请自己指定，或继续玩到每种都合成过一次",
                kinds = Text::list(kinds.iter().map(Text::verbatim))
            ),
            Missing::Counter => text!(
                "the steps counter was not read, so the steps are assumed; check them",
                "没有读到剩余步数，步数是假定的；请核对"
            ),
        }
    }
}

impl Waiting {
    /// For a log or a report. Why a source was lost can hold a title, a path or a serial.
    pub fn for_others(&self) -> String {
        match self {
            Waiting::SourceLost(_) => "the source is lost".to_owned(),
            other => other.say().en,
        }
    }
}
