use std::path::Path;

use crate::files::{MAX_MEGAPIXELS, PictureError};
use crate::show::{Say, Text, text};

impl Say for PictureError {
    fn say(&self) -> Text {
        match self {
            PictureError::File(error) => error.say(),
            PictureError::Empty => text!("it is empty; take the screenshot again", "文件是空的；请重新截图"),
            PictureError::NotAPicture => text!(
                "it is not a PNG, JPEG, WebP or BMP picture; save it as one of those",
                "不是 PNG、JPEG、WebP 或 BMP 图片；请另存为其中一种格式"
            ),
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

impl PictureError {
    /// The message with the file's name before it, once.
    pub fn in_file(&self, path: &Path) -> Text {
        match self {
            PictureError::File(error) => error.say(),
            _ => text!("{path}: {cause}", "{path}：{cause}", path = path, cause = self),
        }
    }
}
