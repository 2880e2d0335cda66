//! What happens to a screenshot on its way to the reader.

use std::fmt;

use fastrand::Rng;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::RgbImage;

use crate::files::decode_picture;
use crate::game::{Board, Cell, Square};
use crate::vision::Lattice;

/// A screen's light, as a factor for each of red, green and blue.
#[derive(Clone, Copy, Debug)]
pub struct Light(&'static str, [f32; 3]);

impl Light {
    pub const PLAIN: Light = Light("plain", [1.0; 3]);
    pub const ALL: [Light; 4] =
        [Light::PLAIN, Light("-20%", [0.8; 3]), Light("+20%", [1.2; 3]), Light("warm", [1.0, 0.88, 0.7])];
}

#[derive(Clone, Copy, Debug)]
pub struct Distortion {
    pub scale: f32,
    /// JPEG's, or `None` for no loss.
    pub quality: Option<u8>,
    pub light: Light,
}

impl Distortion {
    pub fn applied_to(self, screenshot: &RgbImage) -> RgbImage {
        let [width, height] = [screenshot.width(), screenshot.height()].map(|side| (side as f32 * self.scale).round() as u32);
        // `image`'s filter, so that the reader's own resampling does not mark its own work.
        let mut picture = imageops::resize(screenshot, width.max(1), height.max(1), FilterType::Triangle);
        for pixel in picture.pixels_mut() {
            pixel.0 = std::array::from_fn(|channel| (f32::from(pixel[channel]) * self.light.1[channel]).round() as u8);
        }
        let through_jpeg = |quality| {
            let mut bytes = Vec::new();
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)).ok()?;
            decode_picture(&bytes).ok()
        };
        self.quality.and_then(through_jpeg).unwrap_or(picture)
    }
}

impl fmt::Display for Distortion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}%, {}", self.scale * 100.0, self.light.0)?;
        self.quality.map_or(Ok(()), |quality| write!(f, ", JPEG {quality}"))
    }
}

/// The screenshot with its cards in a random order, and their labels. Holes stay.
pub fn rearranged(screenshot: &RgbImage, lattice: &Lattice, labels: &Board, rng: &mut Rng) -> (RgbImage, Board) {
    let places: Vec<Square> = labels.cells().filter(|&(_, cell)| cell != Cell::Hole).map(|(square, _)| square).collect();
    let mut origins = places.clone();
    rng.shuffle(&mut origins);
    let (mut picture, mut board) = (screenshot.clone(), labels.clone());
    for (place, origin) in places.into_iter().zip(origins) {
        let ([x, y, w, h], [to_x, to_y, ..]) = (lattice.cell(origin).rounded(), lattice.cell(place).rounded());
        let card = imageops::crop_imm(screenshot, x as u32, y as u32, w as u32, h as u32);
        imageops::replace(&mut picture, &*card, to_x.into(), to_y.into());
        board.put(place, labels[origin], labels.bonus(origin));
    }
    (picture, board)
}
