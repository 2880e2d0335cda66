//! A report of the running advisor.

use std::io;

use serde_json::json;

use super::snapshot::Snapshot;
use crate::advisor::Waiting;
use crate::lang::Say;
use crate::store::report::Report;

impl Snapshot {
    /// As `zhaohe report` packs it. The advisor's own state stands for `doctor`'s findings, whose trials of
    /// every way to the game would compete with the capture.
    pub fn report(&self) -> io::Result<Vec<u8>> {
        // The rest of a source's name, and why one was lost, can hold a window's title.
        let way = self.source.as_ref().and_then(|spec| spec.to_string().split(':').next().map(str::to_owned));
        let waiting = self.state.waiting().map(|reason| match reason {
            Waiting::SourceLost(_) => "the source is lost".to_owned(),
            other => other.say().en,
        });
        let doubts: Vec<String> =
            self.doubts.iter().map(|(square, doubt)| format!("{square}: {}", doubt.say().en)).collect();
        let findings = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "system": std::env::consts::OS,
            "way": way,
            "frame": self.frame.as_ref().map(|frame| frame.image.dimensions()),
            "mark": self.mark_fit.map(|fit| format!("{fit:?}")),
            "waiting": waiting,
            "grid": self.view.as_ref().map(|view| view.reading.board.rows()),
            "doubts": doubts,
        });
        let mut report = Report::gather(&self.settings);
        report.add_findings("advisor.json", &findings);
        report.zip()
    }
}
