//! This module's types and errors in both languages. An error names the cause and the mend.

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
