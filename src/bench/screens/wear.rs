//! What scaling, a screen's light and JPEG do to a screenshot on its way to the reader.

use fastrand::Rng;
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, resize};

use super::Screen;
use crate::files::decode_picture;
use crate::vision::Rect;

#[derive(Clone, Copy, Debug)]
pub struct Wear {
    scale: f32,
    /// `image`'s own, so that the reader's resampling does not mark its own work.
    filter: FilterType,
    /// For red, green and blue.
    gains: [f32; 3],
    jpeg_quality: u8,
}

impl Wear {
    /// As it is, dimmer, brighter, warm, and very warm.
    const LIGHTS: [[f32; 3]; 5] = [[1.0; 3], [0.8; 3], [1.2; 3], [1.08, 1.0, 0.82], [1.0, 0.88, 0.68]];

    /// The ends of each range come up often, since faults show there first.
    pub fn random(rng: &mut Rng, least_scale: f32, most_scale: f32) -> Wear {
        let mut share = || (1.4 * rng.f32() - 0.3).clamp(0.0, 1.0);
        Wear {
            scale: least_scale + share() * (most_scale - least_scale),
            jpeg_quality: 60 + (share() * 35.0) as u8,
            filter: [FilterType::Triangle, FilterType::CatmullRom][rng.usize(..2)],
            gains: Wear::LIGHTS[rng.usize(..Wear::LIGHTS.len())],
        }
    }

    pub fn untinted(self) -> Wear {
        Wear { gains: Wear::LIGHTS[0], ..self }
    }

    /// The worn picture, and where `rect` is in it.
    pub fn apply(self, picture: &RgbImage, rect: Rect) -> (RgbImage, Rect) {
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (side as f32 * self.scale).round().max(1.0));
        let mut worn = resize(picture, width as u32, height as u32, self.filter);
        for pixel in worn.pixels_mut() {
            pixel.0 = [0, 1, 2].map(|channel| (f32::from(pixel[channel]) * self.gains[channel]) as u8);
        }
        let (across, down) = (width / picture.width() as f32, height / picture.height() as f32);
        let rect = Rect { x: rect.x * across, y: rect.y * down, w: rect.w * across, h: rect.h * down };
        halve_chroma(&mut worn);
        let mut jpeg = Vec::new();
        // Only a side of over 65,535 pixels cannot be encoded, and such a picture goes without.
        let encoded = worn.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, self.jpeg_quality));
        (encoded.ok().and_then(|()| decode_picture(&jpeg).ok()).unwrap_or(worn), rect)
    }

    pub fn on(self, screen: Screen) -> Screen {
        let (picture, rect) = self.apply(&screen.picture, screen.rect);
        Screen { picture, rect, ..screen }
    }
}

/// Gives each square of four pixels one tint, as most JPEG encoders do and `image`'s does not.
fn halve_chroma(picture: &mut RgbImage) {
    let luma = |[red, green, blue]: [f32; 3]| 0.299 * red + 0.587 * green + 0.114 * blue;
    for y in (1..picture.height()).step_by(2) {
        for x in (1..picture.width()).step_by(2) {
            let square = [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)];
            let colours = square.map(|place| picture[place].0.map(f32::from));
            let mean =
                [0, 1, 2].map(|channel| colours.iter().map(|colour| colour[channel]).sum::<f32>() / 4.0);
            for (place, colour) in square.into_iter().zip(colours) {
                picture[place].0 = mean.map(|level| (level + luma(colour) - luma(mean) + 0.5) as u8);
            }
        }
    }
}
