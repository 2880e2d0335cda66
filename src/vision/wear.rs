//! For tests: what scaling, a night light and JPEG do to a screenshot, and the real screenshots.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, resize};
use serde::Deserialize;

use super::{Lattice, Rect};
use crate::files::{decode_picture, load_picture};
use crate::game::Size;

#[derive(Clone, Copy, Debug)]
pub struct Wear {
    pub scale: f32,
    /// For red, green and blue.
    pub gains: [f32; 3],
    pub jpeg_quality: u8,
}

impl Wear {
    /// As it is, dimmer, brighter, and warm.
    pub const LIGHTS: [[f32; 3]; 4] = [[1.0; 3], [0.8; 3], [1.2; 3], [1.0, 0.88, 0.68]];

    pub fn random(rng: &mut Rng, least_scale: f32, most_scale: f32) -> Wear {
        Wear {
            scale: least_scale + rng.f32() * (most_scale - least_scale),
            gains: Wear::LIGHTS[rng.usize(..Wear::LIGHTS.len())],
            jpeg_quality: rng.u8(60..=95),
        }
    }

    /// The worn picture, and where `rect` is in it.
    pub fn apply(self, picture: &RgbImage, rect: Rect) -> (RgbImage, Rect) {
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (side as f32 * self.scale).round());
        let mut worn = resize(picture, width as u32, height as u32, FilterType::Triangle);
        for pixel in worn.pixels_mut() {
            pixel.0 = [0, 1, 2].map(|channel| (f32::from(pixel[channel]) * self.gains[channel]) as u8);
        }
        let mut jpeg = Vec::new();
        worn.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, self.jpeg_quality)).unwrap();
        let (across, down) = (width / picture.width() as f32, height / picture.height() as f32);
        let rect = Rect { x: rect.x * across, y: rect.y * down, w: rect.w * across, h: rect.h * down };
        (decode_picture(&jpeg).unwrap(), rect)
    }
}

pub struct RealScreen {
    pub name: String,
    pub picture: RgbImage,
    pub lattice: Lattice,
    /// For each cell in reading order. Not every game has badges.
    pub labels: Vec<String>,
    pub badges: Vec<u32>,
}

impl RealScreen {
    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/screens");

    pub fn of_the_game() -> RealScreen {
        RealScreen::load(&Path::new(Self::FOLDER).join("summon_and_merge_1/01.json"))
    }

    pub fn all() -> Vec<RealScreen> {
        let files = walkdir::WalkDir::new(Self::FOLDER)
            .sort_by_file_name()
            .into_iter()
            .map(|file| file.unwrap().into_path());
        files
            .filter(|file| file.extension().is_some_and(|extension| extension == "json"))
            .map(|file| RealScreen::load(&file))
            .collect()
    }

    fn load(json: &Path) -> RealScreen {
        #[derive(Deserialize)]
        struct Truth {
            rows: usize,
            cols: usize,
            board: Rect,
            labels: Vec<String>,
            #[serde(default)]
            badges: Vec<String>,
        }
        let truth: Truth = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
        RealScreen {
            name: json.strip_prefix(Self::FOLDER).unwrap().with_extension("").display().to_string(),
            picture: load_picture(&json.with_extension("png")).unwrap(),
            lattice: Lattice { rect: truth.board, size: Size::new(truth.rows, truth.cols).unwrap() },
            labels: truth.labels.join(" ").split_whitespace().map(String::from).collect(),
            badges: truth.badges.join(" ").split_whitespace().map(|bonus| bonus.parse().unwrap()).collect(),
        }
    }
}
