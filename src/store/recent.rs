//! `recent/` in the data folder: the last half minute's deciding frames, for a report to pack.
//!
//! Beside them `start/` is a data folder of its own, as things stood before the oldest of them.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::current_game::{self, CurrentGame};
use super::cycles;
use super::listing::{delete_file, or_absent};
use super::recording::RecordingFolder;
use super::shared_settings::shared_settings;
use super::template_folder::TemplateFolder;
use crate::advisor::Memory;
use crate::config::Settings;
use crate::files::recording::{FRAMES, FrameNote};
use crate::files::{Existing, FileError, write_whole};

pub(super) const FOLDER: &str = "recent";
pub(super) const START: &str = "start";
/// Says which folders the advisor was using, since its flags may have named them.
pub(super) const FOLDERS: &str = "folders.json";
/// Lies in `start/` if the built-in tiles were not in use.
pub(super) const OWN_TILES_ONLY: &str = "own-tiles-only.txt";
const SPAN: Duration = Duration::from_secs(30);
/// Some 70 frames of a real game at 1080p.
const MOST_BYTES: u64 = 200 << 20;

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

pub struct RecentFrames {
    path: PathBuf,
    _lock: File,
    frames: RecordingFolder,
    /// The time of each decision's first frame.
    decisions: VecDeque<(Duration, Start)>,
    /// Where the templates of `start/` are.
    templates: TemplateFolder,
    /// The decision that `start/` is for.
    started: Option<Duration>,
}

impl RecentFrames {
    /// Clears the last run's frames. `None` if another advisor is keeping its own here.
    pub fn begin(settings: &Settings) -> Result<Option<RecentFrames>, FileError> {
        let path = settings.data_folder().join(FOLDER);
        let begin = || {
            fs::create_dir_all(&path)?;
            let lock = File::options().create(true).append(true).read(true).open(path.join("lock"))?;
            if lock.try_lock().is_err() {
                return Ok(None);
            }
            for folder in [FRAMES, START] {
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
            frames: RecordingFolder::empty(&path.join(FRAMES), MOST_BYTES),
            decisions: VecDeque::new(),
            templates: TemplateFolder::empty(&path.join(START).join("templates")),
            started: None,
            _lock,
            path,
        }))
    }

    /// Keeps the frames that one decision rested on, oldest first.
    pub fn add(
        &mut self,
        start: Start,
        frames: &[(Duration, Arc<RgbImage>)],
        still: bool,
    ) -> Result<(), FileError> {
        let Some(&(first, _)) = frames.first() else { return Ok(()) };
        if self.decisions.back().is_none_or(|(last, _)| *last < first) {
            self.decisions.push_back((first, start));
        }
        for (time, image) in frames {
            self.frames.add(*time, image, &FrameNote { still, looks: None })?;
        }
        // The decision that was standing half a minute ago stays.
        while let Some(&(second, _)) = self.decisions.get(1)
            && (second + SPAN <= first || self.frames.oldest() >= Some(second))
        {
            self.decisions.pop_front();
        }
        let (oldest, start) = self.decisions[0].clone();
        while self.frames.oldest().is_some_and(|time| time < oldest) {
            self.frames.drop_oldest()?;
        }
        if self.started != Some(oldest) {
            self.write_start(&start)?;
            self.started = Some(oldest);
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
    use crate::store::listing::files_in;

    #[test]
    fn the_last_half_minute_is_kept_with_the_settings_from_before_it() {
        let home = tempfile::tempdir().unwrap();
        let mut settings = Settings::default().isolated_in(home.path());
        let mut recent = RecentFrames::begin(&settings).unwrap().unwrap();
        assert!(RecentFrames::begin(&settings).unwrap().is_none());
        for second in [0, 10, 25, 40, 50] {
            settings.flags.seed = Some(second);
            let start = Start { settings: Arc::new(settings.clone()), memory: Memory::default() };
            recent
                .add(start, &[(Duration::from_secs(second), Arc::new(RgbImage::new(2, 2)))], false)
                .unwrap();
        }
        let frames: Vec<_> = files_in(&recent.path.join(FRAMES)).unwrap().into_keys().collect();
        assert_eq!(frames, ["0010000.png", "0025000.png", "0040000.png", "0050000.png"]);
        assert!(fs::read_to_string(recent.path.join("start/config.yaml")).unwrap().contains("seed: 10\n"));
    }
}
