//! A recording as a source: each grab moves its clock on, so it plays as fast as it is read.

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::frames::Recording;
use super::timed_frame::TimedFrame;
use crate::capture::error::CaptureError;
use crate::capture::frame::Frame;
use crate::capture::source::Source;
use crate::files::recording::FrameNote;

/// How often a frame that stands is looked at, unless the recording says when it was.
const TICK: Duration = Duration::from_millis(10);
/// The advisor has made all that it can of a frame by then, so the rest of a pause is skipped.
const LONGEST_STAND: Duration = Duration::from_secs(4);

pub struct Playback {
    frames: Peekable<Box<dyn Iterator<Item = TimedFrame>>>,
    stills: bool,
    now: Duration,
    /// The frame that stands, and since when.
    shown: Option<(Arc<RgbImage>, Duration)>,
    has_ended: bool,
}

impl Playback {
    pub fn open(path: &Path) -> Playback {
        Playback::of(Recording::open(path).unwrap_or_else(|cause| Recording {
            frames: Box::new([TimedFrame::new(Duration::ZERO, Err(cause))].into_iter()),
        }))
    }

    fn of(Recording { frames }: Recording) -> Playback {
        Playback {
            frames: frames.peekable(),
            stills: false,
            now: Duration::ZERO,
            shown: None,
            has_ended: false,
        }
    }
}

impl Source for Playback {
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        let has_stood = self.shown.as_ref().is_none_or(|(_, since)| self.now >= *since + LONGEST_STAND);
        let regular = Some(self.now + TICK).filter(|_| !has_stood);
        let look = match self.frames.peek() {
            Some(TimedFrame { time, note: FrameNote { looks: Some(looks), .. }, .. })
                if self.shown.is_some() =>
            {
                looks
                    .iter()
                    .map(|&look| Duration::from_millis(look))
                    .find(|look| (self.now < *look) && look < time)
            }
            next => regular.filter(|look| next.is_none_or(|next| *look < next.time)),
        };
        let Some(TimedFrame { time, picture, note }) = self.frames.next_if(|_| look.is_none()) else {
            (self.now, self.has_ended) = (look.unwrap_or(self.now), look.is_none());
            return Ok(None);
        };
        (self.now, self.stills) = (time, note.still);
        let last = self.shown.take();
        self.has_ended = picture.is_err() && self.frames.peek().is_none();
        let image = Arc::new(picture.map_err(CaptureError::Recording)?);
        self.shown = Some((image.clone(), time));
        Ok(last.is_none_or(|(last, _)| last != image).then_some(Frame { image, placement: None }))
    }

    fn pace(&self) -> Duration {
        Duration::ZERO
    }

    fn is_live(&self) -> bool {
        !self.stills
    }

    fn clock(&self) -> Option<Duration> {
        Some(self.now)
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::recording::encode_frame;

    #[test]
    fn a_frame_stands_until_the_next_and_the_last_stands_too() {
        let frame =
            |(millis, width)| TimedFrame::new(Duration::from_millis(millis), Ok(RgbImage::new(width, 1)));
        let frames = [(500, 1), (525, 2), (530, 2), (3_600_000, 3)].map(frame);
        let mut playback = Playback::of(Recording { frames: Box::new(frames.into_iter()) });
        let mut grabs = Vec::new();
        while !playback.has_ended() {
            let width = playback.grab().unwrap().map(|frame| frame.image.width());
            grabs.push((playback.clock().unwrap().as_millis(), width));
        }
        assert_eq!(grabs[..5], [(500, Some(1)), (510, None), (520, None), (525, Some(2)), (530, None)]);
        let last = grabs.iter().position(|grab| *grab == (3_600_000, Some(3))).unwrap();
        assert_eq!((grabs[last - 1].0, grabs[grabs.len() - 1].0), (4530, 3_604_000));
    }

    #[test]
    fn our_own_frames_are_looked_at_just_when_they_were() {
        let folder = tempfile::tempdir().unwrap();
        for (millis, looks) in [(0, vec![]), (300, vec![]), (900, vec![610, 880])] {
            let png =
                encode_frame(&RgbImage::new(1 + millis, 1), &FrameNote { still: false, looks: Some(looks) });
            std::fs::write(folder.path().join(format!("{millis}.png")), png).unwrap();
        }
        let mut playback = Playback::open(folder.path());
        let grabs = [(); 6].map(|()| (playback.grab().unwrap().is_some(), playback.now.as_millis()));
        assert_eq!(grabs, [(true, 0), (true, 300), (false, 610), (false, 880), (true, 900), (false, 910)]);
    }
}
