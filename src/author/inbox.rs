//! Receives problems from the Competitive Companion browser extension: just enough HTTP for one
//! POST on the loopback interface.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::problem::companion::Task;
use crate::units::{MIB, show_size};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: u64 = 16 * MIB;
const MAX_SAMPLES: usize = 1000;
const MAX_CONNECTIONS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// A problem, or why a request was refused.
pub type Delivery = std::result::Result<Task, String>;

struct Refusal(&'static str, String);

impl From<io::Error> for Refusal {
    fn from(fault: io::Error) -> Self {
        Self("400 Bad Request", format!("it broke off ({fault})"))
    }
}

/// Starts listening on `port`, or on any free one for 0. Returns the port, and what arrives.
pub fn open(port: u16) -> Result<(u16, Receiver<Delivery>)> {
    let in_use = || {
        format!("cannot listen on port {port}; if another program has it, choose one with --port")
    };
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(in_use)?;
    let port = first.local_addr()?.port();
    // `localhost` may mean either address to the browser. A machine without IPv6 has only one.
    let second = match TcpListener::bind((IpAddr::from(Ipv6Addr::LOCALHOST), port)) {
        Err(fault) if fault.kind() == io::ErrorKind::AddrInUse => {
            return Err(fault).with_context(in_use);
        }
        bound => bound.ok(),
    };
    let (sender, receiver) = sync_channel(MAX_CONNECTIONS);
    for listener in std::iter::once(first).chain(second) {
        let (sender, connections) = (sender.clone(), Arc::new(AtomicUsize::new(0)));
        std::thread::spawn(move || {
            for stream in
                listener.incoming().flatten().filter(|_| connections.load(SeqCst) < MAX_CONNECTIONS)
            {
                let (sender, connections) = (sender.clone(), connections.clone());
                connections.fetch_add(1, SeqCst);
                std::thread::spawn(move || {
                    serve(&stream, &sender);
                    connections.fetch_sub(1, SeqCst);
                });
            }
        });
    }
    Ok((port, receiver))
}

/// Reads from a stream until a deadline, however slowly the bytes come.
struct Timed<'a>(&'a TcpStream, Instant);

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.set_read_timeout(Some(
            self.1.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?,
        ))?;
        self.0.read(buffer)
    }
}

fn serve(mut stream: &TcpStream, sender: &SyncSender<Delivery>) {
    let mut timed = Timed(stream, Instant::now() + PATIENCE);
    let (status, delivery) = match read_request(&mut timed) {
        Ok(None) => return,
        Ok(Some(task)) => ("200 OK", Ok(task)),
        Err(Refusal(status, reason)) => (status, Err(reason)),
    };
    // The extension waits half a second at most, so it is answered before anything is written.
    _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    _ = sender.send(delivery);
    // Closing with bytes unread would reset the connection, and lose the reply.
    _ = stream.shutdown(std::net::Shutdown::Write);
    _ = io::copy(&mut timed.take(8 * MAX_BODY_BYTES), &mut io::sink());
}

/// None if the other side said nothing, as browsers do with spare connections.
fn read_request(stream: &mut Timed) -> std::result::Result<Option<Task>, Refusal> {
    let bad = |reason: &str| Refusal("400 Bad Request", reason.to_owned());
    let mut bytes = Vec::new();
    let (head_length, body_length) = loop {
        let mut chunk = [0; 4096];
        match stream.read(&mut chunk) {
            Ok(0) | Err(_) if bytes.is_empty() => return Ok(None),
            Ok(0) => return Err(bad("it broke off")),
            read => bytes.extend(&chunk[..read?]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes).map_err(|_| bad("it is not HTTP"))? {
            httparse::Status::Complete(length) => break (length, admit(&request, stream.0)?),
            httparse::Status::Partial if bytes.len() > MAX_HEAD_BYTES => {
                return Err(bad("its headers are too long"));
            }
            httparse::Status::Partial => {}
        }
    };
    let mut body = Vec::new();
    bytes[head_length..].chain(stream).take(body_length).read_to_end(&mut body)?;
    let task: Task = serde_json::from_slice(&body)
        .map_err(|fault| bad(&format!("it is not a problem ({fault})")))?;
    if task.tests.len() > MAX_SAMPLES {
        return Err(Refusal(
            "413 Content Too Large",
            format!("it has more than {MAX_SAMPLES} samples"),
        ));
    }
    Ok(Some(task))
}

/// The length of the body, if the request is one that we take.
fn admit(request: &httparse::Request, mut stream: &TcpStream) -> std::result::Result<u64, Refusal> {
    let values = |name: &'static str| {
        request
            .headers
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name))
            .map(|header| String::from_utf8_lossy(header.value))
    };
    // Browsers put the page's origin on every POST that a page makes, and a page cannot change it.
    if let Some(origin) = values("origin")
        .find(|origin| !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err(Refusal("403 Forbidden", format!("it came from the web page {origin}")));
    }
    if request.method != Some("POST") {
        return Err(Refusal("405 Method Not Allowed", "it is not a POST".to_owned()));
    }
    let length =
        values("content-length").next().and_then(|length| length.trim().parse::<u64>().ok());
    let length =
        length.ok_or(Refusal("411 Length Required", "it does not give its length".to_owned()))?;
    if length > MAX_BODY_BYTES {
        return Err(Refusal(
            "413 Content Too Large",
            format!("it is larger than {}", show_size(MAX_BODY_BYTES)),
        ));
    }
    if values("expect").next().is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    Ok(length)
}
