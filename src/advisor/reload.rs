//! Applying changes to the config file and the templates folder while running.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::feed::{Feed, Origin};
use super::{Advisor, Notice};
use crate::config::Settings;
use crate::files::GameChoices;
use crate::lang::Lang;
use crate::vision::Reader;

/// How often the files are looked at.
pub const CHECK_GAP: Duration = Duration::from_millis(250);

type Stamps = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Tells when a file, or the files in a folder, have changed and then stayed as they are.
///
/// Comparing sizes and times sees a save by rename and a folder that comes later, and reading the
/// files cannot set it off again.
pub struct Watched {
    applied: Stamps,
    seen: Stamps,
}

impl Watched {
    pub fn new(path: &Path) -> Watched {
        Watched { applied: stamps(path), seen: stamps(path) }
    }

    fn changed(&mut self, path: &Path) -> bool {
        let earlier = std::mem::replace(&mut self.seen, stamps(path));
        let changed = earlier == self.seen && self.seen != self.applied;
        if changed {
            self.applied = earlier;
        }
        changed
    }
}

fn stamps(path: &Path) -> Stamps {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let stamp = |path: PathBuf| {
        let file = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some((path, file.len(), file.modified().ok()))
    };
    let mut stamps: Stamps = inside.chain([path.to_owned()]).filter_map(stamp).collect();
    stamps.sort();
    stamps
}

impl Origin {
    pub fn of(settings: &Settings) -> Origin {
        match settings.source() {
            Some(spec) => Origin::Named { spec, adb: settings.adb() },
            None => Origin::Discovered { adb: settings.adb() },
        }
    }
}

impl Advisor {
    pub(super) fn check_files(&mut self) {
        if self.config_file.changed(&self.settings.path) && self.settings.path.exists() {
            let mut settings = self.settings.clone();
            match settings.reload() {
                Ok(()) if settings == self.settings => {}
                Ok(()) => {
                    self.apply(settings);
                    self.notify(Notice::ConfigApplied(self.settings.path.clone()));
                }
                Err(error) => self.notify(Notice::ConfigBroken(error)),
            }
        }
        if self.templates_folder.changed(&self.settings.templates_folder()) {
            self.load_templates();
        }
    }

    /// Goes over to other settings, disturbing only what they change.
    pub(super) fn apply(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        let new = self.settings.clone();
        let game = |settings: &Settings| settings.game(&GameChoices::default());
        if (old.source(), old.adb()) != (new.source(), new.adb()) {
            self.eyes.close(Instant::now());
            self.end_game();
            self.source = None;
            self.feed = Feed::start(Origin::of(&new), self.handle.clone());
            self.frame_requested = false;
        }
        if game(&old) != game(&new) {
            self.end_game();
            self.look_anew(false);
        }
        if old.layout() != new.layout() {
            self.eyes.reader = Reader::new(self.eyes.reader.templates().clone(), new.layout());
            self.look_anew(old.layout().guide != new.layout().guide);
        }
        if old.overlay() != new.overlay() {
            self.mark();
        }
        new.chosen(|choices| &choices.lang).into_iter().for_each(Lang::choose);
        if old.templates_folder() != new.templates_folder() {
            self.load_templates();
        }
    }

    fn load_templates(&mut self) {
        match crate::store::TemplateFolder::for_learning(&self.settings) {
            Ok((folder, templates)) => {
                self.folder = folder;
                self.report_skipped();
                *self.eyes.reader.templates_mut() = templates;
                self.look_anew(false);
            }
            Err(error) => self.notify(Notice::TemplatesBroken(error)),
        }
    }

    pub(super) fn report_skipped(&mut self) {
        if !self.folder.skipped().is_empty() {
            self.notify(Notice::Skipped(crate::lang::Text::lines(self.folder.skipped())));
        }
    }
}
