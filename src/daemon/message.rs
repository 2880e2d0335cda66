//! What other threads send to the daemon's.

use std::sync::mpsc::Sender;
use std::time::Duration;

use super::notice::Notice;
use crate::advisor::{self, Input};
use crate::capture::{Frame, WayInUse};
use crate::config::Setting;
use crate::lang::Text;
use crate::vision::Rect;

/// What a player can change while the advisor runs. Each applies at once, and is saved.
pub enum Command {
    Advisor(advisor::Command),
    Setting(Setting),
    /// In the frame's pixels; `None` hands the matter back to the advisor.
    MarkCounter(Option<Rect>),
    MarkPreview(Option<Rect>),
}

#[allow(clippy::large_enum_variant, reason = "only a few are ever queued")]
pub enum Message {
    /// From the capture worker of this number. One that was replaced may still be heard from.
    Grabbed(u64, Grab),
    /// A search's answer or failure.
    Searched(Input),
    Command(Command, Sender<Result<(), Text>>),
    FilesChanged,
    Notice(Notice),
    Quit,
}

/// The answer to one request for a frame.
pub struct Grab {
    pub picture: Picture,
    /// When the grab began, on the daemon's clock or a recording's.
    pub time: Duration,
    pub still: bool,
    /// If no source was named.
    pub way: Option<WayInUse>,
    /// Whether a recording has nothing after this.
    pub is_last: bool,
}

pub enum Picture {
    New(Frame),
    Unchanged,
    NoSource,
    Lost(Text),
}
