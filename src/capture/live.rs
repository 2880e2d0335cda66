//! What all live sources share: reconnecting with back-off, and passing on only frames that are new and lit.

use std::time::{Duration, Instant};

use super::shot::Shot;
use super::{Frame, Lost, Source};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const LONGEST_RETRY: Duration = Duration::from_secs(2);

/// A connection to one window, monitor or device. It is dropped at its first error.
pub trait Camera {
    /// `None` if the camera knows that nothing has changed since its last shot.
    fn shoot(&mut self) -> Result<Option<Shot>, Lost>;

    /// How long to wait between shots of a picture that has been `still` for so long.
    fn pace(&self, still: Duration) -> Duration;
}

pub struct Live<C> {
    connect: Box<dyn FnMut() -> Result<C, Lost>>,
    camera: Option<C>,
    outage: Option<Outage>,
    last: Option<Shot>,
    last_is_black: bool,
    changed: Instant,
}

struct Outage {
    cause: Lost,
    wait: Duration,
    until: Instant,
}

impl<C: Camera> Live<C> {
    pub fn new(connect: impl FnMut() -> Result<C, Lost> + 'static) -> Live<C> {
        let connect = Box::new(connect);
        Live {
            connect,
            camera: None,
            outage: None,
            last: None,
            last_is_black: false,
            changed: Instant::now(),
        }
    }

    fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
        // A camera that worked until now is reopened before anything is reported. That hides a
        // hiccup, and turns "bad window id" into the lasting cause: "no window has that title".
        if let Some(mut camera) = self.camera.take() {
            match camera.shoot() {
                Ok(shot) => {
                    self.camera = Some(camera);
                    return Ok(shot);
                }
                Err(cause) => tracing::debug!(?cause, "reopening the source"),
            }
        }
        let mut camera = (self.connect)()?;
        let shot = camera.shoot()?;
        self.camera = Some(camera);
        Ok(shot)
    }

    fn grab_at(&mut self, now: Instant) -> Result<Option<Frame>, Lost> {
        if let Some(outage) = self.outage.as_ref().filter(|outage| now < outage.until) {
            return Err(outage.cause.clone());
        }
        let earlier = self.outage.take();
        let shot = self.shoot().inspect_err(|cause| {
            let wait = earlier.map_or(FIRST_RETRY, |earlier| (earlier.wait * 2).min(LONGEST_RETRY));
            self.outage = Some(Outage { cause: cause.clone(), wait, until: now + wait });
            // Whatever is seen after the outage is news, even if it is the old picture.
            self.last = None;
        })?;
        let mut frame = None;
        if let Some(shot) = shot.filter(|shot| self.last.as_ref() != Some(shot)) {
            self.last_is_black = shot.is_black();
            frame = (!self.last_is_black).then(|| shot.to_frame());
            self.last = Some(shot);
            self.changed = now;
        }
        if self.last_is_black { Err(Lost::Black) } else { Ok(frame) }
    }
}

impl<C: Camera> Source for Live<C> {
    fn grab(&mut self) -> Result<Option<Frame>, Lost> {
        self.grab_at(Instant::now())
    }

    fn pace(&self) -> Duration {
        self.camera.as_ref().map_or(FIRST_RETRY, |camera| camera.pace(self.changed.elapsed()))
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
    use crate::capture::{Area, Placement};

    /// Shows whatever the test last put on it.
    #[derive(Clone)]
    struct Screen(Rc<RefCell<Result<Shot, Lost>>>);

    impl Camera for Screen {
        fn shoot(&mut self) -> Result<Option<Shot>, Lost> {
            self.0.borrow().clone().map(Some)
        }

        fn pace(&self, _: Duration) -> Duration {
            Duration::ZERO
        }
    }

    fn grey(level: u8, x: i32) -> Result<Shot, Lost> {
        let area = Area { x, y: 0, width: 8, height: 8 };
        let shot = Shot::of_image(&RgbImage::from_pixel(8, 8, Rgb([level; 3]))).unwrap();
        Ok(shot.placed(Placement { area, sees_our_windows: false }))
    }

    #[test]
    fn a_frame_comes_for_each_change_move_and_recovery_and_for_nothing_else() {
        let screen = Screen(Rc::new(RefCell::new(grey(0, 0))));
        let shown = screen.0.clone();
        let mut live = Live::new(move || Ok(screen.clone()));
        let mut now = Instant::now();
        for (picture, expected) in [
            (grey(100, 0), Ok(true)),
            (grey(100, 0), Ok(false)),
            (grey(101, 0), Ok(true)),
            (grey(101, -50), Ok(true)),
            (grey(3, -50), Err(Lost::Black)),
            (grey(3, -50), Err(Lost::Black)),
            (grey(101, -50), Ok(true)),
            (Err(Lost::Minimised), Err(Lost::Minimised)),
            (grey(101, -50), Ok(true)),
        ] {
            *shown.borrow_mut() = picture;
            now += LONGEST_RETRY;
            assert_eq!(live.grab_at(now).map(|frame| frame.is_some()), expected);
        }
    }

    #[test]
    fn attempts_to_reconnect_thin_out_but_never_stop() {
        let attempts = Rc::new(Cell::new(0));
        let counter = attempts.clone();
        let mut live = Live::<Screen>::new(move || {
            counter.set(counter.get() + 1);
            Err(Lost::NoWindow("game".into()))
        });
        let start = Instant::now();
        let mut tried_at = Vec::new();
        for millis in (0..8000).step_by(10) {
            let cause = live.grab_at(start + Duration::from_millis(millis)).unwrap_err();
            assert_eq!(cause, Lost::NoWindow("game".into()));
            if attempts.take() > 0 {
                tried_at.push(millis);
            }
        }
        assert_eq!(tried_at, [0, 100, 300, 700, 1500, 3100, 5100, 7100]);
    }
}
