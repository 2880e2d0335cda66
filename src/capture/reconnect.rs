//! What all live sources share: reconnecting with back-off, and passing on only frames that are new and lit.

use std::time::{Duration, Instant};

use super::error::CaptureError;
use super::frame::Frame;
use super::raw::RawFrame;
use super::source::Source;

/// The wait after a failure doubles from the first of these to the second, which is as long as a
/// player should wait for a source that is back.
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LONGEST_RETRY: Duration = Duration::from_secs(2);
/// A picture with no board that has been still for this long is grabbed only every `IDLE_INTERVAL`. Games
/// open with an animation that is longer than that interval.
const IDLE_AFTER: Duration = Duration::from_secs(1);
const IDLE_INTERVAL: Duration = Duration::from_millis(200);
/// Left to the game between grabs, however long they take.
const SHORTEST_SLEEP: Duration = Duration::from_millis(5);

/// A connection to one window, monitor or device. It is dropped at its first error.
pub trait Grabber {
    /// `None` if the grabber knows that nothing has changed since its last frame.
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError>;

    /// The time from the start of one grab to the start of the next.
    fn interval(&self) -> Duration;

    /// Whether a grab of an unchanged picture costs next to nothing.
    fn is_told_of_changes(&self) -> bool {
        false
    }

    /// As [`Source::set_board_in_view`], before each grab.
    fn set_board_in_view(&mut self, _in_view: bool) {}
}

/// A source that opens its grabber again whenever that fails.
pub struct Reconnecting<G> {
    connect: Box<dyn FnMut() -> Result<G, CaptureError>>,
    grabber: Option<G>,
    outage: Option<Outage>,
    last: Option<RawFrame>,
    last_is_black: bool,
    board_in_view: bool,
    /// When the last grab began.
    grabbed: Instant,
    changed: Instant,
}

struct Outage {
    cause: CaptureError,
    wait: Duration,
    until: Instant,
}

impl<G: Grabber> Reconnecting<G> {
    pub fn new(connect: impl FnMut() -> Result<G, CaptureError> + 'static) -> Reconnecting<G> {
        let connect = Box::new(connect);
        Reconnecting {
            connect,
            grabber: None,
            outage: None,
            last: None,
            last_is_black: false,
            board_in_view: true,
            grabbed: Instant::now(),
            changed: Instant::now(),
        }
    }

    fn grab_raw(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        // A grabber that worked until now is reopened before anything is reported. That hides a
        // hiccup, and turns "bad window id" into the lasting cause: "no window has that title".
        if let Some(mut grabber) = self.grabber.take() {
            grabber.set_board_in_view(self.board_in_view);
            match grabber.grab() {
                Ok(raw) => {
                    self.grabber = Some(grabber);
                    return Ok(raw);
                }
                Err(cause) => tracing::debug!(?cause, "reopening the source"),
            }
        }
        let mut grabber = (self.connect)()?;
        let raw = grabber.grab()?;
        self.grabber = Some(grabber);
        Ok(raw)
    }

    fn grab_at(&mut self, now: Instant) -> Result<Option<Frame>, CaptureError> {
        if let Some(outage) = self.outage.as_ref().filter(|outage| now < outage.until) {
            return Err(outage.cause.clone());
        }
        self.grabbed = now;
        let earlier = self.outage.take();
        let raw = self.grab_raw().inspect_err(|cause| {
            let wait = earlier.map_or(FIRST_RETRY, |earlier| (earlier.wait * 2).min(LONGEST_RETRY));
            self.outage = Some(Outage { cause: cause.clone(), wait, until: now + wait });
            // Whatever is seen after the outage is news, even if it is the old picture.
            self.last = None;
        })?;
        let mut frame = None;
        if let Some(raw) = raw.filter(|raw| self.last.as_ref() != Some(raw)) {
            self.last_is_black = raw.is_black();
            frame = (!self.last_is_black).then(|| raw.to_frame());
            self.last = Some(raw);
            self.changed = now;
        }
        if self.last_is_black { Err(CaptureError::Black) } else { Ok(frame) }
    }

    fn pace_at(&self, now: Instant) -> Duration {
        let Some(grabber) = &self.grabber else { return FIRST_RETRY };
        let idle = !self.board_in_view && !grabber.is_told_of_changes() && now >= self.changed + IDLE_AFTER;
        let interval = if idle { IDLE_INTERVAL } else { grabber.interval() };
        (self.grabbed + interval).saturating_duration_since(now).max(SHORTEST_SLEEP)
    }
}

impl<G: Grabber> Source for Reconnecting<G> {
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        self.grab_at(Instant::now())
    }

    fn pace(&self) -> Duration {
        self.pace_at(Instant::now())
    }

    fn set_board_in_view(&mut self, in_view: bool) {
        self.board_in_view = in_view;
    }

    fn is_live(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::rc::Rc;

    use image::{Rgb, RgbImage};

    use super::*;
    use crate::capture::frame::{Area, Placement};

    /// Shows whatever the test last put on it.
    #[derive(Clone)]
    struct Screen(Rc<RefCell<Result<RawFrame, CaptureError>>>);

    impl Grabber for Screen {
        fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
            self.0.borrow().clone().map(Some)
        }

        fn interval(&self) -> Duration {
            Duration::from_millis(30)
        }
    }

    fn grey(level: u8, x: i32) -> Result<RawFrame, CaptureError> {
        let area = Area { x, y: 0, width: 8, height: 8 };
        let raw = RawFrame::of_image(&RgbImage::from_pixel(8, 8, Rgb([level; 3]))).unwrap();
        Ok(raw.placed(Placement { area, window: None, sees_our_windows: false }))
    }

    #[test]
    fn a_frame_comes_for_each_change_move_and_recovery_and_for_nothing_else() {
        let screen = Screen(Rc::new(RefCell::new(grey(0, 0))));
        let shown = screen.0.clone();
        let mut live = Reconnecting::new(move || Ok(screen.clone()));
        let mut now = Instant::now();
        for (picture, expected) in [
            (grey(100, 0), Ok(true)),
            (grey(100, 0), Ok(false)),
            (grey(101, 0), Ok(true)),
            (grey(101, -50), Ok(true)),
            (grey(3, -50), Err(CaptureError::Black)),
            (grey(3, -50), Err(CaptureError::Black)),
            (grey(101, -50), Ok(true)),
            (Err(CaptureError::Minimised), Err(CaptureError::Minimised)),
            (grey(101, -50), Ok(true)),
        ] {
            *shown.borrow_mut() = picture;
            now += LONGEST_RETRY;
            assert_eq!(live.grab_at(now).map(|frame| frame.is_some()), expected);
        }
    }

    #[test]
    fn a_still_picture_is_grabbed_less_often_only_while_it_shows_no_board() {
        let screen = Screen(Rc::new(RefCell::new(grey(100, 0))));
        let mut source = Reconnecting::new(move || Ok(screen.clone()));
        let start = Instant::now();
        let millis = Duration::from_millis;
        for (at, in_view, took, sleep) in
            [(0, false, 10, 20), (60_000, true, 10, 20), (61_000, true, 40, 5), (62_000, false, 10, 190)]
        {
            source.set_board_in_view(in_view);
            source.grab_at(start + millis(at)).unwrap();
            assert_eq!(source.pace_at(start + millis(at + took)), millis(sleep), "at {at} ms");
        }
    }

    #[test]
    fn attempts_to_reconnect_thin_out_but_never_stop() {
        let attempts = Rc::new(Cell::new(0));
        let counter = attempts.clone();
        let mut live = Reconnecting::<Screen>::new(move || {
            counter.set(counter.get() + 1);
            Err(CaptureError::NoWindow("game".into()))
        });
        let start = Instant::now();
        let mut tried_at = Vec::new();
        for millis in (0..8000).step_by(10) {
            let cause = live.grab_at(start + Duration::from_millis(millis)).unwrap_err();
            assert_eq!(cause, CaptureError::NoWindow("game".into()));
            if attempts.take() > 0 {
                tried_at.push(millis);
            }
        }
        assert_eq!(tried_at, [0, 100, 300, 700, 1500, 3100, 5100, 7100]);
    }
}
