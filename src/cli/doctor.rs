//! `zhaohe doctor`: follows a frame from its source to a board, and says where that fails and how to mend it.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::flags::{ReadFlags, SourceFlags};
use super::{Context, Failure, print, print_json};
use crate::capture::{self, AdbTrouble, Frame, Lost, Source, SourceSpec, Survey};
use crate::config::Settings;
use crate::files::{Existing, encode_png, write_whole};
use crate::lang::{Say, Text, text, tr};
use crate::show::terminal::{self, Marks};
use crate::store::TemplateFolder;
use crate::vision::{Reader, Reading};

/// Time for adb to start its server and to run into its own time limit.
const PATIENCE: Duration = Duration::from_secs(20);
/// Grabs after the first. They show the steady cost, and let a covered window repaint itself.
const FURTHER_GRABS: usize = 5;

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
    let survey = Survey::take(settings.adb().as_deref());
    if !context.json {
        print(folders(&settings))?;
        print(survey.say())?;
    }
    let mut report = Report::default();
    report.examine(&settings, &survey);
    if context.json {
        print_json(&report.json(&settings, &survey))?;
    } else {
        report.checks.iter().try_for_each(|check| print(check.say()))?;
        if let Some(reading) = &report.reading {
            print(format_args!("\n{}", terminal::board(&reading.board, &Marks::default())))?;
        }
    }
    if let (Some(out), Some(capture)) = (&args.out, &report.capture) {
        write_whole(out, &encode_png(&capture.frame.image), existing)?;
    }
    if report.checks.iter().all(|check| check.verdict != Verdict::Failed) {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

/// The JSON for a report, which has no window's title in it.
pub fn findings(settings: &Settings) -> Value {
    let (survey, mut report) = (Survey::take(settings.adb().as_deref()), Report::default());
    report.examine(settings, &survey);
    let mut findings = report.json(settings, &survey);
    findings["windows"] = json!(survey.windows.as_ref().map_or(0, Vec::len));
    findings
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

struct Capture {
    frame: Frame,
    /// Connecting included.
    first: Duration,
    /// The median of the further grabs; on X11 one that finds nothing new costs next to nothing.
    further: Duration,
}

#[derive(Default)]
struct Report {
    source: Option<SourceSpec>,
    capture: Option<Capture>,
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

    fn examine(&mut self, settings: &Settings, survey: &Survey) {
        let reader = self.templates(settings);
        self.source = self.choose_source(settings, survey);
        self.capture = self.source.clone().and_then(|spec| self.capture(&spec, settings.adb().as_deref()));
        if let (Some(reader), Some(capture)) = (reader, self.capture.take()) {
            self.reading = self.read(&reader, &capture.frame);
            self.capture = Some(capture);
        }
    }

    fn templates(&mut self, settings: &Settings) -> Option<Reader> {
        let (folder, templates) = self.step("templates", TemplateFolder::for_reading(settings))?;
        folder.skipped().iter().for_each(|skipped| self.add("templates", Verdict::Note, skipped));
        Some(Reader::new(templates, settings.layout()))
    }

    fn choose_source(&mut self, settings: &Settings, survey: &Survey) -> Option<SourceSpec> {
        let none = text!(
            "no emulator or phone was found; start one, or name a source with --source window:TITLE, monitor, adb or folder:DIR",
            "没有找到模拟器或手机；请启动或连接一个，或用 --source 指定 window:标题、monitor、adb 或 folder:文件夹"
        );
        let spec = self.step("source", settings.source().or_else(|| survey.likeliest()).ok_or(none))?;
        let message = match settings.source() {
            Some(_) => text!("the source is {spec}", "画面来源是{spec}", spec = spec),
            None => {
                text!("the source is {spec}, found by itself", "画面来源是{spec}（自动找到）", spec = spec)
            }
        };
        self.add("source", Verdict::Passed, message);
        Some(spec)
    }

    fn capture(&mut self, spec: &SourceSpec, adb: Option<&Path>) -> Option<Capture> {
        let capture = self.step("capture", time_capture(capture::open(spec, adb).as_mut()))?;
        let (width, height) = capture.frame.image.dimensions();
        let (first, further) = (millis(capture.first), millis(capture.further));
        let message = text!(
            "captured {width}×{height} pixels in {first} ms; each further look takes {further} ms",
            "已截取 {width}×{height} 像素，用时 {first} 毫秒；之后每次查看用时 {further} 毫秒"
        );
        self.add("capture", Verdict::Passed, message);
        Some(capture)
    }

    fn read(&mut self, reader: &Reader, frame: &Frame) -> Option<Reading> {
        let start = Instant::now();
        let found = self.step("board", reader.find(&frame.image))?;
        let (size, [x, y, w, h], took) =
            (found.lattice.size, found.lattice.rect.rounded(), millis(start.elapsed()));
        let message = text!(
            "found a {size} board at {x},{y},{w},{h} in {took} ms",
            "在 {x},{y},{w},{h} 找到 {size} 的棋盘，用时 {took} 毫秒"
        );
        self.add("board", Verdict::Passed, message);

        let start = Instant::now();
        let reading = reader.read(&frame.image, &found);
        let took = millis(start.elapsed());
        match reading.unread() {
            None => {
                let message = text!("read every cell in {took} ms", "所有格子均已识别，用时 {took} 毫秒");
                self.add("cells", Verdict::Passed, message);
            }
            Some(unread) => {
                let message = text!(
                    "{unread} (--out saves it; `zhaohe watch` also learns tiles by itself)",
                    "{unread}（可用 --out 保存截图；zhaohe watch 也会自动学习棋子）",
                    unread = unread
                );
                self.add("cells", Verdict::Failed, message);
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

    fn json(&self, settings: &Settings, survey: &Survey) -> Value {
        let checks = self.checks.iter();
        let checks =
            checks.map(|it| json!({"check": it.name, "verdict": it.verdict, "message": it.message.en}));
        let mut whole = survey_json(survey);
        whole["config"] = json!(settings.path.to_string_lossy());
        whole["templates"] = json!(settings.templates_folder().to_string_lossy());
        whole["source"] = json!(self.source.as_ref().map(ToString::to_string));
        whole["capture"] = json!(self.capture.as_ref().map(|capture| {
            let (width, height) = capture.frame.image.dimensions();
            json!({"width": width, "height": height, "first_ms": millis(capture.first), "further_ms": millis(capture.further)})
        }));
        whole["rect"] = json!(self.reading.as_ref().map(|reading| reading.lattice.rect.rounded()));
        whole["grid"] = json!(self.reading.as_ref().map(|reading| reading.board.rows()));
        whole["steps"] = json!(self.reading.as_ref().and_then(|reading| reading.steps));
        whole["checks"] = checks.collect();
        whole
    }
}

fn time_capture(source: &mut dyn Source) -> Result<Capture, Lost> {
    let start = Instant::now();
    let mut grabs = 0;
    let mut frame = loop {
        grabs += 1;
        match source.grab() {
            Ok(Some(frame)) => break frame,
            // A folder waits for its newest file to be left alone.
            Ok(None) if start.elapsed() < PATIENCE => {}
            Ok(None) => return Err(Lost::Refused("no frame came".into())),
            Err(Lost::Adb(AdbTrouble::NoAnswer)) if start.elapsed() < PATIENCE => {}
            Err(Lost::Black) if grabs <= FURTHER_GRABS => {}
            Err(cause) => return Err(cause),
        }
        thread::sleep(source.pace());
    };
    let first = start.elapsed();
    let mut times = Vec::new();
    for _ in 0..FURTHER_GRABS {
        thread::sleep(source.pace());
        let start = Instant::now();
        frame = source.grab().ok().flatten().unwrap_or(frame);
        times.push(start.elapsed());
    }
    times.sort();
    Ok(Capture { frame, first, further: times[FURTHER_GRABS / 2] })
}

/// To a tenth.
fn millis(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e4).round() / 10.0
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

fn survey_json(survey: &Survey) -> Value {
    let area = |area: &capture::Area| json!([area.x, area.y, area.width, area.height]);
    let emulators = survey.emulators.iter().map(|emulator| {
        let adb = emulator.adb.as_deref().map(Path::to_string_lossy);
        json!({"name": emulator.brand.say().en, "pid": emulator.pid, "address": emulator.address(), "adb": adb})
    });
    let devices = survey.devices.iter().flatten();
    let devices =
        devices.map(|it| json!({"serial": it.serial, "state": it.state.say().en, "model": it.model}));
    let windows = survey.windows.iter().flatten();
    let windows = windows.map(
        |it| json!({"title": it.title, "app": it.app, "area": area(&it.area), "minimised": it.minimised}),
    );
    json!({
        "emulators": emulators.collect::<Value>(),
        "adb": survey.adb.to_string_lossy(),
        "devices": devices.collect::<Value>(),
        "devices_error": survey.devices.as_ref().err().map(|cause| cause.say().en),
        "windows": windows.collect::<Value>(),
        "windows_error": survey.windows.as_ref().err().map(|cause| cause.say().en),
        "monitors": survey.monitors.iter().map(area).collect::<Value>(),
    })
}
