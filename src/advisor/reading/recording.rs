//! The boards at rest in a recording of any game. It uses no rules, so a board may hold a match.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::observe::Screen;
use super::screenshots::{Named, has_guesses, name_screen};
use crate::advisor::watching::{BoardTracker, Rest, Settled};
use crate::game::{Cell, Square};
use crate::vision::{FindError, Reader, Templates, Upright};

/// In recordings of other games a rest lasts half a second or more, and a board in mid-cascade holds still
/// for a tenth.
const SHORTEST_REST: Duration = Duration::from_millis(280);
/// The gaps of a merge are not held for this long.
const LONGEST_GAPS: Duration = Duration::from_secs(2);
/// A frame that stands is looked at this often, for as long as that can tell anything new.
const LOOKS: (Duration, u32) = (Duration::from_millis(40), 100);

pub struct RecordedRest {
    pub at: Duration,
    /// A frame of it, or the median of several.
    pub upright: Upright,
    pub named: Named,
}

pub struct Rests {
    tracker: BoardTracker,
    taught: Templates,
    /// Whether the unknown tiles of a partly known board are guessed.
    completes: bool,
    now: Duration,
    rests: Vec<RecordedRest>,
    failure: Option<FindError>,
}

impl Rests {
    pub fn new(reader: Reader, completes: bool) -> Rests {
        let (taught, tracker) = (reader.templates().clone(), BoardTracker::new(reader));
        Rests { tracker, taught, completes, now: Duration::ZERO, rests: Vec::new(), failure: None }
    }

    /// Takes the frame that appears `at` this time, and gives the rests that are now over.
    pub fn push(&mut self, at: Duration, picture: RgbImage) -> Vec<RecordedRest> {
        self.stand_until(at);
        self.now = at;
        self.tracker.take(Arc::new(picture), false, true, at);
        self.look();
        self.rests.drain(..self.rests.len().saturating_sub(1)).collect()
    }

    /// The last rests, or why there was none in the whole recording: the finder's reason, if it had one.
    pub fn finish(mut self) -> Result<Vec<RecordedRest>, Option<FindError>> {
        // The last frame stands for ever, unless the recording was stopped in mid-move.
        let is_in_motion = self.tracker.view().is_some_and(|view| view.reading.unread().is_some());
        if !is_in_motion || self.rests.is_empty() {
            self.stand_until(self.now + LONGEST_GAPS + 2 * SHORTEST_REST);
        }
        if self.rests.is_empty() { Err(self.failure) } else { Ok(self.rests) }
    }

    fn stand_until(&mut self, end: Duration) {
        let start = self.now;
        for now in (1..=LOOKS.1).map(|look| start + LOOKS.0 * look).take_while(|&now| now < end) {
            self.now = now;
            self.look();
        }
    }

    fn look(&mut self) {
        self.tracker.catch_up(self.now);
        match self.tracker.settle(self.now) {
            Some(Settled::NoBoard(error)) => self.failure = Some(error),
            Some(Settled::Rest(rest)) if rest.stood < SHORTEST_REST => {
                self.tracker.settle_again(SHORTEST_REST)
            }
            Some(Settled::Rest(rest)) => self.take(&rest),
            None => {}
        }
    }

    fn take(&mut self, rest: &Rest) {
        let (Some(view), reader) = (self.tracker.view(), &self.tracker.reader) else { return };
        let screen =
            Screen { picture: &rest.picture, found: &view.found, covers: &[], restless: &rest.restless() };
        let has_guessed = reader.templates().entries().len() > self.taught.entries().len();
        let may_guess = self.completes || has_guessed || rest.reading.board.tiles().next().is_none();
        let named = name_screen(screen, reader, &rest.reading, may_guess);
        let (board, last) = (&named.reading.board, self.rests.last().map(|it| &it.named.reading.board));
        let is_gap = |&square: &Square| {
            last.and_then(|last| last.get(square)?.tile()).is_some() && board[square].tile().is_none()
        };
        self.failure = None;
        if board.tiles().count() <= board.unknown().len() {
            return;
        } else if named.blank.iter().any(is_gap) && rest.stood < LONGEST_GAPS {
            return self.tracker.settle_again(LONGEST_GAPS);
        }
        // A move that was taken back, or a pop-up that has gone, leaves the same rest.
        let agrees = |(square, cell): (Square, Cell)| {
            last.and_then(|last| last.get(square))
                .is_some_and(|it| it == cell || [it, cell].contains(&Cell::Unknown))
        };
        let is_same = board.cells().all(agrees);
        if is_same && last.is_some_and(|last| last.unknown().len() <= board.unknown().len()) {
            return;
        }
        let (found, framing) = (view.found.clone(), self.tracker.framing());
        let at = self.rests.pop_if(|_| is_same).map_or(self.now - rest.stood, |earlier| earlier.at);
        *self.tracker.reader.templates_mut() = named.templates.clone();
        self.tracker.relearn(self.now);
        self.tracker.show(named.reading.clone(), false);
        self.tracker.believe(true);
        let upright = Upright { picture: RgbImage::clone(&rest.picture), found, framing };
        self.rests.push(RecordedRest {
            at,
            upright,
            named: Named { guessed: has_guesses(&named, &self.taught), ..named },
        });
    }
}
