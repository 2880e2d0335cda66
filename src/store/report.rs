//! A report: one zip file with what is needed to reproduce a fault, and nothing about the user.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Component, Path, PathBuf};

use image::RgbImage;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::data_folder::RECENT;
use super::listing::{files_in, peek_json};
use super::recent::{BOARDS, FOLDERS, Folders, OWN_TILES_ONLY, START};
use super::redact::Redactor;
use super::shared_settings::shared_settings;
use super::{cycles, journal, names_file};
use crate::config::{Choices, Settings};
use crate::files::recording::{Archive, FRAMES};
use crate::files::{Existing, FileError, TextError, encode_png, has_picture_extension, write_whole};
use crate::vision::cell_named_by;

const CONFIG: &str = "config.yaml";
/// In the lines that releases up to 2355aa5 logged, these fields may name a source.
const NAMING_FIELDS: [&str; 2] = [" notice=", " reason="];

/// The files of a report, each with its path inside.
#[derive(Clone)]
pub struct Report(Vec<(String, Vec<u8>)>);

impl Report {
    /// Takes what there is. A running advisor may delete a frame meanwhile, which is then left out.
    pub fn gather(settings: &Settings) -> Report {
        let recent = settings.data_folder().join(RECENT);
        let Folders { templates, journals } = peek_json(&recent.join(FOLDERS)).unwrap_or_else(|| Folders {
            templates: settings.templates_folder(),
            journals: settings.journals_folder(),
        });
        let mut report = Report(Vec::new());
        report.add_folder(FRAMES, &recent.join(BOARDS), |_| true);
        for inside in ["", "/journals", "/plans", "/templates", "/templates/digits"] {
            let folder = format!("{START}{inside}");
            report.add_folder(&folder, &recent.join(&folder), |_| true);
        }
        // The user may keep other pictures there.
        let is_template =
            |name: &Path| has_picture_extension(name) && cell_named_by(name.as_os_str()).is_some();
        report.add_folder("templates", &templates, |name| {
            is_template(name) || name == "unconfirmed.txt" || name == names_file::FILE
        });
        report.add_folder("templates/digits", &templates.join("digits"), has_picture_extension);
        let newest = journal::list(&journals).into_iter().next();
        report.add_folder("journals", &journals, |name| {
            name == cycles::FILE || Some(journals.join(name)) == newest
        });

        let redactor = Redactor::of_this_user();
        let logs = settings.logs_folder();
        for name in files_in(&logs).unwrap_or_default().into_keys() {
            let log = fs::read(logs.join(&name)).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            let lines =
                log.split_inclusive('\n').filter(|line| !NAMING_FIELDS.iter().any(|it| line.contains(it)));
            let log = redactor.redact(&lines.collect::<String>());
            report.0.push((format!("logs/{}", name.display()), log.into_bytes()));
        }
        report.0.push((CONFIG.to_owned(), shared_settings(settings).into_bytes()));
        report
    }

    /// `doctor`'s or the running advisor's, which must hold no title, path, serial or model.
    pub fn add_findings(&mut self, file: &str, findings: &serde_json::Value) {
        let findings = Redactor::of_this_user().redact(&format!("{findings:#}\n"));
        self.0.push((file.to_owned(), findings.into_bytes()));
    }

    /// Everything that a source shows, which only the player may add.
    pub fn add_whole_frame(&mut self, frame: &RgbImage) {
        self.0.push(("whole-frame.png".to_owned(), encode_png(frame)));
    }

    pub fn pictures(&self) -> impl Iterator<Item = &(String, Vec<u8>)> {
        self.0.iter().filter(|(name, _)| has_picture_extension(name.as_ref()))
    }

    pub fn files(&self) -> &[(String, Vec<u8>)] {
        &self.0
    }

    fn add_folder(&mut self, inside: &str, folder: &Path, wanted: impl Fn(&Path) -> bool) {
        let names = files_in(folder).unwrap_or_default().into_keys().filter(|name| wanted(name.as_ref()));
        let read = |name: std::ffi::OsString| {
            Some((format!("{inside}/{}", name.display()), fs::read(folder.join(name)).ok()?))
        };
        self.0.extend(names.filter_map(read));
    }

    pub fn zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            let is_packed = has_picture_extension(name.as_ref());
            let method = if is_packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// Whether `path` is a report, packed or not, and no mere recording.
pub fn is_report(path: &Path) -> bool {
    Archive::open(path).ok().flatten().is_some_and(|mut archive| root_of(&archive.files()).is_some())
}

/// Where the report is inside its archive: unpacking and packing it again adds a folder.
fn root_of(files: &[PathBuf]) -> Option<PathBuf> {
    let config = files.iter().find(|file| file.ends_with(Path::new(START).join(CONFIG)))?;
    config.ancestors().nth(2).map(Path::to_owned)
}

/// The settings that play the report at `path` with `scratch` as their only folder. Flags still win.
pub fn unpack(path: &Path, flags: &Choices, scratch: &Path) -> Result<Settings, TextError> {
    let copy = || -> Result<(), FileError> {
        let Some(mut archive) = Archive::open(path)? else { return Ok(()) };
        let files = archive.files();
        let start = root_of(&files).unwrap_or_default().join(START);
        for file in &files {
            if let Ok(inside) = file.strip_prefix(&start)
                && inside.components().all(|part| matches!(part, Component::Normal(_)))
            {
                write_whole(&scratch.join(inside), &archive.read(file)?, Existing::Replace)?;
            }
        }
        Ok(())
    };
    copy().map_err(TextError::File)?;
    // The report is a stranger's, so its config is cut down to what we would have put in it.
    let config = scratch.join(CONFIG);
    let shared = shared_settings(&Settings::load(Some(&config), Choices::default())?);
    write_whole(&config, shared.as_bytes(), Existing::Replace).map_err(TextError::File)?;
    let templates = scratch.join(OWN_TILES_ONLY).exists().then(|| scratch.join("templates"));
    let flags = Choices { templates, journals: None, ..flags.clone() };
    Ok(Settings { data: Some(scratch.to_owned()), ..Settings::load(Some(&config), flags)? })
}
