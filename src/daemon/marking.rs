//! What a box on the frame would read as the board, the counter or the preview.

use image::RgbImage;

use super::snapshot::Snapshot;
use crate::advisor::{CommandError, learnable};
use crate::config::{BoardMark, Setting};
use crate::game::{Board, Tile};
use crate::lang::{Say, Text, text};
use crate::vision::{Found, Lattice, Layout, Mark, MarkFit, Reader, Rect, Region, bounds};

/// In pixels. No digit and no tile can be read in less.
const SMALLEST_SIDE: f32 = 6.0;

/// A box in the upright frame's pixels.
#[derive(Clone, Copy, Debug)]
pub enum Marked {
    Board(Lattice),
    Counter(Rect),
    Preview(Rect),
}

pub enum MarkReading {
    /// Where it has snapped to, and with tiles that were never taught worked out.
    Board {
        rect: Rect,
        board: Board,
    },
    Counter(u32),
    Preview(Vec<Option<Tile>>),
}

impl Snapshot {
    /// The setting that keeps `marked`.
    pub fn setting_for(&self, marked: Marked) -> Result<Setting, Text> {
        Ok(match marked {
            Marked::Board(lattice) => {
                let (found, fit) = self.find_marked(lattice)?;
                let lattice = if fit == MarkFit::GaveWay { lattice } else { found.lattice };
                let mark = Mark { lattice, frame: Some(bounds(self.marked_picture()?)) };
                Setting::Board(Some(BoardMark { mark, source: self.source.clone() }))
            }
            Marked::Counter(rect) => Setting::Counter(Some(self.beside_the_board(rect)?.0)),
            Marked::Preview(rect) => Setting::Preview(Some(self.beside_the_board(rect)?.0)),
        })
    }

    /// What `marked` reads just now, or why it is of no use.
    pub fn read_marked(&self, marked: Marked) -> Result<MarkReading, Text> {
        let picture = self.marked_picture()?;
        let reader = |layout| Reader::new(self.templates.clone(), layout);
        match marked {
            Marked::Board(lattice) => {
                let (found, fit) = self.find_marked(lattice)?;
                let no_grid = text!(
                    "no grid of tiles fills this box; put its corners on the board’s, and check the rows and columns",
                    "框内不是一片整齐的棋子；请把四角对准沙盘的四角，并核对行数和列数"
                );
                let reader = reader(Layout::default());
                let read = reader.read(picture, &found).board;
                let is_mostly_named = |board: &Board| board.unknown().len() < board.tiles().count();
                let learnt = || learnable(picture, &found, &reader).ok().map(|named| named.reading.board);
                let board = Some(read).filter(is_mostly_named).or_else(learnt).filter(is_mostly_named);
                let board = board.filter(|_| fit != MarkFit::GaveWay).ok_or(no_grid)?;
                Ok(MarkReading::Board { rect: found.lattice.rect, board })
            }
            Marked::Counter(rect) => {
                let (counter, found) = self.beside_the_board(rect)?;
                let layout = Layout { counter, counter_is_marked: true, ..Layout::default() };
                reader(layout).read(picture, found).steps.map(MarkReading::Counter).ok_or(text!(
                    "no number is read in this box; draw it around the digits alone, with a little room",
                    "框内读不到数字；请只框住数字，四周稍留空隙"
                ))
            }
            Marked::Preview(rect) => {
                let (preview, found) = self.beside_the_board(rect)?;
                let layout = Layout { preview, preview_is_marked: true, ..Layout::default() };
                reader(layout).read(picture, found).drops.map(MarkReading::Preview).ok_or(text!(
                    "no known tile is read in this box; draw it closely around the one row or column of tiles",
                    "框内读不到已知的棋子；请紧贴着那一行或一列棋子画框"
                ))
            }
        }
    }

    fn marked_picture(&self) -> Result<&RgbImage, Text> {
        self.picture.as_deref().ok_or_else(|| CommandError::NoBoard.say())
    }

    fn find_marked(&self, lattice: Lattice) -> Result<(Found, MarkFit), Text> {
        let reader = Reader::new(self.templates.clone(), Layout::default());
        let (found, fit) = reader.find_marked(self.marked_picture()?, Mark { lattice, frame: None });
        let too_small = text!(
            "this box is too small for a board, or lies off the picture; draw it around the whole board",
            "这个框太小，或超出了画面；请框住整个沙盘"
        );
        Ok((found.map_err(|_| too_small)?, fit))
    }

    fn beside_the_board(&self, rect: Rect) -> Result<(Region, &Found), Text> {
        let found = &self.view.as_ref().ok_or_else(|| CommandError::NoBoard.say())?.found;
        if rect.w.min(rect.h) < SMALLEST_SIDE {
            return Err(text!(
                "this box is too small to hold anything; draw a larger one",
                "这个框太小了；请画大一些"
            ));
        }
        Ok((Region::of(rect, found.lattice.rect), found))
    }
}
