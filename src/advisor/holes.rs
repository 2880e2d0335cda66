//! Which cells of a reading are holes and stones, by what the game so far says.

use super::explanation;
use super::game::Game;
use super::rest::observation;
use crate::game::{Board, Cell, Square};
use crate::vision::Reading;

/// A card in the hand, or in mid-fall, leaves scenery behind, which the finder takes for a hole, or the
/// matcher for a stone. And a game without a refill makes holes that the finder has not seen.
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
    let mut lost: Vec<Square> = last.size().squares().filter(is_lost).collect();
    lost.extend(doubtful_stones(reading, last));
    if !lost.is_empty() && explanation::as_named(game, &observation(reading)).is_some() {
        for square in lost {
            reading.board.put(square, Cell::Unknown, 0);
            reading.evidence[last.size().index(square)].glimpse = None;
        }
    }
}

/// The stones that `last` lacked, unless they show clearly on a whole board, as a boss's do.
fn doubtful_stones(reading: &Reading, last: &Board) -> Vec<Square> {
    let stones = |board: &Board| board.cells().filter(|&(_, cell)| cell == Cell::Stone).count();
    if stones(&reading.board) <= stones(last) {
        return Vec::new();
    }
    let is_whole = reading.board.unknown().is_empty();
    let is_doubtful = |&square: &Square| {
        reading.board[square] == Cell::Stone && !(is_whole && reading.evidence_at(square).is_clear())
    };
    last.tiles().map(|(square, _)| square).filter(is_doubtful).collect()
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
