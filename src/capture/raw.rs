//! Pixels as the system hands them over, which are compared before any time goes into converting them.

use image::RgbImage;

use super::frame::{Area, Frame, Placement};

/// No channel of an unlit pixel is brighter than this. Video-range black is 16; the rest is room for noise.
const DARK: u8 = 24;
/// A picture is black if fewer than one pixel in this many is lit. A 32-pixel pointer or spinner is 1 in 500
/// of the judged part of a 720p picture.
const BLACK_RATIO: usize = 200;
/// Blackness is judged on every so many rows and columns, which is finer than any tile.
const SAMPLE_STEP: usize = 4;
/// One part in this many is left out at each edge: an emulator's title bar and buttons stay lit around
/// a black game.
const MARGIN_RATIO: usize = 10;

/// The order of a pixel's four bytes. The fourth means nothing: Windows leaves anything there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Rgbx,
    Bgrx,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawFrame {
    pub placement: Option<Placement>,
    width: u32,
    height: u32,
    order: ByteOrder,
    pixels: Vec<u8>,
}

impl RawFrame {
    /// `None` unless there are pixels, and exactly as many as the size says.
    pub fn new(width: u32, height: u32, order: ByteOrder, pixels: Vec<u8>) -> Option<RawFrame> {
        let whole = !pixels.is_empty() && u128::from(width) * u128::from(height) * 4 == pixels.len() as u128;
        whole.then_some(RawFrame { placement: None, width, height, order, pixels })
    }

    pub fn of_image(image: &RgbImage) -> Option<RawFrame> {
        let pixels = image.pixels().flat_map(|&image::Rgb([r, g, b])| [r, g, b, u8::MAX]).collect();
        RawFrame::new(image.width(), image.height(), ByteOrder::Rgbx, pixels)
    }

    pub fn placed(self, placement: Placement) -> RawFrame {
        RawFrame { placement: Some(placement), ..self }
    }

    pub fn dimensions(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    fn rows(&self) -> impl Iterator<Item = &[[u8; 4]]> {
        self.pixels.as_chunks().0.chunks_exact(self.width as usize)
    }

    pub fn is_black(&self) -> bool {
        let (width, height) = (self.width as usize, self.height as usize);
        let (side, top) = (width / MARGIN_RATIO, height / MARGIN_RATIO);
        let (mut sampled, mut lit) = (0, 0);
        for row in self.rows().take(height - top).skip(top).step_by(SAMPLE_STEP) {
            for pixel in row[side..width - side].iter().step_by(SAMPLE_STEP) {
                sampled += 1;
                lit += usize::from(pixel[..3].iter().any(|&channel| channel > DARK));
            }
        }
        lit * BLACK_RATIO < sampled
    }

    /// Red, green and blue at a point given in shares of the width and the height.
    pub fn colour_at(&self, across: f64, down: f64) -> Option<[u8; 3]> {
        let inside = (0.0..1.0).contains(&across) && (0.0..1.0).contains(&down);
        let (x, y) = (across * f64::from(self.width), down * f64::from(self.height));
        let &[first, green, third, _] = self.rows().nth(y as usize).filter(|_| inside)?.get(x as usize)?;
        Some(match self.order {
            ByteOrder::Rgbx => [first, green, third],
            ByteOrder::Bgrx => [third, green, first],
        })
    }

    /// Paints over whatever this frame shows of an area of the desktop.
    pub fn blank(&mut self, hidden: Area) {
        let Some(Placement { area, .. }) = self.placement else { return };
        let span = |start: i32, length: u32, origin: i32, extent: u32, pixels: u32| {
            let scale = f64::from(pixels) / f64::from(extent.max(1));
            let pixel = |at: f64| ((at - f64::from(origin)) * scale).clamp(0.0, f64::from(pixels));
            pixel(start.into()).floor() as usize..pixel(f64::from(start) + f64::from(length)).ceil() as usize
        };
        let columns = span(hidden.x, hidden.width, area.x, area.width, self.width);
        for y in span(hidden.y, hidden.height, area.y, area.height, self.height) {
            let row = &mut self.pixels.as_chunks_mut::<4>().0[y * self.width as usize..];
            row[columns.clone()].fill([0; 4]);
        }
    }

    pub fn to_frame(&self) -> Frame {
        let mut image = RgbImage::new(self.width, self.height);
        let pairs = image.as_chunks_mut::<3>().0.iter_mut().zip(self.pixels.as_chunks::<4>().0);
        match self.order {
            ByteOrder::Rgbx => pairs.for_each(|(to, &[r, g, b, _])| *to = [r, g, b]),
            ByteOrder::Bgrx => pairs.for_each(|(to, &[b, g, r, _])| *to = [r, g, b]),
        }
        Frame { image: std::sync::Arc::new(image), placement: self.placement }
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn lit_where(lit: impl Fn(u32, u32) -> bool) -> RawFrame {
        let image = RgbImage::from_fn(400, 300, |x, y| Rgb(if lit(x, y) { [40, 200, 90] } else { [9; 3] }));
        RawFrame::of_image(&image).unwrap()
    }

    #[test]
    fn a_black_game_is_black_inside_a_lit_frame_and_under_a_pointer() {
        assert!(lit_where(|x, y| y < 28 || x > 370).is_black());
        assert!(lit_where(|x, y| (200..212).contains(&x) && (150..166).contains(&y)).is_black());
        assert!(!lit_where(|x, y| x < 100 && y < 80).is_black(), "a small window on a black desktop");
    }

    #[test]
    fn blanking_follows_a_monitor_to_the_left_with_two_pixels_to_a_point() {
        let area = Area { x: -200, y: 0, width: 200, height: 150 };
        let mut raw = lit_where(|_, _| true).placed(Placement { area, window: None, sees_our_windows: true });
        raw.blank(Area { x: -10, y: -5, width: 500, height: 25 });
        raw.blank(Area { x: 900, y: 900, width: 50, height: 50 });
        for (x, y, pixel) in raw.to_frame().image.enumerate_pixels() {
            assert_eq!(pixel.0 == [0; 3], x >= 380 && y < 40, "at {x}, {y}");
        }
    }
}
