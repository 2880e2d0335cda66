//! The companion page: a small server on loopback, and the page's files built in.
//!
//! It draws the daemon's latest snapshot, and sends it commands.

mod commands;
mod http;
mod lock;
mod routes;
mod server;
mod state;
mod upload;

use std::io;

pub use lock::PageLock;
use routes::Site;
use server::Server;

use crate::daemon::Handle;

/// Serves until the program ends, and gives the page's address. Port 0 is any free one.
pub fn serve(port: u16, daemon: Handle) -> io::Result<String> {
    let (server, site) = (Server::bind(port)?, Site::new(daemon));
    let address = server.url();
    server.serve(move |request, route| site.answer(request, route).unwrap_or_else(|refusal| refusal))?;
    Ok(address)
}
