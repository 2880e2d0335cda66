//! The last few frames as one picture. A tile that stays put is the part of a cell that does not
//! change, so the median of each pixel leaves out whatever glitters or drifts over it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::geometry::Rect;

/// Seven frames over 0.3 s or more clear a gleam or a spark that is on a pixel for less than half that time.
const FRAMES: usize = 7;
/// The longer a board stands, the further apart they are, within these limits, so that slow ones go too.
const FRAME_GAP: (Duration, Duration) = (Duration::from_millis(45), Duration::from_millis(170));
/// A pixel has moved if a channel is this many levels from its median.
const MOVED: u8 = 40;

/// Frames of one size, spaced out in time.
#[derive(Default)]
pub struct Recent {
    /// The oldest first, each with its time.
    frames: VecDeque<(Duration, Arc<RgbImage>)>,
    began: Option<Duration>,
}

impl Recent {
    /// Notes that `frame` is on the screen at `now`, be it new or not.
    pub fn push(&mut self, now: Duration, frame: &Arc<RgbImage>) {
        self.frames.retain(|(_, earlier)| earlier.dimensions() == frame.dimensions());
        let age = now.saturating_sub(*self.began.get_or_insert(now));
        let gap = (age / (FRAMES as u32 - 1)).clamp(FRAME_GAP.0, FRAME_GAP.1);
        if self.frames.back().is_none_or(|(then, _)| now.saturating_sub(*then) >= gap) {
            self.frames.push_back((now, frame.clone()));
            self.frames.drain(..self.frames.len().saturating_sub(FRAMES));
        }
    }

    pub fn len(&self) -> usize {
        self.frames.len()
    }

    /// How many of the frames are different pictures.
    pub fn distinct(&self) -> usize {
        self.pictures().chunk_by(|a, b| std::ptr::eq(*a, *b)).count()
    }

    /// Whether it has as many frames as it keeps.
    pub fn is_full(&self) -> bool {
        self.frames.len() == FRAMES
    }

    fn pictures(&self) -> Vec<&RgbImage> {
        self.frames.iter().map(|(_, frame)| &**frame).collect()
    }

    /// The latest frame, with the median of all within `rect`.
    pub fn median(&self, rect: Rect) -> Option<Arc<RgbImage>> {
        let (_, latest) = self.frames.back()?;
        let is_still = self.frames.iter().all(|(_, frame)| Arc::ptr_eq(frame, latest));
        Some(if is_still { latest.clone() } else { Arc::new(median(&self.pictures(), rect)) })
    }

    /// The share of the pixels within `rect` that are far from `median`, over all the frames.
    pub fn motion(&self, median: &RgbImage, rect: Rect) -> f32 {
        let shares = self.frames.iter().map(|(_, frame)| moved_share(median, frame, rect));
        shares.sum::<f32>() / self.len().max(1) as f32
    }
}

/// Whether two pixels differ by more than noise.
pub fn has_moved(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > MOVED)
}

/// The share of the pixels within `rect` that are far apart in two pictures.
pub fn moved_share(a: &RgbImage, b: &RgbImage, rect: Rect) -> f32 {
    if a.dimensions() != b.dimensions() {
        return 1.0;
    }
    let (mut moved, mut all) = (0, 1);
    for bytes in rows(a, rect).step_by(2) {
        let pixels = a.as_raw()[bytes.clone()].chunks(3).zip(b.as_raw()[bytes].chunks(3));
        for (ours, theirs) in pixels.step_by(2) {
            moved += usize::from(has_moved(ours, theirs));
            all += 1;
        }
    }
    moved as f32 / all as f32
}

/// The last of `pictures`, with each level within `rect` the median of those of its size.
pub fn median(pictures: &[&RgbImage], rect: Rect) -> RgbImage {
    let Some(&last) = pictures.last() else { return RgbImage::default() };
    let mut pictures: Vec<&RgbImage> =
        pictures.iter().copied().filter(|it| it.dimensions() == last.dimensions()).collect();
    // Of an even number, the oldest goes: a mean of two would show both.
    pictures.drain(..1 - pictures.len() % 2);
    let mut median = last.clone();
    let mut lines = vec![Vec::new(); pictures.len()];
    for bytes in rows(last, rect) {
        if pictures.iter().all(|picture| picture.as_raw()[bytes.clone()] == last.as_raw()[bytes.clone()]) {
            continue;
        }
        for (line, picture) in lines.iter_mut().zip(&pictures) {
            line.clear();
            line.extend_from_slice(&picture.as_raw()[bytes.clone()]);
        }
        // A selection sort of whole lines at once, which vectorises, as far as the middle one.
        let middle = lines.len() / 2;
        for place in 0..=middle {
            let (least, rest) = lines[place..].split_first_mut().expect("the middle is one of the lines");
            for other in rest {
                least.iter_mut().zip(other).for_each(|(a, b)| (*a, *b) = ((*a).min(*b), (*a).max(*b)));
            }
        }
        (*median)[bytes].copy_from_slice(&lines[middle]);
    }
    median
}

/// Whether two pictures of one size are the same within `rect`.
pub fn same_pixels(a: &RgbImage, b: &RgbImage, rect: Rect) -> bool {
    a.dimensions() == b.dimensions()
        && rows(a, rect).all(|bytes| a.as_raw()[bytes.clone()] == b.as_raw()[bytes])
}

/// The bytes of each row of `picture` that lie within `rect`.
fn rows(picture: &RgbImage, rect: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
    let span = |from: f32, length: f32, limit: u32| {
        (from as usize).min(limit as usize)..((from + length.max(0.0)) as usize).min(limit as usize)
    };
    let (columns, stride) = (span(rect.x, rect.w, picture.width()), 3 * picture.width() as usize);
    span(rect.y, rect.h, picture.height())
        .map(move |row| row * stride + 3 * columns.start..row * stride + 3 * columns.end)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;
    use crate::vision::bounds;

    #[test]
    fn what_drifts_over_a_picture_is_left_out_and_what_stays_is_kept() {
        let still = RgbImage::from_fn(40, 8, |x, y| Rgb([4 * x as u8, 9 * y as u8, 30]));
        let mut recent = Recent::default();
        for step in 0..20u32 {
            let mut frame = still.clone();
            (0..8).for_each(|y| (0..4).for_each(|x| frame.put_pixel((2 * step + x) % 40, y, Rgb([255; 3]))));
            recent.push(Duration::from_millis(200) * step, &Arc::new(frame));
        }
        assert!(recent.is_full());
        let median = recent.median(bounds(&still)).unwrap();
        assert_eq!(*median, still);
        assert!((0.05..0.15).contains(&recent.motion(&median, bounds(&still))));
    }
}
