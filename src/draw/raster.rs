//! Moving pixels between pixmaps, which have alpha, and pictures, which do not.

use image::{RgbImage, imageops};
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

/// A transparent pixmap, of at least one pixel.
pub fn blank(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width.max(1), height.max(1)).expect("no picture is half a billion pixels wide")
}

/// The pixmap as it looks on black.
pub fn flatten(pixmap: &Pixmap) -> RgbImage {
    let mut picture = RgbImage::new(pixmap.width(), pixmap.height());
    paste(&mut picture, pixmap, 0, 0);
    picture
}

/// Lays `sprite` over `picture` with its top left corner at `(x, y)`, which may be outside it.
pub fn paste(picture: &mut RgbImage, sprite: &Pixmap, x: i32, y: i32) {
    paste_below(picture, sprite, x, y, 0);
}

/// As [`paste`], leaving the rows above `ceiling` as they are.
pub fn paste_below(picture: &mut RgbImage, sprite: &Pixmap, x: i32, y: i32, ceiling: i32) {
    let (width, sprite_width) = (picture.width() as usize, sprite.width() as usize);
    let (left, right) = (x.max(0), x.saturating_add_unsigned(sprite.width()).min(width as i32));
    let bottom = y.saturating_add_unsigned(sprite.height()).min(picture.height() as i32);
    if left >= right {
        return;
    }
    let (pixels, _) = picture.as_chunks_mut::<3>();
    let (sprite_pixels, _) = sprite.data().as_chunks::<4>();
    for row in y.max(ceiling).max(0)..bottom {
        let under = &mut pixels[row as usize * width..][left as usize..right as usize];
        let over = &sprite_pixels[(row - y) as usize * sprite_width + (left - x) as usize..];
        for (under, &[r, g, b, alpha]) in under.iter_mut().zip(over) {
            let kept = |channel: u8| ((u16::from(channel) * u16::from(u8::MAX - alpha) + 127) / 255) as u8;
            match alpha {
                0 => {}
                u8::MAX => *under = [r, g, b],
                // A pixmap's colours are premultiplied, so the sums stay within a byte.
                _ => *under = [r + kept(under[0]), g + kept(under[1]), b + kept(under[2])],
            }
        }
    }
}

/// `picture` in the top left corner of a black one of this size, shrunk if it does not fit.
pub fn letterboxed(picture: RgbImage, width: u32, height: u32) -> RgbImage {
    if picture.dimensions() == (width, height) {
        return picture;
    }
    let scale = (width as f32 / picture.width() as f32).min(height as f32 / picture.height() as f32).min(1.0);
    let [across, down] =
        [picture.width(), picture.height()].map(|side| ((side as f32 * scale) as u32).max(1));
    let mut boxed = RgbImage::new(width, height);
    imageops::replace(&mut boxed, &imageops::thumbnail(&picture, across, down), 0, 0);
    boxed
}

/// A copy `scale` times the size, with an opacity from 0 to 1.
pub fn resized(sprite: &Pixmap, scale: f32, opacity: f32) -> Pixmap {
    let scaled = |side: u32| (side as f32 * scale).round() as u32;
    let mut copy = blank(scaled(sprite.width()), scaled(sprite.height()));
    let paint = PixmapPaint { opacity, quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    copy.draw_pixmap(0, 0, sprite.as_ref(), &paint, Transform::from_scale(scale, scale), None);
    copy
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;
    use crate::draw::Colour;

    #[test]
    fn a_sprite_is_blended_and_cut_at_every_edge() {
        let mut sprite = blank(3, 3);
        sprite.fill(Colour::WHITE.faded(0.5).into());
        for (x, y, covered) in
            [(-2, -1, 2), (3, 3, 1), (1, 0, 9), (4, 0, 0), (0, -9, 0), (i32::MAX, i32::MIN, 0)]
        {
            let mut picture = RgbImage::from_pixel(4, 4, Rgb([0, 100, 255]));
            paste(&mut picture, &sprite, x, y);
            assert_eq!(picture.pixels().filter(|pixel| pixel.0 == [128, 178, 255]).count(), covered);
        }
    }
}
