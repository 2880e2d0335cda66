//! A request and its answer, as the routes see them.

use std::borrow::Cow;
use std::cell::Cell;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use image::RgbImage;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::encode_png;
use crate::lang::{Say, text};
use crate::vision::without_badge;

pub const MAX_UPLOAD_BYTES: u64 = 32 << 20;
const MAX_JSON_BYTES: u64 = 16 * 1024;

/// The page may load only its own files, and may not be framed or leak its address.
const GUARD_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' blob:; media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    TooLarge = 413,
    Unprocessable = 422,
    Unavailable = 503,
}

/// A request whose body has not been read yet.
pub struct Request {
    pub method: String,
    body: Cell<Option<Incoming>>,
}

impl Request {
    pub(super) fn new(request: hyper::Request<Incoming>) -> Request {
        Request { method: request.method().to_string(), body: Cell::new(Some(request.into_body())) }
    }

    /// The body, judged by its stated length before any of it is kept. It can be had once.
    pub fn body(&self, limit: u64) -> Result<Vec<u8>, Response> {
        let cut_short = || {
            let cause = text!("the request was cut short; try again", "请求不完整；请重试");
            Response::refusal(Status::BadRequest, cause)
        };
        let body = self.body.take().ok_or_else(cut_short)?;
        if body.size_hint().exact().ok_or_else(cut_short)? > limit {
            let megabytes = limit.div_ceil(1 << 20);
            let cause = text!(
                "that is larger than {megabytes} MB; send a smaller file",
                "文件超过 {megabytes} MB；请换一个小一些的"
            );
            return Err(Response::refusal(Status::TooLarge, cause));
        }
        let collected = tokio::runtime::Handle::current().block_on(body.collect());
        Ok(collected.map_err(|_| cut_short())?.to_bytes().into())
    }

    /// The body as JSON, which the page keeps small.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Response> {
        serde_json::from_slice(&self.body(MAX_JSON_BYTES)?).map_err(|error| {
            let cause = text!("the request is malformed ({error})", "请求格式有误（{error}）");
            Response::refusal(Status::BadRequest, cause)
        })
    }
}

pub(super) type Afterwards = Box<dyn FnOnce() + Send>;

pub struct Response {
    status: Status,
    content_type: &'static str,
    body: Cow<'static, [u8]>,
    afterwards: Option<Afterwards>,
}

impl Response {
    pub fn of(content_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Response {
        Response { status: Status::Ok, content_type, body: body.into(), afterwards: None }
    }

    /// The picture of one cell, for a board that writes each cell's own badge on it.
    pub fn tile(picture: &RgbImage) -> Response {
        Response::of("image/png", encode_png(&without_badge(picture)))
    }

    pub fn json(value: &impl Serialize) -> Response {
        Response::of(
            "application/json; charset=utf-8",
            serde_json::to_vec(value).expect("answers hold only text and numbers"),
        )
    }

    pub fn refusal(status: Status, cause: impl Say) -> Response {
        Response::json(&serde_json::json!({"error": cause.say()})).with_status(status)
    }

    pub fn with_status(self, status: Status) -> Response {
        Response { status, ..self }
    }

    /// Runs `action` once this has been sent, so that an action that ends the program loses no answer.
    pub fn then(self, action: impl FnOnce() + Send + 'static) -> Response {
        Response { afterwards: Some(Box::new(action)), ..self }
    }

    pub(super) fn into_parts(self) -> (hyper::Response<Full<Bytes>>, Option<Afterwards>) {
        let headers = GUARD_HEADERS.into_iter().chain([("content-type", self.content_type)]);
        let head = hyper::Response::builder().status(self.status as u16);
        let head = headers.fold(head, |head, (name, value)| head.header(name, value));
        (head.body(Full::from(self.body)).expect("the headers are constants"), self.afterwards)
    }
}

pub fn not_found() -> Response {
    Response::refusal(Status::NotFound, text!("there is nothing at this address", "这个地址没有内容"))
}

pub fn unprocessable(cause: impl Say) -> Response {
    Response::refusal(Status::Unprocessable, cause)
}
