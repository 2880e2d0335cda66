//! The companion page: a small server on loopback, and the page's files built in.

mod http;
mod lock;
mod mends;
mod routes;
mod server;
mod state;
mod upload;

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use lock::PageLock;
use server::Server;

use crate::advisor::{Handle, Notice};
use crate::capture::SourceSpec;
use crate::lang::{Say, Text};

const NOTICES_KEPT: usize = 8;

/// A page being served. Clones are the same page.
#[derive(Clone)]
pub struct Page(Arc<Site>);

struct Site {
    url: String,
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
        let server = Server::bind(port)?;
        let site = Arc::new(Site { url: server.url(), advisor, notices: Mutex::default(), offered: Mutex::default() });
        let page = Page(site.clone());
        server.serve(move |request, route| site.answer(request, route).unwrap_or_else(|refusal| refusal))?;
        Ok(page)
    }

    pub fn url(&self) -> String {
        self.0.url.clone()
    }

    pub fn post(&self, notice: &Notice) {
        let mut notices = locked(&self.0.notices);
        notices.truncate(NOTICES_KEPT - 1);
        notices.push_front(notice.say());
    }
}
