//! Writing a plan to the file that `--out` names, in the form that the name asks for.

use std::path::{Path, PathBuf};

use super::warn;
use crate::config::Settings;
use crate::files::{BoardFile, Existing, FileError, encode_png, write_whole};
use crate::game::Plan;
use crate::lang::tr;
use crate::show::gif;
use crate::show::phone_page::phone_page;
use crate::show::portraits::Portraits;
use crate::show::sheet::{Columns, sheet};
use crate::store::TemplateFolder;
use crate::vision::Templates;

#[derive(clap::Args)]
pub struct OutFlags {
    #[arg(long, value_name = "FILE", help = tr(
        "Write the plan: a page for a phone for .html, a plan file for .yaml, .yml or .txt, a sheet for .png, else a GIF",
        "保存方案：.html 为手机上看的网页，.yaml、.yml、.txt 为方案文件，.png 为步骤图，其他为 GIF 动图",
    ))]
    out: Option<PathBuf>,

    #[arg(long, requires = "out", help = tr(
        "Lay a .png sheet out in one column, to scroll through on a phone",
        "把 .png 步骤图排成一列，便于在手机上滑动查看",
    ))]
    one_column: bool,

    #[arg(long, help = tr("Replace the --out file if it exists", "--out 文件已存在时覆盖它"))]
    force: bool,
}

pub struct PlanOut {
    path: PathBuf,
    existing: Existing,
    form: Form,
}

enum Form {
    File,
    Animation,
    Page(Templates),
    Sheet(Templates, Columns),
}

impl OutFlags {
    /// Refuses now what writing would refuse after a long search.
    pub fn open(&self, settings: &Settings) -> Result<Option<PlanOut>, FileError> {
        let Some(path) = self.out.clone() else { return Ok(None) };
        let existing = Existing::replace_if(self.force);
        existing.check(&path)?;
        let templates =
            || TemplateFolder::for_reading(settings).map_err(warn).map(|it| it.1).unwrap_or_default();
        let form = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "yaml" | "yml" | "txt" => Form::File,
            "html" | "htm" => Form::Page(templates()),
            "png" => Form::Sheet(templates(), if self.one_column { Columns::One } else { Columns::Page }),
            _ => Form::Animation,
        };
        Ok(Some(PlanOut { path, existing, form }))
    }
}

impl PlanOut {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, plan: &Plan) -> Result<(), FileError> {
        let portraits = |templates| Portraits::of(templates, plan.start());
        let bytes = match &self.form {
            Form::File => BoardFile::of_plan(plan).to_string().into_bytes(),
            Form::Animation => gif::plan(plan.start(), plan.moves()),
            Form::Page(templates) => phone_page(plan, &portraits(templates)).into_bytes(),
            Form::Sheet(templates, columns) => encode_png(&sheet(plan, &portraits(templates), *columns)),
        };
        write_whole(&self.path, &bytes, self.existing)?;
        // From here on the file is ours, and a better plan may take its place.
        self.existing = Existing::Replace;
        Ok(())
    }
}
