//! All that outlives a run: templates, journals, cycles, the game in progress, recordings and reports.

mod current_game;
mod cycles;
mod data_folder;
mod first_game_format;
pub mod journal;
mod journal_file;
mod listing;
mod loaded_plans;
mod names_file;
mod own_files;
mod plan_index;
mod plans;
mod recent;
mod recording;
mod redact;
mod renames;
pub mod report;
mod saver;
mod shared_settings;
mod template_folder;
mod tile_changes;
mod unread;
mod wording;

pub use cycles::read_cycles;
pub use data_folder::secure_data_folder;
pub use loaded_plans::read_plans;
pub use own_files::OwnFiles;
pub use plans::{Keeping, KeptPlan, KeptPlans};
pub use recent::{Moment, RecentFrames, Start};
pub use recording::{RecordingError, RecordingFolder};
pub use saver::Store;
pub use template_folder::{TemplateFolder, TemplatesError};
pub use tile_changes::TileChange;
pub use unread::keep_unread;
