//! The ways of writing each digit, as the paths of a pen, and the glyphs that various pens leave.

use std::sync::LazyLock;

use image::GrayImage;
use tiny_skia::{FillRule, Mask, Path, PathBuilder, Point, Stroke, Transform};

use super::glyph::{Blob, Glyph};

/// A path runs through `x,y` points in a box from 0 to 100, and is cut off half a pen outside it.
/// A point after `~` is a corner that the pen rounds, and `|` lifts the pen.
const PATHS: &[(u8, &str)] = &[
    (0, "50,0 ~100,0 ~100,100 ~0,100 ~0,0 50,0"),
    (0, "50,0 ~100,0 100,30 100,70 ~100,100 ~0,100 0,70 0,30 ~0,0 50,0"),
    (0, "50,0 ~100,0 ~100,100 ~0,100 ~0,0 50,0 | 50,40 50,60"),
    (0, "50,0 ~100,0 ~100,100 ~0,100 ~0,0 50,0 | 92,20 8,80"),
    (0, "50,0 100,0 100,100 0,100 0,0 50,0"),
    (1, "50,-20 50,120 | 50,0 -20,14 | -30,100 130,100"),
    (1, "55,-20 55,120 | 55,-2 -10,26 | -30,100 130,100"),
    (1, "50,-20 50,120 | 50,2 -20,4 | -30,100 130,100"),
    (2, "0,28 ~0,0 ~100,0 ~100,45 55,62 0,100 130,100"),
    (2, "0,28 ~0,0 ~100,0 ~100,45 50,57 ~0,70 0,100 130,100"),
    (2, "-12,12 ~20,0 45,0 ~95,0 95,25 ~95,42 60,60 5,100 130,100"),
    (2, "5,30 ~-5,0 45,0 ~92,0 92,25 ~92,45 55,66 5,95 100,95 108,70"),
    (2, "4,38 4,20 ~4,0 50,0 ~96,0 ~96,45 50,62 ~0,80 0,104 | 0,90 100,90 | 0,100 100,100 112,66"),
    (2, "-30,0 100,0 100,50 0,50 0,100 130,100"),
    (2, "0,25 0,0 100,0 100,38 0,72 0,100 130,100"),
    (2, "-30,0 ~100,0 ~100,50 50,50 ~0,50 0,75 0,100 130,100"),
    (3, "0,24 ~0,0 ~95,0 ~95,47 30,47 | 30,47 ~100,47 ~100,100 ~0,100 -2,74"),
    (3, "-10,9 ~20,0 45,0 ~93,0 ~93,47 18,47 | 18,47 ~100,47 ~100,100 40,100 ~10,100 -15,90"),
    (3, "-15,0 95,0 35,43 | 35,43 ~100,43 ~100,100 40,100 ~10,100 -10,84"),
    (3, "0,18 ~10,0 50,0 ~88,0 ~88,35 35,46 | 45,42 ~100,42 ~100,100 35,100 ~10,100 -8,85"),
    (3, "6,32 6,16 ~10,0 50,0 ~92,0 ~92,46 35,46 | 35,46 ~100,46 ~100,100 45,100 ~0,100 0,84 0,65"),
    (3, "-30,0 100,0 100,100 -30,100 | 0,50 100,50"),
    (3, "0,22 0,0 100,0 100,100 0,100 0,78 | 30,50 100,50"),
    (4, "78,120 78,-20 | 70,-4 -8,74 | -30,76 130,76"),
    (4, "78,120 78,-20 | 78,-8 -14,72 | -30,72 130,72"),
    (4, "72,120 72,-20 | 68,-4 -10,68 | -30,68 125,68 | 25,104 125,104"),
    (4, "82,120 82,35 | 50,-14 -4,76 | -30,76 130,76"),
    (4, "0,-20 0,62 100,62 | 100,-20 100,120"),
    (4, "0,-20 0,70 130,70 | 80,-20 80,120"),
    (5, "108,0 16,0 6,52 | 6,48 ~25,37 52,37 ~100,37 ~100,100 ~0,100 -2,76"),
    (5, "105,0 8,0 8,48 | 8,42 45,39 ~100,39 ~100,100 40,100 ~10,100 -15,89"),
    (5, "108,2 24,2 8,38 ~100,38 ~100,100 35,100 ~10,100 -8,85"),
    (5, "100,3 10,3 | 0,-5 -6,50 | -6,48 ~20,36 50,36 ~100,36 ~100,100 45,100 ~0,100 0,84 0,66"),
    (5, "130,0 0,0 0,47 100,47 100,100 -30,100"),
    (5, "130,0 0,0 0,44 100,44 100,100 0,100 0,76"),
    (5, "125,0 0,0 0,45 50,45 ~100,45 ~100,100 50,100 -30,100"),
    (6, "98,20 ~90,0 55,0 ~0,0 0,52 0,68 | 50,40 ~100,40 ~100,100 ~0,100 ~0,40 50,40"),
    (6, "102,5 ~80,0 62,0 ~0,0 0,55 0,68 | 50,40 ~100,40 ~100,100 ~0,100 ~0,40 50,40"),
    (6, "100,-4 ~0,0 0,66 | 50,42 ~100,42 ~100,100 ~0,100 ~0,42 50,42"),
    (6, "72,-14 6,56 | 50,42 ~100,42 ~100,100 ~0,100 ~0,42 50,42"),
    (6, "125,0 0,0 0,100 100,100 100,47 0,47"),
    (6, "100,22 100,0 0,0 0,100 100,100 100,47 0,47"),
    (7, "-30,0 100,0 100,5 24,118"),
    (7, "-30,0 100,0 100,6 ~40,45 36,118"),
    (7, "-8,30 -4,2 105,2 35,118"),
    (7, "-30,0 100,0 100,4 ~52,45 40,120"),
    (7, "-30,0 100,0 100,120"),
    (7, "0,28 0,0 100,0 100,30 45,62 45,120"),
    (8, "50,0 ~93,0 ~93,47 ~7,47 ~7,0 50,0 | 50,47 ~100,47 ~100,100 ~0,100 ~0,47 50,47"),
    (8, "60,44 ~92,36 92,20 ~92,0 ~4,0 4,22 ~4,38 50,48 ~100,60 100,77 ~100,100 ~-4,100 -4,76 ~-4,58 40,50"),
    (8, "50,0 100,0 100,100 0,100 0,0 50,0 | 0,49 100,49"),
];

/// A one with no foot is little wider than its stem, so the same pens fill more of its box.
const NARROW_ONES: &[&str] = &[
    "50,-20 50,120 | 0,-20 0,120 | 100,-20 100,120",
    "100,-20 100,120 | 100,-4 -50,26",
    "100,-20 100,120 | 100,-2 -60,14",
    "100,-20 100,120 | 100,0 -90,0",
    "100,-20 100,120 | 90,-8 ~70,17 -90,17",
];
/// Their widths, in pens.
const NARROW_WIDTHS: [f32; 2] = [1.6, 2.2];

/// The thickness of upright and of level strokes, in pixels: light, bold, black, and a serif face's.
const PENS: [(f32, f32); 5] = [(5.5, 5.0), (7.5, 8.0), (10.5, 9.0), (9.5, 3.0), (11.5, 5.5)];
const WIDTH: f32 = 29.0;
const HEIGHT: f32 = 42.0;
/// How far a curve's handles reach towards its corner: an ellipse, and a squarer curve.
const TENSIONS: [f32; 2] = [0.56, 0.82];

/// Every path in every pen, with the digit that it is.
pub static SHAPES: LazyLock<Vec<(u8, Glyph)>> = LazyLock::new(|| {
    let mut shapes = Vec::new();
    for pen in PENS {
        for &(digit, path) in PATHS {
            let tensions = if path.contains('~') { &TENSIONS[..] } else { &TENSIONS[..1] };
            for blob in tensions.iter().filter_map(|&tension| write(path, pen, tension, WIDTH)) {
                shapes.push((digit, Glyph::of(&blob)));
                if digit == 6 {
                    shapes.push((9, Glyph::of(&blob.upside_down())));
                }
            }
        }
        for width in NARROW_WIDTHS.map(|pens| pens * pen.0) {
            let blobs = NARROW_ONES.iter().filter_map(|path| write(path, pen, TENSIONS[0], width));
            shapes.extend(blobs.map(|blob| (1, Glyph::of(&blob))));
        }
    }
    shapes
});

fn write(path: &str, (upright, level): (f32, f32), tension: f32, width: f32) -> Option<Blob> {
    // Stroked where the pen is round and one unit thick, then stretched.
    let to_pens = Transform::from_scale((width / upright - 1.0) / 100.0, (HEIGHT / level - 1.0) / 100.0);
    let stroke = Stroke { width: 1.0, miter_limit: 2.0, ..Stroke::default() };
    let outline = trace(path, tension)?.transform(to_pens)?.stroke(&stroke, upright)?;
    let mut mask = Mask::new(width.round() as u32, HEIGHT as u32)?;
    let to_pixels = Transform::from_translate(0.5, 0.5).post_scale(upright, level);
    mask.fill_path(&outline, FillRule::Winding, false, to_pixels);
    Blob::of(&GrayImage::from_raw(mask.width(), mask.height(), mask.data().to_vec())?)
}

fn trace(path: &str, tension: f32) -> Option<Path> {
    let point = |word: &str| {
        let (x, y) = word.trim_start_matches('~').split_once(',')?;
        Some((Point::from_xy(x.parse().ok()?, y.parse().ok()?), word.starts_with('~')))
    };
    let towards =
        |a: Point, b: Point, share: f32| Point::from_xy(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share);
    let mut pen = PathBuilder::new();
    for stroke in path.split('|') {
        let points: Vec<(Point, bool)> = stroke.split_whitespace().map(point).collect::<Option<_>>()?;
        pen.move_to(points[0].0.x, points[0].0.y);
        for (index, &(corner, rounded)) in points.iter().enumerate().skip(1) {
            if !rounded {
                pen.line_to(corner.x, corner.y);
                continue;
            }
            // Two rounded corners share the side between them.
            let end =
                |(next, rounded): (Point, bool)| if rounded { towards(corner, next, 0.5) } else { next };
            let (from, to) = (end(points[index - 1]), end(*points.get(index + 1)?));
            let (first, second) = (towards(from, corner, tension), towards(to, corner, tension));
            pen.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
        }
    }
    pen.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_can_be_written_with_every_pen() {
        for path in PATHS.iter().map(|&(_, path)| path).chain(NARROW_ONES.iter().copied()) {
            for pen in PENS {
                let blob = write(path, pen, TENSIONS[0], WIDTH).unwrap_or_else(|| panic!("{path}"));
                assert!(blob.height() as f32 >= 0.9 * HEIGHT, "{path}");
            }
        }
    }
}
