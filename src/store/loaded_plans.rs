//! The kept plans as a running advisor holds them. Reading one replays it, so only changed files are read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::plans::KeptPlans;
use crate::files::{BoardFile, TextError};
use crate::game::Plan;

/// When a file was last written, and its length.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct LoadedPlans(BTreeMap<PathBuf, (Stamp, Option<Plan>)>);

impl LoadedPlans {
    /// All the plans if any file has come, gone or changed, and why each new one could not be read.
    pub fn reload(&mut self, kept: &KeptPlans) -> (Option<Arc<[Plan]>>, Vec<TextError>) {
        let (mut before, mut has_changed, mut errors) = (std::mem::take(&mut self.0), false, Vec::new());
        // A folder that cannot be listed is reported when a plan is next written to it.
        for path in kept.files().unwrap_or_default() {
            let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
            let loaded = before.remove(&path).filter(|(old, _)| *old == stamp).unwrap_or_else(|| {
                has_changed = true;
                (stamp, BoardFile::load_plan(&path).map_err(|error| errors.push(error)).ok())
            });
            self.0.insert(path, loaded);
        }
        let plans =
            || self.0.values().filter_map(|(_, plan)| plan.clone()).filter(Plan::is_certain).collect();
        ((has_changed || !before.is_empty()).then(plans), errors)
    }
}

/// The plans that can be read, for a command that stores nothing.
pub fn read_plans(kept: &KeptPlans) -> Arc<[Plan]> {
    LoadedPlans::default().reload(kept).0.unwrap_or_default()
}
