//! The flags that record a run of the advisor.

use std::path::PathBuf;

use super::flags::number;
use crate::lang::tr;
use crate::store::{RecordingError, RecordingFolder};

/// Some thousand frames of a real game at 1080p, and little of any disk.
const RECORD_MB: u64 = 2000;

#[derive(clap::Args, Default)]
pub struct RecordFlags {
    #[arg(long, value_name = "DIR", help = tr(
        "Save each changed frame here, to be played with --source recording:DIR",
        "把每一帧有变化的画面保存到这里，之后可用 --source recording:文件夹 回放",
    ))]
    record: Option<PathBuf>,

    #[arg(long, value_name = "MB", requires = "record", value_parser = number(1..=1_000_000), help = tr(
        "The recording's largest size, past which its oldest frames give way; 2000 by default",
        "录像的大小上限，超过后删除最早的画面；默认 2000",
    ))]
    record_mb: Option<u64>,
}

impl RecordFlags {
    pub fn folder(&self) -> Result<Option<RecordingFolder>, RecordingError> {
        let most_bytes = self.record_mb.unwrap_or(RECORD_MB) * 1_000_000;
        self.record.as_ref().map(|folder| RecordingFolder::create(folder, most_bytes)).transpose()
    }
}
