//! A report that the player looks over first. What is saved is what was shown.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;

use super::http::{Request, Response, not_found, unprocessable};
use crate::capture::Frame;
use crate::daemon::Snapshot;
use crate::files::encode_png;
use crate::files::recording::FRAMES;
use crate::lang::text;
use crate::store::report::Report;

/// The last report that was asked for.
#[derive(Default)]
pub struct ReportOnShow(Mutex<Option<Shown>>);

struct Shown {
    /// Another tab may ask for a newer one, which this tab's player has not seen.
    id: u32,
    report: Report,
    frame: Option<Arc<Frame>>,
}

impl ReportOnShow {
    pub fn answer(
        &self,
        request: &Request,
        route: &[&str],
        snapshot: &Snapshot,
    ) -> Result<Response, Response> {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match (request.method.as_str(), route) {
            ("POST", []) => {
                let (id, report) = (shown.as_ref().map_or(0, |last| last.id + 1), snapshot.report());
                let is_board: Vec<bool> =
                    report.pictures().map(|(name, _)| name.starts_with(FRAMES)).collect();
                *shown = Some(Shown { id, report, frame: snapshot.frame.clone() });
                Ok(Response::json(
                    &json!({"id": id, "is_board": is_board, "has_frame": snapshot.frame.is_some()}),
                ))
            }
            ("GET", [id, part @ ..]) => {
                let replaced = || {
                    unprocessable(text!(
                        "a newer report has been opened since; close this one, and ask for a report again",
                        "之后又打开过新的问题报告；请关闭这一份，再重新生成"
                    ))
                };
                shown.as_ref().filter(|it| it.id.to_string() == *id).ok_or_else(replaced)?.part(part)
            }
            _ => Err(not_found()),
        }
    }
}

impl Shown {
    fn part(&self, route: &[&str]) -> Result<Response, Response> {
        let frame = || self.frame.as_ref().map(|frame| &*frame.image).ok_or_else(not_found);
        match route {
            ["pictures", number] => {
                let picture = number.parse().ok().and_then(|number| self.report.pictures().nth(number));
                let (name, bytes) = picture.ok_or_else(not_found)?;
                Ok(Response::of(
                    if name.ends_with(".png") { "image/png" } else { "image/jpeg" },
                    bytes.clone(),
                ))
            }
            ["frame"] => Ok(Response::of("image/png", encode_png(frame()?))),
            ["zip"] => zip(&self.report),
            ["zip-with-frame"] => {
                let mut report = self.report.clone();
                report.add_whole_frame(frame()?);
                zip(&report)
            }
            _ => Err(not_found()),
        }
    }
}

fn zip(report: &Report) -> Result<Response, Response> {
    let failed = |cause| {
        unprocessable(text!(
            "the report could not be packed ({cause}); try again",
            "无法打包问题报告（{cause}）；请重试"
        ))
    };
    Ok(Response::of("application/zip", report.zip().map_err(failed)?))
}
