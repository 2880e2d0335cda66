//! `zhaohe doctor`: tries every way to the game's picture, follows a frame of the best to a board, and says
//! where that fails and how to mend it.

mod ways;

use std::path::{Path, PathBuf};
use std::time::Instant;

use image::RgbImage;
use serde_json::{Value, json};

use super::flags::{ReadFlags, SourceFlags};
use super::{Context, Failure, print, print_json};
use crate::advisor::name_board;
use crate::capture::{self, CaptureError, Frame, Inventory};
use crate::config::Settings;
use crate::files::{Existing, encode_png, write_whole};
use crate::lang::{Say, Text, text, tr};
use crate::show::terminal::{self, Marks};
use crate::store::TemplateFolder;
use crate::vision::{Reader, Reading, Upright};
use ways::{Purpose, Ways, millis};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[arg(long, value_name = "PNG", help = tr("Save the captured frame, for `teach` or a bug report", "保存截到的画面，可用于 teach 或反馈问题"))]
    out: Option<PathBuf>,

    #[arg(long, help = tr("Replace the --out file if it exists", "覆盖已存在的 --out 文件"))]
    force: bool,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.source, &args.read])?;
    let existing = Existing::replace_if(args.force);
    args.out.iter().try_for_each(|out| existing.check(out))?;
    if !context.json {
        print(folders(&settings))?;
    }
    let ways = Ways::try_all(&settings, Purpose::Doctor);
    let report = Report::of(&settings, &ways);
    if context.json {
        print_json(&report.json(&settings, &ways))?;
    } else {
        print(ways.inventory.say())?;
        print(ways.say())?;
        report.checks.iter().try_for_each(|check| print(check.say()))?;
        if let Some(reading) = &report.reading {
            print(format_args!("\n{}", terminal::board(&reading.board, &Marks::default())))?;
        }
    }
    if let (Some(out), Some(trial)) = (&args.out, ways.working()) {
        write_whole(out, &encode_png(&trial.frame.image), existing)?;
    }
    if report.checks.iter().all(|check| check.verdict != Verdict::Failed) {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

/// For others to read, and the frame that it is about. Only numbers and our own words go in: a message may
/// quote a title, a path, a serial or a model.
pub(super) fn findings(settings: &Settings) -> (Value, Option<Frame>) {
    let ways = Ways::try_all(settings, Purpose::Report);
    let (report, inventory) = (Report::of(settings, &ways), &ways.inventory);
    let mut whole = report.json(settings, &ways);
    let emulators = inventory.running.emulators.iter().map(|it| it.brand.say().en);
    let mut findings = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "system": std::env::consts::OS,
        "emulators": emulators.collect::<Value>(),
        "devices": inventory.listed_devices().iter().map(|it| it.state.say().en).collect::<Value>(),
        "ways": ways.json_without_names(),
        "checks": report.checks.iter().map(|it| json!({"check": it.name, "verdict": it.verdict})).collect::<Value>(),
    });
    for numbers in ["monitors", "capture", "rect", "grid", "steps"] {
        findings[numbers] = whole[numbers].take();
    }
    (findings, ways.working().map(|trial| trial.frame.clone()))
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Passed,
    /// Hints are given all the same.
    Note,
    Failed,
}

struct Check {
    name: &'static str,
    verdict: Verdict,
    message: Text,
}

impl Say for Check {
    fn say(&self) -> Text {
        let verdict = match self.verdict {
            Verdict::Passed => text!("[ ok ]", "[正常]"),
            Verdict::Note => text!("[note]", "[注意]"),
            Verdict::Failed => text!("[FAIL]", "[失败]"),
        };
        text!("{verdict} {message}", "{verdict} {message}", verdict = verdict, message = self.message)
    }
}

#[derive(Default)]
struct Report {
    reading: Option<Reading>,
    checks: Vec<Check>,
}

impl Report {
    fn add(&mut self, name: &'static str, verdict: Verdict, message: impl Say) {
        self.checks.push(Check { name, verdict, message: message.say() });
    }

    /// What a step gave, or else its failure on record.
    fn step<T>(&mut self, name: &'static str, outcome: Result<T, impl Say>) -> Option<T> {
        outcome.map_err(|cause| self.add(name, Verdict::Failed, cause)).ok()
    }

    fn of(settings: &Settings, ways: &Ways) -> Report {
        let mut report = Report::default();
        let reader = report.templates(settings);
        if let (Some(frame), Some(reader)) = (report.capture(settings, ways), reader) {
            report.reading = report.read(&reader, frame);
        }
        report
    }

    fn templates(&mut self, settings: &Settings) -> Option<Reader> {
        let (folder, templates) = self.step("templates", TemplateFolder::for_reading(settings))?;
        folder.skipped().iter().for_each(|skipped| self.add("templates", Verdict::Note, skipped));
        Some(Reader::new(templates, settings.layout()))
    }

    fn capture<'a>(&mut self, settings: &Settings, ways: &'a Ways) -> Option<&'a Frame> {
        let (spec, trial) = self.step("source", ways.taken().ok_or(CaptureError::NoSource))?;
        let message = match settings.source() {
            Some(_) => text!("the source is {spec}", "画面来源是{spec}", spec = spec),
            None => {
                text!("the source is {spec}, found by itself", "画面来源是{spec}（自动找到）", spec = spec)
            }
        };
        self.add("source", Verdict::Passed, message);

        let trial = self.step("capture", trial.as_ref())?;
        let (width, height) = trial.frame.image.dimensions();
        let (first, further) = (millis(trial.first), millis(trial.further));
        let message = text!(
            "captured {width}×{height} pixels in {first} ms; each further look takes {further} ms",
            "已截取 {width}×{height} 像素，用时 {first} 毫秒；之后每次查看用时 {further} 毫秒"
        );
        self.add("capture", Verdict::Passed, message);
        Some(&trial.frame)
    }

    fn read(&mut self, reader: &Reader, frame: &Frame) -> Option<Reading> {
        let start = Instant::now();
        let Upright { picture, found, .. } =
            self.step("board", reader.find_upright(RgbImage::clone(&frame.image)))?;
        let (size, [x, y, w, h], took) =
            (found.lattice.size, found.lattice.rect.rounded(), millis(start.elapsed()));
        let message = text!(
            "found a {size} board at {x},{y},{w},{h} in {took} ms",
            "在 {x},{y},{w},{h} 找到 {size} 的沙盘，用时 {took} 毫秒"
        );
        self.add("board", Verdict::Passed, message);

        let start = Instant::now();
        let reading = reader.read(&picture, &found);
        let took = millis(start.elapsed());
        match reading.unread() {
            None => {
                let message = text!("read every cell in {took} ms", "所有格子均已识别，用时 {took} 毫秒");
                self.add("cells", Verdict::Passed, message);
            }
            Some(_) if name_board(&picture, &found, reader, &reading, true).reading.unread().is_none() => {
                let message = text!(
                    "some tiles have not been learnt yet; that happens by itself in the first game",
                    "有些棋子还没有学习；玩第一局时会自动学会"
                );
                self.add("cells", Verdict::Note, message);
            }
            Some(unread) => {
                let message = text!(
                    "{unread} (--out saves it; `zhaohe watch` also learns tiles by itself)",
                    "{unread}（可用 --out 保存截图；zhaohe watch 也会自动学习棋子）",
                    unread = unread
                );
                let is_fresh = reader.templates().entries().is_empty() && !reading.is_builtin;
                self.add("cells", if is_fresh { Verdict::Note } else { Verdict::Failed }, message);
            }
        }
        match reading.steps {
            Some(steps) => {
                self.add(
                    "counter",
                    Verdict::Passed,
                    text!("the counter shows {steps} steps left", "剩余步数为 {steps}"),
                );
            }
            None => {
                let message = text!(
                    "the steps counter was not read; set `counter` in the config, or start the count with `watch --steps N`",
                    "没有读到剩余步数；请在设置文件中指定 counter，或用 watch --steps N 给出起始步数"
                );
                self.add("counter", Verdict::Note, message);
            }
        }
        Some(reading)
    }

    fn json(&self, settings: &Settings, ways: &Ways) -> Value {
        let checks = self.checks.iter();
        let checks =
            checks.map(|it| json!({"check": it.name, "verdict": it.verdict, "message": it.message.en}));
        let mut whole = inventory_json(&ways.inventory);
        whole["config"] = json!(settings.path.to_string_lossy());
        whole["templates"] = json!(settings.templates_folder().to_string_lossy());
        whole["ways"] = ways.json();
        whole["source"] = json!(ways.taken().map(|(spec, _)| spec.to_string()));
        whole["capture"] = json!(ways.working().map(|trial| {
            let (width, height) = trial.frame.image.dimensions();
            json!({"width": width, "height": height, "first_ms": millis(trial.first), "further_ms": millis(trial.further)})
        }));
        whole["rect"] = json!(self.reading.as_ref().map(|reading| reading.lattice.rect.rounded()));
        whole["grid"] = json!(self.reading.as_ref().map(|reading| reading.board.rows()));
        whole["steps"] = json!(self.reading.as_ref().and_then(|reading| reading.steps));
        whole["checks"] = checks.collect();
        whole
    }
}

fn folders(settings: &Settings) -> Text {
    let version = env!("CARGO_PKG_VERSION");
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    let place = |path: &Path| match path.exists() {
        true => path.say(),
        false => text!("{path} (not made yet)", "{path}（尚未创建）", path = path),
    };
    text!(
        "zhaohe {version} on {os} {arch}\nConfig: {config}\nTemplates: {templates}\n",
        "zhaohe {version}，{os} {arch}\n设置文件：{config}\n模板文件夹：{templates}\n",
        config = place(&settings.path),
        templates = place(&settings.templates_folder()),
    )
}

fn inventory_json(inventory: &Inventory) -> Value {
    let area = |area: &capture::Area| json!([area.x, area.y, area.width, area.height]);
    let emulators = inventory.running.emulators.iter().map(|emulator| {
        let adb = emulator.adb.as_deref().map(Path::to_string_lossy);
        json!({"name": emulator.brand.say().en, "pid": emulator.pid, "address": emulator.address(), "adb": adb})
    });
    let devices = inventory.listed_devices().iter();
    let devices =
        devices.map(|it| json!({"serial": it.serial, "state": it.state.say().en, "model": it.model}));
    let windows = inventory.windows.iter().flatten();
    let windows = windows.map(
        |it| json!({"title": it.title, "app": it.app, "area": area(&it.area), "minimised": it.minimised}),
    );
    json!({
        "emulators": emulators.collect::<Value>(),
        "adb": inventory.adb.to_string_lossy(),
        "devices": devices.collect::<Value>(),
        "devices_error": match &inventory.devices {
            Some(listed) => listed.as_ref().err().map(|cause| cause.say().en),
            None => Some(Inventory::adb_left_alone().en),
        },
        "windows": windows.collect::<Value>(),
        "windows_error": inventory.windows.as_ref().err().map(|cause| cause.say().en),
        "monitors": inventory.monitors.iter().map(area).collect::<Value>(),
    })
}
