//! Telling when the tiles have come to rest, whatever the pixels do, and what they then are.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use crate::follow::Facts;
use crate::game::{Board, Cell, Square, Tile, regions};
use crate::vision::{Covers, Found, Mask, Reader, Reading, Recent, Rect, moved_share, same_pixels};

/// How long a whole reading must hold: two frames of a game at 60 a second.
const WHOLE: Duration = Duration::from_millis(30);
/// How long no tile must have changed before the frames since are read as one. A board in mid-cascade
/// holds still for about a third of this.
const GATHERED: Duration = Duration::from_millis(280);
/// With fewer frames than this, a median is no better than any of them.
const LEAST_FRAMES: usize = 3;
/// The frames are read as one again after a quarter of the time that the board has stood, within these
/// limits. The longest is for a believed board with few cells unread: one in this many.
const GATHER_GAP: (Duration, Duration) = (Duration::from_millis(120), Duration::from_secs(1));
const FEW_ONE_IN: usize = 6;
/// An unread cell is in motion if this share of its pixels stray from their medians. A gleam makes 0.1.
const IN_MOTION: f32 = 0.3;
/// A cell shows something else if this share of its pixels has changed. Two white cards differ in about as many.
const REPLACED: f32 = 0.25;
/// So many more unread cells than in the frame before may be a move.
const STIRRED: usize = 2;
/// While cells are unread and the median still changes, the rest is judged anew for this long.
const IMPROVING: Duration = Duration::from_secs(4);

/// A picture of the board in which no tile has changed for a while.
#[derive(Clone)]
pub struct Rest {
    pub picture: Arc<RgbImage>,
    pub reading: Reading,
    /// How long it has read so.
    pub stood: Duration,
    /// Its unread cells that hold still for long enough to take a picture of.
    pub steady: Vec<Square>,
    /// Whether it rests on a frame or two, which a slow source may have caught in mid-move.
    pub is_a_glimpse: bool,
}

/// What has been seen since a tile last changed.
#[derive(Default)]
pub struct RestDetector {
    since: Duration,
    /// The name that each cell last had, be it long ago.
    names: Vec<Cell>,
    /// The latest frame's reading.
    latest: Option<Glance>,
    /// Since when every frame has been read whole, and the same.
    whole_since: Option<Duration>,
    /// Whether the latest frame has what may be the start of a move: another name, or more cells unread.
    is_stirring: bool,
    recent: Recent,
    gathered_at: Option<Duration>,
    /// The rest that was last reported, and since when it has read so.
    reported: Option<(Rest, Duration)>,
    /// When to report it again, though nothing has changed.
    again_at: Option<Duration>,
    /// Whether the templates have changed since that rest was read.
    is_renamed: bool,
}

/// What a reading shows, as far as it takes to tell that the screen has changed.
#[derive(Clone, Debug)]
pub struct Glance {
    pub board: Board,
    pub counter: Option<u32>,
    pub preview: Vec<Option<Tile>>,
}

impl Glance {
    pub fn at(reading: &Reading) -> Glance {
        Glance {
            board: reading.board.clone(),
            counter: reading.steps,
            preview: reading.drops.clone().unwrap_or_default(),
        }
    }

    pub fn of(facts: &Facts) -> Glance {
        Glance { board: facts.setup.board.clone(), counter: facts.counter, preview: facts.preview.clone() }
    }

    /// Whether the two are the same but for badges.
    fn reads_as(&self, other: &Glance) -> bool {
        self.board.same_cells(&other.board)
            && (self.counter, &self.preview) == (other.counter, &other.preview)
    }

    /// Whether the two are the same wherever both are read.
    pub fn agrees_with(&self, other: &Glance) -> bool {
        let agrees =
            |(square, cell)| [cell, Cell::Unknown].contains(&other.board[square]) || cell == Cell::Unknown;
        self.board.size() == other.board.size()
            && self.board.cells().all(agrees)
            && !self.moved_on_from(other)
    }

    /// Whether the counter or the preview says that the game has gone on since `other`.
    pub fn moved_on_from(&self, other: &Glance) -> bool {
        fn clash<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        clash(self.counter, other.counter)
            || self.preview.iter().zip(&other.preview).any(|(&a, &b)| clash(a, b))
    }
}

impl RestDetector {
    /// Forgets the frames so far, but not the names.
    pub fn restart(&mut self, now: Duration) {
        let (names, latest) = (std::mem::take(&mut self.names), self.latest.take());
        let whole_since = self.whole_since.map(|_| now);
        *self = RestDetector { since: now, names, latest, whole_since, ..RestDetector::default() };
    }

    /// Whether no tile has been seen to change for so long, nor seems about to.
    pub fn is_calm_for(&self, time: Duration, now: Duration) -> bool {
        !self.is_stirring && self.calm_for(now) >= time
    }

    fn calm_for(&self, now: Duration) -> Duration {
        now.saturating_sub(self.since)
    }

    /// Takes the reading of one frame, and returns whether a tile or the counter has changed.
    pub fn note(&mut self, reading: &Reading, now: Duration) -> bool {
        let seen = Glance::at(reading);
        let last = self.latest.take().filter(|last| last.board.size() == seen.board.size());
        self.names.resize(seen.board.size().area(), Cell::Unknown);
        let mut has_changed = last.is_none();
        let unread = |seen: &Glance| seen.board.unknown().len();
        self.is_stirring = last.as_ref().is_some_and(|last| unread(&seen) >= unread(last) + STIRRED);
        for ((square, cell), name) in seen.board.cells().zip(&mut self.names) {
            // One frame with something over a tile is too weak a witness against the frames before.
            let is_sure = reading.evidence_at(square).is_clear()
                || last.as_ref().is_none_or(|last| last.board[square] == cell);
            let is_another = cell != Cell::Unknown && ![cell, Cell::Unknown].contains(name);
            (has_changed, self.is_stirring) =
                (has_changed | (is_another & is_sure), self.is_stirring | is_another);
            if cell != Cell::Unknown && is_sure {
                *name = cell;
            }
        }
        has_changed |= last.as_ref().is_some_and(|last| seen.moved_on_from(last));
        let is_whole = reading.unread().is_none() && regions(&seen.board).is_empty();
        let is_as_before = last.as_ref().is_some_and(|last| last.board.same_cells(&seen.board));
        self.whole_since = is_whole.then(|| self.whole_since.filter(|_| is_as_before).unwrap_or(now));
        let counter = seen.counter.or(last.and_then(|last| last.counter));
        self.latest = Some(Glance { counter, ..seen });
        if has_changed {
            self.restart(now);
        }
        has_changed
    }

    /// Takes the same frame's reading under other names.
    pub fn rename(&mut self, reading: &Reading, now: Duration) {
        let mut renamed = RestDetector::default();
        renamed.note(reading, now);
        (self.names, self.latest, self.whole_since) = (renamed.names, renamed.latest, renamed.whole_since);
        self.is_renamed = true;
    }

    /// Has the last rest reported again once it has `stood` so long.
    pub fn report_again(&mut self, stood: Duration) {
        self.again_at = self.reported.as_ref().map(|(_, since)| *since + stood);
    }

    pub fn last_picture(&self) -> Option<&Arc<RgbImage>> {
        self.reported.as_ref().map(|(rest, _)| &rest.picture)
    }

    /// Since when the last rest has read so.
    pub fn since(&self) -> Option<Duration> {
        self.reported.as_ref().map(|(_, since)| *since)
    }

    /// The board at rest, if it has not been reported so. `frame` is on the screen, and reads as `quick`.
    pub fn poll(&mut self, screen: Screen, now: Duration) -> Option<&Rest> {
        self.recent.push(now, screen.frame);
        let (is_due, is_renamed) = (self.again_at.is_some_and(|at| now >= at), self.is_renamed);
        let (mut rest, since) = match self.whole_since {
            _ if screen.is_still => {
                (self.reported.is_none().then(|| screen.as_one_picture())?, Duration::ZERO)
            }
            Some(since) if now < since + WHOLE || !screen.is_read => return None,
            Some(since) => {
                let is_news = |(last, _): &(Rest, Duration)| {
                    !Glance::at(&last.reading).reads_as(&Glance::at(screen.quick))
                };
                if !is_due && !self.reported.as_ref().is_none_or(is_news) {
                    return None;
                }
                let (picture, reading) = (screen.frame.clone(), screen.quick.clone());
                (
                    Rest { picture, reading, stood: Duration::ZERO, steady: Vec::new(), is_a_glimpse: false },
                    since,
                )
            }
            None => (self.gather(&screen, is_due, now)?, now.saturating_sub(GATHERED).max(self.since)),
        };
        let earlier = self.reported.take_if(|(last, _)| last.is_like(&rest, screen.found));
        if let Some((last, _)) = earlier.as_ref().filter(|_| !is_renamed) {
            rest.complete_from(last);
        }
        let is_news = earlier.as_ref().is_none_or(|(last, _)| {
            let may_be_clearer = !rest.steady.is_empty()
                && self.calm_for(now) < IMPROVING
                && !Arc::ptr_eq(&last.picture, &rest.picture);
            may_be_clearer
                || last.steady != rest.steady
                || !Glance::at(&last.reading).reads_as(&Glance::at(&rest.reading))
        });
        let since = earlier.map_or(since, |(_, since)| since);
        let stood = if screen.is_still { Duration::MAX } else { now.saturating_sub(since) };
        let (rest, _) = self.reported.insert((Rest { stood, ..rest }, since));
        self.again_at.take_if(|_| is_news || is_due);
        (is_news || is_due).then_some(rest)
    }

    fn gather(&mut self, screen: &Screen, is_due: bool, now: Duration) -> Option<Rest> {
        let calm = self.calm_for(now);
        let is_mostly_read =
            screen.quick.board.unknown().len() * FEW_ONE_IN <= screen.quick.board.size().area();
        let gap = if screen.is_believed && is_mostly_read {
            GATHER_GAP.1
        } else {
            (calm / 4).clamp(GATHER_GAP.0, GATHER_GAP.1 / 2)
        };
        let is_early = self.gathered_at.is_some_and(|then| now < then + gap) && !is_due;
        // Only a frame that has been read can say that the median is not out of date.
        if calm < GATHERED || self.recent.len() < LEAST_FRAMES || is_early || !screen.is_read {
            return None;
        }
        self.gathered_at = Some(now);
        let lattice = screen.found.lattice;
        let picture = self.recent.median(lattice.rect)?;
        let reading = match &self.reported {
            Some((last, _))
                if !self.is_renamed
                    && screen.watched().iter().all(|&rect| same_pixels(&last.picture, &picture, rect)) =>
            {
                last.reading.clone()
            }
            _ => tracing::debug_span!("gather").in_scope(|| screen.read(&picture)),
        };
        // A move that has just begun is not in the median yet, or only half.
        let is_overtaken = |(square, cell): (Square, Cell)| {
            let shown = screen.quick.board[square];
            let is_named_alike = shown == cell && cell != Cell::Unknown;
            let clashes = shown != cell && ![shown, cell].contains(&Cell::Unknown);
            clashes
                || !is_named_alike
                    && moved_share(&picture, screen.frame, lattice.cell(square)) > 2.0 * REPLACED
        };
        let is_contradicted = |(square, cell): (Square, Cell)| {
            screen.quick.evidence_at(square).is_clear()
                && ![screen.quick.board[square], Cell::Unknown].contains(&cell)
        };
        let overtaken = reading.board.cells().filter(|&it| is_overtaken(it)).count();
        if overtaken >= STIRRED || reading.board.cells().any(is_contradicted) {
            self.gathered_at = Some(now.saturating_sub(gap - GATHER_GAP.0));
            return None;
        }
        self.is_renamed = false;
        let motion = |square: Square| self.recent.motion(&picture, lattice.cell(square));
        let is_steady = |&square: &Square| {
            if self.recent.is_full() { motion(square) <= IN_MOTION } else { motion(square) == 0.0 }
        };
        let steady = reading.board.unknown().into_iter().filter(is_steady).collect();
        let is_a_glimpse = self.recent.distinct() < LEAST_FRAMES;
        Some(Rest { picture, reading, stood: Duration::ZERO, steady, is_a_glimpse })
    }
}

/// The frame on the screen, and how to read it.
pub struct Screen<'a> {
    pub frame: &'a Arc<RgbImage>,
    /// The latest reading of one frame, and whether it is of this one.
    pub quick: &'a Reading,
    pub is_read: bool,
    /// Whether it is a screenshot, which need not stand to be judged.
    pub is_still: bool,
    /// Whether all of its board is believed already.
    pub is_believed: bool,
    pub found: &'a Found,
    pub reader: &'a Reader,
    pub covers: &'a [Mask],
}

impl Screen<'_> {
    fn read(&self, picture: &RgbImage) -> Reading {
        self.reader.read_under(Covers { known: self.covers, ..Covers::ANY }, picture, self.found)
    }

    fn watched(&self) -> [Rect; 3] {
        self.reader.watched(self.found)
    }

    fn as_one_picture(&self) -> Rest {
        let reading = if self.quick.unread().is_some() { self.read(self.frame) } else { self.quick.clone() };
        Rest {
            picture: self.frame.clone(),
            steady: reading.board.unknown(),
            reading,
            stood: Duration::MAX,
            is_a_glimpse: true,
        }
    }
}

impl Rest {
    /// The unread cells that do not hold still.
    pub fn restless(&self) -> Vec<Square> {
        self.reading.board.unknown().into_iter().filter(|square| !self.steady.contains(square)).collect()
    }

    /// Whether no cell has two names in the two, and what is unread in one is in place in the other.
    fn is_like(&self, other: &Rest, found: &Found) -> bool {
        let is_alike = |(square, cell): (Square, Cell)| match [cell, other.reading.board[square]] {
            [Cell::Unknown, Cell::Unknown]
                if !(self.steady.contains(&square) && other.steady.contains(&square)) =>
            {
                true
            }
            [Cell::Unknown, _] | [_, Cell::Unknown] => {
                moved_share(&self.picture, &other.picture, found.lattice.cell(square)) <= REPLACED
            }
            [ours, theirs] => ours == theirs,
        };
        self.reading.board.size() == other.reading.board.size() && self.reading.board.cells().all(is_alike)
    }

    /// Takes the names that an `earlier` picture of the same rest gave to cells that this one leaves unread.
    fn complete_from(&mut self, earlier: &Rest) {
        let (reading, known) = (&mut self.reading, &earlier.reading);
        for square in
            reading.board.unknown().into_iter().filter(|&square| known.board[square] != Cell::Unknown)
        {
            let index = reading.board.size().index(square);
            reading.board.put(square, known.board[square], known.board.bonus(square));
            (reading.confidence[index], reading.evidence[index]) =
                (known.confidence[index], known.evidence[index].clone());
            self.steady.retain(|&other| other != square);
        }
    }
}
