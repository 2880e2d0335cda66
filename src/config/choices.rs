//! One layer of settings, and reading it from `config.yaml`.

use std::path::{Path, PathBuf};

use crate::capture::SourceSpec;
use crate::files::yaml::{self, Field};
use crate::files::{Fault, FaultKind, GameChoices, value};
use crate::game::Size;
use crate::lang::{Lang, Say};
use crate::solver::Strategy;
use crate::vision::{Rect, Region};

pub(super) const KEYS: &[&str] = &[
    "rules",
    "steps",
    "cycle",
    "drops",
    "goal",
    "source",
    "adb",
    "overlay",
    "rect",
    "size",
    "marked_frame",
    "marked_source",
    "counter",
    "preview",
    "strategy",
    "time_ms",
    "width",
    "threads",
    "seed",
    "templates",
    "journals",
    "keep_unread_mb",
    "lang",
];

/// The keys whose values are paths or titles, which [`Field::literal`] reads.
pub(super) const LITERAL_KEYS: &[&str] = &["source", "marked_source", "adb", "templates", "journals"];

/// What numbers may be, as flags and in the config alike.
pub mod limits {
    use std::ops::RangeInclusive;

    /// Up to a day.
    pub const TIME_MS: RangeInclusive<u64> = 0..=86_400_000;
    /// The solver narrows a beam that would not fit in memory, so this only catches slips of the hand.
    pub const WIDTH: RangeInclusive<u64> = 1..=10_000_000;
    /// More cores than a desktop has.
    pub const THREADS: RangeInclusive<u64> = 1..=256;
    pub const SEED: RangeInclusive<u64> = 0..=u64::MAX;
    /// Up to 100 GB.
    pub const KEEP_UNREAD_MB: RangeInclusive<u64> = 0..=100_000;
}

/// What the flags, or the config, say. `None` leaves it to the next layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub game: GameChoices,
    pub source: Option<SourceSpec>,
    pub adb: Option<PathBuf>,
    pub overlay: Option<bool>,
    pub rect: Option<Rect>,
    pub size: Option<Size>,
    /// With this, `rect` and `size` are a mark that was made on the page, on a frame with these bounds.
    pub marked_frame: Option<Rect>,
    /// The only source that the mark is for, as it displays.
    pub marked_source: Option<String>,
    pub counter: Option<Region>,
    pub preview: Option<Region>,
    pub strategy: Option<Strategy>,
    pub time_ms: Option<u64>,
    pub width: Option<usize>,
    pub threads: Option<usize>,
    pub seed: Option<u64>,
    pub templates: Option<PathBuf>,
    pub journals: Option<PathBuf>,
    pub keep_unread_mb: Option<u64>,
    pub lang: Option<Lang>,
}

impl Choices {
    /// A config file's text. Its paths count from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Choices, Fault> {
        let mut choices = Choices::default();
        choices.read(text, folder)?;
        Ok(choices)
    }

    /// Takes over the settings that `text` has, and keeps the others.
    pub(super) fn read(&mut self, text: &str, folder: &Path) -> Result<(), Fault> {
        for field in yaml::fields(text, KEYS)? {
            if !self.game.take(&field)? {
                self.read_field(&field, folder)?;
            }
        }
        Ok(())
    }

    fn read_field(&mut self, field: &Field, folder: &Path) -> Result<(), Fault> {
        let number = |range| field.read(|typed| value::number(typed, range));
        let rect = || field.read(value::rect).map(Rect::from);
        let path = || field.literal().map(|typed| resolve_path(&typed, folder));
        match field.key.as_str() {
            "source" => {
                self.source = Some(source(&field.literal()?, folder).map_err(|cause| cause.at(field.line))?)
            }
            "strategy" => {
                self.strategy = Some(field.read(|typed| value::one_of(typed, Strategy::ALL, Strategy::name))?)
            }
            // A bare name is a program on the PATH.
            "adb" if !field.literal()?.contains(['/', '\\']) => self.adb = Some(field.literal()?.into()),
            "adb" => self.adb = Some(path()?),
            "overlay" => self.overlay = Some(field.read(value::switch)?),
            "rect" => self.rect = Some(rect()?),
            "size" => {
                let size = field.node()?.flat().parse();
                self.size = Some(size.map_err(|error| FaultKind::Notation(error).at(field.line))?);
            }
            "marked_frame" => self.marked_frame = Some(rect()?),
            "marked_source" => self.marked_source = Some(field.literal()?),
            "counter" => self.counter = Some(Region(rect()?)),
            "preview" => self.preview = Some(Region(rect()?)),
            "time_ms" => self.time_ms = Some(number(limits::TIME_MS)?),
            "width" => self.width = Some(number(limits::WIDTH)? as usize),
            "threads" => self.threads = Some(number(limits::THREADS)? as usize),
            "seed" => self.seed = Some(number(limits::SEED)?),
            "templates" => self.templates = Some(path()?),
            "journals" => self.journals = Some(path()?),
            "keep_unread_mb" => self.keep_unread_mb = Some(number(limits::KEEP_UNREAD_MB)?),
            "lang" => self.lang = Some(field.read(|typed| value::one_of(typed, Lang::ALL, Lang::name))?),
            key => return Err(FaultKind::UnknownKey { key: key.to_owned(), known: KEYS }.at(field.line)),
        }
        Ok(())
    }
}

fn source(typed: &str, folder: &Path) -> Result<SourceSpec, FaultKind> {
    Ok(match typed.parse::<SourceSpec>().map_err(|error| FaultKind::Refused(error.say()))? {
        SourceSpec::Folder(path) => SourceSpec::Folder(folder.join(path)),
        SourceSpec::Recording(path) => SourceSpec::Recording(folder.join(path)),
        other => other,
    })
}

/// A path as typed, where `~/` is the home folder and anything relative counts from `folder`.
fn resolve_path(typed: &str, folder: &Path) -> PathBuf {
    match (typed.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(typed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_their_backslashes_and_punctuation() {
        for (typed, meant) in [
            (r#""C:\new\模板（旧）" # mine"#, r"C:\new\模板（旧）"),
            (r"C:\a#1\b  # mine", r"C:\a#1\b"),
            (r"'it''s # here'", "it's # here"),
            ("'a' ＃ 我的", "a"),
            (r#""D:\\x""#, r"D:\x"),
        ] {
            let choices = Choices::parse(&format!("Templates： {typed}"), Path::new("")).unwrap();
            assert_eq!(choices.templates, Some(meant.into()));
        }
    }
}
