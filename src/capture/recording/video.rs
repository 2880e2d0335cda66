//! A video's frames, as `ffmpeg` decodes them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use image::RgbImage;

use super::timed_frame::TimedFrame;
use crate::files::{MAX_MEGAPIXELS, holds_video};
use crate::lang::{Text, foreign, text};

/// ffmpeg's picture formats keep the first frame's size, and a video's changes when the phone turns. So frames come raw,
/// and show their own size: a black row above and below, and a white pixel at the end of each row but the last.
const BORDER: &str = "format=rgb24,pad=iw:ih+1:0:1:black,pad=iw+1:ih:0:0:white,pad=iw:ih+1:0:0:black";
/// What ffmpeg says of a file that ends early. It may succeed all the same.
const CUT: [&str; 4] = ["partial file", "prematurely", "moov atom not found", "rror while decoding"];
const OVERSIZED: &str = "exceeds specified max pixel count";
const MAX_PIXELS: u64 = MAX_MEGAPIXELS * 1_000_000;

pub struct Video {
    path: PathBuf,
    ffmpeg: Child,
    pictures: BufReader<ChildStdout>,
    /// A file, since a pipe that nobody reads would stop ffmpeg.
    complaints: File,
    frames_a_second: u32,
    /// `None` after the end.
    next: Option<u32>,
}

impl Video {
    pub fn open(path: &Path, frames_a_second: u32) -> Result<Video, Text> {
        let start = || {
            let complaints = tempfile::tempfile()?;
            let mut input = std::ffi::OsString::from("file:");
            input.push(path);
            // The list of protocols keeps a playlist from leading anywhere but to files.
            let mut ffmpeg = Command::new("ffmpeg")
                .args(["-nostdin", "-v", "error", "-protocol_whitelist", "file"])
                .args(["-max_pixels", &MAX_PIXELS.to_string(), "-i"])
                .arg(input)
                .args(["-an", "-vf", &format!("fps={frames_a_second},{BORDER}"), "-autoscale", "0"])
                .args(["-pix_fmt", "rgb24", "-f", "rawvideo", "pipe:1"])
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(complaints.try_clone()?)
                .spawn()?;
            let pictures = BufReader::new(ffmpeg.stdout.take().expect("it was asked for"));
            Ok(Video { path: path.to_owned(), ffmpeg, pictures, complaints, frames_a_second, next: Some(0) })
        };
        start().map_err(|cause: io::Error| {
            let cause = match cause.kind() {
                ErrorKind::NotFound => text!(
                    "it is no animated GIF, PNG or WebP, and a video needs ffmpeg, which is not on the PATH; install ffmpeg, or drop the video on the page's Planner, which needs none",
                    "这不是 GIF、PNG 或 WebP 动图；播放视频需要 ffmpeg，但 PATH 中没有；请安装 ffmpeg，或把视频拖进网页的“规划”页（不需要 ffmpeg）"
                ),
                _ => text!("cannot start ffmpeg ({cause}); install it again", "无法启动 ffmpeg（{cause}）；请重新安装"),
            };
            cause.in_file(path, None)
        })
    }

    fn picture(&mut self) -> Option<RgbImage> {
        let mut top = Vec::new();
        self.pictures.read_until(u8::MAX, &mut top).ok()?;
        self.pictures.read_exact(&mut [0; 2]).ok()?;
        let (width, mut pixels) = (top.len() / 3, Vec::new());
        let mut row = vec![0; 3 * (width + 1)];
        while self.pictures.read_exact(&mut row).map(|()| row[3 * width] > 0).ok()? {
            pixels.extend_from_slice(&row[..3 * width]);
        }
        let height = pixels.len().checked_div(3 * width)?;
        RgbImage::from_raw(width as u32, height as u32, pixels)
    }

    /// Why the pictures stopped, unless the video was simply over.
    fn failure(&mut self) -> Option<Text> {
        let is_over = self.pictures.fill_buf().is_ok_and(<[u8]>::is_empty)
            && self.ffmpeg.wait().is_ok_and(|status| status.success());
        let mut words = Vec::new();
        let _ = self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut words));
        let words = String::from_utf8_lossy(&words);
        let cause = if words.contains(OVERSIZED) {
            text!(
                "its frames are past the limit of {MAX_MEGAPIXELS} megapixels; record or export it smaller",
                "视频画面超过 {MAX_MEGAPIXELS} 百万像素的上限；请以更小的分辨率录制或导出"
            )
        } else if CUT.iter().any(|sign| words.contains(sign)) && (is_over || holds_video(&self.path)) {
            text!(
                "the video is cut short or damaged; copy or save it again",
                "视频不完整或已损坏；请重新复制或保存"
            )
        } else if is_over {
            return None;
        } else {
            let words = foreign(words.lines().next_back().unwrap_or_default());
            text!(
                "ffmpeg cannot play it ({words}); check that it is a video",
                "ffmpeg 无法播放（{words}）；请确认这是视频文件"
            )
        };
        Some(cause.in_file(&self.path, None))
    }
}

impl Iterator for Video {
    type Item = TimedFrame;

    fn next(&mut self) -> Option<Self::Item> {
        let number = self.next.take()?;
        let picture = self.picture().inspect(|_| self.next = Some(number + 1));
        let picture = picture.map(Ok).or_else(|| self.failure().map(Err))?;
        Some(TimedFrame::new(Duration::from_secs(number.into()) / self.frames_a_second, picture))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
