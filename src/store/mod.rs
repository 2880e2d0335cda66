//! All that outlives a run: templates, journals, cycles and the game in progress.

mod listing;
mod own_files;
mod renames;
mod template_folder;
mod wording;

pub use own_files::OwnFiles;
pub use template_folder::{TemplateFolder, TemplatesError};
