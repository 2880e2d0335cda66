//! Settings: flags over the board file or screen, over `config.yaml`, over the defaults.

mod choices;
mod setting;
mod undo;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use choices::{Choices, limits};
pub use setting::{BoardMark, Setting};
pub use undo::SettingChange;

use crate::capture::SourceSpec;
use crate::files::{GameChoices, MAX_TEXT_BYTES, TextError, load_text};
use crate::follow::GameSettings;
use crate::game::{DEFAULT_STEPS, Preset};
use crate::solver::Options;
use crate::vision::{Guide, Lattice, Layout, Mark, Region};

const FILE_NAME: &str = "config.yaml";

/// The flags and the config file, which answer every question about how to run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub flags: Choices,
    pub config: Choices,
    /// The config file in use, or where one would be saved.
    pub path: PathBuf,
    /// Stands in for the user's data folder, in a run that must leave that alone.
    pub data: Option<PathBuf>,
}

/// A platform folder. `ZHAOHE_HOME` stands for all of them, which makes an install portable.
fn user_folder(kind: fn(&directories::ProjectDirs) -> &Path) -> PathBuf {
    let usual = || Some(kind(&directories::ProjectDirs::from("", "", "zhaohe")?).to_owned());
    let portable = std::env::var_os("ZHAOHE_HOME").filter(|home| !home.is_empty());
    portable.map(PathBuf::from).or_else(usual).unwrap_or_else(|| PathBuf::from(".zhaohe"))
}

impl Settings {
    /// Reads the `named` config, else the working folder's, else the user's, else none.
    pub fn load(named: Option<&Path>, flags: Choices) -> Result<Settings, TextError> {
        let nearby = Some(Path::new(FILE_NAME)).filter(|path| path.is_file());
        let path = match named.or(nearby) {
            Some(path) => path.to_owned(),
            None => user_folder(directories::ProjectDirs::config_dir).join(FILE_NAME),
        };
        let mut settings = Settings { flags, config: Choices::default(), path, data: None };
        if named.is_some() || settings.path.exists() {
            settings.reload()?;
        }
        Ok(settings)
    }

    /// Reads the config file again. A broken one changes nothing.
    pub fn reload(&mut self) -> Result<(), TextError> {
        let folder = self.config_folder();
        self.config = load_text(&self.path, MAX_TEXT_BYTES, |text| Choices::parse(text, folder))?;
        Ok(())
    }

    /// Where the config's paths count from.
    fn config_folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A flag's value, else the config's.
    pub fn chosen<T: Clone>(&self, field: impl Fn(&Choices) -> &Option<T>) -> Option<T> {
        field(&self.flags).clone().or_else(|| field(&self.config).clone())
    }

    /// The game that a board file or a screen describes with `stated`.
    pub fn game(&self, stated: &GameChoices) -> GameSettings {
        let chosen = self.flags.game.or(stated).or(&self.config.game);
        let rules = chosen.rules.unwrap_or(Preset::King.into());
        GameSettings {
            mode_is_open: chosen.rules.is_none_or(|it| it.is_automatic)
                && chosen.cycle.is_none()
                && chosen.drops.is_none(),
            steps_are_given: self.flags.game.steps.is_some(),
            rules,
            steps: chosen.steps.unwrap_or(DEFAULT_STEPS),
            cycle: chosen.cycle.unwrap_or(rules.preset.cycle()),
            drops: chosen.drops.unwrap_or_default(),
            goal: chosen.goal.flatten(),
        }
    }

    pub fn seed(&self) -> u64 {
        self.chosen(|choices| &choices.seed).unwrap_or(0)
    }

    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.chosen(|choices| &choices.threads).unwrap_or_else(cores)
    }

    pub fn options(&self) -> Options {
        Options {
            strategy: self.chosen(|choices| &choices.strategy).unwrap_or_default(),
            time: self
                .chosen(|choices| &choices.time_ms)
                .map_or(Options::default().time, Duration::from_millis),
            // A time given by flag also beats a width in the config.
            width: self.flags.width.or(self.config.width.filter(|_| self.flags.time_ms.is_none())),
            threads: self.threads(),
            seed: self.seed(),
        }
    }

    pub fn source(&self) -> Option<SourceSpec> {
        self.chosen(|choices| &choices.source)
    }

    pub fn overlay(&self) -> bool {
        self.chosen(|choices| &choices.overlay).unwrap_or(false)
    }

    pub fn adb(&self) -> Option<PathBuf> {
        self.chosen(|choices| &choices.adb)
    }

    /// Where what the program learns and records is kept.
    pub fn data_folder(&self) -> PathBuf {
        self.data.clone().unwrap_or_else(|| user_folder(directories::ProjectDirs::data_dir))
    }

    pub fn logs_folder(&self) -> PathBuf {
        self.data_folder().join("logs")
    }

    /// Where tiles are taught to.
    pub fn templates_folder(&self) -> PathBuf {
        self.chosen(|choices| &choices.templates).unwrap_or_else(|| self.data_folder().join("templates"))
    }

    /// For any picture, of which a mark on one source says nothing.
    pub fn layout(&self) -> Layout {
        let config = Some(&self.config).filter(|config| config.marked_frame.is_none());
        Layout {
            guide: Guide {
                rect: self.flags.rect.or(config.and_then(|config| config.rect)),
                size: self.flags.size.or(config.and_then(|config| config.size)),
            },
            mark: None,
            counter: self.chosen(|choices| &choices.counter).unwrap_or(Region::COUNTER),
            preview: self.chosen(|choices| &choices.preview).unwrap_or(Region::PREVIEW),
            slots: None,
            counter_is_marked: self.chosen(|choices| &choices.counter).is_some(),
            preview_is_marked: self.chosen(|choices| &choices.preview).is_some(),
        }
    }

    /// For the frames of `source`. A place in the config may be out of date, and so is a mark; flags are obeyed.
    pub fn layout_of(&self, source: Option<&SourceSpec>) -> Layout {
        let Choices { rect: Some(rect), size: Some(size), marked_frame, marked_source, .. } = &self.config
        else {
            return self.layout();
        };
        if self.flags.rect.is_some() || self.flags.size.is_some() {
            return self.layout();
        }
        let is_its_own = marked_source.is_none() || *marked_source == source.map(ToString::to_string);
        let mark = Mark { lattice: Lattice { rect: *rect, size: *size }, frame: *marked_frame };
        Layout { guide: Guide::default(), mark: is_its_own.then_some(mark), ..self.layout() }
    }

    /// The same game and search, with the screen layout left at its defaults and all files in `folder`.
    pub fn isolated_in(&self, folder: &Path) -> Settings {
        let Options { strategy, width, threads, seed, .. } = self.options();
        let flags = Choices {
            game: self.flags.game.or(&self.config.game),
            strategy: Some(strategy),
            time_ms: self.chosen(|choices| &choices.time_ms),
            width,
            threads: Some(threads),
            seed: Some(seed),
            ..Choices::default()
        };
        Settings {
            flags,
            config: Choices::default(),
            path: folder.join(FILE_NAME),
            data: Some(folder.to_owned()),
        }
    }

    /// Where the best plan for each game is kept.
    pub fn plans_folder(&self) -> PathBuf {
        self.data_folder().join("plans")
    }

    pub fn journals_folder(&self) -> PathBuf {
        self.chosen(|choices| &choices.journals).unwrap_or_else(|| self.data_folder().join("journals"))
    }
}
