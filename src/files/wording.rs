//! This module's types and errors in both languages. An error names the cause and the mend.

use std::io::ErrorKind;
use std::path::Path;

use super::picture::UnsupportedFormat;
use crate::files::{Access, Fault, FaultKind, FileError, MAX_MEGAPIXELS, PictureError, TextError, Wanted};
use crate::game::{Factor, Goal, Rules, Weights};
use crate::lang::{Say, Text, text};

impl Say for FileError {
    fn say(&self) -> Text {
        let system = &self.cause;
        let cause = match (self.cause.kind(), self.access) {
            (ErrorKind::NotFound, _) => {
                text!("no such file or folder; check the path", "文件或文件夹不存在；请检查路径")
            }
            (ErrorKind::AlreadyExists, _) => text!(
                "it already exists; choose another name, or add --force to replace it",
                "文件已存在；请换个名字，或加上 --force 覆盖"
            ),
            (ErrorKind::IsADirectory, _) => {
                text!("it is a folder; name a file", "这是文件夹；请指定一个文件")
            }
            (ErrorKind::NotADirectory, _) => text!(
                "a file is where a folder should be; name a folder",
                "应是文件夹的位置却是文件；请指定一个文件夹"
            ),
            (ErrorKind::UnexpectedEof, Access::Read) => {
                text!("the file is cut short; copy or download it again", "文件不完整；请重新复制或下载")
            }
            (ErrorKind::StorageFull, _) => text!("the disk is full; free some space", "磁盘已满；请清理空间"),
            (_, Access::Read) => text!(
                "cannot read it ({system}); check its permissions, and that no other program holds it",
                "无法读取（{system}）；请检查权限，并确认没有其他程序占用"
            ),
            (_, Access::Write) => text!(
                "cannot write it ({system}); choose a folder that you may write to",
                "无法写入（{system}）；请选择有写入权限的文件夹"
            ),
        };
        cause.in_file(&self.path, None)
    }
}

impl Say for TextError {
    fn say(&self) -> Text {
        match self {
            TextError::File(error) => error.say(),
            TextError::TooLarge { path, limit } => {
                let kib = limit / 1024;
                text!(
                    "it is larger than {kib} KiB; check that it is the right file, or shorten its comments",
                    "文件超过 {kib} KiB；请确认没有选错文件，或删减注释"
                )
                .in_file(path, None)
            }
            TextError::Binary(path) => text!(
                "it is not a text file; for a screenshot, use `zhaohe hint` or `zhaohe convert`",
                "这不是文本文件；截图请使用 zhaohe hint 或 zhaohe convert"
            )
            .in_file(path, None),
            TextError::Faulty(path, Fault { line, cause }) => cause.say().in_file(path, Some(*line)),
        }
    }
}

impl Say for FaultKind {
    fn say(&self) -> Text {
        match self {
            FaultKind::Syntax(words) => text!(
                "this is not valid YAML ({words}); check the brackets, quotes and indents",
                "YAML 格式有误（{words}）；请检查括号、引号和缩进"
            ),
            FaultKind::Stray(typed) => text!(
                "{typed:?} belongs to no key; write `key: value`, put rows under `grid: |`, or start it with # to make it a comment",
                "{typed:?} 不属于任何设置项；请写成“名称: 值”，沙盘写在 grid: | 之下，注释以 # 开头"
            ),
            FaultKind::UnknownKey { key, known } => text!(
                "unknown key {key:?}; the keys here are {known}",
                "没有 {key:?} 这个设置项；可用的有 {known}",
                known = Text::list(known.iter().map(Text::verbatim))
            ),
            FaultKind::RepeatedKey(key) => {
                text!("{key:?} is given twice; remove one", "{key:?} 出现了两次；请删掉一个")
            }
            FaultKind::Value { key, typed, wanted } => {
                text!(
                    "`{key}` cannot be {typed:?}; {wanted}",
                    "{key} 不能是 {typed:?}；{wanted}",
                    wanted = wanted
                )
            }
            FaultKind::NoGrid => text!(
                "there is no grid; write `grid: |` and under it the rows, such as `A1 B1 C2`",
                "没有沙盘；请写 grid: |，并在下面逐行写出棋子，例如 A1 B1 C2"
            ),
            FaultKind::Notation(error) => error.say(),
            FaultKind::Drops(error) => error.say(),
            FaultKind::Refused(reason) => reason.clone(),
            FaultKind::Uneditable(key) => text!(
                "`{key}` cannot be saved in this file as it is written; save the file as UTF-8, or edit it yourself",
                "按此文件现在的写法无法保存 {key}；请把文件另存为 UTF-8，或直接在文件中修改"
            ),
            FaultKind::Setup(error) => error.say(),
            FaultKind::Illegal(played, illegal) => {
                text!("{played}: {illegal}", "{played}：{illegal}", played = played, illegal = illegal)
            }
            FaultKind::WrongScore { stated, replayed, moves } => text!(
                "`score` says {stated}, but the {moves} moves give {replayed}; check that the plan is whole and unchanged, or remove `score`",
                "score 写的是 {stated}，但这 {moves} 手实际得 {replayed} 分；请确认方案完整且未被改动，或删掉 score"
            ),
            FaultKind::MissingMove(number) => text!(
                "move {number} is missing before this one; copy the whole plan",
                "这一手之前缺少第 {number} 手；请复制完整的方案"
            ),
            FaultKind::NoMoves => text!(
                "this board file has no `moves`; `zhaohe solve --out plan.yaml` makes a plan file of it",
                "这个沙盘文件没有 moves；可用 zhaohe solve --out plan.yaml 生成方案文件"
            ),
            FaultKind::NotSolveJson => text!(
                "this JSON is cut short or has no `moves`; give the whole line that `zhaohe solve --json` printed",
                "这段 JSON 不完整，或没有 moves；请提供 zhaohe solve --json 输出的完整一行"
            ),
        }
    }
}

impl Say for Wanted {
    fn say(&self) -> Text {
        match self {
            Wanted::Number { least, most } => {
                text!("write a whole number from {least} to {most}", "请写 {least} 到 {most} 之间的整数")
            }
            Wanted::OneOf(names) => {
                text!(
                    "write one of {names}",
                    "请写以下之一：{names}",
                    names = Text::list(names.iter().map(Text::verbatim))
                )
            }
            Wanted::Points => {
                let most = Rules::MAX_POINTS;
                text!(
                    "write five whole numbers up to {most}, white to orange, such as [10, 40, 160, 640, 4000]",
                    "请按白绿蓝紫橙写五个不超过 {most} 的整数，例如 [10, 40, 160, 640, 4000]"
                )
            }
            Wanted::Factor => {
                let most = Factor::MAX;
                text!("write a number from 0 to {most}, such as 0.25", "请写 0 到 {most} 之间的数，例如 0.25")
            }
            Wanted::Weights => {
                let (families, most) = (Weights::MAX_LISTED, Factor::MAX);
                text!(
                    "give up to {families} families a number from 0 to {most}, each once, such as {{A: 4, B: 0.5}}",
                    "请为最多 {families} 个家族各写一个 0 到 {most} 之间的数，不要重复，例如 {{A: 4, B: 0.5}}"
                )
            }
            Wanted::Goal => {
                let (kinds, most) = (Goal::MAX_KINDS, Goal::MAX_COUNT);
                text!(
                    "write {{make: A4}} with a tier from 2 to 5, or {{collect: {{A1: 12, B2: 3}}}} with up to {kinds} different tiles and {most} of each, or none",
                    "请写 {{make: A4}}（等级 2 到 5），或 {{collect: {{A1: 12, B2: 3}}}}（最多 {kinds} 种不同的棋子，每种最多 {most} 个），或 none"
                )
            }
            Wanted::Rect => text!(
                "write four numbers X,Y,W,H, with a width and a height above 0",
                "请写四个数 X,Y,W,H（左、上、宽、高），宽和高须大于 0"
            ),
            Wanted::Kinds => text!(
                "list the tiles whose family is a guess, such as A2 B2, or delete the line",
                "请列出家族只是猜测的棋子，例如 A2 B2，或删掉这一行"
            ),
            Wanted::OneLine => text!("write its value on one line", "请把它的值写在一行内"),
        }
    }
}

impl Say for PictureError {
    fn say(&self) -> Text {
        match self {
            PictureError::File(error) => error.say(),
            PictureError::Empty => text!("it is empty; take the screenshot again", "文件是空的；请重新截图"),
            PictureError::NotAPicture => text!(
                "it is not a PNG, JPEG, WebP or BMP picture; save it as one of those",
                "不是 PNG、JPEG、WebP 或 BMP 图片；请另存为其中一种格式"
            ),
            PictureError::Video => text!(
                "it is a video; drop it on the page's Planner, or run `zhaohe convert --game VIDEO` for its first board and its drops, or `zhaohe watch --source recording:VIDEO` for a hint at each move",
                "这是视频；请把它拖进网页的“规划”页，或用 zhaohe convert --game 视频 得到起始沙盘和掉落循环，或用 zhaohe watch --source recording:视频 查看每一手的提示"
            ),
            PictureError::Unsupported(format) => format.say(),
            PictureError::TooLarge { width, height } => text!(
                "it has {width}×{height} pixels, past the limit of {MAX_MEGAPIXELS} megapixels; crop or shrink it",
                "图片有 {width}×{height} 像素，超过 {MAX_MEGAPIXELS} 百万像素的上限；请裁剪或缩小"
            ),
            PictureError::Truncated => {
                text!("the picture is cut short; copy or save it again", "图片不完整；请重新复制或保存")
            }
            PictureError::Damaged(cause) => text!(
                "the picture is damaged ({cause}); copy or save it again",
                "图片已损坏（{cause}）；请重新复制或保存"
            ),
        }
    }
}

impl Say for UnsupportedFormat {
    fn say(&self) -> Text {
        let name = match self {
            UnsupportedFormat::Heic => "HEIC",
            UnsupportedFormat::Avif => "AVIF",
            UnsupportedFormat::JpegXr => "JPEG XR",
            UnsupportedFormat::JpegXl => "JPEG XL",
        };
        text!(
            "its format is {name}, which cannot be read; open it in Photos or Preview and save it as PNG, or turn off HDR and high-efficiency formats for screenshots",
            "这是 {name} 格式，无法读取；请用“照片”或“预览”打开并另存为 PNG，或在截图设置中关闭 HDR 和高效格式"
        )
    }
}

impl PictureError {
    /// The message with the file's name before it, once.
    pub fn in_file(&self, path: &Path) -> Text {
        match self {
            PictureError::File(error) => error.say(),
            _ => text!("{path}: {cause}", "{path}：{cause}", path = path, cause = self),
        }
    }
}
