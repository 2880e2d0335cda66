//! How long a board must stand before it is believed: the more it takes to explain, the longer.

use std::time::Duration;

use super::case::{Believed, Case};
use super::game::Game;
use crate::game::{Board, Cell, Square, Tier, regions};

/// If no move explains it. In recordings of other games, one in mid-cascade holds still for 0.1 s.
const UNEXPLAINED: Duration = Duration::from_millis(150);
/// If it was also read through covers, or has new pictures.
const UNCLEAR: Duration = Duration::from_millis(450);
/// If it has unknown cells, or the counter or one cell is at odds with the move. A pop-up lasts about as long.
pub(super) const AT_ODDS: Duration = Duration::from_millis(620);
/// If it has more against it than that, or is a board that the game has left behind.
const DOUBTFUL: Duration = Duration::from_millis(1100);
/// If it has what may be the gaps of a cascade, or of a card in the player's hand; or three bare tiles in a line.
const PERHAPS_GAPS: Duration = Duration::from_secs(5);
/// If those gaps lie as a merge leaves them.
pub(super) const NEVER: Duration = Duration::MAX;

impl Case<'_> {
    pub(super) fn wait(
        &self,
        believed: &Believed,
        before: Option<&Game>,
        present: Option<&Game>,
    ) -> Duration {
        let (Believed { follower, observed, .. }, when) =
            (believed, |holds: bool, wait| if holds { wait } else { Duration::ZERO });
        let (facts, reading) = (follower.facts(), &observed.reading);
        let (board, last) = (&facts.setup.board, &facts.last);
        if before.is_some_and(|it| {
            !last.is_a_change
                && !last.is_odd()
                && it.follower.facts().setup.board.unknown().len() >= board.unknown().len()
        }) {
            return Duration::ZERO;
        }
        let (is_a_move, unknown) = (before.is_some() && last.is_traced(), board.unknown());
        // A merge leaves two gaps or more, and with the drops unknown some finished move fits many such boards.
        let is_a_gap = |square: &&Square| {
            let is_new = before.is_some_and(|it| it.is_seen && !it.blank.contains(square));
            is_new && !(is_a_move && !last.is_odd() && matches!(board[**square], Cell::Stone | Cell::Hole))
        };
        let in_gaps: Vec<Square> = observed.blank.iter().filter(is_a_gap).copied().collect();
        let gaps = in_gaps.len();
        let is_foretold = is_a_move && !last.is_odd() && (gaps < 2 || facts.setup.drops.fully_known());
        let is_clear = observed.templates.entries().len() == self.reader.templates().entries().len()
            && reading
                .board
                .cells()
                .all(|(square, cell)| cell == Cell::Hole || reading.evidence_at(square).is_clear());
        let has_gone_back = match before {
            Some(_) => follower.has_gone_back(),
            None => present.is_some_and(|it| it.is_seen && !it.is_over() && it.follower.has_shown(board)),
        };
        // The rules can fill in a cell or two of almost any picture of a move under way.
        let is_newly_unread = |square: Square| {
            let cell = board.size().index(square);
            let then = before.map(|it| &it.follower.log().last_rest().cells[cell]);
            then.is_some_and(|it| !it.pictures().is_empty() && *it != observed.observation.rest.cells[cell])
        };
        let is_filled_in = self.rest.is_a_glimpse && reading.board.unknown().into_iter().any(is_newly_unread);
        let is_bare = |square: &Square| reading.evidence_at(*square).is_clear();
        let holds_a_match = regions(&reading.board).iter().any(|it| it.squares.iter().all(is_bare));
        let is_restless = unknown.iter().any(|square| self.screen.restless.contains(square));
        [
            when(!is_a_move && present.is_some(), UNEXPLAINED),
            when(!is_a_move && !is_clear, UNCLEAR),
            when(
                gaps > 0 || !unknown.is_empty() || (last.is_odd() && (is_a_move || !last.is_a_change)),
                AT_ODDS,
            ),
            when(
                has_gone_back
                    || is_filled_in
                    || (is_a_move && last.is_very_odd())
                    || (!unknown.is_empty() && (is_restless || !is_a_move)),
                DOUBTFUL,
            ),
            when((gaps > 0 && !is_foretold) || holds_a_match, PERHAPS_GAPS),
            when(!is_foretold && are_left_by_a_merge(&in_gaps, &reading.board), NEVER),
        ]
        .into_iter()
        .fold(Duration::ZERO, Duration::max)
    }
}

/// Whether every gap is in a line of three with another, and with a third or a merged tile.
fn are_left_by_a_merge(gaps: &[Square], board: &Board) -> bool {
    let is_merged =
        |square: &Square| board.get(*square).and_then(Cell::tile).is_some_and(|it| it.tier > Tier::White);
    let is_in_a_line = |gap: &Square| {
        Square::LINES.into_iter().any(|(down, right)| {
            let along: Vec<Square> = (-2..=2).filter_map(|n| gap.step((n * down, n * right))).collect();
            along.windows(3).any(|line| {
                let empty = line.iter().filter(|it| gaps.contains(it)).count();
                line.contains(gap) && (empty == 3 || (empty == 2 && line.iter().any(is_merged)))
            })
        })
    };
    !gaps.is_empty() && gaps.iter().all(is_in_a_line)
}
