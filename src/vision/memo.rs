//! What was made of each cell of the last frame. Most cells of the next are the same pixel for pixel,
//! even in a cascade, and are not matched again.

use std::sync::Arc;

use image::{Rgb, RgbImage};

use super::cores;
use super::counter::Number;
use super::filter::Filter;
use super::geometry::Rect;
use super::matching::{Leeway, Matched, Pattern};
use super::patch::Patch;
use super::recent::{has_moved, same_pixels};
use crate::game::Cell;

/// Pixels across the sample that a cell is compared by at a glance.
const SAMPLED: u32 = 12;
/// At a glance, a cell is the same with up to this many of them changed: a spark or two, or noise.
const SPECKS: usize = 8;

/// Reading with a memo gives what reading without one does, but for small changes in the filter.
#[derive(Default)]
pub struct Memo {
    /// Whether cells that have hardly changed keep their readings too. That can miss a look-alike.
    pub is_glancing: bool,
    frame: Option<Arc<RgbImage>>,
    places: Vec<(Rect, Leeway)>,
    pub(super) patches: Vec<Patch>,
    samples: Vec<Sample>,
    /// Against the folder's templates, and against the built-in ones.
    pub(super) matched: [MatchedWith; 2],
    /// Whether the built-in ones named the places.
    pub(super) is_builtin: bool,
    /// For each place, its badge if that has been looked for.
    pub(super) badges: Vec<Option<u32>>,
    /// What the counter showed, if that has been looked for, and where.
    pub(super) counter: Option<Option<Number>>,
    counter_areas: Vec<Rect>,
}

/// Some pixels of a place, as they were when its patch was cut.
struct Sample {
    pixels: Vec<Rgb<u8>>,
    /// Whether any of its pixels has changed since.
    is_stale: bool,
}

#[derive(Default)]
pub(super) struct MatchedWith {
    patterns: Vec<(Cell, Arc<Pattern>)>,
    matched: Matched,
}

impl Memo {
    /// Cuts out the `places` of `picture` that differ from the frame in hand, and forgets what they were.
    pub(super) fn take(&mut self, picture: &RgbImage, places: Vec<(Rect, Leeway)>) {
        let Some(last) = self.frame.take().filter(|_| self.places == places) else {
            self.patches = cores::each(&places, |&(rect, _)| Patch::cut(picture, rect));
            self.samples = places.iter().map(|&(rect, _)| Sample::of(picture, rect)).collect();
            return (self.badges, self.places, self.matched) =
                (vec![None; places.len()], places, Default::default());
        };
        let mut changed = Vec::new();
        for (index, (old, &(rect, _))) in self.samples.iter_mut().zip(&places).enumerate() {
            old.is_stale = old.is_stale || !same_pixels(&last, picture, rect);
            let new = old.is_stale.then(|| Sample::of(picture, rect));
            if let Some(new) = new.filter(|new| !(self.is_glancing && old.is_nearly(new))) {
                *old = new;
                changed.push(index);
            }
        }
        let patches = cores::each(&changed, |&index| Patch::cut(picture, places[index].0));
        for (index, patch) in changed.into_iter().zip(patches) {
            (self.patches[index], self.badges[index]) = (patch, None);
            self.matched.iter_mut().for_each(|with| with.matched.forget(index));
        }
    }

    /// The filter that the places were last read under.
    pub(super) fn filter(&self) -> Filter {
        self.matched[usize::from(self.is_builtin)].matched.filter
    }

    /// Forgets the counter unless `areas`, in which it is looked for, are as in the frame in hand.
    pub(super) fn check_counter(&mut self, picture: &RgbImage, areas: [Rect; 2]) {
        let is_same = |last: &Arc<RgbImage>| areas.iter().all(|&area| same_pixels(last, picture, area));
        if self.counter_areas != areas || !self.frame.as_ref().is_some_and(is_same) {
            (self.counter, self.counter_areas) = (None, areas.to_vec());
        }
    }

    /// Notes that `frame` is the picture that was last taken.
    pub(super) fn keep(&mut self, frame: &Arc<RgbImage>) {
        self.frame = Some(frame.clone());
    }
}

impl Sample {
    fn of(picture: &RgbImage, rect: Rect) -> Sample {
        let along = |from: f32, length: f32| {
            (0..SAMPLED).map(move |step| (from + length * (step as f32 + 0.5) / SAMPLED as f32) as u32)
        };
        let places = along(rect.y, rect.h).flat_map(|y| along(rect.x, rect.w).map(move |x| (x, y)));
        Sample {
            pixels: places.filter_map(|(x, y)| picture.get_pixel_checked(x, y).copied()).collect(),
            is_stale: false,
        }
    }

    fn is_nearly(&self, other: &Sample) -> bool {
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| has_moved(&a.0, &b.0)).count() <= SPECKS
    }
}

impl MatchedWith {
    /// What is known of the cells against `patterns`.
    pub(super) fn against(&mut self, patterns: Vec<(Cell, Arc<Pattern>)>) -> &mut Matched {
        let address = |(cell, pattern): &(Cell, Arc<Pattern>)| (*cell, Arc::as_ptr(pattern));
        if !self.patterns.iter().map(address).eq(patterns.iter().map(address)) {
            *self = MatchedWith { patterns, matched: Matched::default() };
        }
        &mut self.matched
    }
}

/// How many of `cells` show something else than in the frame before, as cards in motion do.
pub fn cells_in_motion(before: &RgbImage, after: &RgbImage, cells: impl Iterator<Item = Rect>) -> usize {
    let is_moving = |&rect: &Rect| {
        let (old, new) = (Sample::of(before, rect).pixels, Sample::of(after, rect).pixels);
        4 * old.iter().zip(&new).filter(|(a, b)| has_moved(&a.0, &b.0)).count() > old.len()
    };
    cells.filter(is_moving).count()
}
