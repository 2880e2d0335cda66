//! The marks' pixels: cutting them around other windows, and picking those that would give them away
//! in a frame. A pixmap is stretched over an area of the desktop, as a frame is.

use image::RgbImage;
use tiny_skia::{BlendMode, Paint, Pixmap, Rect, Transform};

use crate::capture::{Area, MarkPixel};

/// Enough of each kind that no chance likeness in the game can pass for them, and few enough to check
/// in every frame.
const MOST_TELLING: usize = 48;
/// A mark is a bright line inside a dark one. No channel of a dark pixel reaches half of full.
const BRIGHT: u8 = 128;

pub fn overlap(a: Area, b: Area) -> bool {
    let meet = |a: i32, a_length: u32, b: i32, b_length: u32| {
        a.abs_diff(b) < if a < b { a_length } else { b_length }
    };
    meet(a.x, a.width, b.x, b.width) && meet(a.y, a.height, b.y, b.height)
}

/// Clears what lies under `cover`.
pub fn erase(marks: &mut Pixmap, area: Area, cover: Area) {
    let (left, top) = ((cover.x - area.x) as f32, (cover.y - area.y) as f32);
    let Some(rect) = Rect::from_xywh(left, top, cover.width as f32, cover.height as f32) else { return };
    let scale = Transform::from_scale(
        marks.width() as f32 / area.width as f32,
        marks.height() as f32 / area.height as f32,
    );
    marks.fill_rect(
        rect,
        &Paint { blend_mode: BlendMode::Clear, anti_alias: false, ..Paint::default() },
        scale,
        None,
    );
}

/// Solid bright pixels and solid dark ones, each unlike what `frame` has in its place.
pub fn telling_pixels(marks: &Pixmap, area: Area, frame: &RgbImage) -> [Vec<MarkPixel>; 2] {
    let (width, height) = (marks.width() as usize, marks.height() as usize);
    let solid = marks.pixels().iter().enumerate().filter(|(_, pixel)| pixel.is_opaque());
    let telling = solid.filter_map(|(index, pixel)| {
        let across = ((index % width) as f64 + 0.5) / width as f64;
        let down = ((index / width) as f64 + 0.5) / height as f64;
        let at = (
            f64::from(area.x) + across * f64::from(area.width),
            f64::from(area.y) + down * f64::from(area.height),
        );
        let pixel = MarkPixel { at, colour: [pixel.red(), pixel.green(), pixel.blue()] };
        let under =
            frame[((across * f64::from(frame.width())) as u32, (down * f64::from(frame.height())) as u32)];
        (!pixel.looks_like(under.0)).then_some(pixel)
    });
    let (bright, dark): (Vec<_>, Vec<_>) =
        telling.partition(|pixel| pixel.colour.iter().any(|&it| it >= BRIGHT));
    [bright, dark]
        .map(|pixels| pixels.iter().copied().step_by(pixels.len().div_ceil(MOST_TELLING).max(1)).collect())
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;
    use crate::game::{Move, Square};
    use crate::show::picture::{mark_move, move_layer};
    use crate::vision::Lattice;

    /// With two pixels to a point.
    const AREA: Area = Area { x: -300, y: 20, width: 150, height: 150 };

    fn lattice() -> Lattice {
        Lattice { rect: [30.0, 30.0, 240.0, 240.0].into(), size: "6x6".parse().unwrap() }
    }

    #[test]
    fn marks_are_erased_under_a_cover_and_nowhere_else() {
        let whole = move_layer(300, 300, &lattice(), Move::Swap(Square::new(2, 2), Square::new(2, 3)), "");
        let (mut cut, cover) = (whole.clone(), Area { x: -225, y: -500, width: 900, height: 900 });
        erase(&mut cut, AREA, cover);
        assert_ne!(cut, whole);
        for (index, (cut, whole)) in cut.pixels().iter().zip(whole.pixels()).enumerate() {
            assert_eq!(cut.alpha(), if index % 300 < 150 { whole.alpha() } else { 0 });
        }
        assert!(overlap(AREA, cover) && !overlap(AREA, Area { x: -150, ..cover }));
    }

    #[test]
    fn both_kinds_of_telling_pixel_show_in_a_marked_frame() {
        let plain = RgbImage::from_fn(300, 300, |x, y| Rgb([x as u8, 150, y as u8]));
        for played in [Move::Drag(Square::new(1, 4)), Move::Swap(Square::new(0, 0), Square::new(1, 0))] {
            let mut marked = plain.clone();
            mark_move(&mut marked, &lattice(), played, "");
            for pixels in telling_pixels(&move_layer(300, 300, &lattice(), played, ""), AREA, &plain) {
                assert!((MOST_TELLING / 2..=MOST_TELLING).contains(&pixels.len()), "{}", pixels.len());
                let place = |(x, y): (f64, f64)| (((x + 300.0) * 2.0) as u32, ((y - 20.0) * 2.0) as u32);
                assert!(pixels.iter().all(|pixel| pixel.looks_like(marked[place(pixel.at)].0)));
            }
        }
    }
}
