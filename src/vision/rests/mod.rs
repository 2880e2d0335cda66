//! The boards at rest in a recording of any game. It knows no rules: a rest is a matter of the tiles.

mod stretch;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use self::stretch::{SHORTEST_REST, Stretch};
use super::colour::Colour;
use super::find::Found;
use super::geometry::Lattice;
use super::locate::{FindError, Upright, missing_side};
use super::look::Look;
use super::orientation::Orientation;
use super::reader::{Reader, Reading};
use super::recent::median;
use super::resample::resample;
use super::teaching::work_out;
use crate::game::{Board, Cell, Square};

/// Frames that follow each other more closely than this are passed over. A rest still has five.
const FRAME_GAP: Duration = Duration::from_millis(55);
/// The most frames held while the board is being sought, to be read once it is found.
const MOST_WAITING: usize = 20;
/// The frames whose median shows a rest's tiles without what drifts over them.
const MEDIAN_OF: usize = 5;
/// A cell holds still if at most this share of its samples changes by more than so many levels.
/// A spark or a digit covers less; a card that moves by a fifth of itself changes more.
const STILL_SHARE: f32 = 0.3;
const STILL_LEVELS: f32 = 60.0;
const STILL_SAMPLES: usize = 8;
/// Ground is plain if this middle share of a cell varies by fewer levels than so many. A gem's
/// outline lies within it.
const BARE_MIDDLE: f32 = 0.8;
const BARE_LEVELS: f32 = 25.0;
/// How many tiles are looked at to tell a game of cards.
const CARDS_TRIED: usize = 5;

/// A board that stood still.
pub struct Rest {
    pub at: Duration,
    /// A frame of it, or the median of several.
    pub upright: Upright,
    pub reading: Reading,
    /// Whether any of the names in use were worked out from the recording.
    pub guessed: bool,
}

#[derive(Clone)]
struct Frame {
    picture: Arc<RgbImage>,
    during: Range<Duration>,
}

/// Where the board is, in frames of one size.
#[derive(Clone)]
struct Place {
    dimensions: (u32, u32),
    orientation: Orientation,
    /// In the upright frame.
    found: Found,
}

pub struct Rests {
    reader: Reader,
    /// Whether the unknown tiles of a partly known board are guessed.
    completes: bool,
    guessed: bool,
    /// The latest frame, whose end is not yet known.
    latest: Option<(Duration, RgbImage)>,
    place: Option<Place>,
    /// Frames that show no board at `place`, and when it was last sought in them.
    waiting: VecDeque<Frame>,
    sought: Duration,
    /// With the last few upright frames of its rest.
    stretch: Option<(Stretch, VecDeque<Arc<RgbImage>>)>,
    last_board: Option<Board>,
    ended: Vec<Rest>,
    failure: Option<FindError>,
}

impl Rests {
    pub fn new(reader: Reader, completes: bool) -> Rests {
        Rests {
            reader,
            completes,
            guessed: false,
            latest: None,
            place: None,
            waiting: VecDeque::new(),
            sought: Duration::ZERO,
            stretch: None,
            last_board: None,
            ended: Vec::new(),
            failure: None,
        }
    }

    /// Takes the frame that appears `at` this time, and gives the rests that are now over.
    pub fn push(&mut self, at: Duration, picture: RgbImage) -> Vec<Rest> {
        match self.latest.take() {
            // The later one is kept, since it may be the one that stands for long.
            Some((since, _)) if at < since + FRAME_GAP => self.latest = Some((since, picture)),
            earlier => {
                self.latest = Some((at, picture));
                earlier
                    .into_iter()
                    .for_each(|(since, it)| self.take(Frame { picture: Arc::new(it), during: since..at }));
            }
        }
        std::mem::take(&mut self.ended)
    }

    /// The last rests, or why there was none in the whole recording: the finder's reason, if it had one.
    pub fn finish(mut self) -> Result<Vec<Rest>, Option<FindError>> {
        if let Some((since, picture)) = self.latest.take() {
            // The last frame stands for ever, unless the recording was stopped in mid-move.
            let frame = Frame { picture: Arc::new(picture), during: since..since + SHORTEST_REST };
            let is_in_motion = self.read(&frame).is_some_and(|(_, reading)| reading.unread().is_some());
            if !is_in_motion || self.last_board.is_none() {
                self.take(frame);
            }
        }
        self.end_stretch();
        if self.last_board.is_some() { Ok(self.ended) } else { Err(self.failure) }
    }

    fn take(&mut self, frame: Frame) {
        if self.follow(&frame) {
            return self.waiting.clear();
        }
        let now = frame.during.end;
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(frame);
        if now >= self.sought.max(self.waiting[0].during.start) + SHORTEST_REST {
            self.sought = now;
            if self.seek(now).is_some() {
                for frame in std::mem::take(&mut self.waiting) {
                    self.follow(&frame);
                }
            }
        }
    }

    /// The upright frame and its reading, if it shows a board where the last one was.
    fn read(&self, frame: &Frame) -> Option<(Arc<RgbImage>, Reading)> {
        let place = self.place.as_ref().filter(|place| place.dimensions == frame.picture.dimensions())?;
        let picture = place.orientation.shared(&frame.picture);
        let reading = self.reader.read(&picture, &place.found);
        is_mostly_named(&reading.board).then_some((picture, reading))
    }

    /// Returns whether the frame showed the board.
    fn follow(&mut self, frame: &Frame) -> bool {
        let Some((picture, reading)) = self.read(frame) else { return false };
        let board = &reading.board;
        if self.stretch.as_ref().is_some_and(|(stretch, _)| !stretch.goes_on_with(board)) {
            self.end_stretch();
        }
        let (stretch, pictures) = self.stretch.get_or_insert_with(|| (Stretch::new(board), VecDeque::new()));
        let had_tile = |square| self.last_board.as_ref().and_then(|last| last.get(square)?.tile()).is_some();
        if stretch.add(board, frame.during.clone(), |square| {
            had_tile(square) && is_bare(&picture, &reading, square)
        }) {
            // A frame counts for as long as it stood.
            let times = (frame.during.end - frame.during.start).div_duration_f32(2 * FRAME_GAP) as usize;
            pictures.extend(std::iter::repeat_n(picture, times.clamp(1, MEDIAN_OF)));
            pictures.drain(..pictures.len().saturating_sub(MEDIAN_OF));
        }
        true
    }

    /// Finds the board in the waiting frames, and works its tiles out if need be.
    fn seek(&mut self, now: Duration) -> Option<()> {
        let lately: Vec<&Frame> =
            self.waiting.iter().filter(|it| it.during.end + SHORTEST_REST > now).collect();
        let last = &lately.last()?.picture;
        let dimensions = last.dimensions();
        let outcome = self.reader.find_upright(RgbImage::clone(last));
        let Upright { found, orientation, .. } = outcome.map_err(|error| self.failure = Some(error)).ok()?;
        self.failure = None;
        let alike = lately.iter().filter(|frame| frame.picture.dimensions() == dimensions);
        let pictures: Vec<_> = alike.map(|frame| orientation.shared(&frame.picture)).collect();
        let picture = median(&pictures.iter().map(Arc::as_ref).collect::<Vec<_>>(), found.lattice.rect);

        let mut board = self.reader.read(&picture, &found).board;
        let may_guess = self.completes || self.guessed || board.tiles().next().is_none();
        if !is_mostly_named(&board) && may_guess && holds_still(&pictures[0], pictures.last()?, found.lattice)
        {
            // A look that only one cell has may be a tile under a pop-up. The whole rest will tell.
            let (guess, mut looks) = work_out(&picture, &found, &self.reader);
            looks.retain(|new| guess.cells().filter(|&(_, cell)| cell == new.cell).count() > 1);
            let mut reader = self.reader.clone();
            looks.iter().for_each(|new| reader.templates_mut().add(new.cell, &new.look, false));
            board = reader.read(&picture, &found).board;
            if is_mostly_named(&board) {
                (self.reader, self.guessed) = (reader, true);
            }
        }
        if !is_mostly_named(&board) {
            return None;
        }
        self.end_stretch();
        // What a dialog or the screen's edge leaves of the last board is no board.
        if self.last_board.as_ref().is_some_and(|last| missing_side(&board, last).is_some()) {
            return None;
        }
        self.place = Some(Place { dimensions, orientation, found });
        Some(())
    }

    fn end_stretch(&mut self) {
        let Some(((stretch, pictures), place)) = self.stretch.take().zip(self.place.clone()) else { return };
        let Some((at, mut board)) = stretch.into_rest() else { return };
        let Place { orientation, found, .. } = place;
        let picture = median(&pictures.iter().map(Arc::as_ref).collect::<Vec<_>>(), found.lattice.rect);
        if !board.unknown().is_empty() && (self.completes || self.guessed) {
            let (guess, looks) = work_out(&picture, &found, &self.reader);
            for new in
                looks.iter().filter(|new| board.unknown().iter().any(|&square| guess[square] == new.cell))
            {
                self.reader.templates_mut().add(new.cell, &new.look, false);
                self.guessed = true;
            }
        }
        let mut reading = self.reader.read(&picture, &found);
        for square in board.unknown() {
            board.put(square, reading.board[square], reading.board.bonus(square));
        }
        let is_seen = |(square, cell): (Square, Cell)| {
            cell == Cell::Unknown || self.last_board.as_ref().and_then(|last| last.get(square)) == Some(cell)
        };
        // A move that was taken back, or a frame that was lost, leaves the same rest.
        if board.cells().all(is_seen) {
            return;
        }
        self.last_board = Some(board.clone());
        // The median may have lost a tile that most frames showed.
        for (confidence, (_, cell)) in reading.confidence.iter_mut().zip(board.cells()) {
            *confidence = if cell == Cell::Unknown { *confidence } else { confidence.max(0.5) };
        }
        reading.board = board;
        self.ended.push(Rest {
            at,
            upright: Upright { picture, found, orientation },
            reading,
            guessed: self.guessed,
        });
    }
}

fn is_mostly_named(board: &Board) -> bool {
    board.tiles().count() > board.unknown().len()
}

/// Whether an unread cell shows no tile at all: no card among cards, and plain ground among gems.
fn is_bare(picture: &RgbImage, reading: &Reading, square: Square) -> bool {
    let is_card = |square| Look::cut(picture, reading.lattice.cell(square)).is_drawn_card();
    let samples =
        resample(picture, reading.lattice.cell(square).scaled(BARE_MIDDLE), STILL_SAMPLES, STILL_SAMPLES);
    let mean = samples.iter().copied().sum::<Colour>() / samples.len() as f32;
    let variance = samples.iter().map(|&colour| (colour - mean).energy()).sum::<f32>() / samples.len() as f32;
    let has_cards = || {
        reading.board.tiles().take(CARDS_TRIED).filter(|&(tile, _)| is_card(tile)).count() * 2 > CARDS_TRIED
    };
    variance < BARE_LEVELS * BARE_LEVELS
        || (reading.evidence_at(square).glimpse.is_none() && !is_card(square) && has_cards())
}

fn holds_still(before: &RgbImage, after: &RgbImage, lattice: Lattice) -> bool {
    lattice.size.squares().all(|square| {
        let [before, after] =
            [before, after].map(|it| resample(it, lattice.cell(square), STILL_SAMPLES, STILL_SAMPLES));
        let changed =
            before.iter().zip(&after).filter(|&(&a, &b)| (a - b).energy() > STILL_LEVELS * STILL_LEVELS);
        changed.count() as f32 <= STILL_SHARE * before.len() as f32
    })
}
