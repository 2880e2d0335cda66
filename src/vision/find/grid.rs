//! A lattice while it is being sought: any number of cells, each axis handled alike.

use std::ops::Range;

use crate::game::Size;
use crate::vision::{Lattice, Rect};

/// The index of the horizontal axis in a pair of anything.
pub const X: usize = 0;
/// The index of the vertical axis.
pub const Y: usize = 1;

/// Evenly spaced cells along one axis, in the screenshot's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub start: f32,
    pub pitch: f32,
    pub count: usize,
}

impl Axis {
    pub fn around(middle: f32, pitch: f32, count: usize) -> Axis {
        Axis { start: middle - pitch * count as f32 / 2.0, pitch, count }
    }

    /// The place `cells` cells from the start.
    pub fn at(self, cells: f32) -> f32 {
        self.start + cells * self.pitch
    }

    pub fn length(self) -> f32 {
        self.pitch * self.count as f32
    }

    pub fn middle(self) -> f32 {
        self.start + self.length() / 2.0
    }

    pub fn end(self) -> f32 {
        self.start + self.length()
    }

    pub fn shifted(self, cells: f32) -> Axis {
        Axis { start: self.at(cells), ..self }
    }

    pub fn part(self, cells: Range<usize>) -> Axis {
        Axis { count: cells.len(), ..self.shifted(cells.start as f32) }
    }

    /// With `margin` more cells at each end, less those that stick out of `0..limit` by more than
    /// `overhang` of a cell.
    pub fn widened(self, margin: usize, limit: f32, overhang: f32) -> Axis {
        let first = (-self.start / self.pitch - overhang).ceil().max(-(margin as f32));
        let end = ((limit - self.start) / self.pitch + overhang).floor().min((self.count + margin) as f32);
        Axis { count: (end - first).max(0.0) as usize, ..self.shifted(first) }
    }

    pub fn contains(self, place: f32) -> bool {
        (self.start..self.end()).contains(&place)
    }
}

/// Columns along [`X`] and rows along [`Y`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid(pub [Axis; 2]);

impl Grid {
    pub fn over(rect: Rect, size: Size) -> Grid {
        let axis = |start, length: f32, count| Axis { start, pitch: length / count as f32, count };
        Grid([axis(rect.x, rect.w, size.cols()), axis(rect.y, rect.h, size.rows())])
    }

    pub fn rect(self) -> Rect {
        let [x, y] = self.0;
        Rect { x: x.start, y: y.start, w: x.length(), h: y.length() }
    }

    /// None unless it has a board's number of rows and columns.
    pub fn lattice(self) -> Option<Lattice> {
        let [cols, rows] = self.counts();
        Some(Lattice { rect: self.rect(), size: Size::new(rows, cols)? })
    }

    pub fn counts(self) -> [usize; 2] {
        self.0.map(|axis| axis.count)
    }

    pub fn pitch(self) -> f32 {
        (self.0[X].pitch * self.0[Y].pitch).sqrt()
    }

    /// A cell's longer side over its shorter.
    pub fn aspect(self) -> f32 {
        let [width, height] = self.0.map(|axis| axis.pitch);
        (width / height).max(height / width)
    }

    /// The column and row of each cell, in reading order.
    pub fn places(self) -> impl Iterator<Item = [usize; 2]> {
        let [cols, rows] = self.counts();
        (0..rows).flat_map(move |row| (0..cols).map(move |col| [col, row]))
    }

    pub fn cell(self, place: [usize; 2]) -> Grid {
        Grid([X, Y].map(|axis| self.0[axis].part(place[axis]..place[axis] + 1)))
    }

    pub fn middle(self) -> [f32; 2] {
        self.0.map(Axis::middle)
    }

    pub fn contains(self, point: [f32; 2]) -> bool {
        self.0[X].contains(point[X]) && self.0[Y].contains(point[Y])
    }

    pub fn widened(self, margin: usize, limits: [f32; 2], overhang: f32) -> Grid {
        Grid([X, Y].map(|axis| self.0[axis].widened(margin, limits[axis], overhang)))
    }

    /// Whether the two are the same board, give or take a fifth of a cell.
    pub fn matches(self, other: Grid) -> bool {
        self.0.iter().zip(other.0).all(|(ours, theirs)| {
            let apart = (ours.start - theirs.start).abs().max((ours.end() - theirs.end()).abs());
            ours.count == theirs.count && apart < ours.pitch / 5.0
        })
    }
}
