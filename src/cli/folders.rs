//! What is said of the folders in which screenshots are looked for.

use std::path::PathBuf;

use super::output::{Failure, warn};
use crate::files::{PictureError, batch};
use crate::lang::{Text, text};

/// Says what to do with the videos in folders of screenshots.
pub fn warn_of_videos(paths: &[PathBuf]) {
    for video in batch::videos_under(paths) {
        warn(text!("left out {error}", "已跳过 {error}", error = PictureError::Video.in_file(&video)));
    }
}

pub fn no_screenshots(paths: &[PathBuf]) -> Failure {
    Failure::Input(text!(
        "{paths}: no PNG, JPEG, WebP or BMP picture is in there; name a folder of screenshots",
        "{paths}：其中没有 PNG、JPEG、WebP 或 BMP 图片；请指定存放截图的文件夹",
        paths = Text::list(paths)
    ))
}
