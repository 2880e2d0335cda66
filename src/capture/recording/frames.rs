//! The frames of a recording of any kind, each with its time.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, DynamicImage, ImageFormat, ImageReader, ImageResult};

use super::timed_frame::TimedFrame;
use super::video::Video;
use crate::files::recording::{Archive, FRAMES, FrameNote, frame_time};
use crate::files::{PictureError, decode_picture, holds_picture, load_picture};
use crate::lang::{Say, Text, text};

/// Browsers show a GIF's frame for the second of these when it asks for no more than the first.
const NO_DELAY: (Duration, Duration) = (Duration::from_millis(10), Duration::from_millis(100));
/// Several frames of a video fall in the shortest rest, and each has a whole number of milliseconds.
const FRAMES_A_SECOND: u32 = 25;

pub struct Recording {
    /// In the order of their times. Each stands until the next.
    pub frames: Box<dyn Iterator<Item = TimedFrame>>,
}

impl Recording {
    /// An error names the file.
    pub fn open(path: &Path) -> Result<Recording, Text> {
        Recording::sampled(path, FRAMES_A_SECOND)
    }

    /// With so many frames of each second, if it is a video.
    pub fn sampled(path: &Path, frames_a_second: u32) -> Result<Recording, Text> {
        if let Some(archive) = Archive::open(path).map_err(|error| error.say())? {
            return of_archive(archive);
        }
        if !holds_picture(path) {
            return Ok(Recording { frames: Box::new(Video::open(path, frames_a_second)?) });
        }
        // This refuses what is oversized or damaged, in the usual words.
        let first = load_picture(path).map_err(|error| error.in_file(path))?;
        let animation = animation(path).map_err(|error| PictureError::from(error).in_file(path))?;
        Ok(match animation {
            Some(frames) => Recording { frames: Box::new(timed(frames, path.to_owned())) },
            None => Recording { frames: Box::new([TimedFrame::new(Duration::ZERO, Ok(first))].into_iter()) },
        })
    }
}

fn of_archive(mut archive: Archive) -> Result<Recording, Text> {
    let files = archive.files();
    let in_folder = |folder: &Path| -> Vec<(Duration, PathBuf)> {
        let inside = files.iter().filter(|file| file.parent() == Some(folder));
        inside.filter_map(|file| Some((frame_time(file.file_name()?)?, file.clone()))).collect()
    };
    // A folder that someone has zipped lies one level down.
    let zipped =
        files.iter().filter(|_| matches!(archive, Archive::Zip(..))).filter_map(|file| file.parent());
    let folders = [Path::new(""), Path::new(FRAMES)].into_iter().chain(zipped);
    let Some(mut frames) = folders.map(in_folder).find(|frames| !frames.is_empty()) else {
        let cause = text!(
            "it holds no frames named by their time, such as 0001250.png; for a folder of screenshots, use folder: in place of recording:",
            "里面没有按时间命名的画面（如 0001250.png）；如果是截图文件夹，请把 recording: 换成 folder:"
        );
        return Err(cause.in_file(archive.path(), None));
    };
    frames.sort();
    let load = move |(time, file): (Duration, PathBuf)| {
        let bytes = archive.read(&file).map_err(PictureError::File);
        let note = bytes.as_deref().map(FrameNote::of).unwrap_or_default();
        let picture = bytes.and_then(|bytes| decode_picture(&bytes));
        TimedFrame { time, picture: picture.map_err(|error| error.in_file(&archive.path().join(file))), note }
    };
    Ok(Recording { frames: Box::new(frames.into_iter().map(load)) })
}

/// `None` for a picture that has only one frame by its format.
fn animation(path: &Path) -> ImageResult<Option<image::Frames<'static>>> {
    let reader = ImageReader::new(BufReader::new(File::open(path)?)).with_guessed_format()?;
    Ok(match (reader.format(), reader.into_inner()) {
        (Some(ImageFormat::Gif), file) => Some(GifDecoder::new(file)?.into_frames()),
        (Some(ImageFormat::Png), file) => {
            let decoder = PngDecoder::new(file)?;
            if decoder.is_apng()? { Some(decoder.apng()?.into_frames()) } else { None }
        }
        (Some(ImageFormat::WebP), file) => {
            Some(WebPDecoder::new(file)?).filter(WebPDecoder::has_animation).map(WebPDecoder::into_frames)
        }
        _ => None,
    })
}

/// Ends at the first frame that is damaged, since each is drawn over the last.
fn timed(frames: image::Frames<'static>, path: PathBuf) -> impl Iterator<Item = TimedFrame> {
    frames.scan(Some(Duration::ZERO), move |next, frame| {
        let time = next.take()?;
        let picture = frame.map_err(|error| PictureError::from(error).in_file(&path)).map(|frame| {
            let delay = Duration::from(frame.delay());
            *next = Some(time + if delay <= NO_DELAY.0 { NO_DELAY.1 } else { delay });
            DynamicImage::from(frame.into_buffer()).into_rgb8()
        });
        Some(TimedFrame::new(time, picture))
    })
}

#[cfg(test)]
mod tests {
    use image::codecs::gif::GifEncoder;
    use image::{Delay, Frame, RgbImage, Rgba, RgbaImage};

    use super::*;
    use crate::files::encode_png;

    fn greys(path: &Path) -> Vec<(u128, Option<u8>)> {
        let grey = |TimedFrame { time, picture, .. }| {
            (time.as_millis(), picture.ok().map(|it| it.get_pixel(0, 0)[0]))
        };
        Recording::open(path).unwrap().frames.map(grey).collect()
    }

    #[test]
    fn a_folders_frames_come_by_their_times_and_other_files_are_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Recording::open(folder.path()).err().unwrap().en.contains("0001250.png"));
        for (name, grey) in [("10000000.png", 3), ("0000900.png", 1), ("950.png", 2), ("cover.png", 9)] {
            let picture = RgbImage::from_pixel(4, 4, [grey; 3].into());
            std::fs::write(folder.path().join(name), encode_png(&picture)).unwrap();
        }
        std::fs::write(folder.path().join("0001000.png"), "cut").unwrap();
        assert_eq!(
            greys(folder.path()),
            [(900, Some(1)), (950, Some(2)), (1000, None), (10_000_000, Some(3))]
        );
    }

    #[test]
    fn an_animations_frames_come_after_the_delays_before_them() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let frame = |(grey, millis): (u8, u32)| {
            let picture = RgbaImage::from_pixel(4, 4, Rgba([grey, grey, grey, 255]));
            Frame::from_parts(picture, 0, 0, Delay::from_numer_denom_ms(millis, 1))
        };
        GifEncoder::new(file.as_file()).encode_frames([(10, 250), (20, 0), (30, 40)].map(frame)).unwrap();
        assert_eq!(greys(file.path()), [(0, Some(10)), (250, Some(20)), (350, Some(30))]);
    }
}
