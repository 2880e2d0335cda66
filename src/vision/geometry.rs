//! Where things are in a picture.

use serde::{Deserialize, Serialize};

use crate::game::{Size, Square};

/// A cell smaller than this many pixels shows too little to be read.
pub const SMALLEST_CELL: f32 = 12.0;

/// A rectangle in pixels, whole or not. In JSON it is `[x, y, w, h]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl Rect {
    pub fn centre(self) -> (f32, f32) {
        (self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    /// Larger or smaller about the same centre.
    pub fn scaled(self, factor: f32) -> Rect {
        let ((x, y), w, h) = (self.centre(), self.w * factor, self.h * factor);
        Rect { x: x - w / 2.0, y: y - h / 2.0, w, h }
    }

    /// With these margins left and right, and above and below.
    pub fn grown(self, across: f32, down: f32) -> Rect {
        Rect { x: self.x - across, y: self.y - down, w: self.w + 2.0 * across, h: self.h + 2.0 * down }
    }

    pub fn right(self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(self) -> f32 {
        self.y + self.h
    }

    /// The part of it that lies in `other`, if any does.
    pub fn within(self, other: Rect) -> Option<Rect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (w, h) = (self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y);
        (w > 0.0 && h > 0.0).then_some(Rect { x, y, w, h })
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Rect { x, y, w: self.right().max(other.right()) - x, h: self.bottom().max(other.bottom()) - y }
    }

    /// Whether no side is more than `slack` from the same side of `other`.
    pub fn is_near(self, other: Rect, slack: f32) -> bool {
        let sides = |rect: Rect| [rect.x, rect.y, rect.right(), rect.bottom()];
        sides(self).into_iter().zip(sides(other)).all(|(a, b)| (a - b).abs() <= slack)
    }

    pub fn contains(self, inner: Rect) -> bool {
        let (right, bottom) = (inner.x + inner.w, inner.y + inner.h);
        inner.x >= self.x && inner.y >= self.y && right <= self.x + self.w && bottom <= self.y + self.h
    }

    pub fn rounded(self) -> [i32; 4] {
        <[f32; 4]>::from(self).map(|value| value.round() as i32)
    }
}

impl From<[f32; 4]> for Rect {
    fn from([x, y, w, h]: [f32; 4]) -> Rect {
        Rect { x, y, w, h }
    }
}

impl From<Rect> for [f32; 4] {
    fn from(rect: Rect) -> [f32; 4] {
        [rect.x, rect.y, rect.w, rect.h]
    }
}

/// A place beside the board that keeps up with it at any resolution: a rectangle measured from the
/// board's top left corner, in board widths and heights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region(pub Rect);

impl Region {
    /// The digits of the steps counter in the first game's battles.
    pub const COUNTER: Region = Region(Rect { x: 1.52, y: 0.018, w: 0.235, h: 0.09 });
    /// The four coming drops in `practice`. No picture of the real preview is at hand.
    pub const PREVIEW: Region = Region(Rect { x: 1.16, y: 0.24, w: 0.56, h: 0.14 });

    /// For a counter or a preview that is known not to be in its usual place.
    pub const NOWHERE: Region = Region(Rect { x: 0.0, y: 0.0, w: 0.0, h: 0.0 });
    /// Where a counter or a preview is sought. It takes in a whole 22:9 screen with the board at one end.
    pub const SURROUNDINGS: Region = Region(Rect { x: -1.6, y: -1.4, w: 4.2, h: 3.8 });

    /// The region that is at `rect` when the board is at `board`.
    pub fn of(rect: Rect, board: Rect) -> Region {
        Region(Rect {
            x: (rect.x - board.x) / board.w,
            y: (rect.y - board.y) / board.h,
            w: rect.w / board.w,
            h: rect.h / board.h,
        })
    }

    /// Where this region is when the board is at `board`.
    pub fn beside(self, board: Rect) -> Rect {
        let Rect { x, y, w, h } = self.0;
        Rect { x: board.x + x * board.w, y: board.y + y * board.h, w: w * board.w, h: h * board.h }
    }
}

/// A board's grid in a picture. Its cells tile `rect`, each with half of the gaps around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub rect: Rect,
    pub size: Size,
}

impl Lattice {
    pub fn cell(&self, square: Square) -> Rect {
        let (w, h) = (self.rect.w / self.size.cols() as f32, self.rect.h / self.size.rows() as f32);
        Rect { x: self.rect.x + square.col as f32 * w, y: self.rect.y + square.row as f32 * h, w, h }
    }
}
