//! What other threads send to the daemon's.

use std::sync::mpsc::Sender;
use std::time::Duration;

use super::notice::Notice;
use crate::advisor::{self, Input};
use crate::capture::{Frame, WayInUse};
use crate::config::Setting;
use crate::lang::Text;

/// What a player can change while the advisor runs. Each applies at once, and is saved.
pub enum Command {
    Advisor(advisor::Command),
    Setting(Setting),
    /// Takes back the newest change, unless that has not this id.
    Undo(Option<u64>),
    /// The overlay's window was closed, or could not be opened for this reason. It is off for this run.
    OverlayGone(Option<Text>),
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
