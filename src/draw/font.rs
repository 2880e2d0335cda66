//! A bold stroke font: digits, capitals, a little punctuation, and a few Chinese characters.

use tiny_skia::{Pixmap, Transform};

use super::{Colour, Pen, Shape, blank, hanzi};

/// Glyphs are centre lines from y = 0 to y = 10, stroked this wide.
const WEIGHT: f32 = 2.3;
const HEIGHT: f32 = 10.0 + WEIGHT;
/// Chinese characters have more lines, and so thinner ones.
const HANZI_WEIGHT: f32 = 1.15;
/// The clear space between two glyphs.
const SPACING: f32 = 1.5;
/// An outline's thickness, as a share of the text's height.
const OUTLINE: f32 = 0.09;

/// How text looks. Small letters are drawn as capitals, and what the font lacks as a box.
#[derive(Clone, Copy, Debug)]
pub struct Lettering {
    /// Of a capital or a digit.
    pub height: f32,
    pub colour: Colour,
    pub outline: Option<Colour>,
}

impl Lettering {
    pub fn new(height: f32, colour: Colour) -> Lettering {
        Lettering { height, colour, outline: None }
    }

    pub fn outlined(self, outline: Colour) -> Lettering {
        Lettering { outline: Some(outline), ..self }
    }

    /// Made smaller, where need be, for `text` to be no wider than `width`.
    pub fn fitting(self, text: &str, width: f32) -> Lettering {
        Lettering { height: self.height.min(width / text_width(text, 1.0)), ..self }
    }

    /// `text` alone on a transparent pixmap that just holds it.
    pub fn label(self, text: &str) -> Pixmap {
        let side = |inner: f32| (inner + 2.0 * OUTLINE * self.height).ceil() as u32 + 2;
        // A comma hangs below the line; as much is left above, to keep the text centred.
        let mut label = blank(side(text_width(text, self.height)), side(1.25 * self.height));
        let centre = (label.width() as f32 / 2.0, label.height() as f32 / 2.0);
        Pen::on(&mut label).write(text, centre, self);
        label
    }
}

/// How wide `text` is at `height`, without an outline.
pub fn text_width(text: &str, height: f32) -> f32 {
    let advances: f32 = text.chars().map(|letter| glyph(letter).0 + WEIGHT + SPACING).sum();
    (advances - SPACING).max(0.0) * height / HEIGHT
}

impl Pen<'_> {
    /// Writes one line of text around `centre`.
    pub fn write(&mut self, text: &str, centre: (f32, f32), lettering: Lettering) {
        let mut left = (WEIGHT - text_width(text, HEIGHT)) / 2.0;
        let mut lines = [(Shape(None), WEIGHT), (Shape(None), HANZI_WEIGHT)];
        for letter in text.chars() {
            let ((width, strokes), is_hanzi) = (glyph(letter), hanzi::strokes(letter).is_some());
            let (x, y) = if is_hanzi {
                (left - (hanzi::SIDE - width) / 2.0, -hanzi::SIDE / 2.0)
            } else {
                (left, -5.0)
            };
            let (line, _) = &mut lines[usize::from(is_hanzi)];
            *line = line.and(&Shape::traced(strokes).moved(Transform::from_translate(x, y)));
            left += width + WEIGHT + SPACING;
        }
        let mut pen = self.at(centre, lettering.height / HEIGHT);
        for (line, weight) in lines {
            if let Some(outline) = lettering.outline {
                pen.stroke(&line, outline, weight + 2.0 * OUTLINE * HEIGHT);
            }
            pen.stroke(&line, lettering.colour, weight);
        }
    }
}

/// A character's width and strokes.
fn glyph(letter: char) -> (f32, &'static str) {
    match letter.to_ascii_uppercase() {
        '0' => (6.0, "M 3 0 C 7 0 7 10 3 10 C -1 10 -1 0 3 0 Z"),
        '1' => (3.0, "M 0 2 L 3 0 L 3 10"),
        '2' => (6.0, "M 0.2 2 C 1 -1 6 -0.6 5.7 2.8 C 5.5 5 2 7.6 0.2 10 L 6 10"),
        '3' => (
            6.0,
            "M 0.3 1.2 C 2 -0.8 5.6 -0.2 5.6 2.4 Q 5.6 4.7 2.6 4.8 Q 6 4.8 6 7.3 C 6 10.4 1.6 10.7 0 8.6",
        ),
        '4' => (6.6, "M 5 10 L 5 0 L 4.5 0 L 0 7.3 L 6.6 7.3"),
        '5' => (6.0, "M 5.4 0 L 1 0 L 0.5 4.6 C 3 3 6 4 6 6.9 C 6 10.4 1.6 10.7 0 8.7"),
        '6' => (6.0, "M 5.2 0.5 C 2 -1 0 1.6 0 6.9 O 3 7 3 3"),
        '7' => (6.0, "M 0 0 L 6 0 L 2 10"),
        '8' => (6.0, "O 3 2.3 2.6 2.3 O 3 7.3 3 2.7"),
        '9' => (6.0, "M 0.8 9.5 C 4 11 6 8.4 6 3.1 O 3 3 3 3"),
        'A' => (7.4, "M 0 10 L 3.7 0 L 7.4 10 M 1.2 7.2 L 6.2 7.2"),
        'B' => (6.2, "M 0 4.8 L 3 4.8 C 6.6 4.8 6.6 0 3 0 L 0 0 L 0 10 L 3.3 10 C 7.2 10 7.2 4.8 3 4.8"),
        'C' => (7.0, "M 7 1.3 C 4.6 -1.2 0 0 0 5 C 0 10 4.6 11.2 7 8.7"),
        'D' => (7.0, "M 0 0 L 2.4 0 C 8.5 0 8.5 10 2.4 10 L 0 10 Z"),
        'E' => (5.4, "M 5.4 0 L 0 0 L 0 10 L 5.4 10 M 0 4.9 L 4.6 4.9"),
        'F' => (5.4, "M 5.4 0 L 0 0 L 0 10 M 0 5.1 L 4.6 5.1"),
        'G' => (7.6, "M 7 1.1 C 4.6 -1.2 0 0 0 5 C 0 11.4 7.6 11.4 7.6 5.6 L 4.6 5.6"),
        'H' => (6.6, "M 0 0 L 0 10 M 6.6 0 L 6.6 10 M 0 5 L 6.6 5"),
        'I' => (3.0, "M 0 0 L 3 0 M 1.5 0 L 1.5 10 M 0 10 L 3 10"),
        'J' => (5.0, "M 5 0 L 5 7 C 5 10.8 0.6 10.8 0 8"),
        'K' => (6.4, "M 0 0 L 0 10 M 6 0 L 0 6.2 M 2.2 4.2 L 6.4 10"),
        'L' => (5.2, "M 0 0 L 0 10 L 5.2 10"),
        'M' => (8.6, "M 0 10 L 0.3 0 L 4.3 7.4 L 8.3 0 L 8.6 10"),
        'N' => (6.8, "M 0 10 L 0 0 L 6.8 10 L 6.8 0"),
        'O' => (8.2, "O 4.1 5 4.1 5"),
        'P' => (6.0, "M 0 10 L 0 0 L 2.8 0 C 7.1 0 7.1 5.8 2.8 5.8 L 0 5.8"),
        'Q' => (8.4, "O 4.1 5 4.1 5 M 5 7 L 8.4 10.4"),
        'R' => (6.2, "M 0 10 L 0 0 L 2.8 0 C 7 0 7 5.5 2.8 5.5 L 0 5.5 M 3.2 5.5 L 6.2 10"),
        'S' => (6.0, "M 5.6 1 C 3 -1.2 -0.4 0.4 0.3 3 C 0.9 5.2 5.6 4.6 6 7.2 C 6.3 10.2 2 10.8 0 8.8"),
        'T' => (7.0, "M 0 0 L 7 0 M 3.5 0 L 3.5 10"),
        'U' => (6.6, "M 0 0 L 0 6.4 C 0 11.2 6.6 11.2 6.6 6.4 L 6.6 0"),
        'V' => (7.2, "M 0 0 L 3.6 10 L 7.2 0"),
        'W' => (10.4, "M 0 0 L 2.4 10 L 5.2 1.6 L 8 10 L 10.4 0"),
        'X' => (6.8, "M 0 0 L 6.8 10 M 6.8 0 L 0 10"),
        'Y' => (7.0, "M 0 0 L 3.5 5.6 L 7 0 M 3.5 5.6 L 3.5 10"),
        'Z' => (6.2, "M 0 0 L 6.2 0 L 0 10 L 6.2 10"),
        ' ' => (1.0, ""),
        '+' => (6.4, "M 0 5.4 L 6.4 5.4 M 3.2 2.2 L 3.2 8.6"),
        '-' => (3.6, "M 0 5.6 L 3.6 5.6"),
        '_' => (5.0, "M 0 11 L 5 11"),
        '=' => (5.4, "M 0 3.4 L 5.4 3.4 M 0 7.4 L 5.4 7.4"),
        '.' => (0.2, "M 0.1 9.8 L 0.1 10"),
        ',' => (0.6, "M 0.6 9.6 L 0 11.4"),
        ':' => (0.2, "M 0.1 3.3 L 0.1 3.5 M 0.1 9.8 L 0.1 10"),
        '!' => (0.2, "M 0.1 0 L 0.1 6.2 M 0.1 9.8 L 0.1 10"),
        '?' => (5.4, "M 0 1.8 C 0.8 -1 5.6 -0.6 5.4 2.4 C 5.3 4.4 2.7 4.4 2.7 6.4 M 2.7 9.8 L 2.7 10"),
        '%' => (9.6, "O 1.3 1.7 1.3 1.7 O 8.3 8.3 1.3 1.7 M 7.8 0 L 1.8 10"),
        '/' => (4.0, "M 4 0 L 0 10"),
        '(' => (2.0, "M 2 -0.4 Q -2 5 2 10.4"),
        ')' => (2.0, "M 0 -0.4 Q 4 5 0 10.4"),
        '<' => (5.0, "M 5 2 L 0 5.4 L 5 8.8"),
        '>' => (5.0, "M 0 2 L 5 5.4 L 0 8.8"),
        '~' => (6.6, "M 0 6.2 C 2.2 1.6 4.4 9.2 6.6 4.6"),
        _ if let Some(strokes) = hanzi::strokes(letter) => (hanzi::SIDE + HANZI_WEIGHT - WEIGHT, strokes),
        _ => (5.0, "M 0 0 L 5 0 L 5 10 L 0 10 Z"),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_character_looks_like_no_other_and_fits_its_label() {
        let mut seen = HashSet::new();
        for letter in
            "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ +-_=.,:!?%/()<>~白交换拖出行列消除王魔二代步手分完".chars()
        {
            let label = Lettering::new(24.0, Colour::WHITE).outlined(Colour::INK).label(&letter.to_string());
            let (right, bottom) = (label.width() - 1, label.height() - 1);
            let sides = (0..=bottom).flat_map(|y| [(0, y), (right, y)]);
            let mut rim = sides.chain((0..=right).flat_map(|x| [(x, 0), (x, bottom)]));
            assert!(rim.all(|(x, y)| label.pixel(x, y).unwrap().alpha() < 128), "{letter} is cut");
            assert!(seen.insert(label.take()), "{letter} looks like another");
        }
    }
}
