//! The page's server, on loopback.
//!
//! The page shows the user's screen. So every address starts with a token made for this run, and a
//! request that names another host, or comes from another site's page, is refused.

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{ACCEPT, HOST, HeaderValue, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::http::{Request, Response, Status};
use crate::lang::text;

/// 128 bits cannot be guessed.
const TOKEN_BYTES: usize = 16;
/// Ten times the six that a browser opens to one host. Further ones wait their turn.
const MAX_CONNECTIONS: usize = 64;
/// Room for the cookies of other programs, which a browser sends to every port of 127.0.0.1.
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// How long a client may neither send nor take a byte. On loopback, only one that has stopped does so.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);
/// How much of a refused upload is read and thrown away: eight times the largest that is taken.
const MAX_DISCARDED_BYTES: u64 = 256 << 20;
/// Accepting fails while the process is out of file handles, and trying again at once would spin.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Answers an admitted request, given its path after the token, still percent-encoded.
type Routes = dyn Fn(&Request, &str) -> Response + Send + Sync;

/// A port that is taken for the page.
pub struct Server {
    listener: std::net::TcpListener,
    address: Address,
}

struct Address {
    port: u16,
    token: String,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16) -> io::Result<Server> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mut secret = [0; TOKEN_BYTES];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = secret.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Server { address: Address { port: listener.local_addr()?.port(), token }, listener })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.address.port, self.address.token)
    }

    pub fn port(&self) -> u16 {
        self.address.port
    }

    /// Serves in the background until the program ends. `routes` may block.
    pub fn serve(
        self,
        routes: impl Fn(&Request, &str) -> Response + Send + Sync + 'static,
    ) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        self.listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { TcpListener::from_std(self.listener) })?;
        let accepting = accept(listener, Arc::new(self.address), Arc::new(routes));
        std::thread::Builder::new().name("page".to_owned()).spawn(move || runtime.block_on(accepting))?;
        Ok(())
    }
}

async fn accept(listener: TcpListener, address: Arc<Address>, routes: Arc<Routes>) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_RETRY).await;
            continue;
        };
        let (address, routes) = (address.clone(), routes.clone());
        tokio::spawn(async move {
            if let Err(error) = answer(stream, &address, &routes).await {
                tracing::debug!("page: {error}");
            }
            drop(place);
        });
    }
}

/// Answers the one request of a connection.
async fn answer(stream: TcpStream, address: &Address, routes: &Arc<Routes>) -> io::Result<()> {
    let mut stream = TimeoutStream::new(stream);
    stream.set_read_timeout(Some(STALL_TIMEOUT));
    stream.set_write_timeout(Some(STALL_TIMEOUT));
    let mut stream = Box::pin(stream);

    let (postpone, postponed) = mpsc::channel();
    let service = service_fn(|request: hyper::Request<Incoming>| {
        let (route, routes, postpone) = (address.admit(&request), routes.clone(), postpone.clone());
        tokio::task::spawn_blocking(move || {
            let response = match route {
                Some(route) => routes(&Request::new(request), &route),
                None => forbidden(&request),
            };
            let (response, afterwards) = response.into_parts();
            // The client may have gone meanwhile.
            let _ = postpone.send(afterwards);
            response
        })
    });
    let served = http1::Builder::new()
        .keep_alive(false)
        // Else hyper reads on while a route works, and a long search would count as a stall.
        .half_close(true)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(&mut stream), service)
        .await;
    postponed.try_iter().flatten().for_each(|action| action());

    // Closing with input unread would reset the connection, and the browser would never see the refusal.
    if served.as_ref().map_or_else(hyper::Error::is_parse, |()| true) {
        tokio::io::copy(&mut stream.take(MAX_DISCARDED_BYTES), &mut tokio::io::sink()).await?;
    }
    served.map_err(io::Error::other)
}

impl Address {
    /// The path after the token, if the request is our own page's.
    fn admit(&self, request: &hyper::Request<Incoming>) -> Option<String> {
        let is_ours = |scheme: &str, value: &HeaderValue| {
            ["127.0.0.1", "localhost"].iter().any(|name| *value == format!("{scheme}{name}:{}", self.port))
        };
        let headers = request.headers();
        let for_us = headers.contains_key(HOST) && headers.get_all(HOST).iter().all(|host| is_ours("", host));
        let from_us = headers.get_all(ORIGIN).iter().all(|origin| is_ours("http://", origin));
        let (token, route) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        // Compared in full, so that the time taken tells nothing of the token.
        let difference =
            token.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        (for_us && from_us && token.len() == self.token.len() && difference == 0).then(|| route.to_owned())
    }
}

/// A person who opens an old address gets a page to read, which tells nothing of the new one.
fn forbidden(request: &hyper::Request<Incoming>) -> Response {
    let accepted = request.headers().get(ACCEPT).and_then(|kinds| kinds.to_str().ok());
    if accepted.is_some_and(|kinds| kinds.contains("text/html")) {
        let page = include_bytes!("assets/old-address.html");
        return Response::of("text/html; charset=utf-8", page).with_status(Status::Forbidden);
    }
    let cause = text!(
        "this is not the address that zhaohe gave; start zhaohe again to open its page",
        "这不是 zhaohe 给出的地址；请再次启动 zhaohe 来打开网页"
    );
    Response::refusal(Status::Forbidden, cause)
}

#[cfg(test)]
mod tests;
