//! One HTTP request to a server that a test started on loopback, with every header as given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde_json::Value;

use crate::support::{PATIENCE, Running};

pub struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// `line` is a method and a path. `Host` and `Content-Length` are the true ones unless `headers` has them.
pub fn request(port: u16, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
    let (host, length) = (format!("127.0.0.1:{port}"), body.len().to_string());
    let usual = [("Host", host.as_str()), ("Content-Length", length.as_str())];
    let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(other, _)| other != name));
    let head: String = usual.chain(headers).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(&[format!("{line} HTTP/1.1\r\n{head}\r\n").as_bytes(), body].concat()).unwrap();

    let mut stream = BufReader::new(stream);
    let lines = stream.by_ref().lines().map(Result::unwrap);
    let head: Vec<String> =
        lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length:")).unwrap();
    let mut body = vec![0; length.trim().parse().unwrap()];
    stream.read_exact(&mut body).unwrap();
    Answer { status: head[0].split(' ').nth(1).unwrap().parse().unwrap(), body }
}

/// The page of a running `watch --page --json`.
pub struct Site {
    pub port: u16,
    pub token: String,
}

impl Site {
    pub fn of(watch: &Running) -> Site {
        let said = watch.next_event("page");
        let address = said["url"].as_str().unwrap().strip_prefix("http://127.0.0.1:").unwrap();
        let (port, token) = address.trim_end_matches('/').split_once('/').unwrap();
        Site { port: port.parse().unwrap(), token: token.to_owned() }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub fn state(&self) -> Value {
        request(self.port, &format!("GET /{}/api/state", self.token), &[], &[]).json()
    }
}
