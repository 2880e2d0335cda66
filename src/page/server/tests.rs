//! The limits of the server. Whom it admits is tested through the program, in `tests/cli/page.rs`.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use super::*;

const BODY_LIMIT: u64 = 1000;
/// Only a failing test waits this long.
const TEST_TIMEOUT: Duration = Duration::from_secs(90);

struct Client(Address);

impl Client {
    fn of(routes: impl Fn(&Request, &str) -> Response + Send + Sync + 'static) -> Client {
        let server = Server::bind(0).unwrap();
        assert!(server.listener.local_addr().unwrap().ip().is_loopback());
        let address = Address { port: server.address.port, token: server.address.token.clone() };
        server.serve(routes).unwrap();
        Client(address)
    }

    /// Of a server that answers with the route and the body.
    fn of_echo() -> Client {
        Client::of(|request, route| match request.body(BODY_LIMIT) {
            Ok(body) => Response::of("text/plain", [route.as_bytes(), &body].concat()),
            Err(refusal) => refusal,
        })
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.0.port)).unwrap();
        stream.set_read_timeout(Some(TEST_TIMEOUT)).unwrap();
        stream
    }

    /// A request that has been sent. Each of `headers` has its line end.
    fn post(&self, headers: &str, body: &[u8]) -> TcpStream {
        let Address { port, token } = &self.0;
        let head = format!("POST /{token}/a%20b/c?d HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{headers}\r\n");
        let mut stream = self.connect();
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream
    }
}

fn answer_on(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[track_caller]
fn assert_status(stream: TcpStream, status: u16) {
    let answer = answer_on(stream);
    assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{answer}");
}

#[test]
fn answers_and_refusals_carry_the_guard_headers() {
    let client = Client::of_echo();
    let answered = answer_on(client.post("Content-Length: 2\r\n", b"hi"));
    let refused = answer_on(client.post("Host: other.example\r\n", b""));
    assert!(
        answered.ends_with("\r\n\r\na%20b/chi") && refused.starts_with("HTTP/1.1 403"),
        "{answered}{refused}"
    );
    for header in [
        "content-security-policy: default-src 'self';",
        "frame-ancestors 'none'",
        "cross-origin-resource-policy: same-origin",
        "referrer-policy: same-origin",
        "x-content-type-options: nosniff",
        "cache-control: no-store",
        "connection: close",
    ] {
        assert!(answered.contains(header) && refused.contains(header), "{header}");
    }
}

#[test]
fn a_body_is_refused_if_it_is_too_long_cut_short_or_of_no_stated_length() {
    let client = Client::of_echo();
    let sent = |length: usize| client.post(&format!("Content-Length: {length}\r\n"), &vec![b'x'; length]);
    assert_status(sent(1000), 200);
    assert_status(sent(1001), 413);
    // More than the sockets buffer, so the answer arrives only if the server reads on.
    assert_status(sent(16 << 20), 413);
    assert_status(client.post("Transfer-Encoding: chunked\r\n", b"2\r\nhi\r\n0\r\n\r\n"), 400);
    let cut = client.post("Content-Length: 9\r\n", b"hi");
    cut.shutdown(Shutdown::Write).unwrap();
    assert_status(cut, 400);
}

#[test]
fn a_head_that_is_too_large_is_refused() {
    let client = Client::of_echo();
    let with_cookie = |length: usize| client.post(&format!("Cookie: {}\r\n", "x".repeat(length)), b"");
    assert_status(with_cookie(MAX_HEAD_BYTES / 2), 200);
    assert_status(with_cookie(MAX_HEAD_BYTES * 4), 431);
    assert_status(client.post(&"Accept: x\r\n".repeat(200), b""), 431);
}

#[test]
fn connections_are_limited_and_stalled_ones_make_room() {
    let client = Client::of_echo();
    let mut stalled: Vec<TcpStream> = (0..MAX_CONNECTIONS).map(|_| client.connect()).collect();
    assert_status(client.post("", b""), 200);
    let is_closed =
        |stream: &mut TcpStream| stream.set_nonblocking(true).and_then(|()| stream.read(&mut [0])).is_ok();
    assert!(stalled.iter_mut().any(is_closed), "it was answered beside all the others");
}

#[test]
fn a_slow_route_is_no_stall_and_its_last_action_follows_the_answer() {
    let (acted, action) = mpsc::channel();
    let client = Client::of(move |_, _| {
        std::thread::sleep(STALL_TIMEOUT + Duration::from_secs(1));
        let acted = acted.clone();
        Response::json(&()).then(move || acted.send(()).unwrap())
    });
    let stream = client.post("", b"");
    action.recv_timeout(TEST_TIMEOUT).unwrap();
    assert_status(stream, 200);
}
