//! Outlines to fill or stroke.

use std::f32::consts::PI;

use tiny_skia::{Path, PathBuilder, Rect, Transform};

/// An outline. One with no extent draws nothing, so callers need not check their sizes.
#[derive(Clone, Debug)]
pub struct Shape(pub(super) Option<Path>);

impl Shape {
    /// From SVG's absolute `M`, `L`, `Q`, `C` and `Z`, and `O x y rx ry` for an oval, with spaces
    /// between all words. Only for drawings in the source: a mistake in one is a bug, and panics.
    pub fn traced(drawing: &'static str) -> Shape {
        let mut path = PathBuilder::new();
        let mut words = drawing.split_ascii_whitespace();
        while let Some(command) = words.next() {
            let mut next = || -> f32 {
                let number = words.next().and_then(|word| word.parse().ok());
                number.unwrap_or_else(|| panic!("`{command}` lacks a number in `{drawing}`"))
            };
            match command {
                "M" => path.move_to(next(), next()),
                "L" => path.line_to(next(), next()),
                "Q" => path.quad_to(next(), next(), next(), next()),
                "C" => path.cubic_to(next(), next(), next(), next(), next(), next()),
                "O" => Shape::oval((next(), next()), next(), next()).add_to(&mut path),
                "Z" => path.close(),
                _ => panic!("`{command}` is no command in `{drawing}`"),
            }
        }
        Shape(path.finish())
    }

    pub fn circle(centre: (f32, f32), radius: f32) -> Shape {
        Shape::oval(centre, radius, radius)
    }

    pub fn oval((x, y): (f32, f32), rx: f32, ry: f32) -> Shape {
        Shape(Rect::from_xywh(x - rx, y - ry, 2.0 * rx, 2.0 * ry).and_then(PathBuilder::from_oval))
    }

    /// The rectangle `[x, y, w, h]` with corners of `radius`.
    pub fn rounded([x, y, w, h]: [f32; 4], radius: f32) -> Shape {
        let (right, bottom, radius) = (x + w, y + h, radius.min(w / 2.0).min(h / 2.0));
        let mut path = PathBuilder::new();
        path.move_to(x + radius, y);
        path.line_to(right - radius, y);
        path.quad_to(right, y, right, y + radius);
        path.line_to(right, bottom - radius);
        path.quad_to(right, bottom, right - radius, bottom);
        path.line_to(x + radius, bottom);
        path.quad_to(x, bottom, x, bottom - radius);
        path.line_to(x, y + radius);
        path.quad_to(x, y, x + radius, y);
        path.close();
        Shape(path.finish())
    }

    /// An open line through `points`.
    pub fn line(points: impl IntoIterator<Item = (f32, f32)>) -> Shape {
        Shape(through(points).finish())
    }

    pub fn polygon(points: impl IntoIterator<Item = (f32, f32)>) -> Shape {
        let mut path = through(points);
        path.close();
        Shape(path.finish())
    }

    /// A star with one of its `tips` straight up.
    pub fn star((x, y): (f32, f32), tips: u8, outer: f32, inner: f32) -> Shape {
        Shape::polygon((0..2 * tips).map(|corner| {
            let (sin, cos) = (f32::from(corner) * PI / f32::from(tips)).sin_cos();
            let radius = if corner % 2 == 0 { outer } else { inner };
            (x + radius * sin, y - radius * cos)
        }))
    }

    /// This shape and its mirror image across x = 0. An open right half gives one seamless whole.
    pub fn paired(&self) -> Shape {
        self.and(&self.moved(Transform::from_scale(-1.0, 1.0)))
    }

    /// Both shapes as one.
    pub fn and(&self, other: &Shape) -> Shape {
        let mut path = PathBuilder::new();
        self.add_to(&mut path);
        other.add_to(&mut path);
        Shape(path.finish())
    }

    pub(super) fn moved(&self, transform: Transform) -> Shape {
        Shape(self.0.clone().and_then(|path| path.transform(transform)))
    }

    fn add_to(&self, whole: &mut PathBuilder) {
        if let Some(path) = &self.0 {
            whole.push_path(path);
        }
    }
}

fn through(points: impl IntoIterator<Item = (f32, f32)>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}
