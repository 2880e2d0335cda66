//! Pictures as they come: any common format, whatever the file is called, turned upright.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage};

use super::FileError;

/// Twice an 8K screen.
pub const MAX_MEGAPIXELS: u64 = 64;
/// Room for the largest picture allowed at 16 bits with alpha, and for the decoder's own buffers.
const MAX_DECODER_BYTES: u64 = MAX_MEGAPIXELS * 1_000_000 * 10;
const EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "jpe", "jfif", "webp", "bmp", "gif"];
/// What phones and HDR screenshots come in, and which no decoder in plain Rust is at hand for.
const UNSUPPORTED_EXTENSIONS: [&str; 8] = ["heic", "heif", "hif", "avif", "jxr", "wdp", "hdp", "jxl"];
const VIDEO_EXTENSIONS: [&str; 8] = ["mp4", "mov", "m4v", "3gp", "mkv", "webm", "avi", "flv"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnsupportedFormat {
    Heic,
    Avif,
    JpegXr,
    JpegXl,
}

impl UnsupportedFormat {
    fn of(head: &[u8]) -> Option<UnsupportedFormat> {
        match head {
            [b'I', b'I', 0xbc, ..] => Some(UnsupportedFormat::JpegXr),
            [0xff, 0x0a, ..] | [0, 0, 0, 12, b'J', b'X', b'L', b' ', ..] => Some(UnsupportedFormat::JpegXl),
            // HEIC, AVIF and video all start with a box of brands, in which the telling one need not be first.
            [0, 0, 0, length, b'f', b't', b'y', b'p', ..] => {
                let brands = head[..head.len().min(usize::from(*length))].as_chunks::<4>().0;
                let has = |wanted: &[&[u8; 4]]| brands.iter().any(|brand| wanted.contains(&brand));
                let heic =
                    || has(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]).then_some(UnsupportedFormat::Heic);
                has(&[b"avif", b"avis"]).then_some(UnsupportedFormat::Avif).or_else(heic)
            }
            _ => None,
        }
    }
}

/// Why there is no picture. Only `File` knows the path; see [`PictureError::in_file`].
#[derive(Debug)]
pub enum PictureError {
    File(FileError),
    Empty,
    NotAPicture,
    Video,
    Unsupported(UnsupportedFormat),
    TooLarge {
        width: u32,
        height: u32,
    },
    Truncated,
    /// With the decoder's own words.
    Damaged(String),
}

/// Whether the name promises a picture, be it one that cannot be read. What a file holds is judged by
/// its first bytes alone.
pub fn has_picture_extension(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS) || has_unsupported_extension(path)
}

pub fn has_unsupported_extension(path: &Path) -> bool {
    has_extension(path, &UNSUPPORTED_EXTENSIONS)
}

pub fn has_video_extension(path: &Path) -> bool {
    has_extension(path, &VIDEO_EXTENSIONS)
}

/// MP4 and QuickTime, Matroska and WebM, AVI, and Flash.
fn starts_a_video(head: &[u8]) -> bool {
    matches!(head.get(4..8), Some(b"ftyp" | b"moov" | b"mdat" | b"wide"))
        || head.starts_with(&[0x1a, 0x45, 0xdf, 0xa3])
        || head.get(8..12) == Some(b"AVI ")
        || head.starts_with(b"FLV\x01")
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|found| known.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Whether the file starts as a picture does.
pub fn holds_picture(path: &Path) -> bool {
    let is_picture = |head: &[u8]| matches!(format_of(head), Ok(_) | Err(PictureError::Unsupported(_)));
    File::open(path).is_ok_and(|file| BufReader::new(file).fill_buf().is_ok_and(is_picture))
}

pub fn holds_video(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| BufReader::new(file).fill_buf().is_ok_and(starts_a_video))
}

pub fn load_picture(path: &Path) -> Result<RgbImage, PictureError> {
    let unreadable = |cause| PictureError::File(FileError::reading(path, cause));
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let format = format_of(file.fill_buf().map_err(unreadable)?)?;
    // A pipe cannot be wound back, and a JPEG is checked whole. The rest is streamed, so that an
    // oversized picture is refused before it is read.
    if format == ImageFormat::Jpeg || !path.is_file() {
        let mut bytes = Vec::new();
        io::copy(&mut io::Read::take(file, MAX_DECODER_BYTES), &mut bytes).map_err(unreadable)?;
        return decode_picture(&bytes);
    }
    let decoder = open(file, format)?;
    decode(decoder)
}

pub fn decode_picture(bytes: &[u8]) -> Result<RgbImage, PictureError> {
    let format = format_of(bytes)?;
    let decoder = open(Cursor::new(bytes), format);
    // The JPEG decoder paints what is missing grey and reports nothing.
    let oversized = matches!(decoder, Err(PictureError::TooLarge { .. }));
    if format == ImageFormat::Jpeg && !oversized && !jpeg_is_whole(bytes) {
        return Err(PictureError::Truncated);
    }
    decode(decoder?)
}

pub fn encode_png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
    picture.write_with_encoder(encoder).expect("a picture with pixels can be encoded in memory");
    bytes
}

fn format_of(head: &[u8]) -> Result<ImageFormat, PictureError> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};
    match image::guess_format(head) {
        Ok(format @ (Png | Jpeg | WebP | Bmp | Gif)) => Ok(format),
        _ if head.is_empty() => Err(PictureError::Empty),
        _ if let Some(format) = UnsupportedFormat::of(head) => Err(PictureError::Unsupported(format)),
        _ if starts_a_video(head) => Err(PictureError::Video),
        _ => Err(PictureError::NotAPicture),
    }
}

/// Reads the header, and nothing more.
fn open<'a>(
    bytes: impl BufRead + Seek + 'a,
    format: ImageFormat,
) -> Result<impl ImageDecoder + 'a, PictureError> {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_DECODER_BYTES);
    let mut reader = ImageReader::with_format(bytes, format);
    reader.limits(limits);
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => Err(PictureError::Empty),
        pixels if pixels > MAX_MEGAPIXELS * 1_000_000 => Err(PictureError::TooLarge { width, height }),
        _ => Ok(decoder),
    }
}

fn decode(mut decoder: impl ImageDecoder) -> Result<RgbImage, PictureError> {
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    // Alpha is dropped, not blended: Windows' captures often leave it at zero over good colours.
    Ok(picture.into_rgb8())
}

/// Whether an end marker follows the start of the scan. The segments before the scan are stepped
/// over, since a thumbnail among them has an end marker of its own.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut at = 2;
    loop {
        match bytes.get(at..) {
            Some([0xff, 0xff, ..]) => at += 1,
            Some([0xff, marker, high, low, ..]) if *marker != START_OF_SCAN => {
                at += 2 + usize::from(u16::from_be_bytes([*high, *low]));
            }
            Some(scan) => return scan.windows(2).rev().any(|pair| pair == END_OF_IMAGE),
            None => return false,
        }
    }
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> PictureError {
        match error {
            ImageError::IoError(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                PictureError::Truncated
            }
            other => PictureError::Damaged(other.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn sample() -> RgbImage {
        RgbImage::from_fn(64, 32, |x, y| Rgb([4 * x as u8, 8 * y as u8, 200]))
    }

    fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        picture.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn the_content_decides_the_format_and_depth_and_alpha_change_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("截图.jpg");
        let mut clear = DynamicImage::from(sample()).into_rgba16();
        clear.pixels_mut().for_each(|pixel| pixel[3] = 0);
        for bytes in [
            encode_png(&sample()),
            encoded(clear, ImageFormat::Png),
            encoded(sample(), ImageFormat::Bmp),
            encoded(sample(), ImageFormat::WebP),
        ] {
            std::fs::write(&path, bytes).unwrap();
            assert_eq!(load_picture(&path).unwrap(), sample());
        }
    }

    #[test]
    fn a_photo_is_turned_as_its_exif_says() {
        let quarter_turn =
            b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let jpeg = encoded(sample(), ImageFormat::Jpeg);
        let turned = decode_picture(&[&jpeg[..2], quarter_turn, &jpeg[2..]].concat()).unwrap();
        assert_eq!(turned.dimensions(), (32, 64));
    }

    #[test]
    fn a_cut_file_of_any_format_is_refused() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::WebP] {
            let bytes = encoded(sample(), format);
            let refusal = decode_picture(&bytes[..bytes.len() * 3 / 4]);
            assert!(matches!(refusal, Err(PictureError::Truncated | PictureError::Damaged(_))), "{format:?}");
        }
        assert!(matches!(decode_picture(b""), Err(PictureError::Empty)));
        assert!(matches!(decode_picture(b"grid: |"), Err(PictureError::NotAPicture)));
    }

    #[test]
    fn a_format_that_cannot_be_read_is_named_and_a_video_is_not_taken_for_one() {
        for (head, format) in [
            (&b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"[..], Some(UnsupportedFormat::Heic)),
            (b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", Some(UnsupportedFormat::Avif)),
            (b"II\xbc\x01\x20\0\0\0", Some(UnsupportedFormat::JpegXr)),
            (b"\0\0\0\x0cJXL \r\n\x87\n", Some(UnsupportedFormat::JpegXl)),
            (b"\0\0\0\x14ftypisom\0\0\0\0mp41heic", None),
        ] {
            match decode_picture(head) {
                Err(PictureError::Unsupported(named)) => assert_eq!(Some(named), format),
                other => assert!(format.is_none() && matches!(other, Err(PictureError::Video))),
            }
        }
    }

    #[test]
    fn an_oversized_picture_is_refused_by_its_header() {
        let mut bytes = encoded(sample(), ImageFormat::Bmp);
        bytes[18..26].copy_from_slice(&[9000u32.to_le_bytes(), 8000u32.to_le_bytes()].concat());
        assert!(matches!(decode_picture(&bytes), Err(PictureError::TooLarge { width: 9000, height: 8000 })));
    }
}
