//! How a recording is laid out: pictures named by their time, in a folder or in a report's zip file.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::FileError;
use super::picture::has_picture_extension;

/// The folder of a report that holds its frames.
pub const FRAMES: &str = "frames";
/// The name of the PNG text that holds a frame's [`FrameNote`].
const NOTE_KEYWORD: &str = "zhaohe";
/// An uncompressed picture of an 8K screen is less.
const LARGEST_FILE: u64 = 256 << 20;
/// The bytes that keep thirty moves a minute under 10 MB.
const SMALL_FRAME: usize = 300_000;
/// Tried in turn on a larger frame. The reader is measured on worse than the last.
const QUALITIES: [u8; 4] = [93, 87, 78, 65];
/// A report's deepest file is `start/templates/digits/7-1.png`.
const DEEPEST: usize = 4;

/// `0001250.png` for 1.25 s.
pub fn frame_name(time: Duration) -> String {
    format!("{:07}.png", time.as_millis())
}

pub fn frame_time(name: &OsStr) -> Option<Duration> {
    let digits = Path::new(name).file_stem()?.to_str()?;
    let is_frame = has_picture_extension(Path::new(name)) && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_frame).map(Duration::from_millis)
}

/// How the advisor was given a frame, so that it can be given it the same way again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FrameNote {
    /// Whether it is a screenshot, and not a moment of an animation.
    pub still: bool,
    /// The times in milliseconds at which the frame before it was seen to be unchanged. A slow source
    /// shows each frame of an animation for long, and yet never twice.
    pub looks: Option<Vec<u64>>,
}

impl FrameNote {
    /// The default for any picture but one of ours.
    pub fn of(picture: &[u8]) -> FrameNote {
        let read = || {
            let reader = png::Decoder::new(Cursor::new(picture)).read_info().ok()?;
            let text =
                reader.info().uncompressed_latin1_text.iter().find(|text| text.keyword == NOTE_KEYWORD)?;
            serde_json::from_str(&text.text).ok()
        };
        read().unwrap_or_default()
    }
}

pub fn encode_frame(image: &RgbImage, note: &FrameNote) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    let encode = || {
        encoder
            .add_text_chunk(NOTE_KEYWORD.to_owned(), serde_json::to_string(note).expect("only numbers"))?;
        encoder.write_header()?.write_image_data(image)
    };
    encode().expect("a picture with pixels can be encoded in memory");
    bytes
}

/// A frame's file name and bytes, for a disk that is written to all evening. A screenshot comes seldom, and needs
/// the note that only a PNG has.
pub fn encode_small_frame(time: Duration, image: &RgbImage, still: bool) -> (PathBuf, Vec<u8>) {
    let (mut name, mut bytes) =
        (PathBuf::from(frame_name(time)), encode_frame(image, &FrameNote { still, looks: None }));
    for quality in QUALITIES {
        let mut jpeg = Vec::new();
        if bytes.len() <= SMALL_FRAME
            || still
            || JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(image).is_err()
        {
            break;
        }
        (name, bytes) = (name.with_extension("jpg"), jpeg);
    }
    (name, bytes)
}

/// A folder or a zip file, read alike, since a report may have been unpacked.
pub enum Archive {
    Folder(PathBuf),
    Zip(PathBuf, Box<ZipArchive<BufReader<File>>>),
}

impl Archive {
    /// `None` if `path` is a file of another kind.
    pub fn open(path: &Path) -> Result<Option<Archive>, FileError> {
        if path.is_dir() {
            return Ok(Some(Archive::Folder(path.to_owned())));
        }
        let open = || {
            let mut file = BufReader::new(File::open(path)?);
            let is_zip = io::BufRead::fill_buf(&mut file)?.starts_with(b"PK");
            // A zip lists its files at its end, so one that begins as a zip and does not open lacks that.
            let cut = |cause| io::Error::new(io::ErrorKind::UnexpectedEof, cause);
            is_zip.then(|| ZipArchive::new(file).map_err(cut)).transpose()
        };
        let zip = open().map_err(|cause| FileError::reading(path, cause))?;
        Ok(zip.map(|zip| Archive::Zip(path.to_owned(), Box::new(zip))))
    }

    /// Every file's path inside. None of them leads outside.
    pub fn files(&mut self) -> Vec<PathBuf> {
        match self {
            Archive::Folder(folder) => {
                let found = walkdir::WalkDir::new(&folder).max_depth(DEEPEST).into_iter().flatten();
                let files = found.filter(|entry| entry.path().is_file());
                files.filter_map(|entry| Some(entry.path().strip_prefix(&folder).ok()?.to_owned())).collect()
            }
            Archive::Zip(_, zip) => (0..zip.len())
                .filter_map(|index| {
                    zip.by_index_raw(index).ok().filter(|file| file.is_file())?.enclosed_name()
                })
                .collect(),
        }
    }

    pub fn read(&mut self, file: &Path) -> Result<Vec<u8>, FileError> {
        let read = match self {
            Archive::Folder(folder) => fs::read(folder.join(file)),
            Archive::Zip(_, zip) => zip.by_path(file).map_err(io::Error::from).and_then(|packed| {
                let mut bytes = Vec::new();
                packed.take(LARGEST_FILE).read_to_end(&mut bytes).map(|_| bytes)
            }),
        };
        read.map_err(|cause| FileError::reading(&self.path().join(file), cause))
    }

    pub fn path(&self) -> &Path {
        match self {
            Archive::Folder(path) | Archive::Zip(path, _) => path,
        }
    }
}
