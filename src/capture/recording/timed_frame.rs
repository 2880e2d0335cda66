//! One frame of a recording.

use std::time::Duration;

use image::RgbImage;

use crate::files::recording::FrameNote;
use crate::lang::Text;

pub struct TimedFrame {
    pub time: Duration,
    /// Or why it cannot be read.
    pub picture: Result<RgbImage, Text>,
    pub note: FrameNote,
}

impl TimedFrame {
    pub fn new(time: Duration, picture: Result<RgbImage, Text>) -> TimedFrame {
        TimedFrame { time, picture, note: FrameNote::default() }
    }
}
