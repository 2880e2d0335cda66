//! This module's types and errors in both languages. An error names the cause and the mend.

use super::journal::JournalError;
use super::recording::RecordingError;
use super::saver::StoreNotice;
use super::template_folder::{Skipped, TemplatesError};
use crate::lang::{Say, Text, text};

impl Say for TemplatesError {
    fn say(&self) -> Text {
        match self {
            TemplatesError::Missing(path) => text!(
                "{path}: no such templates folder; check the path, or make it with `zhaohe teach`",
                "{path}：模板文件夹不存在；请检查路径，或用 `zhaohe teach` 创建",
                path = path
            ),
            TemplatesError::File(error) => error.say(),
        }
    }
}

impl Say for Skipped {
    fn say(&self) -> Text {
        let cause = match self {
            Skipped::Misnamed(path) => text!(
                "its name is no tile's; name it like A1.png, A1-2.png, XX.png or hole.png",
                "文件名不是棋子名；请按 A1.png、A1-2.png、XX.png 或 hole.png 的格式命名"
            )
            .in_file(path, None),
            Skipped::Sliver(path) => {
                text!("it is too small or narrow to show a tile; crop it again", "图片太小或太窄；请重新裁剪")
                    .in_file(path, None)
            }
            Skipped::Unreadable(path, error) => error.in_file(path),
        };
        text!("left out {cause}", "已跳过 {cause}", cause = cause)
    }
}

impl Say for JournalError {
    fn say(&self) -> Text {
        match self {
            JournalError::File(error) => error.say(),
            JournalError::Other(path) => text!(
                "it is not a journal that `watch` saved; for a board file, add --moves FILE",
                "这不是 watch 保存的对局记录；回放沙盘文件请加上 --moves 文件"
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

impl Say for StoreNotice {
    fn say(&self) -> Text {
        match self {
            StoreNotice::Journal(path) => {
                text!("Saving this game as {path}", "本局记录保存在 {path}", path = path)
            }
            StoreNotice::SetAside(path) => text!(
                "A damaged file was set aside as {path}; what it held will be learnt again.",
                "一个损坏的文件已改名为 {path}；其中的内容会重新学习。",
                path = path
            ),
            StoreNotice::Skipped(words) => words.clone(),
            StoreNotice::PlanSkipped(error) => text!("Left out {error}.", "已跳过 {error}。", error = error),
            StoreNotice::Failed(error) => text!(
                "{error}. Advice goes on, and saving will be tried again.",
                "{error}。提示继续，稍后会再次尝试保存。",
                error = error
            ),
            StoreNotice::Recovered => text!("Everything has now been saved.", "现在已全部保存。"),
        }
    }
}

impl Say for RecordingError {
    fn say(&self) -> Text {
        match self {
            RecordingError::Taken(path) => {
                text!("it holds a recording already; name another folder", "里面已有一段录像；请换一个文件夹")
                    .in_file(path, None)
            }
            RecordingError::File(error) => error.say(),
        }
    }
}
