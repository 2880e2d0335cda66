//! Where lines of writing stand in a picture, whatever they say and whatever their colours.

use std::ops::Range;

use image::{GrayImage, Luma, RgbImage};
use imageproc::region_labelling::{Connectivity, connected_components};

use super::{Rect, Region, bounds, cut};

/// The picture is shrunk until the smallest writing sought is this many pixels high.
const SMALLEST_PIXELS: f32 = 13.0;
/// The colour steps, of 255, that are tried as a letter's outline. The low one finds pale writing,
/// and the high one parts bold writing from a textured ground.
const STEPS: [u8; 2] = [36, 90];
/// The widest gaps in a line, in heights: between letters, such as two thin ones, and before a
/// small mark such as a point or a minus.
const LETTER_GAP: f32 = 0.8;
const MARK_GAP: f32 = 0.45;
/// How far a letter may reach above or below its line, in heights.
const ASKEW: f32 = 0.22;
/// What is at least this share of its line's height is a letter, and not a mark.
const LETTER: f32 = 0.7;
/// A gap of this many heights between letters may part a label from its number.
const WORD_GAP: f32 = 0.3;

/// Letters side by side, with any marks between them.
#[derive(Clone, Debug, PartialEq)]
pub struct TextLine {
    pub rect: Rect,
    /// From left to right.
    letters: Vec<Rect>,
}

impl TextLine {
    /// What stands left and right of its widest gap, if that is wide enough to part two words.
    pub fn halves(&self) -> Option<[Rect; 2]> {
        let halves = (1..self.letters.len()).filter_map(|at| {
            let (left, right) = self.letters.split_at(at);
            Some([around(left)?, around(right)?])
        });
        let gap = |[left, right]: &[Rect; 2]| right.x - left.right();
        halves.max_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|halves| gap(halves) >= WORD_GAP * self.rect.h)
    }
}

/// The lines wholly inside `area` whose height in pixels is within `heights`.
pub fn lines(picture: &RgbImage, area: Rect, heights: Range<f32>) -> Vec<TextLine> {
    let Some(area) = area.within(bounds(picture)) else { return Vec::new() };
    let scale = (SMALLEST_PIXELS / heights.start).min(1.0);
    let small = cut(picture, area, (area.w * scale) as u32, (area.h * scale) as u32);
    let mut lines: Vec<TextLine> = Vec::new();
    for step in STEPS {
        let in_picture = |outline| Region::of(outline, bounds(&small)).beside(area);
        let outlines: Vec<Rect> = outlines(&small, step).into_iter().map(in_picture).collect();
        let mut letters: Vec<Rect> = outlines.iter().copied().filter(|it| heights.contains(&it.h)).collect();
        letters.sort_by(|a, b| b.h.total_cmp(&a.h));
        let mut taken: Vec<Rect> = Vec::new();
        for letter in letters {
            if !taken.contains(&letter) {
                let line = line_through(letter, &outlines);
                taken.extend(&line.letters);
                // Both steps find most lines, a pixel or two apart.
                let slack = 2.0 / scale;
                if !lines.iter().any(|other| other.rect.is_near(line.rect, slack)) {
                    lines.push(line);
                }
            }
        }
    }
    lines
}

/// The bounds of each connected run of colour steps that stays clear of the picture's border.
fn outlines(picture: &RgbImage, step: u8) -> Vec<Rect> {
    let (width, height) = picture.dimensions();
    let differ = |a: (u32, u32), b: (u32, u32)| {
        picture[a].0.iter().zip(picture[b].0).any(|(a, b)| a.abs_diff(b) > step)
    };
    let is_edge = |x: u32, y: u32| {
        differ((x, y), ((x + 1).min(width - 1), y)) || differ((x, y), (x, (y + 1).min(height - 1)))
    };
    if width < 3 || height < 3 {
        return Vec::new();
    }
    let edges = GrayImage::from_fn(width, height, |x, y| Luma([is_edge(x, y).into()]));
    let labels = connected_components(&edges, Connectivity::Eight, Luma([0]));
    let mut spans = vec![[u32::MAX, u32::MAX, 0, 0]; labels.iter().max().map_or(0, |&last| last as usize)];
    for (x, y, label) in labels.enumerate_pixels().filter(|(_, _, label)| label[0] > 0) {
        let [left, top, right, bottom] = &mut spans[label[0] as usize - 1];
        (*left, *top, *right, *bottom) = (x.min(*left), y.min(*top), x.max(*right), y.max(*bottom));
    }
    spans.retain(|&[left, top, right, bottom]| {
        left > 0 && top > 0 && right + 2 < width && bottom + 2 < height
    });
    // A step is marked on the pixel before it.
    let rect = |[left, top, right, bottom]: [u32; 4]| {
        [left + 1, top + 1, right - left, bottom - top].map(|it| it as f32)
    };
    spans.into_iter().map(rect).map(Rect::from).collect()
}

fn line_through(letter: Rect, outlines: &[Rect]) -> TextLine {
    let slack = ASKEW * letter.h;
    let is_level = |other: &Rect| other.y >= letter.y - slack && other.bottom() <= letter.bottom() + slack;
    let is_speck = |other: &Rect| other.w.max(other.h) < letter.h / 8.0;
    let mut level: Vec<Rect> = outlines.iter().copied().filter(|it| is_level(it) && !is_speck(it)).collect();
    let mut line = TextLine { rect: letter, letters: Vec::new() };
    let is_letter = |other: &Rect| other.h >= LETTER * letter.h;
    let joins = |line: Rect, other: &Rect| {
        let gap = (other.x - line.right()).max(line.x - other.right());
        gap <= letter.h * if is_letter(other) { LETTER_GAP } else { MARK_GAP }
    };
    while let Some(index) = level.iter().position(|other| joins(line.rect, other)) {
        let other = level.swap_remove(index);
        line.rect = line.rect.union(other);
        line.letters.extend(Some(other).filter(is_letter));
    }
    line.letters.sort_by(|a, b| a.x.total_cmp(&b.x));
    line
}

fn around(rects: &[Rect]) -> Option<Rect> {
    rects.iter().copied().reduce(Rect::union)
}
