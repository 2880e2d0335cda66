//! What Android's `screencap` prints: raw pixels behind a header, or a PNG; either may follow a warning.

use std::borrow::Cow;

use crate::capture::raw::{ByteOrder, RawFrame};
use crate::files::decode_picture;

/// The picture starts within this many bytes. The longest warning known, of several displays, has 350.
const LONGEST_WARNING: usize = 16 << 10;
/// The colour spaces are numbered from 0; an opaque pixel in that word's place is far larger.
const LAST_COLOUR_SPACE: u32 = 15;

pub fn parse(bytes: &[u8]) -> Option<RawFrame> {
    (0..bytes.len().min(LONGEST_WARNING)).find_map(|start| raw_pixels(&bytes[start..])).or_else(|| png(bytes))
}

/// Width, height and format, on later Androids a colour space, then exactly the pixels. The length
/// tells the two headers apart, and gives away a stream that was cut short or had its line ends changed.
fn raw_pixels(bytes: &[u8]) -> Option<RawFrame> {
    let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(index * 4..)?.first_chunk()?));
    let (width, height) = (word(0)?, word(1)?);
    let order = match word(2)? {
        1 | 2 => ByteOrder::Rgbx,
        5 => ByteOrder::Bgrx,
        _ => return None,
    };
    let length = (width as usize).checked_mul(height as usize)?.checked_mul(4)?;
    let header = match bytes.len().checked_sub(length)? {
        12 => 12,
        16 if word(3)? <= LAST_COLOUR_SPACE => 16,
        _ => return None,
    };
    RawFrame::new(width, height, order, bytes[header..].to_vec())
}

fn png(bytes: &[u8]) -> Option<RawFrame> {
    let start = bytes.windows(4).take(LONGEST_WARNING).position(|four| four == b"\x89PNG")?;
    RawFrame::of_image(&decode_picture(&mend_line_ends(&bytes[start..])).ok()?)
}

/// PNG's signature ends in a lone LF. However many CRs have been put before it were put before every LF.
fn mend_line_ends(png: &[u8]) -> Cow<'_, [u8]> {
    let after_mark = png.iter().take(12).position(|&byte| byte == 0x1a).map_or(&[][..], |at| &png[at + 1..]);
    let added = after_mark.iter().take_while(|&&byte| byte == b'\r').count();
    if added == 0 {
        return png.into();
    }
    let mut mended = Vec::with_capacity(png.len());
    for line in png.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\n") {
            Some(text) => {
                mended.extend(&text[..text.len().saturating_sub(added)]);
                mended.push(b'\n');
            }
            None => mended.extend(line),
        }
    }
    mended.into()
}

#[cfg(test)]
pub(super) mod tests {
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;

    use super::*;
    use crate::files::encode_png;

    pub fn as_raw(image: &RgbImage, colour_space: Option<u32>) -> Vec<u8> {
        let header =
            [image.width(), image.height(), 1].into_iter().chain(colour_space).flat_map(u32::to_le_bytes);
        header.chain(image.pixels().flat_map(|&Rgb([r, g, b])| [r, g, b, 255])).collect()
    }

    pub fn mangled(bytes: &[u8], line_end: &[u8]) -> Vec<u8> {
        bytes.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(line_end)
    }

    fn read(bytes: &[u8]) -> Option<RgbImage> {
        parse(bytes).map(|raw| raw.to_frame().image.as_ref().clone())
    }

    /// Small pictures that are rich in CR and LF.
    fn pictures() -> impl Strategy<Value = RgbImage> {
        (16..24u32, 16..24u32, any::<u64>()).prop_map(|(width, height, seed)| {
            let mut dice = fastrand::Rng::with_seed(seed);
            let mut byte = || [b'\r', b'\n', dice.u8(..), dice.u8(..)][dice.usize(..4)];
            RgbImage::from_fn(width, height, |_, _| Rgb([byte(), byte(), byte()]))
        })
    }

    fn warnings() -> impl Strategy<Value = &'static [u8]> {
        prop::sample::select(vec![
            &b""[..],
            b"[Warning] Multiple displays were found, but no display id was specified!\n",
            b"WARNING: linker: unused DT entry\r\nno line end",
            b"\xbe\xaf\xb8\xe6\r\n",
        ])
    }

    #[test]
    fn bgra_is_put_in_order() {
        let bytes = [1, 1, 5, 0xff03_0201u32].map(u32::to_le_bytes).concat();
        assert_eq!(read(&bytes).unwrap().into_raw(), [3, 2, 1]);
    }

    #[test]
    fn four_added_returns_do_not_pass_for_the_longer_header() {
        let image = RgbImage::from_fn(3, 3, |x, y| Rgb([if x > 0 && y > 0 { b'\n' } else { 7 }, 0, 0]));
        assert_eq!(read(&mangled(&as_raw(&image, None), b"\r\n")), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn raw_pixels_read_with_either_header(
            image in pictures(), warning in warnings(), colour_space in prop::option::of(0..3u32),
        ) {
            prop_assert_eq!(read(&[warning, &as_raw(&image, colour_space)].concat()), Some(image));
        }

        #[test]
        fn a_png_reads_whatever_became_of_its_line_ends(image in pictures(), warning in warnings(), added in 0..3usize) {
            let sent = mangled(&[warning, &encode_png(&image)].concat(), &b"\r\r\n"[2 - added..]);
            prop_assert_eq!(read(&sent), Some(image));
        }

        #[test]
        fn a_stream_that_lost_pixels_is_refused(image in pictures(), cut in 5..1000usize, newer: bool) {
            let sent = as_raw(&image, newer.then_some(1));
            prop_assert_eq!(read(&sent[..sent.len() - cut]), None);
        }

        #[test]
        fn no_header_makes_more_pixels_than_were_sent(
            words in prop::collection::vec(prop_oneof![0..6u32, Just(1 << 31), Just(u32::MAX), any::<u32>()], 0..24),
        ) {
            let sent: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            prop_assert!(read(&sent).is_none_or(|image| (1..words.len()).contains(&image.pixels().len())));
        }

        #[test]
        fn a_damaged_png_is_refused_or_read_right(
            image in pictures(), added in 0..3usize, damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        ) {
            let mut sent = mangled(&encode_png(&image), &b"\r\r\n"[2 - added..]);
            for (place, byte) in damage {
                *place.get_mut(&mut sent) = byte;
            }
            prop_assert!(read(&sent).is_none_or(|read| read == image));
        }
    }
}
