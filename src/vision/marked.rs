//! Finding the board that a player has marked, in a frame that may have changed since.

use image::RgbImage;

use super::find::{Found, Guide};
use super::layout::{Layout, Mark};
use super::locate::FindError;
use super::{Lattice, Reader, Rect, bounds, refine};
use crate::game::{Board, Cell, Square};

/// In cells: how far a marked edge may be from a line of the grid. Half a cell would be near any grid.
const SNAP: f32 = 0.35;
/// A mark holds against the finder if this share of its cells read as tiles. One that is a whole row
/// off the board still has five sixths.
const READS: f32 = 0.9;

/// How a mark stands to the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkFit {
    /// It lies on a grid of tiles.
    Fits,
    /// No grid is seen there or anywhere, so it is read as it is.
    Unconfirmed,
    /// It lies on none, and the finder's answer is taken.
    GaveWay,
}

impl MarkFit {
    /// Once `board` has been read at the mark. The frame that was searched may have been a blank one.
    pub fn after_reading(self, board: &Board) -> MarkFit {
        if self == MarkFit::Unconfirmed && reads_as_tiles(board) { MarkFit::Fits } else { self }
    }
}

fn reads_as_tiles(board: &Board) -> bool {
    let cells = board.cells().filter(|&(_, cell)| cell != Cell::Hole).count();
    // Beside a board the scenery reads as holes, so a whole line of them is no part of one.
    let is_used = |line: &dyn Fn(Square) -> bool| {
        board.cells().any(|(square, cell)| line(square) && cell != Cell::Hole)
    };
    let is_filled = (0..board.size().rows()).all(|row| is_used(&|square| square.row == row))
        && (0..board.size().cols()).all(|col| is_used(&|square| square.col == col));
    is_filled
        && board.tiles().next().is_some()
        && board.unknown().len() as f32 <= (1.0 - READS) * cells as f32
}

impl Reader {
    pub fn find_marked(&self, picture: &RgbImage, mark: Mark) -> (Result<Found, FindError>, MarkFit) {
        let marked = mark.lattice_in(bounds(picture));
        let find = |guide| {
            Reader::new(self.templates().clone(), Layout { guide, ..Layout::default() }).find(picture)
        };
        let at = |Lattice { rect, size }| find(Guide { rect: Some(rect), size: Some(size) });
        let free = find(Guide::default());
        if let Ok(found) = &free
            && let Some(lattice) = snapped(marked, found.lattice)
        {
            match lattice == found.lattice {
                true => return (free, MarkFit::Fits),
                false if let Ok(found) = at(lattice) => return (Ok(found), MarkFit::Fits),
                false => {}
            }
        }
        let Ok(as_marked) = at(marked) else { return (free, MarkFit::GaveWay) };
        let only_size = Guide { rect: None, size: Some(marked.size) };
        let centred = refine::choose(picture, vec![as_marked.clone()], &only_size, self.templates());
        let as_marked = centred.unwrap_or(as_marked);

        let reads = reads_as_tiles(&self.read(picture, &as_marked).board);
        let is_another_grid = || {
            !free.as_ref().is_ok_and(|found| found.lattice.rect.within(marked.rect).is_some())
                && find(Guide { rect: Some(marked.rect), size: None })
                    .is_ok_and(|it| it.lattice.size == marked.size)
        };
        match free {
            _ if reads || is_another_grid() => (Ok(as_marked), MarkFit::Fits),
            Ok(_) => (free, MarkFit::GaveWay),
            Err(_) => (Ok(as_marked), MarkFit::Unconfirmed),
        }
    }
}

/// `marked` on the lines of `grid`, if it is all of that grid, a part of it, or more of it.
fn snapped(marked: Lattice, grid: Lattice) -> Option<Lattice> {
    let cell = grid.cell(Square::new(0, 0));
    if marked.size == grid.size && marked.rect.is_near(grid.rect, 2.0 * SNAP * cell.w.min(cell.h)) {
        return Some(grid);
    }
    let first_line = |from: f32, to: f32, cells: usize, origin: f32, pitch: f32| {
        let [from, to] = [from, to].map(|edge| (edge - origin) / pitch);
        let line = from.round();
        ((from - line).abs().max((to - line - cells as f32).abs()) <= SNAP).then_some(origin + line * pitch)
    };
    let (rows, cols) = (marked.size.rows(), marked.size.cols());
    let rect = Rect {
        x: first_line(marked.rect.x, marked.rect.right(), cols, cell.x, cell.w)?,
        y: first_line(marked.rect.y, marked.rect.bottom(), rows, cell.y, cell.h)?,
        w: cols as f32 * cell.w,
        h: rows as f32 * cell.h,
    };
    let holds = |outer: Rect, inner: Rect| outer.grown(cell.w / 2.0, cell.h / 2.0).contains(inner);
    (holds(rect, grid.rect) || holds(grid.rect, rect)).then_some(Lattice { rect, size: marked.size })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Preset, Size};
    use crate::practice::{Scene, Skin};
    use crate::vision::Templates;

    #[test]
    fn a_mark_snaps_follows_the_frame_and_gives_way_where_it_lies_on_no_grid() {
        let position = Deal::new(Preset::King.rules()).position(1);
        let scene = |width, height| Scene::new(Skin::builtin(), Size::USUAL, width, height);
        let (then, now) = (scene(960, 450), scene(1056, 495));
        let (frame, picture) = (Some(bounds(&then.still(&position))), now.still(&position));
        let [then, now] = [then, now].map(|scene| Rect::from(scene.board_rect()));
        // In cells, from the board's corner.
        let part = |board: Rect, from: f32, side: usize| {
            let (cell, size) = (board.w / 6.0, Size::new(side, side).unwrap());
            let side = side as f32 * cell;
            Lattice { rect: Rect { x: board.x + from * cell, y: board.y, w: side, h: side }, size }
        };
        for templates in [Templates::builtin(), Templates::empty()] {
            let reader = Reader::new(templates, Layout::default());
            for (marked, wanted, fit) in [
                (part(then, 0.3, 6), part(now, 0.0, 6), MarkFit::Fits),
                (part(then, 1.2, 5), part(now, 1.0, 5), MarkFit::Fits),
                (part(then, 1.0, 6), part(now, 0.0, 6), MarkFit::GaveWay),
                (part(then, 6.5, 5), part(now, 0.0, 6), MarkFit::GaveWay),
                (part(then, 40.0, 6), part(now, 0.0, 6), MarkFit::GaveWay),
            ] {
                let (found, stands) = reader.find_marked(&picture, Mark { lattice: marked, frame });
                let found = found.unwrap().lattice;
                assert_eq!((found.size, stands), (wanted.size, fit), "{marked:?}");
                assert!(found.rect.is_near(wanted.rect, 4.0), "{marked:?} gave {found:?}");
            }
        }
    }
}
