//! The steps counter: reading it where it should be, and listing the numbers that it might be.

use std::ops::Range;

use image::RgbImage;

use super::digits::Digits;
use super::writing::{self, TextLine};
use super::{Lattice, Layout, Rect, Region};

/// The counter of the first game's battles hangs in the screen's corner, so its distance from the
/// board depends on the screen's shape. This covers shapes from 4:3 to 22:9.
const CORNER: Region = Region(Rect { x: 1.02, y: -0.08, w: 1.0, h: 0.28 });
/// The height of its digits, in board heights. In the real screenshot it is 0.06.
const CORNER_DIGITS: Range<f32> = 0.04..0.09;
/// The height of any counter's digits, in cells.
const ANY_DIGITS: Range<f32> = 0.18..1.3;
/// The height of the digits in an area that was marked for them, as a share of the area's.
const MARKED_DIGITS: Range<f32> = 0.3..1.3;
/// The bare plate that is taken in around a line, in heights. Sideways it is enough to notice a
/// further digit that something has hidden in part; beside a label there is less room.
const MARGIN_ABOVE: f32 = 0.18;
const MARGIN_BESIDE: f32 = 0.7;
const MARGIN_BESIDE_LABEL: f32 = 0.2;
/// No number of three digits is wider than this many heights.
const WIDEST: f32 = 4.0;

/// A number on the screen, and an area in which it can be read again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: u32,
    pub area: Rect,
}

/// The counter where `layout` has it. If that is only the default, a lone number of the right size in the same
/// corner will do.
pub fn read(digits: &Digits, picture: &RgbImage, layout: &Layout, board: Rect) -> Option<Number> {
    let in_corner = || {
        let heights = CORNER_DIGITS.start * board.h..CORNER_DIGITS.end * board.h;
        let lines = writing::lines(picture, CORNER.beside(board), heights);
        sole(lines.iter().filter_map(|line| whole_line(digits, picture, line)))
    };
    let is_default = layout.counter == Region::COUNTER && !layout.counter_is_marked;
    read_at(digits, picture, layout.counter.beside(board)).or_else(|| is_default.then(in_corner)?)
}

/// All of the picture that [`read`] looks at.
pub fn searched(layout: &Layout, board: Rect) -> [Rect; 2] {
    let area = layout.counter.beside(board);
    [area.grown(2.5 * area.h, area.h), CORNER.beside(board)]
}

/// The number in `area`, or one that has slipped partly out of it. An area that is measured from
/// the board is off by more the further away it is, and a number moves as it gains a digit.
pub fn read_at(digits: &Digits, picture: &RgbImage, area: Rect) -> Option<Number> {
    digits.read_counter(picture, area).map(|value| Number { value, area }).or_else(|| {
        let heights = MARKED_DIGITS.start * area.h..MARKED_DIGITS.end * area.h;
        let lines = writing::lines(picture, area.grown(1.5 * area.h, 0.6 * area.h), heights);
        let in_area = lines.iter().filter(|line| area.contains(line.rect.scaled(0.0)));
        sole(in_area.filter_map(|line| whole_line(digits, picture, line)))
    })
}

/// The numbers around the board whose areas are `wanted`, alone or after or before a label.
pub fn numbers(
    digits: &Digits,
    picture: &RgbImage,
    lattice: Lattice,
    wanted: impl Fn(Rect) -> bool,
) -> Vec<Number> {
    let cell = lattice.rect.h / lattice.size.rows() as f32;
    let heights = ANY_DIGITS.start * cell..ANY_DIGITS.end * cell;
    let mut numbers: Vec<Number> = Vec::new();
    for line in writing::lines(picture, Region::SURROUNDINGS.beside(lattice.rect), heights) {
        if line.rect.within(lattice.rect).is_some() || !wanted(line.rect) {
            continue;
        }
        let is_new =
            |number: &Number| numbers.iter().all(|other| !other.area.contains(number.area.scaled(0.0)));
        let number = whole_line(digits, picture, &line).or_else(|| beside_label(digits, picture, &line));
        numbers.extend(number.filter(is_new));
    }
    numbers
}

fn whole_line(digits: &Digits, picture: &RgbImage, line: &TextLine) -> Option<Number> {
    number_in(digits, picture, line.rect, [MARGIN_BESIDE; 2])
}

/// Where both halves are numbers, the line is a time or a fraction.
fn beside_label(digits: &Digits, picture: &RgbImage, line: &TextLine) -> Option<Number> {
    let [left, right] = line.halves()?;
    let left = number_in(digits, picture, left, [MARGIN_BESIDE, MARGIN_BESIDE_LABEL]);
    left.xor(number_in(digits, picture, right, [MARGIN_BESIDE_LABEL, MARGIN_BESIDE]))
}

fn number_in(digits: &Digits, picture: &RgbImage, rect: Rect, [before, after]: [f32; 2]) -> Option<Number> {
    let area = Rect { x: rect.x - before * rect.h, w: rect.w + (before + after) * rect.h, ..rect };
    let area = area.grown(0.0, MARGIN_ABOVE * rect.h);
    let value = (rect.w <= WIDEST * rect.h).then(|| digits.read_counter(picture, area))??;
    Some(Number { value, area })
}

/// The first of `numbers`, unless another has a different value.
fn sole(mut numbers: impl Iterator<Item = Number>) -> Option<Number> {
    let first = numbers.next()?;
    numbers.all(|other| other.value == first.value).then_some(first)
}
