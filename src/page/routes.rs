//! What is at each address.

use std::sync::{Mutex, MutexGuard, PoisonError};

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use super::clicked::ClickedCells;
use super::commands::Wish;
use super::http::{MAX_UPLOAD_BYTES, Request, Response, not_found, unprocessable};
use super::planner::Planner;
use super::report::ReportOnShow;
use super::{commands, games, state, upload};
use crate::advisor::{CommandError, cell_in};
use crate::capture::SourceSpec;
use crate::daemon::{Handle, Snapshot};
use crate::files::encode_png;
use crate::game::Square;
use crate::vision::{bounds, cut};

const FRAME_WIDTH: u32 = 1280;
const THUMBNAIL_WIDTH: u32 = 360;
const JPEG_QUALITY: u8 = 82;

macro_rules! assets {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("assets/", $name)))),+] };
}

const ASSETS: &[(&str, &str)] = assets![
    "index.html",
    "style.css",
    "icon.svg",
    "main.js",
    "dom.js",
    "place.js",
    "words.js",
    "tile.js",
    "tile.css",
    "board.js",
    "advice.js",
    "live.js",
    "pointing.js",
    "sources.js",
    "naming.js",
    "tiles.js",
    "doubts.js",
    "report.js",
    "old-browser.js",
    "questions.js",
    "questions.css",
    "live-state.js",
    "live-words.js",
    "live.css",
    "settings.js",
    "undo.js",
    "upload.js",
    "video.js",
    "games.js",
    "games-list.js",
    "games-review.js",
    "games-words.js",
    "games.css",
    "planner.js",
    "planner-draft.js",
    "planner-picker.js",
    "planner-plan.js",
    "planner-reading.js",
    "planner-start.js",
    "planner-share.js",
    "planner-state.js",
    "planner-thinking.js",
    "planner-words.js",
    "planner.css",
    "miniature.js",
    "keys.js",
    "weighting.js",
];

pub struct Site {
    daemon: Handle,
    planner: Planner,
    /// The sources last offered, which are the only ones that thumbnails are taken of.
    offered: Mutex<Vec<SourceSpec>>,
    clicked: ClickedCells,
    report: ReportOnShow,
}

impl Site {
    pub fn new(daemon: Handle) -> Site {
        let planner = Planner::new(daemon.clone());
        Site {
            daemon,
            planner,
            offered: Mutex::default(),
            clicked: ClickedCells::default(),
            report: ReportOnShow::default(),
        }
    }

    pub fn answer(&self, request: &Request, route: &str) -> Result<Response, Response> {
        // What follows a slash is only ever looked up in a list, and never opened as a path.
        let parts: Vec<&str> = route.split('/').collect();
        let snapshot = self.daemon.snapshot();
        match (request.method.as_str(), &parts[..]) {
            ("GET", [""]) => asset("index.html"),
            ("GET", [name]) => asset(name),
            ("GET", ["api", "state"]) => Ok(Response::json(&state::of(&snapshot))),
            ("GET", ["api", "frame"]) => {
                let frame = snapshot.frame.as_ref().ok_or_else(not_found)?;
                Ok(jpeg(&snapshot.framing.shared(&frame.image), FRAME_WIDTH))
            }
            ("GET", ["api", "tiles", id]) => {
                let mut templates = snapshot.looks().iter().chain(snapshot.editable.entries());
                let template = templates.find(|entry| state::tile_id(entry) == *id);
                Ok(Response::tile(&template.ok_or_else(not_found)?.picture))
            }
            ("POST", ["api", "looks"]) => self.hold_cell(request.json()?, &snapshot),
            ("GET", ["api", "looks", id]) => {
                let (look, _) = id.parse().ok().and_then(|id| self.clicked.get(id)).ok_or_else(not_found)?;
                Ok(Response::of("image/png", encode_png(look.picture())))
            }
            ("POST", ["api", "mark"]) => match commands::parse(request, &self.clicked)? {
                Wish::Mark(marked) => {
                    Ok(Response::json(&state::of_mark(&snapshot.read_marked(marked).map_err(unprocessable)?)))
                }
                _ => Err(not_found()),
            },
            (_, ["api", "report", route @ ..]) => self.report.answer(request, route, &snapshot),
            ("GET", ["api", "sources"]) => Ok(self.sources()),
            ("GET", ["api", "sources", number]) => {
                let spec = number.parse().ok().and_then(|number: usize| self.offered().get(number).cloned());
                let frame = spec.and_then(|spec| self.daemon.preview(&spec)).ok_or_else(not_found)?;
                Ok(jpeg(&frame, THUMBNAIL_WIDTH))
            }
            ("GET", ["api", "games" | "journals" | "pictures", ..]) => games::answer(&parts[1..], &snapshot),
            (_, ["api", "planner", route @ ..]) => self.planner.answer(request, route),
            ("POST", ["api", "mend"]) => {
                let command = commands::parse(request, &self.clicked)?.command(&snapshot);
                commands::obey(&self.daemon, command.map_err(unprocessable)?)?;
                Ok(Response::json(&()))
            }
            ("POST", ["api", "screenshot"]) => {
                let bytes = request.body(MAX_UPLOAD_BYTES)?;
                Ok(Response::json(&upload::advise(&bytes, &self.daemon).map_err(unprocessable)?))
            }
            ("POST", ["api", "quit"]) => {
                let daemon = self.daemon.clone();
                Ok(Response::json(&()).then(move || daemon.quit()))
            }
            _ => Err(not_found()),
        }
    }

    /// The row and the column count from 0.
    fn hold_cell(&self, (row, col): (usize, usize), snapshot: &Snapshot) -> Result<Response, Response> {
        let in_view = snapshot.picture.as_ref().zip(snapshot.view.as_ref());
        let clicked = in_view.and_then(|(picture, view)| cell_in(picture, view, Square::new(row, col)));
        let (look, cell) = clicked.ok_or_else(|| unprocessable(CommandError::NoBoard))?;
        Ok(Response::json(&json!({"id": self.clicked.hold((look, cell)), "name": cell.to_string()})))
    }

    fn sources(&self) -> Response {
        let candidates = self.daemon.sources();
        let listed: Vec<Value> =
            candidates.iter().map(|it| json!({"spec": it.spec.to_string(), "label": it.label})).collect();
        *self.offered() = candidates.into_iter().map(|candidate| candidate.spec).collect();
        Response::json(&listed)
    }

    fn offered(&self) -> MutexGuard<'_, Vec<SourceSpec>> {
        self.offered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn asset(name: &str) -> Result<Response, Response> {
    let (_, text) = ASSETS.iter().find(|(other, _)| *other == name).ok_or_else(not_found)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(Response::of(kind, text.as_bytes()))
}

fn jpeg(image: &RgbImage, widest: u32) -> Response {
    let width = image.width().min(widest);
    let height =
        (u64::from(image.height()) * u64::from(width) / u64::from(image.width().max(1))).max(1) as u32;
    let shrunk = (width < image.width()).then(|| cut(image, bounds(image), width, height));
    let mut bytes = Vec::new();
    match JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
        .encode_image(shrunk.as_ref().unwrap_or(image))
    {
        Ok(()) => Response::of("image/jpeg", bytes),
        Err(_) => not_found(),
    }
}
