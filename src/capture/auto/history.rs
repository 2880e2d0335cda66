//! What has been seen through one way.

use std::time::{Duration, Instant};

use super::board::{BoardColours, MoveDetector};
use crate::capture::error::CaptureError;
use crate::capture::ways::{Speed, Way};

/// A picture that has not changed for this long is standing still. Emulators in the background drop to
/// a few frames a second, not fewer.
pub const STILL: Duration = Duration::from_millis(600);
/// How far one way's picture may lag behind another's. scrcpy, the latest, claims 35–70 ms.
const LAG: Duration = Duration::from_millis(200);
/// A look that ended longer ago than this says nothing of the present: a little over adb's timeout.
const FRESH: Duration = Duration::from_secs(4);
/// Pixels that go on changing for this long around a resting board are scenery, which never stops by itself.
/// A move's last sparks fade sooner.
const SCENERY: Duration = Duration::from_millis(1500);
/// Looks for the [`MoveDetector`] are this far apart at least, so that an effect has moved on between them.
const MOVE_LOOK_GAP: Duration = Duration::from_millis(300);

// How long a way is given before adb is run in its place. These weigh the player's wait against the
// harm of starting adb needlessly; no real emulator has been timed for them.
/// A game fades through black between its screens.
const BLACK_GRACE: Duration = Duration::from_millis(400);
/// For a way that has never shown a board: if its picture stands still, and if it moves as a menu does.
const UNPROVEN_STILL_GRACE: Duration = Duration::from_secs(3);
const UNPROVEN_MOVING_GRACE: Duration = Duration::from_secs(20);
/// For one that has, if not a pixel changes: longer than a player thinks about a move.
const PROVEN_STILL_GRACE: Duration = Duration::from_secs(30);

/// What one grab through a way came to.
#[derive(Clone, Debug)]
pub struct Look {
    /// When the grab began.
    pub at: Instant,
    /// With the search for a board, which on a busy machine can be long.
    pub took: Duration,
    pub outcome: Result<Picture, CaptureError>,
}

#[derive(Clone, Debug)]
pub struct Picture {
    /// Whether any pixel differs from the last look's.
    pub changed: bool,
    pub board: Option<BoardColours>,
}

pub struct History {
    pub way: Way,
    /// False once it is no longer listed.
    pub is_listed: bool,
    first_look: Option<Instant>,
    last_look: Option<Instant>,
    fresh_until: Instant,
    /// The last look's error, and when the errors began.
    error: Option<(CaptureError, Instant)>,
    /// When a pixel last changed, and since when they have changed with no pause and no move.
    changed: Instant,
    moving_since: Instant,
    has_scenery: bool,
    /// In the last picture.
    board: Option<BoardColours>,
    /// The last board that it showed, and when.
    pub last_board: Option<(BoardColours, Instant)>,
    /// When the board became what it is, and whether an earlier board was seen to end then.
    board_since: (Instant, bool),
    moves: MoveDetector,
    next_move_look: Instant,
    pub played: Option<Instant>,
    /// Set by the chooser, and cleared here when the board changes.
    pub is_stale: bool,
}

impl History {
    pub fn new(way: Way, now: Instant) -> History {
        History {
            way,
            is_listed: true,
            first_look: None,
            last_look: None,
            fresh_until: now,
            error: None,
            changed: now,
            moving_since: now,
            has_scenery: false,
            board: None,
            last_board: None,
            board_since: (now, false),
            moves: MoveDetector::default(),
            next_move_look: now,
            played: None,
            is_stale: false,
        }
    }

    pub fn record(&mut self, Look { at, took, outcome }: Look) {
        self.first_look.get_or_insert(at);
        (self.last_look, self.fresh_until) = (Some(at), at + took + FRESH);
        let Picture { changed, board } = match outcome {
            Ok(picture) => picture,
            Err(error) => {
                self.error = Some((error, self.error.take().map_or(at, |(_, since)| since)));
                return;
            }
        };
        self.error = None;
        let is_same = match (&self.board, &board) {
            (Some(old), Some(new)) => old.agrees_with(new),
            (old, new) => old == new,
        };
        if !is_same {
            self.board_since = (at, self.last_board.is_some());
            self.is_stale = false;
        }
        if changed {
            let has_paused = at >= self.changed + STILL;
            if has_paused || !is_same || board.is_none() {
                self.moving_since = at;
            }
            self.has_scenery = self.has_scenery && !has_paused || at >= self.moving_since + SCENERY;
            self.changed = at;
        }
        if let Some(board) = &board {
            if at >= self.next_move_look {
                self.next_move_look = at + MOVE_LOOK_GAP;
                self.played = self.moves.sees_move(board).then_some(at).or(self.played);
            }
            self.last_board = Some((board.clone(), at));
        }
        self.board = board;
    }

    pub fn is_adb(&self) -> bool {
        self.way.route.speed() == Speed::Adb
    }

    /// Whether it has ever shown a board.
    pub fn is_proven(&self) -> bool {
        self.last_board.is_some()
    }

    pub fn is_untried(&self) -> bool {
        self.last_look.is_none()
    }

    /// Why its frames are of no use.
    pub fn failure(&self) -> Option<CaptureError> {
        let error = self.error.as_ref().map(|(error, _)| error.clone());
        error.or(self.is_stale.then_some(CaptureError::Stale))
    }

    pub fn gives_pictures(&self, now: Instant) -> bool {
        self.is_listed && self.failure().is_none() && !self.is_untried() && !self.is_out_of_date(now)
    }

    pub fn is_out_of_date(&self, now: Instant) -> bool {
        self.error.is_none() && !self.is_untried() && now >= self.fresh_until
    }

    pub fn shows_board(&self, now: Instant) -> bool {
        self.gives_pictures(now) && self.board.is_some()
    }

    /// Whether the last boards of the two ways are the same.
    pub fn agrees_with(&self, other: &History) -> bool {
        self.last_board
            .as_ref()
            .zip(other.last_board.as_ref())
            .is_some_and(|((a, _), (b, _))| a.agrees_with(b))
    }

    /// For how long it has been seen not to change.
    pub fn still_for(&self) -> Duration {
        self.last_look.map_or(Duration::ZERO, |at| at.saturating_duration_since(self.changed))
    }

    /// Whether it is worth waiting on, rather than running adb.
    pub fn is_trusted(&self, now: Instant) -> bool {
        let Some(first_look) = self.first_look else { return true };
        if let Some((error, since)) = &self.error {
            return *error == CaptureError::Black && now < *since + BLACK_GRACE;
        }
        let grace = match (self.has_scenery, self.is_proven()) {
            (true, _) => STILL,
            (false, true) => PROVEN_STILL_GRACE,
            (false, false) => UNPROVEN_STILL_GRACE,
        };
        let has_had_its_chance = !self.is_proven() && now >= first_look + UNPROVEN_MOVING_GRACE;
        self.is_listed && !self.is_stale && self.still_for() < grace && !has_had_its_chance
    }

    /// Whether this way has stood still on a board that `witness`, a way to the same instance, has seen end.
    pub fn is_behind(&self, witness: &History) -> bool {
        let (Some(board), Some(looked), Some(witnessed)) = (&self.board, self.last_look, witness.last_look)
        else {
            return false;
        };
        let (since, saw_one_end) = witness.board_since;
        // adb takes each screenshot anew, so its board is the present one. Any other witness may itself
        // be the stale one, unless it has been seen to change.
        let is_newer = saw_one_end && since > self.changed + LAG
            || witness.is_adb() && witness.board.is_some() && witnessed > self.changed + LAG;
        !self.is_adb()
            && is_newer
            && self.still_for() >= STILL
            && looked >= since + LAG
            && witness.board.as_ref().is_none_or(|other| !other.agrees_with(board))
    }
}
