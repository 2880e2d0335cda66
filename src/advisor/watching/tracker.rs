//! Keeping the board in view from frame to frame.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::locator::{Locator, same_place};
use super::rest::{Glance, Rest, RestDetector, Screen};
use crate::game::{Board, Cell, Square};
use crate::vision::{
    Covers, FindError, Found, Framing, Guide, MarkFit, Mask, Memo, Reader, Reading, cells_in_motion,
    same_pixels,
};

/// Searching a frame takes some 100 ms, so with no board in view it is done at most this often.
const SEARCH_GAP: Duration = Duration::from_millis(400);
/// A board that is mostly unread is looked for anew this often, moving or not.
const LONGEST_ANIMATION: Duration = Duration::from_secs(3);
/// One frame is read under covers only if no more cells than this need it. More are tiles in flight.
const FEW_COVERS: usize = 3;
/// Once no tile has changed for this long, a restless screen is read only this often.
const IDLE: (Duration, Duration) = (Duration::from_millis(400), Duration::from_millis(150));
/// A screen is restless after this many such frames, each within so long of the last.
const RESTLESS: (usize, Duration) = (4, Duration::from_millis(400));
/// While so many cells change from frame to frame, one is read only this often.
const IN_MOTION: (usize, Duration) = (2, Duration::from_millis(200));
/// For so long after a close reading, a believed board on a restless screen is only glanced at.
const GLANCING: Duration = Duration::from_secs(1);

/// What a frame that has stood long enough comes to.
pub enum Settled {
    NoBoard(FindError),
    Rest(Box<Rest>),
}

pub struct BoardTracker {
    pub reader: Reader,
    /// What is known to lie on each cell, whatever tile is under it.
    pub covers: Vec<Mask>,
    locator: Locator,
    frame: Option<Arc<RgbImage>>,
    /// Whether the frame is a screenshot, which need not stand to be judged.
    still: bool,
    view: Result<View, FindError>,
    /// The last frame that was read, when, and as what.
    quick: Option<(Arc<RgbImage>, Duration, Reading)>,
    arrived: Arrival,
    memo: Memo,
    /// When every cell that had changed at all was last matched.
    read_closely: Duration,
    rest: RestDetector,
    /// Whether the view holds a believed board, which a frame does not change by failing to read it.
    is_believed: bool,
    /// How many frames in a row have changed pixels and no tile.
    restless_frames: usize,
    /// Whether the lack of a board has been reported.
    reported: bool,
    /// When the board was last looked for, or last mostly read.
    checked: Duration,
    /// Whether the picture is the one that was last searched.
    searched: bool,
}

/// When the frame in hand came, and whether its tiles had moved since the one before.
#[derive(Default)]
struct Arrival {
    at: Duration,
    is_in_motion: bool,
}

/// A board in the present frame.
#[derive(Clone, Debug)]
pub struct View {
    pub found: Found,
    /// While a board is believed, this is that board, and its evidence that of the picture at rest.
    pub reading: Reading,
}

impl BoardTracker {
    pub fn new(reader: Reader) -> BoardTracker {
        BoardTracker {
            reader,
            covers: Vec::new(),
            locator: Locator::default(),
            frame: None,
            still: false,
            view: Err(FindError::NoBoard),
            quick: None,
            arrived: Arrival::default(),
            memo: Memo::default(),
            read_closely: Duration::ZERO,
            rest: RestDetector::default(),
            is_believed: false,
            restless_frames: 0,
            reported: true,
            checked: Duration::ZERO,
            searched: true,
        }
    }

    pub fn frame(&self) -> Option<&Arc<RgbImage>> {
        self.frame.as_ref()
    }

    /// The best picture of the board to cut a tile from: the one at rest, if there is one.
    pub fn picture(&self) -> Option<&Arc<RgbImage>> {
        self.rest.last_picture().or(self.frame())
    }

    pub fn view(&self) -> Option<&View> {
        self.view.as_ref().ok()
    }

    /// What is done to the source's frames. [`BoardTracker::frame`] and the view are upright.
    pub fn framing(&self) -> Framing {
        self.locator.framing()
    }

    pub fn mark_fit(&self) -> Option<MarkFit> {
        let fit = self.locator.mark_fit.filter(|_| self.frame.is_some())?;
        Some(self.view().map_or(fit, |view| fit.after_reading(&view.reading.board)))
    }

    pub fn is_still(&self) -> bool {
        self.still
    }

    pub fn at_rest_since(&self) -> Option<Duration> {
        self.rest.since().filter(|_| !self.still)
    }

    /// Forgets the frame, for when the source is lost.
    pub fn close(&mut self) {
        if self.frame.is_some() {
            *self = BoardTracker::new(self.reader.clone());
        }
    }

    /// Takes a new frame. A `still` has nothing to do with the frame before it. While advice rests on the
    /// view, even a frame in motion is read, or the advice would outlast its board.
    pub fn take(&mut self, frame: Arc<RgbImage>, still: bool, is_advised: bool, now: Duration) -> bool {
        self.still = still;
        let frame = self.locator.upright(&frame);
        let last = self
            .frame
            .replace(frame.clone())
            .filter(|last| !still && last.dimensions() == frame.dimensions());
        if last.is_none() {
            self.reread(true, now);
            return true;
        }
        self.searched &= self.view.is_ok();
        let in_motion = |(last, view): (&Arc<RgbImage>, &View)| {
            let lattice = view.found.lattice;
            cells_in_motion(last, &frame, lattice.size.squares().map(|square| lattice.cell(square)))
        };
        let may_skip = !self.is_believed && !is_advised;
        let is_in_motion = may_skip && last.as_ref().zip(self.view()).map_or(0, in_motion) >= IN_MOTION.0;
        self.arrived = Arrival { at: now, is_in_motion };
        self.catch_up(now)
    }

    /// Reads the frame in hand if that is still to do, and returns whether the board has changed.
    pub fn catch_up(&mut self, now: Duration) -> bool {
        let (Some(frame), Ok(view), Some((last, then, _))) = (&self.frame, &self.view, &mut self.quick)
        else {
            return false;
        };
        if Arc::ptr_eq(frame, last) || (self.rest.is_calm_for(IDLE.0, now) && now < *then + IDLE.1) {
            return false;
        }
        // Tiles in flight are no position. If the frame stands, it is read at the next look.
        if self.arrived.is_in_motion && now == self.arrived.at && now < *then + IN_MOTION.1 {
            return false;
        }
        if self.reader.watched(&view.found).iter().all(|&rect| same_pixels(last, frame, rect)) {
            *last = frame.clone();
            return false;
        }
        self.searched = false;
        self.read(now, self.arrived.at)
    }

    /// The frame has been on the screen `since` this time.
    fn read(&mut self, now: Duration, since: Duration) -> bool {
        let (Some(frame), Ok(view)) = (&self.frame, &mut self.view) else { return false };
        let mut read = |is_glancing: bool| {
            self.memo.is_glancing = is_glancing;
            quick_reading(&self.reader, &self.covers, frame, &view.found, &mut self.memo)
        };
        let may_glance =
            self.is_believed && self.restless_frames >= RESTLESS.0 && now < self.read_closely + GLANCING;
        let is_as_believed = |reading: &Reading| Glance::at(reading).agrees_with(&Glance::at(&view.reading));
        let reading = may_glance.then(|| read(true)).filter(is_as_believed).unwrap_or_else(|| {
            self.read_closely = now;
            read(false)
        });
        let mut has_changed = self.rest.note(&reading, since);
        let is_in_a_row = self.quick.as_ref().is_some_and(|(_, then, _)| now < *then + RESTLESS.1);
        self.restless_frames = if is_in_a_row { self.restless_frames + usize::from(!has_changed) } else { 0 };
        // On a calm screen an unread cell is a move beginning, or a dialog. On a restless one it is glitter.
        let glitter = if self.restless_frames >= RESTLESS.0 { reading.board.size().area() / 3 } else { 0 };
        let is_newly_unread = |&square: &Square| view.reading.evidence_at(square).is_clear();
        if self.is_believed
            && reading.board.unknown().iter().filter(|it| is_newly_unread(it)).count() > glitter
        {
            has_changed = true;
            self.rest.restart(now);
        }
        self.is_believed &= !has_changed;
        if !self.is_believed {
            view.reading = reading.clone();
        }
        self.quick = Some((frame.clone(), now, reading));
        has_changed
    }

    /// Reads the present frame again, after the templates or the layout changed.
    pub fn reread(&mut self, search_anew: bool, now: Duration) {
        if search_anew || self.view.is_err() {
            (self.view, self.searched) = (Err(FindError::NoBoard), false);
            // A frame of another size may be the same game with a row cut off; marked corners are obeyed.
            if self.reader.layout().guide != Guide::default() {
                self.locator.expect(None);
            }
            self.search(now);
        } else {
            self.restart(now);
        }
        self.reported = false;
    }

    /// The player has said where the board is, so a part of the last one may be meant.
    pub fn forget_the_place(&mut self) {
        self.locator.expect(None);
    }

    /// Says whether the board in view is that of a game in progress.
    pub fn believe(&mut self, in_progress: bool) {
        let game = self.view().filter(|_| in_progress).map(|view| (view.found.clone(), view.reading.clone()));
        self.locator.expect(game);
    }

    /// Has the view show what was made of the rest. If it `is_believed`, it stays until a tile changes.
    pub fn show(&mut self, reading: Reading, is_believed: bool) {
        let Ok(view) = &mut self.view else { return };
        view.reading = reading;
        self.is_believed = is_believed;
    }

    /// The templates have changed by what the rest itself taught, so it need not be waited for again.
    pub fn relearn(&mut self, now: Duration) {
        let (Some(frame), Ok(view)) = (&self.frame, &self.view) else { return };
        self.memo.is_glancing = false;
        let reading = quick_reading(&self.reader, &self.covers, frame, &view.found, &mut self.memo);
        self.rest.rename(&reading, now);
        self.quick = Some((frame.clone(), now, reading));
    }

    /// Has the rest reported again once it has `stood` so long.
    pub fn settle_again(&mut self, stood: Duration) {
        self.rest.report_again(stood);
    }

    fn restart(&mut self, now: Duration) {
        (self.rest, self.is_believed, self.reported) = (RestDetector::default(), false, false);
        self.memo = Memo::default();
        self.read(now, now);
    }

    /// Says what the screen comes to, whenever it has come to rest and reads otherwise than before.
    pub fn settle(&mut self, now: Duration) -> Option<Settled> {
        let is_mostly = |board: &Board| 3 * board.unknown().len() <= board.size().area();
        let gap = match &self.view {
            Ok(view) if is_mostly(&view.reading.board) || self.is_believed => {
                self.checked = now;
                Duration::MAX
            }
            Ok(_) => LONGEST_ANIMATION,
            Err(_) => SEARCH_GAP,
        };
        if now.saturating_sub(self.checked) >= gap && self.search(now) {
            return None;
        }
        let (view, (frame, _, quick)) = match (&self.view, &self.quick) {
            (Ok(view), Some(quick)) => (view, quick),
            (Err(error), _) if self.frame.is_some() => {
                return (!std::mem::replace(&mut self.reported, true))
                    .then(|| Settled::NoBoard(error.clone()));
            }
            _ => return None,
        };
        let is_whole = view.reading.board.cells().all(|(_, cell)| cell != Cell::Unknown);
        let is_read = self.frame.as_ref().is_some_and(|latest| Arc::ptr_eq(latest, frame));
        let screen = Screen {
            frame: self.frame.as_ref()?,
            quick,
            is_read,
            is_still: self.still,
            is_believed: self.is_believed && is_whole,
            found: &view.found,
            reader: &self.reader,
            covers: &self.covers,
        };
        let rest = self.rest.poll(screen, now)?.clone();
        // The first time that so much is unread, the board may have moved.
        let is_first = !is_mostly(&rest.reading.board) && !std::mem::replace(&mut self.reported, true);
        self.reported &= !is_mostly(&rest.reading.board);
        (!(is_first && self.search(now))).then(|| Settled::Rest(Box::new(rest)))
    }

    /// Looks for the board in a picture not yet searched, and returns whether that changed the view.
    pub fn search(&mut self, now: Duration) -> bool {
        self.checked = now;
        let Some(mut frame) = self.frame.clone().filter(|_| !std::mem::replace(&mut self.searched, true))
        else {
            return false;
        };
        let reframings = self.locator.reframings;
        let found = self.locator.find(&self.reader, &mut frame);
        self.frame = Some(frame.clone());
        let keep = match (&self.view, &found) {
            _ if self.locator.reframings != reframings => false,
            (Ok(_), Err(FindError::CutOff(_))) => false,
            (Ok(old), Ok(new)) => {
                // The finder may miss a hole in a noisy frame. Only a card there shows it to have been a gap.
                let is_a_hole = |at: &Square| new.holes.contains(at) || old.reading.board[*at] == Cell::Hole;
                same_place(&new.lattice, &old.found.lattice)
                    && new.holes.iter().all(|at| old.found.holes.contains(at))
                    && old.found.holes.iter().all(is_a_hole)
            }
            // The finder needs more of a board than the reader does.
            (Ok(old), Err(_)) => old.reading.board.unknown().len() * 2 < old.found.lattice.size.area(),
            (Err(old), Err(new)) => old == new,
            (Err(_), Ok(_)) => false,
        };
        if !keep {
            self.view = found.map(|found| View { reading: Reading::unread_at(found.lattice), found });
            self.restart(now);
        }
        !keep
    }
}

fn quick_reading(
    reader: &Reader,
    known: &[Mask],
    frame: &Arc<RgbImage>,
    found: &Found,
    memo: &mut Memo,
) -> Reading {
    tracing::debug_span!("read")
        .in_scope(|| reader.read_next(Covers { most: FEW_COVERS, known }, frame, found, memo))
}
