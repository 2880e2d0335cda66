//! What is at each address.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use super::http::{Request, Response, Status};
use super::{commands, state, upload};
use crate::capture::SourceSpec;
use crate::daemon::Handle;
use crate::files::encode_png;
use crate::lang::{Say, text};
use crate::store::journal;
use crate::vision::{bounds, cut};

const MAX_COMMAND_BYTES: u64 = 16 * 1024;
const MAX_UPLOAD_BYTES: u64 = 32 << 20;
const FRAME_WIDTH: u32 = 1280;
const THUMBNAIL_WIDTH: u32 = 360;
const JPEG_QUALITY: u8 = 82;
const JOURNALS_LISTED: usize = 50;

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
    "upload.js",
    "games.js",
];

pub struct Site {
    daemon: Handle,
    /// The sources last offered, which are the only ones that thumbnails are taken of.
    offered: Mutex<Vec<SourceSpec>>,
}

impl Site {
    pub fn new(daemon: Handle) -> Site {
        Site { daemon, offered: Mutex::default() }
    }

    pub fn answer(&self, request: &Request, route: &str) -> Result<Response, Response> {
        // What follows a slash is only ever looked up in a list, and never opened as a path.
        let parts: Vec<&str> = route.split('/').collect();
        let snapshot = self.daemon.snapshot();
        let journals =
            || journal::list(&snapshot.settings.journals_folder()).into_iter().take(JOURNALS_LISTED);
        match (request.method.as_str(), &parts[..]) {
            ("GET", [""]) => asset("index.html"),
            ("GET", [name]) => asset(name),
            ("GET", ["api", "state"]) => Ok(Response::json(&state::of(&snapshot))),
            ("GET", ["api", "frame"]) => {
                let frame = snapshot.frame.as_ref().ok_or_else(not_found)?;
                Ok(jpeg(&snapshot.orientation.shared(&frame.image), FRAME_WIDTH))
            }
            ("GET", ["api", "tiles", id]) => {
                let template = snapshot.templates.entries().iter().find(|entry| state::tile_id(entry) == *id);
                Ok(Response::of("image/png", encode_png(&template.ok_or_else(not_found)?.picture)))
            }
            ("GET", ["api", "sources"]) => Ok(self.sources()),
            ("GET", ["api", "sources", number]) => {
                let spec = number.parse().ok().and_then(|number: usize| self.offered().get(number).cloned());
                let frame = spec.and_then(|spec| self.daemon.preview(&spec)).ok_or_else(not_found)?;
                Ok(jpeg(&frame, THUMBNAIL_WIDTH))
            }
            ("GET", ["api", "games"]) => {
                Ok(Response::json(&journals().map(|path| journal_id(&path)).collect::<Vec<_>>()))
            }
            ("GET", ["api", "games", id]) => {
                let path = journals().find(|path| journal_id(path) == *id).ok_or_else(not_found)?;
                let changes = journal::load(&path).map_err(unprocessable)?.changes;
                Ok(Response::json(&changes.iter().map(state::of_entry).collect::<Vec<_>>()))
            }
            ("POST", ["api", "mend"]) => {
                let command = commands::parse(&request.body(MAX_COMMAND_BYTES)?)
                    .map_err(|cause| Response::refusal(Status::BadRequest, cause))?;
                self.daemon.command(command).ok_or_else(stopped)?.map_err(unprocessable)?;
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

/// A journal's name as an address carries it.
fn journal_id(path: &Path) -> String {
    let keep = |byte: &u8| match byte {
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'-' | b'_' => char::from(*byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.file_stem().unwrap_or_default().to_string_lossy().as_bytes().iter().map(keep).collect()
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

fn not_found() -> Response {
    Response::refusal(Status::NotFound, text!("there is nothing at this address", "这个地址没有内容"))
}

fn stopped() -> Response {
    let cause = text!("the advisor has stopped; start zhaohe again", "助手已退出；请重新启动 zhaohe");
    Response::refusal(Status::Unavailable, cause)
}

fn unprocessable(cause: impl Say) -> Response {
    Response::refusal(Status::Unprocessable, cause)
}
