//! The page's requests for a change, checked as flags and files are.

use serde::Deserialize;

use super::clicked::ClickedCells;
use super::http::{Request, Response, Status, unprocessable};
use crate::advisor;
use crate::capture::SourceSpec;
use crate::config::Setting;
use crate::daemon::{Command, Handle, Marked, Snapshot};
use crate::files::{GameChoices, value};
use crate::game::{Cell, Family, FamilyNames, MAX_STEPS, Size, parse_row};
use crate::lang::{Lang, Say, Text, text};
use crate::vision::{Lattice, Rect};

/// More than any game gives, and far from what would overflow.
const MAX_SCORE: u64 = 999_999_999;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Asked {
    Source(Option<String>),
    Mode(String),
    Points(()),
    Overlay(bool),
    Lang(String),
    Board(Option<([f32; 4], String)>),
    Counter(Option<[f32; 4]>),
    Preview(Option<[f32; 4]>),
    Steps(String),
    Score(String),
    Look { id: u64, name: String },
    Tile { from: String, to: String, join: bool },
    Picture { file: String, name: String },
    Link { kind: String, family: String },
    Family { letters: String, name: String },
    Forget(String),
    Learn(()),
    Pause(bool),
    Undo(Option<u64>),
}

/// What a request comes to.
pub enum Wish {
    Command(Command),
    /// It becomes a setting by the frame in view.
    Mark(Marked),
    /// To play for plain points, with no goal and no weights.
    Points,
}

impl Wish {
    pub fn command(self, snapshot: &Snapshot) -> Result<Command, Text> {
        match self {
            Wish::Command(command) => Ok(command),
            Wish::Mark(marked) => snapshot.setting_for(marked).map(Command::Setting),
            Wish::Points => {
                let rules = snapshot.settings.game(&GameChoices::default()).rules.preset.rules();
                Ok(Command::Setting(snapshot.settings.playing_for(None, rules)))
            }
        }
    }
}

pub fn parse(request: &Request, clicked: &ClickedCells) -> Result<Wish, Response> {
    checked(request.json()?, clicked).map_err(|cause| Response::refusal(Status::BadRequest, cause))
}

pub fn obey(daemon: &Handle, command: Command) -> Result<(), Response> {
    let stopped = || {
        let cause = text!("the advisor has stopped; start zhaohe again", "助手已退出；请重新启动 zhaohe");
        Response::refusal(Status::Unavailable, cause)
    };
    daemon.command(command).ok_or_else(stopped)?.map_err(unprocessable)
}

fn checked(asked: Asked, clicked: &ClickedCells) -> Result<Wish, Text> {
    let set = |setting| Wish::Command(Command::Setting(setting));
    let tell = |command| Wish::Command(Command::Advisor(command));
    Ok(match asked {
        Asked::Source(spec) => {
            set(Setting::Source(said(spec.as_deref().map(SourceSpec::pasted).transpose())?))
        }
        Asked::Mode(mode) => set(Setting::Mode(said(value::mode(&mode))?)),
        Asked::Points(()) => Wish::Points,
        Asked::Overlay(shown) => set(Setting::Overlay(shown)),
        Asked::Lang(lang) => set(Setting::Lang(said(value::one_of(&lang, Lang::ALL, Lang::name))?)),
        Asked::Board(None) => set(Setting::Board(None)),
        Asked::Counter(None) => set(Setting::Counter(None)),
        Asked::Preview(None) => set(Setting::Preview(None)),
        Asked::Board(Some((place, sides))) => {
            Wish::Mark(Marked::Board(Lattice { rect: rect(place)?, size: size(&sides)? }))
        }
        Asked::Counter(Some(place)) => Wish::Mark(Marked::Counter(rect(place)?)),
        Asked::Preview(Some(place)) => Wish::Mark(Marked::Preview(rect(place)?)),
        Asked::Steps(steps) => {
            tell(advisor::Command::Steps(said(value::number(&steps, 0..=MAX_STEPS.into()))? as u32))
        }
        Asked::Score(score) => tell(advisor::Command::Score(said(value::number(
            &score.replace([',', '，'], ""),
            0..=MAX_SCORE,
        ))?)),
        Asked::Look { id, name } => {
            let (look, was) = clicked.get(id).ok_or(text!(
                "that picture is no longer held; click the cell again",
                "这张图片已失效；请重新点击格子"
            ))?;
            tell(advisor::Command::Look { look, was, cell: cell(&name)? })
        }
        Asked::Tile { from, to, join } => {
            tell(advisor::Command::Tile { from: cell(&from)?, to: cell(&to)?, join })
        }
        Asked::Picture { file, name } => tell(advisor::Command::Picture { file, cell: cell(&name)? }),
        Asked::Link { kind, family } => {
            let both = cell(&kind)?.tile().zip(Family::named(&family));
            let (kind, family) = both.ok_or_else(|| advisor::CommandError::NoSuchTile.say())?;
            tell(advisor::Command::Link { kind, family })
        }
        Asked::Family { letters, name } => {
            let family = Family::named(&letters).ok_or_else(|| advisor::CommandError::NoSuchTile.say())?;
            tell(advisor::Command::Name(family, family_name(&name)?))
        }
        Asked::Forget(file) => tell(advisor::Command::Forget(file)),
        Asked::Learn(()) => tell(advisor::Command::Learn),
        Asked::Pause(paused) => tell(advisor::Command::Pause(paused)),
        Asked::Undo(id) => Wish::Command(Command::Undo(id)),
    })
}

pub fn said<T>(outcome: Result<T, impl Say>) -> Result<T, Text> {
    outcome.map_err(|error| error.say())
}

fn rect([x, y, w, h]: [f32; 4]) -> Result<Rect, Text> {
    let rect = value::rect(&format!("{x},{y},{w},{h}")).map(Rect::from);
    rect.map_err(|_| {
        text!("this box is empty; drag from one corner to the opposite one", "这个框是空的；请从一角拖到对角")
    })
}

fn size(typed: &str) -> Result<Size, Text> {
    let (least, most) = (Size::MIN_SIDE, Size::MAX_SIDE);
    typed.parse().map_err(|_| {
        text!(
            "give the board’s rows and its columns, each from {least} to {most}",
            "请填写沙盘的行数和列数，都须在 {least} 到 {most} 之间"
        )
    })
}

/// A name becomes part of a file's, so it is parsed and never passed on as typed. A badge is no part of it.
fn cell(typed: &str) -> Result<Cell, Text> {
    match parse_row(typed).as_deref() {
        Ok(&[(cell, _)]) if cell != Cell::Unknown => Ok(cell),
        _ => Err(text!(
            "{typed:?} is not a tile; write a family’s letter and a tier from 1 to 5, such as B3, or XX for a stone",
            "{typed:?} 不是有效的棋子；请写家族字母加 1 到 5 的等级（如 B3），石头写 XX"
        )),
    }
}

/// `None` if it is left empty.
fn family_name(typed: &str) -> Result<Option<String>, Text> {
    let most = FamilyNames::LONGEST;
    match FamilyNames::checked(typed) {
        None if !typed.trim().is_empty() => Err(text!(
            "a name has at most {most} characters, and no brackets",
            "名字最多 {most} 个字，且不能含括号"
        )),
        name => Ok(name),
    }
}
