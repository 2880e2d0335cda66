//! The page's requests for a change, checked as flags and files are.

use serde::Deserialize;

use crate::advisor;
use crate::config::Setting;
use crate::daemon::Command;
use crate::files::value;
use crate::game::{Cell, MAX_STEPS, NotationError, Preset};
use crate::lang::{Lang, Say, Text, text};
use crate::vision::Rect;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Asked {
    Source(Option<String>),
    Mode(String),
    Overlay(bool),
    Lang(String),
    Board(Option<([f32; 4], String)>),
    Counter(Option<[f32; 4]>),
    Preview(Option<[f32; 4]>),
    Steps(String),
    Cell { square: String, name: String },
    Tile { from: String, to: String, join: bool },
    Forget(String),
    Learn(()),
    Pause(bool),
}

pub fn parse(body: &[u8]) -> Result<Command, Text> {
    fn said<T>(outcome: Result<T, impl Say>) -> Result<T, Text> {
        outcome.map_err(|error| error.say())
    }
    let rect = |[x, y, w, h]: [f32; 4]| said(value::rect(&format!("{x},{y},{w},{h}"))).map(Rect::from);
    // A name becomes part of a file's, so it is parsed and never passed on as typed.
    let name = |typed: &str| match said(typed.parse())? {
        Cell::Unknown => Err(NotationError::Cell(typed.to_owned()).say()),
        cell => Ok(cell),
    };
    let asked = serde_json::from_slice(body)
        .map_err(|error| text!("the request is malformed ({error})", "请求格式有误（{error}）"))?;
    let (set, tell) = (Command::Setting, Command::Advisor);
    Ok(match asked {
        Asked::Source(spec) => set(Setting::Source(said(spec.map(|spec| spec.parse()).transpose())?)),
        Asked::Mode(mode) => set(Setting::Mode(said(value::one_of(&mode, Preset::ALL, Preset::name))?)),
        Asked::Overlay(shown) => set(Setting::Overlay(shown)),
        Asked::Lang(lang) => set(Setting::Lang(said(value::one_of(&lang, Lang::ALL, Lang::name))?)),
        Asked::Board(None) => set(Setting::Board(None)),
        Asked::Board(Some((corners, size))) => {
            set(Setting::Board(Some((rect(corners)?, said(size.parse())?))))
        }
        Asked::Counter(place) => Command::MarkCounter(place.map(rect).transpose()?),
        Asked::Preview(place) => Command::MarkPreview(place.map(rect).transpose()?),
        Asked::Steps(steps) => {
            tell(advisor::Command::Steps(said(value::number(&steps, 0..=MAX_STEPS.into()))? as u32))
        }
        Asked::Cell { square, name: typed } => {
            tell(advisor::Command::Cell(said(square.parse())?, name(&typed)?))
        }
        Asked::Tile { from, to, join } => {
            tell(advisor::Command::Tile { from: name(&from)?, to: name(&to)?, join })
        }
        Asked::Forget(file) => tell(advisor::Command::Forget(file)),
        Asked::Learn(()) => tell(advisor::Command::Learn),
        Asked::Pause(paused) => tell(advisor::Command::Pause(paused)),
    })
}
