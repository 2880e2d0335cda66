//! Keeping the board in view from frame to frame, and telling when it has come to rest.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::locator::{Locator, same_place};
use crate::follow::Observation;
use crate::game::regions;
use crate::vision::{FindError, Found, Look, Reader, Reading, Rect};

/// How long a clean reading must hold: three frames of a game at 60 a second.
const REST: Duration = Duration::from_millis(45);
/// How long cells must stay unread, and look the same, before they are more than an animation.
/// A board in mid-cascade holds still for about a third of this.
const DOUBT: Duration = Duration::from_millis(300);
/// Searching a frame takes some 100 ms, so with no board in view it is done at most this often.
const SEARCH_GAP: Duration = Duration::from_millis(400);
/// A board that is still unread after this long is looked for anew, moving or not.
const LONGEST_ANIMATION: Duration = Duration::from_secs(3);

/// What a frame that has stood long enough comes to.
pub enum Settled {
    NoBoard(FindError),
    /// Read whole, with no match on it.
    Clean,
    Doubtful,
}

pub struct BoardTracker {
    pub reader: Reader,
    locator: Locator,
    frame: Option<Arc<RgbImage>>,
    /// Whether the frame is a screenshot, which need not stand to be judged.
    still: bool,
    view: Result<View, FindError>,
    /// When the reading last changed, and the frame of that moment.
    anchor: (Duration, Option<Arc<RgbImage>>),
    /// Whether the present reading has been reported as settled.
    reported: bool,
    /// When the board was last looked for, or last read whole.
    checked: Duration,
    /// Whether the picture is the one that was last searched.
    searched: bool,
}

/// A board in the present frame.
#[derive(Clone, Debug)]
pub struct View {
    pub found: Found,
    pub reading: Reading,
}

impl View {
    fn of(reader: &Reader, image: &RgbImage, found: Found) -> View {
        View { reading: tracing::debug_span!("read").in_scope(|| reader.read(image, &found)), found }
    }

    pub(super) fn observation(&self) -> Observation {
        Observation {
            board: self.reading.board.clone(),
            counter: self.reading.steps,
            preview: self.reading.drops.clone().unwrap_or_default(),
        }
    }

    fn is_clean(&self) -> bool {
        self.reading.unread().is_none() && regions(&self.reading.board).is_empty()
    }
}

impl BoardTracker {
    pub fn new(reader: Reader) -> BoardTracker {
        BoardTracker {
            reader,
            locator: Locator::default(),
            frame: None,
            still: false,
            view: Err(FindError::NoBoard),
            anchor: (Duration::ZERO, None),
            reported: true,
            checked: Duration::ZERO,
            searched: true,
        }
    }

    pub fn frame(&self) -> Option<&Arc<RgbImage>> {
        self.frame.as_ref()
    }

    pub fn view(&self) -> Option<&View> {
        self.view.as_ref().ok()
    }

    pub fn is_still(&self) -> bool {
        self.still
    }

    /// The time of the earliest frame that the present reading rests on.
    pub fn evidence_since(&self, now: Duration) -> Duration {
        if self.view().is_some_and(View::is_clean) { now } else { now.saturating_sub(DOUBT) }
    }

    /// Forgets the frame, for when the source is lost.
    pub fn close(&mut self) {
        if self.frame.is_some() {
            *self = BoardTracker::new(self.reader.clone());
        }
    }

    /// Takes a new frame, and returns whether it reads differently. A `still` has nothing to do with
    /// the frame before it.
    pub fn take(&mut self, frame: Arc<RgbImage>, still: bool, now: Duration) -> bool {
        self.still = still;
        let last = self
            .frame
            .replace(frame.clone())
            .filter(|last| !still && last.dimensions() == frame.dimensions());
        let Some(last) = last else {
            self.reread(true, now);
            return true;
        };
        let Ok(view) = &mut self.view else {
            self.searched = false;
            return false;
        };
        let (board, layout) = (view.found.lattice.rect, self.reader.layout());
        let watched = [board, layout.counter.beside(board), layout.preview.beside(board)];
        if watched.iter().all(|&rect| same_pixels(&last, &frame, rect)) {
            return false;
        }
        self.searched = false;
        let before = std::mem::replace(view, View::of(&self.reader, &frame, view.found.clone()));
        let changed = !before.observation().reads_as(&view.observation());
        if changed {
            self.restart(now);
        }
        changed
    }

    /// Reads the present frame again, after the templates or the layout changed.
    pub fn reread(&mut self, search_anew: bool, now: Duration) {
        match (&self.frame, &mut self.view) {
            (Some(frame), Ok(view)) if !search_anew => {
                *view = View::of(&self.reader, frame, view.found.clone())
            }
            _ => {
                (self.view, self.searched) = (Err(FindError::NoBoard), false);
                if search_anew {
                    self.locator.expect(None);
                }
                self.search(now);
            }
        }
        self.restart(now);
    }

    /// Says whether the board in view is that of a game in progress.
    pub fn believe(&mut self, in_progress: bool) {
        let game = self.view().filter(|_| in_progress).map(|view| (view.found.clone(), view.reading.steps));
        self.locator.expect(game);
    }

    fn restart(&mut self, now: Duration) {
        self.anchor = (now, self.frame.clone());
        self.reported = false;
    }

    /// Says once what the frame comes to, when it has stood long enough.
    pub fn settle(&mut self, now: Duration) -> Option<Settled> {
        let frame = self.frame.clone()?;
        let (still, age) = (self.still, now.saturating_sub(self.anchor.0));
        let stood = |time| still || age >= time;
        match &self.view {
            Err(_) => {
                if now >= self.checked + SEARCH_GAP && self.search(now) {
                    return None;
                }
            }
            Ok(view) if view.is_clean() => {
                self.checked = now;
                if !stood(REST) {
                    return None;
                }
            }
            Ok(_) if !stood(DOUBT) => {
                if now >= self.checked + LONGEST_ANIMATION {
                    self.search(now);
                }
                return None;
            }
            Ok(view) => {
                let steady = self.anchor.1.as_ref().is_none_or(|then| same_unread(view, then, &frame));
                self.anchor = (now, Some(frame));
                self.reported &= steady;
                if !steady || (!self.reported && self.search(now)) {
                    return None;
                }
            }
        }
        if std::mem::replace(&mut self.reported, true) {
            return None;
        }
        Some(match &self.view {
            Ok(view) if view.is_clean() => Settled::Clean,
            Ok(_) => Settled::Doubtful,
            Err(error) => Settled::NoBoard(error.clone()),
        })
    }

    /// Looks for the board in a picture not yet searched, and returns whether that changed the view.
    pub fn search(&mut self, now: Duration) -> bool {
        self.checked = now;
        let Some(frame) = self.frame.clone().filter(|_| !std::mem::replace(&mut self.searched, true)) else {
            return false;
        };
        let found = self.locator.find(&self.reader, &frame);
        let keep = match (&self.view, &found) {
            (Ok(old), Ok(new)) => {
                same_place(&new.lattice, &old.found.lattice) && new.holes == old.found.holes
            }
            // The finder needs more of a board than the reader does.
            (Ok(old), Err(_)) => old.reading.board.unknown().len() * 2 < old.found.lattice.size.area(),
            (Err(old), Err(new)) => old == new,
            (Err(_), Ok(_)) => false,
        };
        if !keep {
            self.view = found.map(|found| View::of(&self.reader, &frame, found));
            self.restart(now);
        }
        !keep
    }
}

fn same_pixels(a: &RgbImage, b: &RgbImage, rect: Rect) -> bool {
    let span = |from: f32, length: f32, limit: u32| {
        (from as usize).min(limit as usize)..((from + length) as usize).min(limit as usize)
    };
    let (columns, stride) = (span(rect.x, rect.w, a.width()), 3 * a.width() as usize);
    span(rect.y, rect.h, a.height()).all(|row| {
        let bytes = row * stride + 3 * columns.start..row * stride + 3 * columns.end;
        a.as_raw()[bytes.clone()] == b.as_raw()[bytes]
    })
}

fn same_unread(view: &View, then: &RgbImage, now: &RgbImage) -> bool {
    view.reading.board.unknown().into_iter().all(|square| {
        let cell = view.found.lattice.cell(square);
        same_pixels(then, now, cell) || Look::cut(then, cell).same_tile(&Look::cut(now, cell))
    })
}
