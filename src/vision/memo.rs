//! What was made of each cell of the last frame. Most cells of the next are the same pixel for pixel,
//! even in a cascade, and are not matched again.

use std::sync::Arc;

use image::RgbImage;

use super::counter::Number;
use super::geometry::Rect;
use super::matching::{Leeway, Matched, Patch, Pattern};
use super::recent::same_pixels;
use super::cores;
use crate::game::Cell;

/// Reading with a memo gives what reading without one does, but for small changes in the light.
#[derive(Default)]
pub struct Memo {
    frame: Option<Arc<RgbImage>>,
    places: Vec<(Rect, Leeway)>,
    pub(super) patches: Vec<Patch>,
    /// Against the folder's templates, and against the built-in ones.
    pub(super) matched: [MatchedWith; 2],
    /// For each place, its badge if that has been looked for.
    pub(super) badges: Vec<Option<u32>>,
    /// What the counter showed, if that has been looked for, and where.
    pub(super) counter: Option<Option<Number>>,
    counter_areas: Vec<Rect>,
}

#[derive(Default)]
pub(super) struct MatchedWith {
    patterns: Vec<(Cell, Arc<Pattern>)>,
    matched: Matched,
}

impl Memo {
    /// Cuts out the `places` of `picture` that differ from the frame in hand, and forgets what they were.
    pub(super) fn take(&mut self, picture: &RgbImage, places: Vec<(Rect, Leeway)>) {
        let Some(last) = self.frame.take().filter(|_| self.places == places && !self.patches.is_empty()) else {
            let patches = cores::each(&places, |&(rect, _)| Patch::cut(picture, rect));
            (self.patches, self.badges) = (patches, vec![None; places.len()]);
            return (self.places, self.matched) = (places, Default::default());
        };
        let changed: Vec<usize> =
            (0..places.len()).filter(|&index| !same_pixels(&last, picture, places[index].0)).collect();
        let patches = cores::each(&changed, |&index| Patch::cut(picture, places[index].0));
        for (index, patch) in changed.into_iter().zip(patches) {
            (self.patches[index], self.badges[index]) = (patch, None);
            self.matched.iter_mut().for_each(|with| with.matched.forget(index));
        }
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
