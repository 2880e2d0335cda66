//! What the daemon itself has to say.

use std::path::PathBuf;

use crate::capture::SourceSpec;
use crate::files::{FileError, TextError};
use crate::lang::{Say, Text, text};
use crate::store::TemplatesError;

pub enum Notice {
    Watching(SourceSpec),
    ConfigApplied(PathBuf),
    ConfigBroken(TextError),
    TemplatesBroken(TemplatesError),
    /// The system tells of no changes to files, in its words.
    CannotWatch(String),
    CannotKeepFrames(FileError),
    RecordingFull,
    /// A recording has a clock of its own, and a report has files of its own.
    RecordingNeedsRestart,
    Undone(Text),
    NothingToUndo,
    /// The config has been edited since the change that was to be undone.
    ConfigEditedSince(PathBuf),
}

impl Say for Notice {
    fn say(&self) -> Text {
        match self {
            Notice::Watching(spec) => text!("Watching {spec}.", "正在观察{spec}。", spec = spec),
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
            Notice::TemplatesBroken(error) => {
                text!(
                    "{error}. The last good templates stay in use.",
                    "{error}。仍使用之前的模板。",
                    error = error
                )
            }
            Notice::CannotWatch(cause) => text!(
                "Changes to the config and the templates cannot be watched ({cause}); restart zhaohe to apply them.",
                "无法监视设置文件和模板的修改（{cause}）；修改后请重新启动 zhaohe。"
            ),
            Notice::CannotKeepFrames(error) => text!(
                "{error}. Advice goes on, and the next frame will be tried.",
                "{error}。提示继续，下一帧会再次尝试保存。",
                error = error
            ),
            Notice::Undone(change) => text!("Undone: {change}.", "已撤销：{change}。", change = change),
            Notice::NothingToUndo => text!(
                "that change is undone already, or is no longer the newest; look at the list again",
                "这项修改已经撤销，或已不是最新的一项；请再看一下列表"
            ),
            Notice::ConfigEditedSince(path) => text!(
                "{path} has been edited since, so it is left as it is; change the setting back yourself",
                "{path} 之后又被修改过，因此保持原样；请手动改回该设置",
                path = path
            ),
            Notice::RecordingFull => text!(
                "The recording has reached its size limit, so its oldest frames are giving way.",
                "录像已达到大小上限，最早的画面将被删除。"
            ),
            Notice::RecordingNeedsRestart => text!(
                "zhaohe cannot change to or from a recording while it runs; start it again with that source",
                "运行中不能切换到录像或从录像切换出去；请用该画面来源重新启动 zhaohe"
            ),
        }
    }
}
