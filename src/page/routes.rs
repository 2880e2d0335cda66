//! What is at each address.

use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use super::http::{Request, Response, Status};
use super::{Site, locked, mends, state, upload};
use crate::advisor::{Advisor, journal};
use crate::capture;
use crate::files::encode_png;
use crate::lang::{Say, text};
use crate::vision::{bounds, cut};

const MAX_MEND_BYTES: u64 = 16 * 1024;
const MAX_UPLOAD_BYTES: u64 = 32 << 20;
const FRAME_WIDTH: u32 = 1280;
const THUMBNAIL_WIDTH: u32 = 360;
const JPEG_QUALITY: u8 = 82;
/// A source's first grabs may only be connecting to it.
const THUMBNAIL_TRIES: usize = 5;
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
    "words.js",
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

impl Site {
    pub(super) fn answer(&self, request: &Request, route: &str) -> Result<Response, Response> {
        // What follows a slash is only ever looked up in a list, and never opened as a path.
        let parts: Vec<&str> = route.split('/').collect();
        match (request.method.as_str(), &parts[..]) {
            ("GET", [""]) => asset("index.html"),
            ("GET", [name]) => asset(name),
            ("GET", ["api", "state"]) => {
                let mut state = self.ask(|advisor| state::of(advisor))?;
                state["notices"] = json!(*locked(&self.notices));
                Ok(Response::json(&state))
            }
            ("GET", ["api", "frame"]) => {
                let frame = self.ask(|advisor| advisor.frame().cloned())?.ok_or_else(not_found)?;
                Ok(jpeg(&frame.image, FRAME_WIDTH))
            }
            ("GET", ["api", "tiles", id]) => {
                let id = (*id).to_owned();
                let find = move |advisor: &mut Advisor| {
                    advisor.templates().entries().iter().find(|entry| state::tile_id(entry) == id).cloned()
                };
                Ok(Response::of("image/png", encode_png(&self.ask(find)?.ok_or_else(not_found)?.picture)))
            }
            ("GET", ["api", "sources"]) => self.sources(),
            ("GET", ["api", "sources", number]) => self.thumbnail(number.parse().map_err(|_| not_found())?),
            ("GET", ["api", "games"]) => {
                Ok(Response::json(&self.journals()?.iter().map(|path| journal_id(path)).collect::<Vec<_>>()))
            }
            ("GET", ["api", "games", id]) => {
                let path = self
                    .journals()?
                    .into_iter()
                    .find(|path| journal_id(path) == *id)
                    .ok_or_else(not_found)?;
                Ok(Response::json(
                    &journal::load(&path)
                        .map_err(unprocessable)?
                        .iter()
                        .map(state::of_entry)
                        .collect::<Vec<_>>(),
                ))
            }
            ("POST", ["api", "mend"]) => {
                let mend = mends::parse(&request.body(MAX_MEND_BYTES)?)
                    .map_err(|cause| Response::refusal(Status::BadRequest, cause))?;
                self.ask(|advisor| advisor.mend(mend))?.map_err(unprocessable)?;
                Ok(Response::json(&()))
            }
            ("POST", ["api", "screenshot"]) => {
                let bytes = request.body(MAX_UPLOAD_BYTES)?;
                let (settings, templates) =
                    self.ask(|advisor| (advisor.settings().clone(), advisor.templates().clone()))?;
                Ok(Response::json(&upload::advise(&bytes, &settings, templates).map_err(unprocessable)?))
            }
            ("POST", ["api", "quit"]) => {
                let advisor = self.advisor.clone();
                Ok(Response::json(&()).then(move || advisor.quit()))
            }
            _ => Err(not_found()),
        }
    }

    fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Advisor) -> T + Send + 'static,
    ) -> Result<T, Response> {
        let stopped = || {
            Response::refusal(
                Status::Unavailable,
                text!("the advisor has stopped; start zhaohe again", "助手已退出；请重新启动 zhaohe"),
            )
        };
        self.advisor.ask(question).ok_or_else(stopped)
    }

    fn sources(&self) -> Result<Response, Response> {
        let candidates = capture::candidates(self.ask(|advisor| advisor.settings().adb())?.as_deref());
        let describe = |candidate: &capture::Candidate| json!({"spec": candidate.spec.to_string(), "label": candidate.label});
        let listed: Vec<Value> = candidates.iter().map(describe).collect();
        *locked(&self.offered) = candidates.into_iter().map(|candidate| candidate.spec).collect();
        Ok(Response::json(&listed))
    }

    fn thumbnail(&self, number: usize) -> Result<Response, Response> {
        let spec = locked(&self.offered).get(number).cloned().ok_or_else(not_found)?;
        let mut source = capture::open(&spec, self.ask(|advisor| advisor.settings().adb())?.as_deref());
        for _ in 0..THUMBNAIL_TRIES {
            match source.grab() {
                Ok(Some(frame)) => return Ok(jpeg(&frame.image, THUMBNAIL_WIDTH)),
                _ => std::thread::sleep(source.pace().max(Duration::from_millis(50))),
            }
        }
        Err(not_found())
    }

    fn journals(&self) -> Result<Vec<PathBuf>, Response> {
        let folder = self.ask(|advisor| advisor.settings().journals_folder())?;
        Ok(journal::list(&folder).into_iter().take(JOURNALS_LISTED).collect())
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

fn unprocessable(cause: impl Say) -> Response {
    Response::refusal(Status::Unprocessable, cause)
}
