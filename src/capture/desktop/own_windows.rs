//! Keeping what our own windows show out of the frames that are read.
//!
//! No system's promise to leave a window out of captures is relied on. The overlay says what it has
//! drawn, and every frame of the desktop is checked for it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::capture::error::CaptureError;
use crate::capture::frame::{Area, Placement};
use crate::capture::raw::RawFrame;
use crate::capture::reconnect::Grabber;

/// Marks have got into a frame if this share of their pixels show. The rest may be under a cover.
const SHOWING_PERCENT: usize = 75;

/// A solid pixel of the marks, at a place where the game has another colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MarkPixel {
    /// Its middle, in the desktop's units.
    pub at: (f64, f64),
    pub colour: [u8; 3],
}

impl MarkPixel {
    /// By how much a captured channel may differ from what was drawn. A display's colour profile shifts
    /// it: sRGB's pure yellow has a blue of 84 in Display P3.
    const TOLERANCE: u8 = 90;

    pub fn looks_like(&self, seen: [u8; 3]) -> bool {
        self.colour.iter().zip(seen).all(|(drawn, seen)| drawn.abs_diff(seen) <= MarkPixel::TOLERANCE)
    }

    fn shows_in(&self, frame: &RawFrame, area: Area) -> bool {
        let across = (self.at.0 - f64::from(area.x)) / f64::from(area.width);
        let down = (self.at.1 - f64::from(area.y)) / f64::from(area.height);
        frame.colour_at(across, down).is_some_and(|seen| self.looks_like(seen))
    }
}

struct OwnWindows {
    companion: Option<Area>,
    /// The bright and the dark pixels of the marks. A flash in the game can pass for one kind, not both.
    marks: [Vec<MarkPixel>; 2],
    marks_in_windows: bool,
    marks_in_monitors: bool,
}

/// The desktop is one for the whole process, and so is what we have put on it.
static OWN: Mutex<OwnWindows> = Mutex::new(OwnWindows::NONE);

fn own() -> MutexGuard<'static, OwnWindows> {
    OWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Paints an area black in every frame that would show our windows there. The companion window holds
/// a picture of the board, which must never be taken for the board.
pub fn blank_out(area: Option<Area>) {
    own().companion = area;
}

/// To be called before marks are drawn. From then on, no frame that shows them is passed on.
pub fn watch_for_marks(bright: Vec<MarkPixel>, dark: Vec<MarkPixel>) {
    own().marks = [bright, dark];
}

/// Whether marks have been seen in a frame of this kind: of a window, or of a monitor.
pub fn marks_get_into(placement: Placement) -> bool {
    *own().marks_seen(placement)
}

impl OwnWindows {
    const NONE: OwnWindows = OwnWindows {
        companion: None,
        marks: [Vec::new(), Vec::new()],
        marks_in_windows: false,
        marks_in_monitors: false,
    };

    fn marks_seen(&mut self, placement: Placement) -> &mut bool {
        if placement.window.is_some() { &mut self.marks_in_windows } else { &mut self.marks_in_monitors }
    }

    /// The frame without the companion window; `None` if it shows the marks.
    fn clean(&mut self, mut frame: RawFrame) -> Option<RawFrame> {
        let Some(placement) = frame.placement else { return Some(frame) };
        let show = |pixels: &Vec<MarkPixel>| {
            let showing = pixels.iter().filter(|pixel| pixel.shows_in(&frame, placement.area)).count();
            showing > 0 && showing * 100 >= pixels.len() * SHOWING_PERCENT
        };
        if self.marks.iter().all(show) {
            *self.marks_seen(placement) = true;
            return None;
        }
        if let Some(area) = self.companion.filter(|_| placement.sees_our_windows) {
            frame.blank(area);
        }
        Some(frame)
    }
}

/// A grabber that obeys [`blank_out`] and [`watch_for_marks`].
pub struct WithoutOurWindows<G>(pub G);

impl<G: Grabber> Grabber for WithoutOurWindows<G> {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        Ok(self.0.grab()?.and_then(|frame| own().clean(frame)))
    }

    fn interval(&self) -> Duration {
        self.0.interval()
    }

    fn is_told_of_changes(&self) -> bool {
        self.0.is_told_of_changes()
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;

    #[test]
    fn a_frame_that_shows_the_marks_is_held_back_and_a_flash_is_not() {
        // A monitor to the left, with two pixels to a point.
        let area = Area { x: -100, y: 0, width: 100, height: 50 };
        let monitor = Placement { area, window: None, sees_our_windows: true };
        let frame = |colour: &dyn Fn(u32) -> [u8; 3]| {
            RawFrame::of_image(&RgbImage::from_fn(200, 100, |_, y| Rgb(colour(y / 2))))
                .unwrap()
                .placed(monitor)
        };
        let row =
            |y: f64, colour| (0..20).map(|x| MarkPixel { at: (f64::from(x) - 60.5, y), colour }).collect();
        let (yellow, ink, card) = ([255, 232, 26], [20; 3], [90, 140, 220]);
        let mut own = OwnWindows { marks: [row(10.5, yellow), row(11.5, ink)], ..OwnWindows::NONE };
        for plain in [card, yellow, ink] {
            assert!(own.clean(frame(&|_| plain)).is_some());
        }
        assert!(!*own.marks_seen(monitor));

        let marked = |y| match y {
            10 => [251, 233, 88],
            11 => ink,
            _ => card,
        };
        assert!(own.clean(frame(&marked)).is_none());
        assert!(*own.marks_seen(monitor));
        assert!(!*own.marks_seen(Placement { window: Some(1), ..monitor }));
    }
}
