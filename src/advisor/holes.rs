//! Which cells of a reading are holes, by what the game so far says.

use super::explanation;
use super::game::Game;
use super::rest::observation;
use crate::game::{Cell, Square};
use crate::vision::Reading;

/// A card in the hand, or in mid-fall, leaves scenery behind, which the finder takes for a hole. And a
/// game without a refill makes holes that the finder has not seen.
pub fn correct(reading: &mut Reading, game: Option<&Game>) {
    let Some(game) = game else { return };
    if let Some(emptied) = with_emptied_cells(reading, game) {
        return *reading = emptied;
    }
    let last = &game.follower.observation().board;
    if !game.is_seen || last.size() != reading.board.size() {
        return;
    }
    let is_lost = |&square: &Square| reading.board[square] == Cell::Hole && last[square] != Cell::Hole;
    let lost: Vec<Square> = last.size().squares().filter(is_lost).collect();
    if !lost.is_empty() && explanation::as_named(game, &observation(reading)).is_some() {
        lost.into_iter().for_each(|square| reading.board.put(square, Cell::Unknown, 0));
    }
}

/// In a game without a refill, `reading` with holes for the unread cells on top of each column, if
/// that is the last board or a move's result.
fn with_emptied_cells(reading: &Reading, game: &Game) -> Option<Reading> {
    if game.follower.theory().rules.refill {
        return None;
    }
    let (mut emptied, size) = (reading.clone(), reading.board.size());
    for col in 0..size.cols() {
        let downward = (0..size.rows()).map(|row| Square::new(row, col));
        for square in downward.take_while(|&square| reading.board[square].tile().is_none()) {
            if reading.board[square] == Cell::Unknown {
                emptied.board.put(square, Cell::Hole, 0);
            }
        }
    }
    let seen = observation(&emptied);
    let is_a_move = || explanation::as_named(game, &seen).is_some_and(|next| !next.followed.turns.is_empty());
    (seen.board.same_cells(&game.follower.observation().board) || is_a_move()).then_some(emptied)
}
