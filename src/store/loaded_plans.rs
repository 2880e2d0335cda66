//! The kept plans as an advisor holds them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::Stamp;
use super::plan_index;
use super::plans::KeptPlans;
use crate::advisor::PlanEntry;
use crate::files::{BoardFile, TextError};
use crate::game::Plan;

#[derive(Default)]
pub(super) struct LoadedPlans(BTreeMap<PathBuf, (Option<Stamp>, Option<PlanEntry>)>);

impl LoadedPlans {
    /// All the plans if any file has come, gone or changed, and why each new one could not be read.
    pub fn reload(&mut self, kept: &KeptPlans) -> (Option<Arc<[PlanEntry]>>, Vec<TextError>) {
        let (mut before, mut has_changed, mut errors) = (std::mem::take(&mut self.0), false, Vec::new());
        // A folder that cannot be listed is reported when a plan is next written to it.
        for path in kept.files().unwrap_or_default() {
            let stamp = Stamp::of(&path);
            let loaded = before.remove(&path).filter(|(old, _)| *old == stamp).unwrap_or_else(|| {
                has_changed = true;
                (stamp, entry(&path).map_err(|error| errors.push(error)).ok())
            });
            self.0.insert(path, loaded);
        }
        before.keys().for_each(|gone| plan_index::remove(gone));
        let plans = || self.0.values().filter_map(|(_, entry)| entry.clone()).collect();
        ((has_changed || !before.is_empty()).then(plans), errors)
    }
}

fn entry(path: &Path) -> Result<PlanEntry, TextError> {
    let (patterns, path) = (plan_index::patterns(path)?, path.to_owned());
    Ok(PlanEntry::new(patterns, move || BoardFile::load_plan(&path).ok().filter(Plan::is_certain)))
}

/// The plans that can be read, for a command that runs no advisor.
pub fn read_plans(kept: &KeptPlans) -> Arc<[PlanEntry]> {
    LoadedPlans::default().reload(kept).0.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Cell, Deal, Preset, Square};

    #[test]
    fn a_board_opens_only_its_own_plan_and_an_edited_file_is_indexed_anew() {
        let folder = tempfile::tempdir().unwrap();
        let kept = KeptPlans::in_folder(folder.path().to_owned());
        let plan = |seed| {
            let start = Deal::new(Preset::King.rules()).position(seed);
            let first = Plan::new(start.clone(), &start.legal_moves()[..1]).unwrap();
            Plan::new(start, &[first.moves()[0], first.end().legal_moves()[0]]).unwrap()
        };
        (0..20).for_each(|seed| drop(kept.keep(&plan(seed)).unwrap()));
        let opened_by = |seed| {
            let (entries, mut board) =
                (read_plans(&kept), plan(seed).turns().last().unwrap().0.board().clone());
            board.put(Square::new(0, 0), Cell::Unknown, 0);
            entries.iter().for_each(|entry| _ = entry.through(&board));
            entries
                .iter()
                .filter_map(|entry| Some(entry.plan_if_opened()?.moves().to_vec()))
                .collect::<Vec<_>>()
        };
        assert_eq!((opened_by(7), opened_by(99)), (vec![plan(7).moves().to_vec()], vec![]));
        std::fs::write(&kept.files().unwrap()[0], format!("# Edited.\n{}", BoardFile::of_plan(&plan(99))))
            .unwrap();
        assert_eq!(opened_by(99), [plan(99).moves()]);
    }
}
