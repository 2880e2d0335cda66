//! Trying every way, and the table of what came of it.

use std::fmt::Debug;
use std::time::Duration;

use serde_json::{Value, json};

use crate::capture::{self, CaptureError, Inventory, Route, SourceSpec, Trial, Way};
use crate::config::Settings;
use crate::daemon::board_finder;
use crate::lang::{Say, Text, foreign, text};

type Outcome = Result<Trial, CaptureError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The player has asked for every way to be tried.
    Doctor,
    /// Perhaps beside a running advisor: adb is run only if nothing else shows a board.
    Report,
}

pub struct Ways {
    pub inventory: Inventory,
    /// The named source first, if there is one, and then the ways from the fastest.
    rows: Vec<(SourceSpec, Outcome)>,
    /// The row that `watch` would take.
    taken: Option<usize>,
}

impl Ways {
    pub fn try_all(settings: &Settings, purpose: Purpose) -> Ways {
        let (adb, find) = (settings.adb(), board_finder());
        let adb = adb.as_deref();
        let mut inventory = Inventory::take(adb);
        let named = settings.source().map(|spec| (capture::try_source(&spec, adb, &find), spec));
        let named = named.map(|(outcome, spec)| (spec, outcome));
        let try_those = |inventory: &Inventory, by_adb: bool| {
            let is_named = |way: &Way| named.as_ref().is_some_and(|(spec, _)| *spec == way.spec);
            let ways = inventory.ways().into_iter();
            let ways = ways.filter(|way| matches!(way.route, Route::Adb(_)) == by_adb && !is_named(way));
            ways.map(|way| (capture::try_way(&way, adb, &find), way)).map(|(it, way)| (way, it)).collect()
        };
        let mut tried: Vec<(Way, Outcome)> = try_those(&inventory, false);

        let shows_board = |outcome: &Outcome| outcome.as_ref().is_ok_and(Trial::shows_board);
        let is_adb_wanted = match &named {
            Some((SourceSpec::Adb(_), _)) => true,
            _ if purpose == Purpose::Doctor && (adb.is_some() || named.is_none()) => true,
            Some((_, outcome)) => !shows_board(outcome),
            None => !tried.iter().any(|(_, outcome)| shows_board(outcome)),
        };
        if is_adb_wanted {
            inventory.list_devices();
            tried.extend(try_those(&inventory, true));
        }

        let taken = if named.is_some() { Some(0) } else { capture::way_to_take(&tried) };
        let row = |(way, outcome): (Way, Outcome)| (way.spec, outcome);
        Ways { inventory, rows: named.into_iter().chain(tried.into_iter().map(row)).collect(), taken }
    }

    pub fn taken(&self) -> Option<(&SourceSpec, &Outcome)> {
        self.taken.map(|index| (&self.rows[index].0, &self.rows[index].1))
    }

    /// The trial of the way that `watch` would take, if that works.
    pub fn working(&self) -> Option<&Trial> {
        self.taken()?.1.as_ref().ok()
    }

    pub fn json(&self) -> Value {
        self.json_with(SourceSpec::to_string, |cause| cause.say().en)
    }

    /// With only the kind of each source and of each error.
    pub fn json_without_names(&self) -> Value {
        let kind = |cause: &dyn Debug| {
            format!("{cause:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
        };
        self.json_with(SourceSpec::kind, |cause| match cause {
            CaptureError::Adb(cause) => kind(cause),
            CaptureError::MuMu(cause) => kind(cause),
            other => kind(other),
        })
    }

    fn json_with(
        &self,
        source: impl Fn(&SourceSpec) -> String,
        error: impl Fn(&CaptureError) -> String,
    ) -> Value {
        let row = |(index, (spec, outcome)): (usize, &(SourceSpec, Outcome))| {
            let trial = outcome.as_ref().ok();
            json!({
                "source": source(spec),
                "works": outcome.is_ok(),
                "error": outcome.as_ref().err().map(&error),
                "board": trial.is_some_and(Trial::shows_board),
                "fps": trial.map(|trial| to_a_tenth(trial.frames_a_second)),
                "taken": self.taken == Some(index),
            })
        };
        self.rows.iter().enumerate().map(row).collect()
    }
}

/// The source comes last in its row, since a title has no fixed width.
impl Say for Ways {
    fn say(&self) -> Text {
        if self.rows.is_empty() {
            return Text::default();
        }
        let heading = text!(
            "Ways (watch takes the one marked *):\n    works  board  frames/s  source",
            "截图方式（watch 会使用标有 * 的）：\n    可用   沙盘      帧/秒  来源"
        );
        let answer = |yes| if yes { text!("yes ", "是  ") } else { text!("no  ", "否  ") };
        let row = |(index, (spec, outcome)): (usize, &(SourceSpec, Outcome))| {
            let (mark, spec) =
                (if self.taken == Some(index) { '*' } else { ' ' }, foreign(&spec.to_string()));
            match outcome {
                Ok(trial) => {
                    let rate = trial.frames_a_second;
                    text!(
                        "  {mark} {works}   {board}   {rate:8.1}  {spec}",
                        "  {mark} {works}   {board}   {rate:8.1}  {spec}",
                        works = answer(true),
                        board = answer(trial.shows_board()),
                    )
                }
                Err(cause) => text!(
                    "  {mark} {works}   -             -  {spec}\n           {cause}",
                    "  {mark} {works}   -             -  {spec}\n           {cause}",
                    works = answer(false),
                    cause = cause,
                ),
            }
        };
        Text::lines(
            [heading].into_iter().chain(self.rows.iter().enumerate().map(row)).chain([Text::default()]),
        )
    }
}

fn to_a_tenth(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

pub fn millis(time: Duration) -> f64 {
    to_a_tenth(time.as_secs_f64() * 1000.0)
}
