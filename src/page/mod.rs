//! The companion page: a small server on loopback, and the page's files built in.
//!
//! It draws the daemon's latest snapshot, and sends it commands.

mod cast;
mod clicked;
mod commands;
mod games;
mod http;
mod lock;
mod planner;
mod report;
mod routes;
mod server;
mod state;
mod upload;

use std::io;

pub use lock::PageLock;
use routes::Site;
use server::Server;

use crate::daemon::Handle;

/// Serves until the program ends, and gives the page's address and port. Port 0 is the `last` run's
/// if that is free, else any free one.
pub fn serve(port: u16, last: Option<u16>, daemon: Handle) -> io::Result<(String, u16)> {
    let as_before = last.filter(|_| port == 0).and_then(|last| Server::bind(last).ok());
    let (server, site) = (as_before.map_or_else(|| Server::bind(port), Ok)?, Site::new(daemon));
    let address = (server.url(), server.port());
    server.serve(move |request, route| site.answer(request, route).unwrap_or_else(|refusal| refusal))?;
    Ok(address)
}
