//! `recent/` in the data folder: the last half minute's pictures of the board, for a report to pack.
//!
//! Beside them `start/` is a data folder of its own, as things stood before the oldest of them.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::current_game::{self, CurrentGame};
use super::cycles;
use super::data_folder::{RECENT, make_private};
use super::listing::{delete_file, or_absent};
use super::plans::KeptPlans;
use super::shared_settings::shared_settings;
use super::template_folder::TemplateFolder;
use crate::advisor::{Memory, PlanEntry};
use crate::config::Settings;
use crate::files::recording::encode_small_frame;
use crate::files::{Existing, FileError, write_whole};
use crate::vision::Excerpt;

/// Not `frames`, where releases up to 2355aa5 kept whole ones.
pub(super) const BOARDS: &str = "boards";
pub(super) const START: &str = "start";
/// Says which folders the advisor was using, since its flags may have named them.
pub(super) const FOLDERS: &str = "folders.json";
/// Lies in `start/` if the built-in tiles were not in use.
pub(super) const OWN_TILES_ONLY: &str = "own-tiles-only.txt";

#[derive(Serialize, Deserialize)]
pub(super) struct Folders {
    pub templates: PathBuf,
    pub journals: PathBuf,
}

/// All that the advisor knew before a decision.
#[derive(Clone)]
pub struct Start {
    pub settings: Arc<Settings>,
    pub memory: Memory,
}

/// When a picture was on the screen.
#[derive(Clone, Copy)]
pub struct Moment {
    pub since: Duration,
    pub until: Duration,
    /// Whether it is a screenshot.
    pub still: bool,
    /// Whether a replay must begin with it.
    pub is_first: bool,
}

struct Kept {
    file: PathBuf,
    moment: Moment,
    start: Start,
}

pub struct RecentFrames {
    path: PathBuf,
    _lock: File,
    /// The oldest first.
    kept: VecDeque<Kept>,
    newest: Option<Excerpt>,
    /// Where the templates of `start/` are.
    templates: TemplateFolder,
    /// Those that `start/` has.
    plans: Vec<PlanEntry>,
    /// The picture that `start/` is for.
    started: Option<Duration>,
}

impl RecentFrames {
    pub const SPAN: Duration = Duration::from_secs(30);

    /// Clears the last run's frames. `None` if another advisor is keeping its own here.
    pub fn begin(settings: &Settings) -> Result<Option<RecentFrames>, FileError> {
        let path = settings.data_folder().join(RECENT);
        let begin = || {
            fs::create_dir_all(&path)?;
            make_private(&path);
            let lock = File::options().create(true).append(true).read(true).open(path.join("lock"))?;
            if lock.try_lock().is_err() {
                return Ok(None);
            }
            for folder in [BOARDS, START] {
                or_absent(fs::remove_dir_all(path.join(folder)))?;
            }
            Ok(Some(lock))
        };
        let Some(_lock) = begin().map_err(|cause| FileError::writing(&path, cause))? else { return Ok(None) };
        let absolute = |folder: PathBuf| std::path::absolute(&folder).unwrap_or(folder);
        let folders = Folders {
            templates: absolute(settings.templates_folder()),
            journals: absolute(settings.journals_folder()),
        };
        // A path that is not Unicode cannot be written down, and the report then looks in the usual places.
        let json = serde_json::to_vec(&folders).unwrap_or_default();
        write_whole(&path.join(FOLDERS), &json, Existing::Replace)?;
        Ok(Some(RecentFrames {
            kept: VecDeque::new(),
            newest: None,
            plans: Vec::new(),
            templates: TemplateFolder::empty(&path.join(START).join("templates")),
            started: None,
            _lock,
            path,
        }))
    }

    /// Keeps the picture that a decision rested on.
    pub fn add(&mut self, start: Start, mut moment: Moment, excerpt: Excerpt) -> Result<(), FileError> {
        let is_known = self.newest.as_ref().is_some_and(|newest| excerpt.adds_nothing_to(newest));
        if let Some(last) = self.kept.back() {
            if is_known && !moment.is_first {
                return self.pass_time(moment.until, true);
            }
            moment.since = moment.since.max(last.moment.since + Duration::from_millis(1));
        }
        let (name, bytes) = encode_small_frame(moment.since, excerpt.picture(), moment.still);
        let file = self.path.join(BOARDS).join(name);
        write_whole(&file, &bytes, Existing::Replace)?;
        self.kept.push_back(Kept { file, moment, start });
        self.newest = Some(excerpt);
        self.pass_time(moment.until, true)
    }

    /// Deletes what left the screen half a minute ago. If that `shows_a_board`, the newest picture still stands.
    pub fn pass_time(&mut self, now: Duration, shows_a_board: bool) -> Result<(), FileError> {
        if let Some(newest) = self.kept.back_mut().filter(|_| shows_a_board) {
            newest.moment.until = now;
        }
        while let Some(oldest) = self.kept.front()
            && (oldest.moment.until + RecentFrames::SPAN <= now
                || self.kept.iter().skip(1).any(|later| later.moment.is_first))
        {
            delete_file(&oldest.file)?;
            self.kept.pop_front();
        }
        let Some(Kept { moment: Moment { since, .. }, start, .. }) = self.kept.front() else { return Ok(()) };
        let (since, start) = (*since, start.clone());
        self.write_plans()?;
        if self.started != Some(since) {
            self.write_start(&start)?;
            self.started = Some(since);
        }
        Ok(())
    }

    /// The kept plans that have been looked up. No other has had a part in the hints.
    fn write_plans(&mut self) -> Result<(), FileError> {
        let folder = KeptPlans::in_folder(self.path.join(START).join("plans"));
        for entry in self.kept.back().iter().flat_map(|newest| newest.start.memory.plans.iter()) {
            if let Some(plan) = entry.plan_if_opened().filter(|_| !self.plans.contains(entry)) {
                folder.keep(plan)?;
                self.plans.push(entry.clone());
            }
        }
        Ok(())
    }

    fn write_start(&mut self, Start { settings, memory }: &Start) -> Result<(), FileError> {
        let start = self.path.join(START);
        let write =
            |name: &str, text: &str| write_whole(&start.join(name), text.as_bytes(), Existing::Replace);
        write("config.yaml", &shared_settings(settings))?;
        if settings.flags.templates.is_some() {
            write(OWN_TILES_ONLY, "The advisor ran with --templates.\n")?;
        }
        self.templates.save(&memory.templates)?;
        let removed = self.templates.path().join("removed");
        or_absent(fs::remove_dir_all(&removed)).map_err(|cause| FileError::writing(&removed, cause))?;
        write_game(&start.join("journals"), memory)
    }
}

fn write_game(journals: &Path, memory: &Memory) -> Result<(), FileError> {
    cycles::save(journals, &memory.cycles)?;
    match &memory.game {
        Some(game) => CurrentGame::new(game.clone(), None).save(journals),
        None => delete_file(&journals.join(current_game::FILE)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::recording::frame_time;
    use crate::game::{Deal, Preset, Size};
    use crate::practice::{Scene, Skin};
    use crate::store::listing::files_in;
    use crate::vision::{Layout, Reader, Templates};

    #[test]
    fn half_a_minute_counts_back_from_now_with_the_settings_from_before_it() {
        let home = tempfile::tempdir().unwrap();
        let mut settings = Settings::default().isolated_in(home.path());
        let mut recent = RecentFrames::begin(&settings).unwrap().unwrap();
        assert!(RecentFrames::begin(&settings).unwrap().is_none());
        let scene = Scene::with_pitch(Skin::builtin(), Size::USUAL, 48);
        let reader = Reader::new(Templates::builtin(), Layout::default());
        let mut add = |recent: &mut RecentFrames, second: u64, deal: u64, is_first: bool| {
            let (now, picture) =
                (Duration::from_secs(second), scene.still(&Deal::new(Preset::King.rules()).position(deal)));
            let excerpt = reader.excerpt(&picture, &reader.find(&picture).unwrap()).unwrap();
            settings.flags.seed = Some(second);
            let start = Start { settings: Arc::new(settings.clone()), memory: Memory::default() };
            recent.pass_time(now, true).unwrap();
            recent.add(start, Moment { since: now, until: now, still: false, is_first }, excerpt).unwrap();
        };
        let seconds = |recent: &RecentFrames| -> Vec<u64> {
            let files = files_in(&recent.path.join(BOARDS)).unwrap();
            files.keys().map(|name| frame_time(name).unwrap().as_secs()).collect()
        };
        for (second, deal) in [(0, 0), (10, 1), (25, 2), (40, 3), (45, 3), (50, 4)] {
            add(&mut recent, second, deal, false);
        }
        assert_eq!(seconds(&recent), [10, 25, 40, 50]);
        assert!(fs::read_to_string(recent.path.join("start/config.yaml")).unwrap().contains("seed: 10\n"));
        add(&mut recent, 52, 5, true);
        for (second, shows_a_board, left) in
            [(53, true, &[52][..]), (200, true, &[52]), (229, false, &[52]), (230, false, &[])]
        {
            recent.pass_time(Duration::from_secs(second), shows_a_board).unwrap();
            assert_eq!(seconds(&recent), left);
        }
    }
}
