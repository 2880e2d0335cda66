//! A card that is lifted, held over another cell while the other kinds dim, and put back.

use std::time::Duration;

use super::animation::LIFTED;
use super::layout::spot_of;
use super::scene::{Face, Piece};
use crate::game::{Board, Square};

/// The way there, and the way back.
const CARRIED: Duration = Duration::from_millis(300);
const HELD: Duration = Duration::from_millis(1600);

pub struct Hesitation {
    from: Square,
    over: Square,
    left: Duration,
}

impl Hesitation {
    pub fn new(from: Square, over: Square) -> Hesitation {
        Hesitation { from, over, left: HELD + 2 * CARRIED }
    }

    /// Moves on, and returns whether anything is left to show.
    pub fn advance(&mut self, time: Duration) -> bool {
        self.left = self.left.saturating_sub(time);
        !self.left.is_zero()
    }

    pub fn pieces(&self, board: &Board) -> Vec<Piece> {
        let from_home = self.left.min(HELD + 2 * CARRIED - self.left);
        let share = from_home.div_duration_f32(CARRIED).min(1.0);
        let (from, over) = (spot_of(self.from), spot_of(self.over));
        let spot = (from.0 + (over.0 - from.0) * share, from.1 + (over.1 - from.1) * share);
        let mut pieces = Piece::all_on(board, &[self.from]);
        for piece in &mut pieces {
            piece.dimmed = !matches!(piece.face, Face::Card(cell, _) if cell == board[self.from]);
        }
        pieces.push(Piece { spot, scale: LIFTED, ..Piece::on(board, self.from) });
        pieces
    }
}
