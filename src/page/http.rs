//! Just enough HTTP for one browser on this machine: one request to a connection, within limits.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use serde::Serialize;

use crate::lang::{Say, text};

const MAX_HEAD_BYTES: usize = 32 * 1024;
const MAX_HEADERS: usize = 64;
const PATIENCE: Duration = Duration::from_secs(10);
/// How much of a refused upload is read and thrown away, so that the browser gets to see the refusal.
const MAX_DISCARDED_BYTES: u64 = 256 << 20;

/// The page may load only its own files, and may not be framed or leak its address.
const GUARDS: &str = "\
Content-Security-Policy: default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
Cross-Origin-Resource-Policy: same-origin\r\n\
Referrer-Policy: same-origin\r\n\
X-Content-Type-Options: nosniff\r\n\
Cache-Control: no-store\r\n\
Connection: close\r\n";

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
pub struct Request<'a> {
    pub method: String,
    /// Without the query, and still percent-encoded.
    pub path: String,
    headers: Vec<(String, String)>,
    /// The part of the body that came with the head.
    early: Vec<u8>,
    stream: &'a TcpStream,
}

impl<'a> Request<'a> {
    pub fn read(mut stream: &'a TcpStream) -> io::Result<Request<'a>> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut bytes = Vec::new();
        while bytes.len() < MAX_HEAD_BYTES {
            let mut chunk = [0; 4096];
            match stream.read(&mut chunk)? {
                0 => break,
                count => bytes.extend(&chunk[..count]),
            }
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(length) = head.parse(&bytes).map_err(io::Error::other)? {
                let pair = |header: &httparse::Header| {
                    (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into_owned())
                };
                return Ok(Request {
                    method: head.method.unwrap_or_default().to_owned(),
                    path: head.path.unwrap_or_default().split('?').next().unwrap_or_default().to_owned(),
                    headers: head.headers.iter().map(pair).collect(),
                    early: bytes[length..].to_vec(),
                    stream,
                });
            }
        }
        Err(io::ErrorKind::InvalidData.into())
    }

    /// Every value of a header, by its name in lower case.
    pub fn header(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    /// The body, judged by its stated length before any of it is kept.
    pub fn body(&self, limit: u64) -> Result<Vec<u8>, Response> {
        let cut_short = || {
            Response::refusal(
                Status::BadRequest,
                text!("the request was cut short; try again", "请求不完整；请重试"),
            )
        };
        let length: u64 = self
            .header("content-length")
            .next()
            .and_then(|length| length.parse().ok())
            .ok_or_else(cut_short)?;
        if length > limit {
            let megabytes = limit.div_ceil(1 << 20);
            let cause = text!(
                "that is larger than {megabytes} MB; send a smaller file",
                "文件超过 {megabytes} MB；请换一个小一些的"
            );
            return Err(Response::refusal(Status::TooLarge, cause));
        }
        let mut body = Vec::new();
        match self.early.as_slice().chain(self.stream).take(length).read_to_end(&mut body) {
            Ok(count) if count as u64 == length => Ok(body),
            _ => Err(cut_short()),
        }
    }
}

pub struct Response {
    status: Status,
    kind: &'static str,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub fn of(kind: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Response {
        Response { status: Status::Ok, kind, body: body.into() }
    }

    pub fn json(value: &impl Serialize) -> Response {
        Response::of(
            "application/json; charset=utf-8",
            serde_json::to_vec(value).expect("answers hold only text and numbers"),
        )
    }

    pub fn refusal(status: Status, cause: impl Say) -> Response {
        Response { status, ..Response::json(&serde_json::json!({"error": cause.say()})) }
    }

    pub fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let Response { status, kind, body } = self;
        let head = format!(
            "HTTP/1.1 {} {status:?}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n{GUARDS}\r\n",
            status as u16,
            body.len()
        );
        stream.write_all(&[head.as_bytes(), &body].concat())?;
        stream.shutdown(Shutdown::Write)?;
        // Closing with input unread would reset the connection and lose the answer.
        if status != Status::Ok {
            io::copy(&mut stream.take(MAX_DISCARDED_BYTES), &mut io::sink())?;
        }
        Ok(())
    }
}
