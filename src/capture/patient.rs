//! Runs a source that may hang on a thread of its own, so that whoever grabs from it does not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Frame, Lost, Source};

/// Tells a source's slow work that nobody waits for it any more.
#[derive(Clone, Default)]
pub struct Abandoned(Arc<AtomicBool>);

impl Abandoned {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct Answer {
    grabbed: Result<Option<Frame>, Lost>,
    pace: Duration,
}

pub struct Patient {
    /// `None` asks the worker to end.
    requests: Sender<Option<()>>,
    answers: Receiver<Answer>,
    worker: Option<JoinHandle<()>>,
    abandoned: Abandoned,
    patience: Duration,
    /// What to report when patience runs out. `Ok(None)` would claim that the screen stood still.
    late: Lost,
    overdue: bool,
    reported: Option<Lost>,
    last: Option<Frame>,
    pace: Duration,
}

impl Patient {
    pub fn new<S: Source>(
        patience: Duration,
        late: Lost,
        open: impl FnOnce(Abandoned) -> S + Send + 'static,
    ) -> Patient {
        let (requests, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let abandoned = Abandoned::default();
        let flag = abandoned.clone();
        let worker = Some(thread::spawn(move || {
            let mut source = open(flag);
            while let Ok(Some(())) = asked.recv() {
                let grabbed = source.grab();
                answer.send(Answer { grabbed, pace: source.pace() }).ok();
            }
        }));
        let (overdue, reported, last, pace) = (false, None, None, Duration::ZERO);
        Patient { requests, answers, worker, abandoned, patience, late, overdue, reported, last, pace }
    }
}

impl Source for Patient {
    fn grab(&mut self) -> Result<Option<Frame>, Lost> {
        if !self.overdue {
            self.requests.send(Some(())).ok();
        }
        let answer = self.answers.recv_timeout(self.patience);
        self.overdue = answer.is_err();
        let grabbed = match answer {
            Ok(Answer { grabbed, pace }) => {
                self.pace = pace;
                grabbed
            }
            // A slow retry during an outage is no new cause.
            Err(_) => Err(self.reported.as_ref().unwrap_or(&self.late).clone()),
        };
        let frame = grabbed.inspect_err(|cause| self.reported = Some(cause.clone()))?;
        if frame.is_some() {
            self.last.clone_from(&frame);
        }
        // The worker knows nothing of a delay that was reported, and an outage must end with a frame.
        let was_lost = self.reported.take().is_some();
        Ok(frame.or_else(|| was_lost.then(|| self.last.clone()).flatten()))
    }

    fn pace(&self) -> Duration {
        self.pace
    }

    fn is_live(&self) -> bool {
        true
    }
}

impl Drop for Patient {
    /// Waits for the worker, so that a child process that it is running does not outlive us.
    fn drop(&mut self) {
        self.abandoned.0.store(true, Ordering::Relaxed);
        self.requests.send(None).ok();
        self.worker.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;

    /// Answers each grab only when the test hands it the answer.
    struct Prompted(Receiver<Option<Frame>>);

    impl Source for Prompted {
        fn grab(&mut self) -> Result<Option<Frame>, Lost> {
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
        let late = Lost::Refused("late".into());
        let mut source = Patient::new(Duration::from_millis(5), late.clone(), |_| Prompted(prompts));
        let answered = |source: &mut Patient, frame| {
            prompt.send(frame).unwrap();
            std::iter::repeat_with(|| source.grab()).find_map(Result::ok).unwrap()
        };
        let frame = Frame { image: RgbImage::new(3, 2).into(), placement: None };
        assert!(answered(&mut source, Some(frame)).is_some());
        assert_eq!(source.grab().unwrap_err(), late);
        assert_eq!(answered(&mut source, None).unwrap().image.dimensions(), (3, 2));
    }
}
