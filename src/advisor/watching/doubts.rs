//! What the reader is unsure of in the board in view, for the player to see.

use super::tracker::View;
use crate::game::{Cell, Square};
use crate::vision::{Glimpse, Mask};

/// Of a cell's 570 points. Fewer are a spark, or noise.
const NOTICEABLE: usize = 30;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Unread: it would pass for either.
    Between(Cell, Cell),
    /// Unread: part of this shows, and something else.
    Glimpsed(Cell),
    /// Unread: nothing that is known shows.
    Strange,
    /// The picture does not name it, but the rules and the boards before do.
    Inferred,
    /// Named, through something that stays there whatever the tile.
    UnderLastingCover,
    /// Named, through something else.
    UnderCover,
}

/// The gravest first. `lasting` has what is known to stay on each cell.
pub fn doubts(View { reading, .. }: &View, lasting: &[Mask]) -> Vec<(Square, Doubt)> {
    let doubt = |(index, (square, cell)): (usize, (Square, Cell))| {
        let evidence = reading.evidence_at(square);
        let has_lasted = lasting.get(index).is_some_and(|cover| cover.count() >= NOTICEABLE);
        let doubt = match (cell, &evidence.likenesses[..]) {
            (Cell::Hole, _) => return None,
            (Cell::Unknown, [(first, _), (second, _), ..]) if !evidence.claims.is_empty() => {
                Doubt::Between(*first, *second)
            }
            (Cell::Unknown, [(first, _), ..]) if evidence.glimpse == Some(Glimpse::UnderCover) => {
                Doubt::Glimpsed(*first)
            }
            (Cell::Unknown, _) => Doubt::Strange,
            _ if evidence.template.is_none() => Doubt::Inferred,
            _ if evidence.cover.count() < NOTICEABLE => return None,
            _ if has_lasted => Doubt::UnderLastingCover,
            _ => Doubt::UnderCover,
        };
        Some((square, doubt))
    };
    let mut doubts: Vec<_> = reading.board.cells().enumerate().filter_map(doubt).collect();
    doubts.sort_by_key(|&(_, doubt)| doubt);
    doubts
}
