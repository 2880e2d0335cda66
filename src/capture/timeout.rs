//! Runs a source that may hang on a thread of its own, so that whoever grabs from it does not.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::cancel::Cancel;
use super::error::CaptureError;
use super::frame::Frame;
use super::source::Source;

/// How long a dropped source is given to end its child processes, which takes milliseconds. A thread
/// that is stuck in the system is then left behind.
const WIND_DOWN: Duration = Duration::from_secs(2);

/// How long a grab may take, and what is reported when it takes longer.
pub struct Timeout {
    /// For the first grab, which also connects.
    pub first: Duration,
    pub later: Duration,
    /// `Ok(None)` would claim that the screen stood still.
    pub error: CaptureError,
}

enum Request {
    Grab { board_in_view: bool },
    End,
}

struct Answer {
    grabbed: Result<Option<Frame>, CaptureError>,
    pace: Duration,
}

pub struct WithTimeout {
    requests: Sender<Request>,
    answers: Receiver<Answer>,
    cancel: Cancel,
    timeout: Timeout,
    board_in_view: bool,
    /// Whether the last request is still unanswered.
    overdue: bool,
    reported: Option<CaptureError>,
    last: Option<Frame>,
    /// `None` before the first grab.
    pace: Option<Duration>,
}

impl WithTimeout {
    /// `open` gets a flag that is set when `cancel` is, or when this source is dropped.
    pub fn new<S: Source>(
        timeout: Timeout,
        cancel: &Cancel,
        open: impl FnOnce(Cancel) -> S + Send + 'static,
    ) -> WithTimeout {
        let (requests, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let cancel = cancel.child();
        let flag = cancel.clone();
        thread::spawn(move || {
            let mut source = open(flag);
            while let Ok(Request::Grab { board_in_view }) = asked.recv() {
                source.set_board_in_view(board_in_view);
                let grabbed = source.grab();
                answer.send(Answer { grabbed, pace: source.pace() }).ok();
            }
        });
        let (overdue, reported, last, pace) = (false, None, None, None);
        WithTimeout { requests, answers, cancel, timeout, board_in_view: true, overdue, reported, last, pace }
    }
}

impl Source for WithTimeout {
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        if !self.overdue {
            self.requests.send(Request::Grab { board_in_view: self.board_in_view }).ok();
        }
        let limit = if self.pace.is_none() { self.timeout.first } else { self.timeout.later };
        let answer = self.answers.recv_timeout(limit);
        self.overdue = answer.is_err();
        self.pace = Some(answer.as_ref().map_or(Duration::ZERO, |answer| answer.pace));
        let grabbed = match answer {
            Ok(answer) => answer.grabbed,
            // A slow retry during an outage is no new cause.
            Err(RecvTimeoutError::Timeout) => {
                Err(self.reported.as_ref().unwrap_or(&self.timeout.error).clone())
            }
            Err(RecvTimeoutError::Disconnected) => panic!("the source's thread has panicked"),
        };
        let frame = grabbed.inspect_err(|cause| self.reported = Some(cause.clone()))?;
        if frame.is_some() {
            self.last.clone_from(&frame);
        }
        // The thread knows nothing of a delay that was reported, and an outage must end with a frame.
        let had_failed = self.reported.take().is_some();
        Ok(frame.or_else(|| had_failed.then(|| self.last.clone()).flatten()))
    }

    fn pace(&self) -> Duration {
        self.pace.unwrap_or_default()
    }

    fn is_live(&self) -> bool {
        true
    }

    fn set_board_in_view(&mut self, in_view: bool) {
        self.board_in_view = in_view;
    }
}

impl Drop for WithTimeout {
    fn drop(&mut self) {
        self.cancel.set();
        self.requests.send(Request::End).ok();
        // The channel closes when the thread has dropped its source.
        while self.answers.recv_timeout(WIND_DOWN).is_ok() {}
    }
}

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;

    /// Answers each grab only when the test hands it the answer.
    struct Prompted(Receiver<Option<Frame>>);

    impl Source for Prompted {
        fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
            Ok(self.0.recv().unwrap())
        }

        fn pace(&self) -> Duration {
            Duration::ZERO
        }

        fn is_live(&self) -> bool {
            true
        }
    }

    #[test]
    fn a_late_answer_is_an_outage_that_ends_with_a_frame() {
        let (prompt, prompts) = mpsc::channel();
        let limit = Duration::from_millis(5);
        let timeout = Timeout { first: limit, later: limit, error: CaptureError::WindowHung };
        let mut source = WithTimeout::new(timeout, &Cancel::default(), |_| Prompted(prompts));
        let answered = |source: &mut WithTimeout, frame| {
            prompt.send(frame).unwrap();
            std::iter::repeat_with(|| source.grab()).find_map(Result::ok).unwrap()
        };
        let frame = Frame { image: RgbImage::new(3, 2).into(), placement: None };
        assert!(answered(&mut source, Some(frame)).is_some());
        assert_eq!(source.grab().unwrap_err(), CaptureError::WindowHung);
        assert_eq!(answered(&mut source, None).unwrap().image.dimensions(), (3, 2));
    }
}
