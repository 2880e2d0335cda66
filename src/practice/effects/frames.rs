//! What happens to a whole frame on its way from the game to the reader.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{crop_imm, flip_horizontal, flip_vertical, rotate90, rotate180, rotate270};
use image::{DynamicImage, ImageFormat, RgbImage};

use super::cue::Cue;
use super::names::Effect;
use crate::practice::layout::Layout;

/// How often noise and compression change, as in a video.
const FRAMES_A_SECOND: f32 = 30.0;

pub fn spoil(mut frame: RgbImage, layout: &Layout, cue: &Cue) -> RgbImage {
    let mut each_frame = cue.rng((cue.now() * FRAMES_A_SECOND) as usize);
    // Each fault has moves of its own, so that they can be combined. `Dialog` has the fourth.
    let strikes =
        |remainder| cue.moves() % 4 == remainder && cue.moves() > 0 && cue.early_in_rest(1.0).is_some();
    match cue.effect {
        Effect::Compress => return compressed(&frame, each_frame.u8(30..=55)).unwrap_or(frame),
        Effect::Grain => {
            for pixel in frame.pixels_mut() {
                let noise = each_frame.i8(-14..=14);
                pixel.0 = pixel.0.map(|level| level.saturating_add_signed(noise));
            }
        }
        Effect::Flash => {
            let light = (70.0 * cue.wave(0.6, cue.rng(0).f32()).max(0.0).powi(4)) as u16;
            frame.iter_mut().for_each(|level| *level += (u16::from(u8::MAX - *level) * light / 255) as u8);
        }
        Effect::Turn if strikes(1) => {
            let turns = [rotate90, flip_vertical, rotate270, flip_horizontal, rotate180::<RgbImage>];
            return turns[(cue.rng(0).usize(..turns.len()) + cue.moves() / 4) % turns.len()](&frame);
        }
        Effect::Cut if strikes(2) => {
            let [_, top, _, height] = layout.board();
            let lost_rows = cue.rng(cue.moves()).u8(1..=3) as f32 / 2.0;
            let kept = (top + height - lost_rows * layout.pitch()).max(1.0) as u32;
            return crop_imm(&frame, 0, 0, frame.width(), kept).to_image();
        }
        Effect::Blackout if strikes(0) => frame.fill(0),
        _ => {}
    }
    frame
}

/// `None` for a frame too large for JPEG.
fn compressed(frame: &RgbImage, quality: u8) -> Option<RgbImage> {
    let mut jpeg = Vec::new();
    frame.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, quality)).ok()?;
    image::load_from_memory_with_format(&jpeg, ImageFormat::Jpeg).ok().map(DynamicImage::into_rgb8)
}
