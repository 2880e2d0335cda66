//! The eight ways in which a frame can arrive turned or flipped.

use image::RgbImage;
use image::imageops::{flip_horizontal_in_place, flip_vertical_in_place, rotate90};

use super::{Lattice, Rect};
use crate::game::{Board, Move, Size, Square};

/// What sets a picture upright: rows and columns exchanged or not, and then either axis reversed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    transposed: bool,
    mirrored: bool,
    flipped: bool,
}

impl Orientation {
    pub const UPRIGHT: Orientation = Orientation { transposed: false, mirrored: false, flipped: false };

    /// [`Orientation::UPRIGHT`] first.
    pub fn all() -> impl Iterator<Item = Orientation> {
        (0..8).map(|bits| Orientation {
            mirrored: bits & 1 != 0,
            flipped: bits & 2 != 0,
            transposed: bits >= 4,
        })
    }

    /// What turns the upright picture back.
    pub fn inverse(self) -> Orientation {
        if self.transposed {
            Orientation { mirrored: self.flipped, flipped: self.mirrored, ..self }
        } else {
            self
        }
    }

    /// This, and after it `next`.
    pub fn then(self, next: Orientation) -> Orientation {
        let [across, down] =
            if next.transposed { [self.flipped, self.mirrored] } else { [self.mirrored, self.flipped] };
        Orientation {
            transposed: self.transposed != next.transposed,
            mirrored: across != next.mirrored,
            flipped: down != next.flipped,
        }
    }

    pub fn picture(self, picture: RgbImage) -> RgbImage {
        // A quarter turn is a transposition and a mirroring.
        let mut picture = if self.transposed { rotate90(&picture) } else { picture };
        if self.mirrored != self.transposed {
            flip_horizontal_in_place(&mut picture);
        }
        if self.flipped {
            flip_vertical_in_place(&mut picture);
        }
        picture
    }

    /// The width and height of `picture` once it is turned.
    pub fn dimensions(self, picture: &RgbImage) -> (u32, u32) {
        if self.transposed { (picture.height(), picture.width()) } else { picture.dimensions() }
    }

    pub fn played(self, played: Move, size: Size) -> Move {
        match played {
            Move::Swap(a, b) => Move::Swap(self.square(a, size), self.square(b, size)),
            Move::Drag(square) => Move::Drag(self.square(square, size)),
        }
    }

    /// Where `rect` goes when the picture whose bounds are `whole` is turned.
    pub fn rect(self, rect: Rect, whole: Rect) -> Rect {
        let [rect, whole] = [rect, whole]
            .map(|Rect { x, y, w, h }| if self.transposed { [y, x, h, w] } else { [x, y, w, h] })
            .map(Rect::from);
        Rect {
            x: if self.mirrored { whole.w - rect.x - rect.w } else { rect.x },
            y: if self.flipped { whole.h - rect.y - rect.h } else { rect.y },
            ..rect
        }
    }

    pub fn lattice(self, lattice: Lattice, whole: Rect) -> Lattice {
        Lattice { rect: self.rect(lattice.rect, whole), size: self.size(lattice.size) }
    }

    /// Where `square` goes when a board of `size` is turned.
    pub fn square(self, square: Square, size: Size) -> Square {
        let Square { row, col } = if self.transposed { Square::new(square.col, square.row) } else { square };
        let size = self.size(size);
        Square::new(
            if self.flipped { size.rows() - 1 - row } else { row },
            if self.mirrored { size.cols() - 1 - col } else { col },
        )
    }

    /// Without its badges.
    pub fn board(self, board: &Board) -> Board {
        let size = self.size(board.size());
        Board::from_fn(size, |square| board[self.inverse().square(square, size)])
    }

    pub(super) fn size(self, size: Size) -> Size {
        Size::new(size.cols(), size.rows()).filter(|_| self.transposed).unwrap_or(size)
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;
    use crate::vision::bounds;

    #[test]
    fn pixels_rectangles_and_squares_turn_alike_and_turn_back() {
        let picture = RgbImage::from_fn(9, 6, |x, y| Rgb([x as u8, y as u8, 0]));
        let lattice = Lattice { rect: [2.0, 1.0, 4.0, 3.0].into(), size: Size::new(3, 4).unwrap() };
        for orientation in Orientation::all() {
            let turned = orientation.picture(picture.clone());
            let moved = orientation.lattice(lattice, bounds(&picture));
            for square in lattice.size.squares() {
                let (from, to) = (lattice.cell(square), moved.cell(orientation.square(square, lattice.size)));
                assert_eq!(picture[(from.x as u32, from.y as u32)], turned[(to.x as u32, to.y as u32)]);
            }
            assert_eq!(orientation.inverse().lattice(moved, bounds(&turned)), lattice);
            for next in Orientation::all() {
                assert_eq!(orientation.then(next).picture(picture.clone()), next.picture(turned.clone()));
            }
            assert_eq!(orientation.inverse().picture(turned), picture);
        }
    }
}
