//! Writing a plan to the file that `--out` names, in the form that the name asks for.

use std::path::{Path, PathBuf};

use crate::files::{BoardFile, Existing, FileError, encode_png, write_whole};
use crate::game::Plan;
use crate::show::{gif, sheet};

pub struct PlanOut {
    path: PathBuf,
    existing: Existing,
}

impl PlanOut {
    /// Refuses now what writing would refuse after a long search.
    pub fn new(path: &Path, force: bool) -> Result<PlanOut, FileError> {
        let existing = Existing::replace_if(force);
        existing.check(path)?;
        Ok(PlanOut { path: path.to_owned(), existing })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, plan: &Plan) -> Result<(), FileError> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let bytes = match extension.as_str() {
            "yaml" | "yml" | "txt" => BoardFile::of_plan(plan).to_string().into_bytes(),
            "png" => encode_png(&sheet::sheet(plan)),
            _ => gif::plan(plan.start(), plan.moves()),
        };
        write_whole(&self.path, &bytes, self.existing)?;
        // From here on the file is ours, and a better plan may take its place.
        self.existing = Existing::Replace;
        Ok(())
    }
}
