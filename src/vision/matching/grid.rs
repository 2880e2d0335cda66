//! The square of points at which a cell and a template are compared, and sets of those points.

use std::ops::{BitAnd, BitOr, Sub};

/// Points across the square, of a cell's 32. Further out are the card's edge and the scenery in the gaps.
pub const GRID: usize = 26;

/// Something for each point of the square, by row and column.
pub type Grid<T> = [[T; GRID]; GRID];

/// How many samples from the tile's centre a row or column of the square is.
#[inline(always)]
pub fn offset(index: usize) -> f32 {
    index as f32 - (GRID - 1) as f32 / 2.0
}

/// Every row and column of the square.
pub fn points() -> impl Iterator<Item = (usize, usize)> {
    (0..GRID).flat_map(|row| (0..GRID).map(move |col| (row, col)))
}

/// A set of points, a bit each. Thousands are grown and shrunk for one frame, which is why this is
/// not `imageproc`'s morphology on a byte a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask([u32; GRID]);

impl Mask {
    pub const NONE: Mask = Mask([0; GRID]);
    pub const ALL: Mask = Mask([(1 << GRID) - 1; GRID]);
    /// Every other point, for when half of them tell as much as all.
    pub const CHEQUERED: Mask = {
        let (mut rows, mut row) = ([0; GRID], 0);
        while row < GRID {
            rows[row] = (0x5555_5555 << (row % 2)) & ((1 << GRID) - 1);
            row += 1;
        }
        Mask(rows)
    };

    #[inline(always)]
    pub fn from_points(points: impl Iterator<Item = (usize, usize)>) -> Mask {
        let mut mask = Mask::NONE;
        points.for_each(|(row, col)| mask.0[row] |= 1 << col);
        mask
    }

    #[inline(always)]
    pub fn of(mut has: impl FnMut(usize, usize) -> bool) -> Mask {
        let mut mask = Mask::NONE;
        for row in 0..GRID {
            for col in 0..GRID {
                mask.0[row] |= u32::from(has(row, col)) << col;
            }
        }
        mask
    }

    #[inline(always)]
    pub fn has(&self, row: usize, col: usize) -> bool {
        self.0[row] >> col & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// The share of this set that lies in `other`; 0 if it is empty.
    pub fn share_in(self, other: Mask) -> f32 {
        (self & other).count() as f32 / self.count().max(1) as f32
    }

    pub fn points(mut self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let mut row = 0;
        std::iter::from_fn(move || {
            while *self.0.get(row)? == 0 {
                row += 1;
            }
            let col = self.0[row].trailing_zeros() as usize;
            self.0[row] &= self.0[row] - 1;
            Some((row, col))
        })
    }

    /// 1 for each of its points, else 0.
    pub fn weights(self) -> Grid<f32> {
        self.0.map(|bits| std::array::from_fn(|col| (bits >> col & 1) as f32))
    }

    /// With the four neighbours of each point.
    pub fn grown(self) -> Mask {
        self.with_neighbours(|[left, right, above, below], here| here | left | right | above | below)
            & Mask::ALL
    }

    /// Without the points that lack one of their four neighbours.
    pub fn shrunk(self) -> Mask {
        self.with_neighbours(|[left, right, above, below], here| here & left & right & above & below)
    }

    /// Without specks and hairlines: only the points that are part of a square of four.
    pub fn solid(self) -> Mask {
        let mut solid = Mask::NONE;
        for row in 0..GRID - 1 {
            let both = self.0[row] & self.0[row + 1];
            let corners = both & (both >> 1);
            solid.0[row] |= corners | corners << 1;
            solid.0[row + 1] |= corners | corners << 1;
        }
        solid
    }

    /// Its centre of mass, in samples right of and below the tile's centre.
    pub fn centre(self) -> (f32, f32) {
        let count = self.count().max(1) as f32;
        self.points()
            .fold((0.0, 0.0), |(x, y), (row, col)| (x + offset(col) / count, y + offset(row) / count))
    }

    /// Whether it touches the left, the right, the top and the bottom edge of the square.
    pub fn edges(self) -> [bool; 4] {
        let columns = self.0.iter().fold(0, |all, row| all | row);
        [columns & 1 != 0, columns >> (GRID - 1) != 0, self.0[0] != 0, self.0[GRID - 1] != 0]
    }

    /// For each edge in that order, whether it seems to go on into the next cell: it lies along much of
    /// that edge, and deeper than a frame does.
    pub fn runs_off(self) -> [bool; 4] {
        const DEPTH: usize = 3;
        let (near, far) = (DEPTH, GRID - 1 - DEPTH);
        let along = |has: &dyn Fn(usize) -> bool| (0..GRID).filter(|&at| has(at)).count() >= GRID * 2 / 5;
        [
            along(&|row| self.has(row, 0) && self.has(row, near)),
            along(&|row| self.has(row, GRID - 1) && self.has(row, far)),
            along(&|col| self.has(0, col) && self.has(near, col)),
            along(&|col| self.has(GRID - 1, col) && self.has(far, col)),
        ]
    }

    fn with_neighbours(self, combine: impl Fn([u32; 4], u32) -> u32) -> Mask {
        let line = |row: usize| self.0.get(row).copied().unwrap_or(0);
        Mask(std::array::from_fn(|row| {
            combine([line(row) << 1, line(row) >> 1, line(row.wrapping_sub(1)), line(row + 1)], line(row))
        }))
    }
}

impl BitAnd for Mask {
    type Output = Mask;
    fn bitand(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }
}

impl BitOr for Mask {
    type Output = Mask;
    fn bitor(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }
}

impl Sub for Mask {
    type Output = Mask;
    fn sub(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_solid_and_a_hairline_is_not() {
        let block = Mask::of(|row, col| (2..5).contains(&row) && col < 3);
        let line = Mask::of(|row, _| row == 20);
        assert_eq!((block | line).solid(), block);
        assert_eq!(block.shrunk().points().collect::<Vec<_>>(), [(3, 1)]);
        assert_eq!(block.grown().count(), 9 + 3 * 3);
        assert_eq!(block.edges(), [true, false, false, false]);
    }
}
