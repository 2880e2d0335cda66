//! Looking through one source, and keeping track of whether it shows a board.

use std::time::{Duration, Instant};

use super::board::{BoardColours, BoardPlace, FindBoard};
use super::history::{Look, Picture};
use crate::capture::frame::Frame;
use crate::capture::source::Source;

/// A search costs tens of milliseconds, so a changing picture is searched at most this often.
const SEARCH_GAP: Duration = Duration::from_millis(900);

pub struct Viewer {
    source: Box<dyn Source>,
    find: FindBoard,
    /// The present picture; `None` while the source fails.
    pub frame: Option<Frame>,
    /// The board that the last search found, and its colours then.
    found: Option<(BoardPlace, BoardColours)>,
    is_searched: bool,
    next_search: Instant,
    /// What the last search took.
    pub search_time: Duration,
}

impl Viewer {
    pub fn new(source: Box<dyn Source>, find: FindBoard) -> Viewer {
        Viewer {
            source,
            find,
            frame: None,
            found: None,
            is_searched: true,
            next_search: Instant::now(),
            search_time: Duration::ZERO,
        }
    }

    pub fn pace(&self) -> Duration {
        self.source.pace()
    }

    /// While `advisor_sees_board` here, a board that was found is taken to be where it was.
    pub fn look(&mut self, advisor_sees_board: bool) -> Look {
        let at = Instant::now();
        self.source.set_board_in_view(advisor_sees_board || self.found.is_some());
        let outcome = self.source.grab().inspect_err(|_| self.frame = None).map(|frame| {
            let changed = frame.is_some();
            if let Some(frame) = frame {
                let size = frame.image.dimensions();
                if self.frame.replace(frame).is_none_or(|old| old.image.dimensions() != size) {
                    (self.found, self.next_search) = (None, at);
                }
                self.is_searched = false;
            }
            Picture { changed, board: self.board(advisor_sees_board, at) }
        });
        Look { at, took: at.elapsed(), outcome }
    }

    fn board(&mut self, advisor_sees_board: bool, now: Instant) -> Option<BoardColours> {
        let image = &self.frame.as_ref()?.image;
        let colours = self.found.as_ref().map(|(place, _)| BoardColours::of(image, *place));
        let is_unmoved =
            self.found.as_ref().zip(colours.as_ref()).is_some_and(|((_, then), now)| then.agrees_with(now));
        let is_known = self.is_searched || is_unmoved || advisor_sees_board && colours.is_some();
        if is_known || now < self.next_search {
            return colours;
        }
        let start = Instant::now();
        self.found = (self.find)(image).map(|place| (place, BoardColours::of(image, place)));
        (self.is_searched, self.next_search, self.search_time) = (true, now + SEARCH_GAP, start.elapsed());
        self.found.as_ref().map(|(_, colours)| colours.clone())
    }
}
