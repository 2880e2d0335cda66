use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::files::{Access, FileError};
use crate::show::{Say, Text, text};

/// A path, with any character that would steer a terminal replaced.
impl Say for &Path {
    fn say(&self) -> Text {
        Text::verbatim(self.to_string_lossy().replace(char::is_control, "\u{fffd}"))
    }
}

impl Say for PathBuf {
    fn say(&self) -> Text {
        self.as_path().say()
    }
}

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
        text!("{path}: {cause}", "{path}：{cause}", path = self.path, cause = cause)
    }
}
