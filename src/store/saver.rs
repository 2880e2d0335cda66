//! Carrying out the advisor's saves. What cannot be written now is kept, and tried again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::current_game::{self, AnyVersion, CurrentGame};
use super::cycles;
use super::journal_file::JournalFile;
use super::listing::{Loaded, load_json};
use super::loaded_plans::LoadedPlans;
use super::plans::{Keeping, KeptPlans};
use super::template_folder::{TemplateFolder, TemplatesError};
use super::tile_changes::{self, TileChange};
use crate::advisor::{GameChange, Journal, Memory, PlanEntry, Save};
use crate::config::Settings;
use crate::files::{FileError, TextError};
use crate::game::{Board, Drops, Plan};
use crate::lang::{Say, Text};
use crate::vision::Templates;

/// More games than the advisor can come back to.
const JOURNALS_OPEN: usize = 16;

/// What the user should know of their files.
pub enum StoreNotice {
    Journal(PathBuf),
    /// A damaged file is now at this path.
    SetAside(PathBuf),
    /// Pictures in the templates folder that are not used.
    Skipped(Text),
    /// A file among the kept plans that is no plan.
    PlanSkipped(TextError),
    Failed(FileError),
    /// All that had failed has now been saved.
    Recovered,
}

pub struct Store {
    /// What the files hold once all is written.
    memory: Memory,
    templates: TemplateFolder,
    /// Oldest first.
    tile_changes: Vec<TileChange>,
    journals: PathBuf,
    /// The journals of this run's latest games, by the games' numbers, and that of the game in progress.
    files: BTreeMap<u64, JournalFile>,
    game: u64,
    plans: KeptPlans,
    loaded_plans: LoadedPlans,
    unsaved: Unsaved,
    /// The failures that were last reported.
    failures: Vec<Text>,
    notices: Vec<StoreNotice>,
}

#[derive(Default)]
struct Unsaved {
    templates: bool,
    tile_changes: bool,
    game: bool,
    cycles: Vec<(Board, Option<Drops>)>,
    plans: Vec<Plan>,
    contradicted: Vec<Plan>,
    journals: BTreeMap<u64, Journal>,
}

impl Store {
    /// Only the templates are needed to advise, so trouble with any other file is a notice.
    pub fn open(settings: &Settings) -> Result<Store, TemplatesError> {
        let (folder, templates) = TemplateFolder::for_learning(settings)?;
        let mut store = Store {
            memory: Memory { templates, ..Memory::default() },
            templates: folder,
            tile_changes: Vec::new(),
            journals: settings.journals_folder(),
            files: BTreeMap::new(),
            game: 0,
            plans: KeptPlans::in_folder(settings.plans_folder()),
            loaded_plans: LoadedPlans::default(),
            unsaved: Unsaved::default(),
            failures: Vec::new(),
            notices: Vec::new(),
        };
        store.report_skipped();
        store.reload_plans();
        let loaded = [store.load_cycles(), store.load_game(), store.load_tile_changes()];
        store.report(loaded.into_iter().filter_map(Result::err).collect());
        Ok(store)
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn take_notices(&mut self) -> Vec<StoreNotice> {
        std::mem::take(&mut self.notices)
    }

    /// Notes a save. [`Store::write`] carries it out.
    pub fn note(&mut self, save: Save) {
        match save {
            Save::Templates(templates) => (self.memory.templates, self.unsaved.templates) = (templates, true),
            Save::Cycle { board, cycle } => {
                Arc::make_mut(&mut self.memory.cycles).remember(&board, cycle.as_ref());
                self.unsaved.cycles.push((board, cycle));
            }
            Save::Plan(plan) => self.unsaved.plans.push(*plan),
            Save::SetAside(plan) => self.unsaved.contradicted.push(*plan),
            Save::Game(game, journal, change) => {
                (self.memory.game, self.game, self.unsaved.game) = (Some(game), journal.game, true);
                if change == GameChange::Moved && !self.files.contains_key(&self.game) {
                    let file = JournalFile::new(&self.journals, self.files.values());
                    self.notices.push(StoreNotice::Journal(file.path(&self.journals)));
                    self.files.insert(self.game, file);
                }
                self.unsaved.journals.insert(self.game, *journal);
            }
        }
    }

    pub fn templates_folder(&self) -> &Path {
        self.templates.path()
    }

    /// The player's changes to the templates that can be undone, oldest first.
    pub fn tile_changes(&self) -> &[TileChange] {
        &self.tile_changes
    }

    pub fn note_tile_changes(&mut self, changes: Vec<TileChange>) {
        (self.tile_changes, self.unsaved.tile_changes) = (changes, true);
    }

    /// Whether the last [`Store::write`] left something unwritten.
    pub fn is_behind(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn failures(&self) -> &[Text] {
        &self.failures
    }

    /// Templates come first, since the game's log refers to their pictures.
    pub fn write(&mut self) {
        let _span = tracing::debug_span!("save").entered();
        let outcomes = [
            self.write_templates(),
            self.write_tile_changes(),
            self.write_cycles(),
            self.write_game(),
            self.write_journals(),
            self.write_plans(),
        ];
        self.report(outcomes.into_iter().filter_map(Result::err).collect());
    }

    /// The templates, if the settings name another folder or someone else has changed this one.
    pub fn reload_templates(&mut self, settings: &Settings) -> Result<Option<Templates>, TemplatesError> {
        let is_same = self.templates.path() == settings.templates_folder();
        // Opening it again would lose what is still to be saved, so that waits for the save.
        if is_same && (self.unsaved.templates || !self.templates.has_changed()) {
            return Ok(None);
        }
        (self.templates, self.memory.templates) = TemplateFolder::for_learning(settings)?;
        self.unsaved.templates = false;
        if !is_same && let Err(error) = self.load_tile_changes() {
            self.notices.push(StoreNotice::Failed(error));
        }
        self.report_skipped();
        Ok(Some(self.memory.templates.clone()))
    }

    /// The kept plans, if any has changed.
    pub fn reload_plans(&mut self) -> Option<Arc<[PlanEntry]>> {
        let (plans, errors) = self.loaded_plans.reload(&self.plans);
        self.notices.extend(errors.into_iter().map(StoreNotice::PlanSkipped));
        self.memory.plans = plans?;
        Some(self.memory.plans.clone())
    }

    /// The game in progress goes on in a new journal there.
    pub fn move_journals(&mut self, folder: &Path) {
        if self.journals != folder {
            self.write();
            (self.journals, self.files) = (folder.to_owned(), BTreeMap::new());
        }
    }

    fn load_cycles(&mut self) -> Result<(), FileError> {
        let (cycles, set_aside) = cycles::load(&self.journals)?;
        self.memory.cycles = Arc::new(cycles);
        self.notices.extend(set_aside.map(StoreNotice::SetAside));
        Ok(())
    }

    fn load_tile_changes(&mut self) -> Result<(), FileError> {
        (self.tile_changes, self.unsaved.tile_changes) = (Vec::new(), false);
        let set_aside;
        (self.tile_changes, set_aside) = tile_changes::load(self.templates.path())?;
        self.notices.extend(set_aside.map(StoreNotice::SetAside));
        Ok(())
    }

    fn load_game(&mut self) -> Result<(), FileError> {
        match load_json::<AnyVersion>(&self.journals.join(current_game::FILE))? {
            Loaded::Whole(saved) => {
                if let Some(current) = saved.upgraded(&self.memory.templates, &self.journals) {
                    self.memory.game = Some(current.game);
                    self.files.extend(current.journal.map(|file| (self.game, file)));
                }
            }
            Loaded::SetAside(path) => self.notices.push(StoreNotice::SetAside(path)),
            Loaded::Absent => {}
        }
        Ok(())
    }

    fn write_templates(&mut self) -> Result<(), FileError> {
        if self.unsaved.templates {
            self.templates.save(&self.memory.templates)?;
            self.unsaved.templates = false;
        }
        Ok(())
    }

    fn write_tile_changes(&mut self) -> Result<(), FileError> {
        if self.unsaved.tile_changes {
            tile_changes::save(self.templates.path(), &self.tile_changes)?;
            self.unsaved.tile_changes = false;
        }
        Ok(())
    }

    /// Into the file as it now is, which another zhaohe may have added to.
    fn write_cycles(&mut self) -> Result<(), FileError> {
        if !self.unsaved.cycles.is_empty() {
            let (mut cycles, set_aside) = cycles::load(&self.journals)?;
            self.notices.extend(set_aside.map(StoreNotice::SetAside));
            self.unsaved.cycles.iter().for_each(|(board, cycle)| cycles.remember(board, cycle.as_ref()));
            cycles::save(&self.journals, &cycles)?;
            self.unsaved.cycles.clear();
        }
        Ok(())
    }

    fn write_plans(&mut self) -> Result<(), FileError> {
        while let Some(plan) = self.unsaved.contradicted.last() {
            self.plans.set_aside_contradicted(plan)?;
            self.unsaved.contradicted.pop();
        }
        while let Some(plan) = self.unsaved.plans.last() {
            if let Keeping::Kept { id, set_aside } = self.plans.keep(plan)? {
                tracing::info!(id, score = plan.score(), "a plan is kept");
                self.notices.extend(set_aside.map(StoreNotice::SetAside));
            }
            self.unsaved.plans.pop();
        }
        Ok(())
    }

    fn write_journals(&mut self) -> Result<(), FileError> {
        while let Some(unsaved) = self.unsaved.journals.first_entry() {
            if let Some(file) = self.files.get_mut(unsaved.key()) {
                file.write(unsaved.get(), &self.journals)?;
            }
            unsaved.remove();
        }
        while self.files.len() > JOURNALS_OPEN {
            self.files.pop_first();
        }
        Ok(())
    }

    fn write_game(&mut self) -> Result<(), FileError> {
        if let Some(game) = self.memory.game.clone().filter(|_| self.unsaved.game) {
            CurrentGame::new(game, self.files.get(&self.game).cloned()).save(&self.journals)?;
            self.unsaved.game = false;
        }
        Ok(())
    }

    /// Each failure is said once for as long as it lasts.
    fn report(&mut self, errors: Vec<FileError>) {
        let said = std::mem::replace(&mut self.failures, errors.iter().map(Say::say).collect());
        if errors.is_empty() && !said.is_empty() {
            self.notices.push(StoreNotice::Recovered);
        }
        self.notices
            .extend(errors.into_iter().filter(|error| !said.contains(&error.say())).map(StoreNotice::Failed));
    }

    fn report_skipped(&mut self) {
        if !self.templates.skipped().is_empty() {
            self.notices.push(StoreNotice::Skipped(Text::lines(self.templates.skipped())));
        }
    }
}
