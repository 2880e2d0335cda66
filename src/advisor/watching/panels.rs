//! Finding the counter and the preview by what they do: the counter is the number that goes down
//! with the moves, and the preview the row of tiles that foretells the refills.
//!
//! The usual places are believed until moves contradict them. Places that the user marked always are.

use std::sync::Arc;

use image::RgbImage;

use crate::advisor::event::Notice;
use crate::follow::{Cause, Facts};
use crate::game::{Cell, Tile};
use crate::vision::{Layout, Reader, Reading, Rect, Region, Slots};

/// A number is the counter once it has gone down by one with this many moves in a row. A clock or a
/// goal can do so once.
const COUNTED_MOVES: usize = 2;
/// A row is the preview once it has foretold this many drops, which chance does once in 700 times.
const FORETOLD_DROPS: usize = 6;
/// A place that has failed this many moves in a row is searched for anew. One can be a late frame.
const FAILED_MOVES: usize = 2;
/// Listing the screen's numbers delays a hint, so past this many moves it is done for two in this many.
const MOVES_SEARCHED: usize = 8;

#[derive(Default)]
pub struct PanelSearch {
    /// The last position's frame.
    last: Option<(Arc<RgbImage>, Reading)>,
    moves: usize,
    counter: Record,
    preview: Record,
    /// With the moves that each has counted, and the drops that each has foretold.
    numbers: Vec<(Region, usize)>,
    rows: Vec<((Region, Slots), usize)>,
}

/// How the place in use has done.
#[derive(Default)]
struct Record {
    borne_out: usize,
    failures_in_a_row: usize,
}

impl Record {
    /// `gain` is `None` for a failure.
    fn add(&mut self, gain: Option<usize>) {
        self.borne_out += gain.unwrap_or(0);
        self.failures_in_a_row = if gain.is_some() { 0 } else { self.failures_in_a_row + 1 };
    }

    fn has_failed(&self) -> bool {
        self.failures_in_a_row >= FAILED_MOVES
    }
}

/// Two frames with one move between them.
struct Frames<'a> {
    reader: &'a Reader,
    pictures: [&'a RgbImage; 2],
    readings: [&'a Reading; 2],
}

impl Frames<'_> {
    fn boards(&self) -> [Rect; 2] {
        self.readings.map(|reading| reading.lattice.rect)
    }
}

impl PanelSearch {
    /// Starts on a new game's first frame. Places that were found are kept while they show something.
    pub fn begin(
        &mut self,
        frame: &Arc<RgbImage>,
        reading: &Reading,
        layout: &Layout,
        usual: &Layout,
    ) -> Layout {
        *self = PanelSearch { last: Some((frame.clone(), reading.clone())), ..PanelSearch::default() };
        let counter = if reading.steps.is_some() { layout } else { usual };
        let preview = if reading.drops.is_some() { layout } else { usual };
        Layout { counter: counter.counter, preview: preview.preview, slots: preview.slots, ..usual.clone() }
    }

    /// Takes the present position as it now reads.
    pub fn look_again(&mut self, frame: &Arc<RgbImage>, reading: &Reading) {
        self.last = Some((frame.clone(), reading.clone()));
    }

    /// Takes the frame that a change has led to. Gives the layout to read by
    /// from now on, and what is new in it.
    pub fn go_on(
        &mut self,
        reader: &Reader,
        (frame, reading): (&Arc<RgbImage>, &Reading),
        facts: &Facts,
    ) -> (Layout, Vec<Notice>) {
        let (mut layout, mut news) = (reader.layout().clone(), Vec::new());
        let Some((last_frame, last)) = self.last.replace((frame.clone(), reading.clone())) else {
            return (layout, news);
        };
        let frames = Frames { reader, pictures: [&last_frame, frame], readings: [&last, reading] };
        let has_counted = last.steps.zip(reading.steps).is_some_and(|(before, after)| before == after + 1);
        let is_counter_settled =
            layout.counter_is_marked || (has_counted && self.counter.borne_out >= COUNTED_MOVES);
        let is_preview_settled = layout.preview_is_marked
            || (reading.drops.is_some() && self.preview.borne_out >= FORETOLD_DROPS)
            || (reading.drops.is_none() && facts.mode_taken.is_none() && facts.theory.cycle.is_none());
        if is_counter_settled {
            self.counter.add(Some(0));
        }
        if is_counter_settled && is_preview_settled {
            return (layout, news);
        }
        let record = facts.last.record.as_ref().filter(|it| it.cause != Cause::Skipped);
        let Some(turn) = record.and_then(|record| record.turns.first()) else { return (layout, news) };
        self.moves += 1;
        if !is_counter_settled && !turn.free {
            news.extend(self.seek_counter(&frames, has_counted, &mut layout));
        }
        if !is_preview_settled {
            let drawn: Vec<Cell> = turn.drops().collect();
            let is_traced = facts.last.cause() != Some(Cause::Untraced);
            let foretold = |previews| foretold(&drawn, previews).or((!is_traced).then_some(0));
            news.extend(self.seek_preview(&frames, foretold, &mut layout));
        }
        (layout, news)
    }

    fn seek_counter(&mut self, frames: &Frames, has_counted: bool, layout: &mut Layout) -> Option<Notice> {
        self.counter.add(has_counted.then_some(1));
        let is_trusted = self.counter.borne_out >= COUNTED_MOVES;
        let is_due = self.moves <= MOVES_SEARCHED
            || self.moves.is_multiple_of(MOVES_SEARCHED)
            || !self.numbers.is_empty();
        let earlier = std::mem::take(&mut self.numbers);
        if has_counted || (is_trusted && !self.counter.has_failed()) {
            return None;
        }
        let ([before, after], [old_board, board]) = (frames.pictures, frames.boards());
        let has_changed = |area: Rect| old_board != board || differs(before, after, area);
        let numbers = is_due.then(|| frames.reader.numbers(after, frames.readings[1].lattice, has_changed));
        for number in numbers.into_iter().flatten() {
            let region = Region::of(number.area, board);
            if frames.reader.number_at(before, region.beside(old_board)) == Some(number.value + 1) {
                let counted = earlier.iter().find(|(other, _)| other.0.within(region.0).is_some());
                self.numbers.push((region, 1 + counted.map_or(0, |(_, moves)| *moves)));
            }
        }
        if let Some(&(region, moves)) = self.numbers.iter().find(|(_, moves)| *moves >= COUNTED_MOVES) {
            (layout.counter, self.counter) = (region, Record { borne_out: moves, failures_in_a_row: 0 });
            self.numbers.clear();
            return Some(Notice::CounterFound);
        }
        let is_another_number =
            !is_trusted && self.counter.has_failed() && frames.readings.iter().all(|it| it.steps.is_some());
        is_another_number.then(|| {
            layout.counter = Region::NOWHERE;
            Notice::NotTheCounter
        })
    }

    /// `foretold` says how many of the move's drops two readings of a preview account for, if they fit it.
    fn seek_preview(
        &mut self,
        frames: &Frames,
        foretold: impl Fn([Vec<Option<Tile>>; 2]) -> Option<usize>,
        layout: &mut Layout,
    ) -> Option<Notice> {
        if let [Some(before), Some(after)] = frames.readings.map(|reading| reading.drops.clone()) {
            self.preview.add(foretold([before, after]));
            if !self.preview.has_failed() {
                return None;
            }
            (layout.preview, layout.slots, self.preview) = (Region::NOWHERE, None, Record::default());
            self.moves = 1;
        }
        // A search takes a tenth of a second, and most games have no preview: the gaps between searches double.
        if self.moves.is_power_of_two() && self.rows.is_empty() {
            let rows = frames.reader.tile_rows(frames.pictures[1], frames.readings[1]);
            self.rows = rows.into_iter().map(|place| (place, 0)).collect();
        }
        self.rows.retain_mut(|(place, total)| {
            let previews = [0, 1]
                .map(|which| frames.reader.tiles_at(frames.pictures[which], frames.readings[which], *place));
            let gain = previews.iter().all(|tiles| !tiles.is_empty()).then(|| foretold(previews)).flatten();
            *total += gain.unwrap_or(0);
            gain.is_some()
        });
        let best = self
            .rows
            .iter()
            .copied()
            .filter(|(_, total)| *total >= FORETOLD_DROPS)
            .max_by_key(|(_, total)| *total);
        let ((region, slots), borne_out) = best?;
        (layout.preview, layout.slots) = (region, Some(slots));
        (self.preview, self.rows) = (Record { borne_out, failures_in_a_row: 0 }, Vec::new());
        Some(Notice::PreviewFound)
    }
}

/// How many of the drops `drawn` the first preview foretold. `None` if the two previews do not fit them, in
/// whichever order cells are filled.
fn foretold(drawn: &[Cell], [before, after]: [Vec<Option<Tile>>; 2]) -> Option<usize> {
    let mut left = drawn.to_vec();
    for &tile in before.iter().take(drawn.len()).flatten() {
        let place = |wanted: Cell| left.iter().position(|&drop| drop == wanted);
        left.remove(place(Cell::Tile(tile)).or_else(|| place(Cell::Unknown))?);
    }
    let mut still_to_come = before.iter().skip(drawn.len()).zip(after);
    still_to_come
        .all(|(then, now)| then.zip(now).is_none_or(|(then, now)| then == now))
        .then_some(drawn.len() - left.len())
}

fn differs(a: &RgbImage, b: &RgbImage, area: Rect) -> bool {
    let [x, y, w, h] = area.rounded().map(|pixels| pixels.max(0) as u32);
    (y..y + h).any(|y| (x..x + w).any(|x| a.get_pixel_checked(x, y) != b.get_pixel_checked(x, y)))
}
