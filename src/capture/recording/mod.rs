//! Recordings: a folder of timed frames, a report, an animation or a video, played on its own clock.

mod frames;
mod playback;
mod timed_frame;
mod video;

pub use frames::Recording;
pub use playback::Playback;
