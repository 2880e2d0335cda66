//! A video's frames, as `ffmpeg` decodes them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use image::RgbImage;

use super::timed_frame::TimedFrame;
use crate::files::MAX_MEGAPIXELS;
use crate::lang::{Text, foreign, text};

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
                .args(["-nostdin", "-v", "error", "-protocol_whitelist", "file", "-i"])
                .arg(input)
                .args(["-an", "-vf", &format!("fps={frames_a_second}"), "-pix_fmt", "rgb24"])
                .args(["-c:v", "ppm", "-f", "image2pipe", "pipe:1"])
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

    /// Each is `P6`, its size and `255`, a line each, and then the pixels.
    fn picture(&mut self) -> Option<RgbImage> {
        let header: Vec<String> = (&mut self.pictures).lines().take(3).collect::<Result<_, _>>().ok()?;
        let (width, height) = header.get(1)?.split_once(' ')?;
        let (width, height): (u32, u32) = (width.parse().ok()?, height.parse().ok()?);
        let fits = u64::from(width) * u64::from(height) <= MAX_MEGAPIXELS * 1_000_000;
        let mut picture = fits.then(|| RgbImage::new(width, height))?;
        self.pictures.read_exact(&mut picture).ok().map(|()| picture)
    }

    /// Why the pictures stopped, unless the video was simply over.
    fn failure(&mut self) -> Option<Text> {
        let is_over = self.pictures.fill_buf().is_ok_and(<[u8]>::is_empty);
        if is_over && self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            return None;
        }
        let mut words = Vec::new();
        let _ = self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut words));
        let words = foreign(String::from_utf8_lossy(&words).lines().next_back().unwrap_or_default());
        let cause = text!(
            "ffmpeg cannot play it ({words}); check that it is a whole video",
            "ffmpeg 无法播放（{words}）；请确认这是完整的视频"
        );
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
