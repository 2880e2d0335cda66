//! A part of a screenshot, brought to the scale at which digits are read.

use image::RgbImage;

use super::glyph::Blob;
use crate::vision::Rect;

pub type Colour = [f32; 3];

pub struct Crop {
    pub width: u32,
    pub height: u32,
    pub colours: Vec<Colour>,
}

impl Crop {
    /// The most heights that a crop may be wide, which bounds the work for any rectangle.
    const MAX_ASPECT: f32 = 12.0;

    /// What of `area` is inside `image`, `height` pixels high. None if that is too little to hold a digit.
    pub fn new(image: &RgbImage, area: Rect, height: u32) -> Option<Crop> {
        if !<[f32; 4]>::from(area).iter().all(|value| value.is_finite()) {
            return None;
        }
        let (left, top) = (area.x.max(0.0), area.y.max(0.0));
        let w = (area.x + area.w).min(image.width() as f32) - left;
        let h = (area.y + area.h).min(image.height() as f32) - top;
        if h < 4.0 || w < h / 3.0 || w > h * Self::MAX_ASPECT {
            return None;
        }
        let step = h / height as f32;
        let width = (w / step) as u32;
        let taps = |start: f32, count: u32, len: u32| {
            (0..count).map(move |index| {
                let at = (start + (index as f32 + 0.5) * step - 0.5).clamp(0.0, (len - 1) as f32);
                (at as usize, (at as usize + 1).min(len as usize - 1), at - (at as usize) as f32)
            })
        };
        let mix = |a: Colour, b: Colour, share: f32| [0, 1, 2].map(|k| a[k] + (b[k] - a[k]) * share);
        let (pixels, _) = image.as_raw().as_chunks::<3>();
        let columns: Vec<_> = taps(left, width, image.width()).collect();
        let mut colours = Vec::with_capacity((width * height) as usize);
        for (above, below, down) in taps(top, height, image.height()) {
            colours.extend(columns.iter().map(|&(left, right, along)| {
                let pixel = |x: usize, y: usize| pixels[y * image.width() as usize + x].map(f32::from);
                let row = |y| mix(pixel(left, y), pixel(right, y), along);
                mix(row(above), row(below), down)
            }));
        }
        Some(Crop { width, height, colours })
    }

    /// The patches where `ink`, which has a value for each pixel, is above `level`.
    pub fn blobs(&self, ink: &[f32], level: f32) -> Vec<Blob> {
        Blob::all(self.width, self.height, |index| ink[index] > level)
    }
}
