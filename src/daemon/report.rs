//! A report of the running advisor.

use serde_json::json;

use super::snapshot::Snapshot;
use crate::advisor::Waiting;
use crate::capture::SourceSpec;
use crate::lang::Say;
use crate::store::report::Report;

impl Snapshot {
    /// As `zhaohe report` packs it. The advisor's own state stands for `doctor`'s findings, whose trials of
    /// every way to the game would compete with the capture.
    pub fn report(&self) -> Report {
        let doubts: Vec<String> =
            self.doubts.iter().map(|(square, doubt)| format!("{square}: {}", doubt.say().en)).collect();
        let findings = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "system": std::env::consts::OS,
            "way": self.source.as_ref().map(SourceSpec::kind),
            "frame": self.frame.as_ref().map(|frame| frame.image.dimensions()),
            "mark": self.mark_fit.map(|fit| format!("{fit:?}")),
            "waiting": self.state.waiting().map(Waiting::for_others),
            "grid": self.view.as_ref().map(|view| view.reading.board.rows()),
            "doubts": doubts,
        });
        let mut report = Report::gather(&self.settings);
        report.add_findings("advisor.json", &findings);
        report
    }
}
