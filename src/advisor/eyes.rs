//! Keeping the board in view from frame to frame, and telling when it has come to rest.

use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::capture::Frame;
use crate::follow::Observation;
use crate::game::regions;
use crate::vision::{FindError, Found, Lattice, Look, Reader, Reading, Rect};

/// How long a clean reading must hold. Scenery never rests, so the pixels need not.
const REST: Duration = Duration::from_millis(45);
/// How long cells must stay unread, and look the same, before they are more than an animation.
const DOUBT: Duration = Duration::from_millis(300);
/// Searching a frame is dear, so with no board in view it is done at most this often.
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

pub struct Eyes {
    pub reader: Reader,
    frame: Option<Arc<Frame>>,
    view: Result<View, FindError>,
    /// When the reading last changed, and the frame of that moment.
    anchor: (Instant, Option<Arc<Frame>>),
    /// Whether the present reading has been reported as settled.
    reported: bool,
    /// When the board was last looked for, or last read whole.
    checked: Instant,
    /// Whether the picture is the one that was last searched.
    searched: bool,
    /// Where the game in progress was last seen, and its counter then.
    believed: Option<(Found, Option<u32>)>,
}

/// A board in the present frame.
pub struct View {
    pub found: Found,
    pub reading: Reading,
}

impl View {
    pub fn observation(&self) -> Observation {
        Observation::of(&self.reading)
    }

    fn is_clean(&self) -> bool {
        self.reading.unread().is_none() && regions(&self.reading.board).is_empty()
    }
}

impl Eyes {
    pub fn new(reader: Reader, now: Instant) -> Eyes {
        Eyes {
            reader,
            frame: None,
            view: Err(FindError::NoBoard),
            anchor: (now, None),
            reported: true,
            checked: now,
            searched: true,
            believed: None,
        }
    }

    pub fn frame(&self) -> Option<&Arc<Frame>> {
        self.frame.as_ref()
    }

    pub fn view(&self) -> Option<&View> {
        self.view.as_ref().ok()
    }

    /// Forgets the frame, for when the source is lost.
    pub fn close(&mut self, now: Instant) {
        *self = Eyes::new(self.reader.clone(), now);
    }

    /// Takes a new frame, and returns whether it reads differently. A `still` has nothing to do with
    /// the frame before it.
    pub fn take(&mut self, frame: Frame, still: bool, now: Instant) -> bool {
        let frame = Arc::new(frame);
        let last = self
            .frame
            .replace(frame.clone())
            .filter(|last| !still && last.image.dimensions() == frame.image.dimensions());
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
        if watched.iter().all(|&rect| same_pixels(&last.image, &frame.image, rect)) {
            return false;
        }
        self.searched = false;
        let reading = self.reader.read(&frame.image, &view.found);
        let before = std::mem::replace(&mut view.reading, reading);
        let changed = !Observation::of(&before).reads_as(&view.observation());
        if changed {
            self.restart(now);
        }
        changed
    }

    /// Reads the present frame again, after the templates or the layout changed.
    pub fn reread(&mut self, search_anew: bool, now: Instant) {
        match (&self.frame, &mut self.view) {
            (Some(frame), Ok(view)) if !search_anew => {
                view.reading = self.reader.read(&frame.image, &view.found)
            }
            _ => {
                (self.view, self.searched) = (Err(FindError::NoBoard), false);
                self.believed.take_if(|_| search_anew);
                self.search(now);
            }
        }
        self.restart(now);
    }

    /// Says whether the board in view is that of a game in progress.
    pub fn believe(&mut self, in_progress: bool) {
        self.believed =
            self.view().filter(|_| in_progress).map(|view| (view.found.clone(), view.reading.steps));
    }

    fn restart(&mut self, now: Instant) {
        self.anchor = (now, self.frame.clone());
        self.reported = false;
    }

    /// Says once what the frame comes to, when it has stood long enough. A `still` need not stand.
    pub fn settle(&mut self, still: bool, now: Instant) -> Option<Settled> {
        let frame = self.frame.clone()?;
        let age = now - self.anchor.0;
        let stood = |time| still || age >= time;
        match &self.view {
            Err(_) => {
                if now - self.checked >= SEARCH_GAP && self.search(now) {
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
                if now - self.checked >= LONGEST_ANIMATION {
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

    /// Looks for the board in a picture not yet searched, and returns whether it is somewhere else now.
    pub fn search(&mut self, now: Instant) -> bool {
        self.checked = now;
        let Some(frame) = self.frame.clone().filter(|_| !std::mem::replace(&mut self.searched, true)) else {
            return false;
        };
        let found = self.reader.find(&frame.image).map(|found| self.uncut(found, &frame.image));
        if let Ok(old) = &self.view {
            let keep = match &found {
                Ok(new) => same_place(&new.lattice, &old.found.lattice) && new.holes == old.found.holes,
                Err(_) => old.reading.board.unknown().len() * 2 < old.found.lattice.size.area(),
            };
            if keep {
                return false;
            }
        } else if found.is_err() {
            return false;
        }
        self.view = found.map(|found| View { reading: self.reader.read(&frame.image, &found), found });
        self.restart(now);
        true
    }

    /// What a dialog leaves uncovered is a smaller grid, and must not pass for the board.
    /// Only a counter that has gone up says that it is a new game's.
    fn uncut(&self, found: Found, image: &RgbImage) -> Found {
        match &self.believed {
            Some((whole, steps)) if is_part_of(&found.lattice, &whole.lattice) => {
                let is_new_game = steps.is_some() && self.reader.read(image, whole).steps > *steps;
                if is_new_game { found } else { whole.clone() }
            }
            _ => found,
        }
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

fn same_unread(view: &View, then: &Frame, now: &Frame) -> bool {
    view.reading.board.unknown().into_iter().all(|square| {
        let cell = view.found.lattice.cell(square);
        same_pixels(&then.image, &now.image, cell)
            || Look::cut(&then.image, cell).same_tile(&Look::cut(&now.image, cell))
    })
}

fn same_place(a: &Lattice, b: &Lattice) -> bool {
    const SLACK_IN_CELLS: f32 = 0.04;
    let slack = SLACK_IN_CELLS * a.rect.w / a.size.cols() as f32;
    let edges = |rect: Rect| [rect.x, rect.y, rect.x + rect.w, rect.y + rect.h];
    a.size == b.size && edges(a.rect).into_iter().zip(edges(b.rect)).all(|(a, b)| (a - b).abs() <= slack)
}

/// Whether `part` has fewer cells, and its corner cells are cells of `whole`.
fn is_part_of(part: &Lattice, whole: &Lattice) -> bool {
    const SLACK_IN_CELLS: f32 = 0.15;
    let is_cell = |rect: Rect| {
        let near =
            |(x, y): (f32, f32)| (x - rect.centre().0).hypot(y - rect.centre().1) <= SLACK_IN_CELLS * rect.w;
        whole.size.squares().any(|square| near(whole.cell(square).centre()))
    };
    let corners = [part.size.squares().next(), part.size.squares().next_back()];
    part.size.area() < whole.size.area()
        && corners.into_iter().flatten().all(|corner| is_cell(part.cell(corner)))
}
