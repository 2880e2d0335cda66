//! The companion page: a small server on loopback, and the page's files built in.
//!
//! It shows the user's screen. So every address starts with a token made for this run, and a
//! request that names another host, or comes from another site's page, is refused.

mod http;
mod lock;
mod mends;
mod routes;
mod state;
mod upload;

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use http::{Request, Response, Status};
pub use lock::PageLock;

use crate::advisor::{Handle, Notice};
use crate::capture::SourceSpec;
use crate::lang::{Say, Text, text};

const TOKEN_BYTES: usize = 16;
/// Far more than a browser opens.
const MAX_CONNECTIONS: usize = 64;
const NOTICES_KEPT: usize = 8;

/// A page being served. Clones are the same page.
#[derive(Clone)]
pub struct Page(Arc<Site>);

struct Site {
    port: u16,
    token: String,
    advisor: Handle,
    notices: Mutex<VecDeque<Text>>,
    /// The sources last offered, which are the only ones that thumbnails are taken of.
    offered: Mutex<Vec<SourceSpec>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Page {
    /// Serves until the program ends. Port 0 is any free one.
    pub fn serve(port: u16, advisor: Handle) -> io::Result<Page> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mut secret = [0; TOKEN_BYTES];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let site = Arc::new(Site {
            port: listener.local_addr()?.port(),
            token: secret.iter().map(|byte| format!("{byte:02x}")).collect(),
            advisor,
            notices: Mutex::default(),
            offered: Mutex::default(),
        });
        let page = Page(site.clone());
        std::thread::spawn(move || {
            // Each connection holds the site, so its holders count the connections.
            for stream in listener.incoming().flatten().filter(|_| Arc::strong_count(&site) < MAX_CONNECTIONS)
            {
                let site = site.clone();
                std::thread::spawn(move || {
                    site.converse(&stream).inspect_err(|error| tracing::debug!("page: {error}"))
                });
            }
        });
        Ok(page)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.0.port, self.0.token)
    }

    pub fn post(&self, notice: &Notice) {
        let mut notices = locked(&self.0.notices);
        notices.truncate(NOTICES_KEPT - 1);
        notices.push_front(notice.say());
    }
}

impl Site {
    fn converse(&self, stream: &TcpStream) -> io::Result<()> {
        let request = Request::read(stream)?;
        let Some(route) = self.admit(&request) else {
            let cause = text!(
                "this is not the address that zhaohe gave; start zhaohe again to open its page",
                "这不是 zhaohe 给出的地址；请再次启动 zhaohe 来打开网页"
            );
            return Response::refusal(Status::Forbidden, cause).send(stream);
        };
        if (request.method.as_str(), route) == ("POST", "api/quit") {
            // Answered first, since the program may be gone a moment later.
            let sent = Response::json(&()).send(stream);
            self.advisor.quit();
            return sent;
        }
        self.answer(&request, route).unwrap_or_else(|refusal| refusal).send(stream)
    }

    /// The path after the token, if the request is our own page's.
    fn admit<'r>(&self, request: &'r Request) -> Option<&'r str> {
        let is_ours = |host: &str| {
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
        };
        let for_us = request.header("host").next().is_some() && request.header("host").all(is_ours);
        let from_us =
            request.header("origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_ours));
        let (token, route) = request.path.strip_prefix('/')?.split_once('/')?;
        // Compared in full, so that the time taken tells nothing of the token.
        let difference =
            token.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        (for_us && from_us && token.len() == self.token.len() && difference == 0).then_some(route)
    }
}
