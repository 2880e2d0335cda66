//! Filling and stroking shapes on a pixmap.

use tiny_skia::{
    FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Pixmap, Point, SpreadMode, Stroke,
    Transform,
};

use super::{Colour, Shape};

/// Draws on a pixmap, anti-aliased, in coordinates of its own.
pub struct Pen<'a> {
    pixmap: &'a mut Pixmap,
    transform: Transform,
}

impl Pen<'_> {
    /// A pen whose coordinates are pixels.
    pub fn on(pixmap: &mut Pixmap) -> Pen<'_> {
        Pen { pixmap, transform: Transform::identity() }
    }

    /// A pen with its origin at `(x, y)`, and `scale` of these units to each of its own.
    pub fn at(&mut self, (x, y): (f32, f32), scale: f32) -> Pen<'_> {
        Pen { transform: self.transform.pre_translate(x, y).pre_scale(scale, scale), pixmap: self.pixmap }
    }

    pub fn fill(&mut self, shape: &Shape, colour: Colour) {
        self.fill_with(shape, &plain(colour));
    }

    /// Fills with a blend from one colour at one height to another at another.
    pub fn blend(&mut self, shape: &Shape, (top, from): (f32, Colour), (bottom, to): (f32, Colour)) {
        let stops = vec![GradientStop::new(0.0, from.into()), GradientStop::new(1.0, to.into())];
        let (start, end) = (Point::from_xy(0.0, top), Point::from_xy(0.0, bottom));
        if let Some(shader) = LinearGradient::new(start, end, stops, SpreadMode::Pad, Transform::identity()) {
            self.fill_with(shape, &Paint { shader, ..Paint::default() });
        }
    }

    /// Strokes with round ends and corners.
    pub fn stroke(&mut self, shape: &Shape, colour: Colour, width: f32) {
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = &shape.0 {
            self.pixmap.stroke_path(path, &plain(colour), &stroke, self.transform, None);
        }
    }

    /// Fills, with a line of ink `edge` wide all round the outside.
    pub fn inked(&mut self, shape: &Shape, colour: Colour, edge: f32) {
        self.stroke(shape, Colour::INK, 2.0 * edge);
        self.fill(shape, colour);
    }

    fn fill_with(&mut self, shape: &Shape, paint: &Paint) {
        if let Some(path) = &shape.0 {
            self.pixmap.fill_path(path, paint, FillRule::Winding, self.transform, None);
        }
    }
}

fn plain(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour.into());
    paint
}
