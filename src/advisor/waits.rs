//! How long a board must have stood to be believed. The less it is borne out, the longer.

use std::time::Duration;

use super::explanation::Explanation;
use super::game::Game;
use super::rest::Rest;
use crate::game::{Cell, Square};
use crate::vision::Reading;

/// If no move explains it. In recordings of other games, one in mid-cascade holds still for 0.1 s.
const UNEXPLAINED: Duration = Duration::from_millis(150);
/// If it was also read through covers, or has new looks.
pub const UNEXPLAINED_AND_UNCLEAR: Duration = Duration::from_millis(450);
/// If the counter and the board disagree on whether a move was made. One of them may be late.
pub const COUNTER_AT_ODDS: Duration = Duration::from_millis(600);
/// If it has unknown cells. Pop-ups over settled tiles last about as long.
const PARTIAL: Duration = Duration::from_millis(650);
/// If those are still in motion, or no move explains it.
const PARTIAL_AND_UNEXPLAINED: Duration = Duration::from_millis(1100);
/// If they also show no card, so that they may be the gaps of a cascade too long to retrace.
const PERHAPS_GAPS: Duration = Duration::from_secs(5);

/// What speaks for a board, and against it.
pub struct Grounds<'a> {
    pub game: Option<&'a Game>,
    pub explanation: &'a Explanation,
    pub rest: &'a Rest,
    pub reading: &'a Reading,
    /// The cells that neither the pixels nor the rules name.
    pub unknown: &'a [Square],
    /// Whether an unread cell shows no card.
    pub has_blank_cells: bool,
    /// How many unread cells did not look so on the last board.
    pub newly_unread: usize,
    pub has_new_looks: bool,
}

impl Grounds<'_> {
    pub fn wait(&self) -> Duration {
        let explanation = self.explanation;
        let when = |holds: bool, wait: Duration| if holds { wait } else { Duration::ZERO };
        let is_odd = explanation.has_tile_from_nowhere() || explanation.has_odd_drops();
        let by_cells = if explanation.is_a_move() { self.after_a_move() } else { self.unexplained() };
        by_cells
            .max(when(explanation.counter_is_late(), COUNTER_AT_ODDS))
            .max(when(is_odd, PARTIAL_AND_UNEXPLAINED))
    }

    fn after_a_move(&self) -> Duration {
        if self.has_blank_cells && self.may_be_mid_cascade() {
            PERHAPS_GAPS
        } else if self.unknown.iter().any(|square| !self.rest.steady.contains(square)) {
            PARTIAL_AND_UNEXPLAINED
        } else if self.has_blank_cells || !self.unknown.is_empty() {
            PARTIAL
        } else {
            Duration::ZERO
        }
    }

    fn unexplained(&self) -> Duration {
        let is_clear =
            |(at, cell): (Square, Cell)| cell == Cell::Hole || self.reading.evidence_at(at).is_clear();
        let goes_on = self.game.is_some_and(|game| game.is_seen) && self.explanation.transition.is_some();
        if !self.unknown.is_empty() {
            if goes_on && self.has_blank_cells { PERHAPS_GAPS } else { PARTIAL_AND_UNEXPLAINED }
        } else if self.has_new_looks || !self.reading.board.cells().all(is_clear) {
            UNEXPLAINED_AND_UNCLEAR
        } else {
            self.game.map_or(Duration::ZERO, |_| UNEXPLAINED)
        }
    }

    /// With the drops unknown, some finished move fits most boards that have gaps in them. But a merge
    /// leaves two gaps or more, and the counter may not have moved yet.
    fn may_be_mid_cascade(&self) -> bool {
        let knows_drops = self.game.is_some_and(|game| game.follower.drops().fully_known());
        !(knows_drops && self.explanation.is_plain_move())
            && (self.explanation.counter_is_late() || self.newly_unread >= 2)
    }
}
