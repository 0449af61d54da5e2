//! The Debug Adapter Protocol's connections: JSON messages, each after a `Content-Length` header.
//!
//! Threads of their own read and write, so that no editor can hold up the game. Any web page can reach a port on
//! loopback, so a connection is dropped at the first byte that is not the protocol's, and is never answered.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

const HEADER: &[u8] = b"Content-Length:";
const MOST_MESSAGE_BYTES: usize = 1 << 20;
const MOST_CONNECTIONS: usize = 16;
const MOST_WAITING: usize = 64;
/// How long a new connection may say nothing.
const GREETING_TIME: Duration = Duration::from_secs(10);
/// How long the last messages have to get out.
const PARTING_TIME: Duration = Duration::from_secs(1);
/// With so many bytes unread, an editor gets no more output; and then it is dropped.
const CROWDED_BYTES: usize = 8 << 20;
const MOST_UNREAD_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
pub(super) struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

/// What comes from a connection, with its number.
pub(super) enum Arrival {
    /// Its first request, which is `initialize`.
    Greeting(u64, TcpStream, Request),
    Request(u64, Request),
    End(u64),
}

/// Takes in connections for as long as the process lasts.
pub(super) fn listen(listener: TcpListener) -> io::Result<Receiver<Arrival>> {
    let (sender, arrivals) = mpsc::sync_channel(MOST_WAITING);
    thread::Builder::new().name("debugger".into()).spawn(move || {
        let open = Arc::new(());
        for (number, stream) in (0..).zip(listener.incoming()) {
            match stream {
                Ok(stream) if Arc::strong_count(&open) <= MOST_CONNECTIONS => {
                    let (sender, place) = (sender.clone(), open.clone());
                    let _ = thread::Builder::new().name("debugger".into()).spawn(move || {
                        read_all(number, &stream, &sender);
                        // The end is told first, or an editor that came back at once would find its place taken.
                        let _ = sender.send(Arrival::End(number));
                        let _ = stream.shutdown(Shutdown::Both);
                        drop(place);
                    });
                }
                Ok(_) => {}
                Err(_) => thread::sleep(PARTING_TIME),
            }
        }
    })?;
    Ok(arrivals)
}

fn read_all(number: u64, stream: &TcpStream, sender: &SyncSender<Arrival>) -> Option<()> {
    let mut input = BufReader::new(stream);
    stream.set_read_timeout(Some(GREETING_TIME)).ok()?;
    let first = read_request(&mut input).filter(|request| request.command == "initialize")?;
    stream.set_read_timeout(None).and(stream.set_nodelay(true)).ok()?;
    sender.send(Arrival::Greeting(number, stream.try_clone().ok()?, first)).ok()?;
    loop {
        sender.send(Arrival::Request(number, read_request(&mut input)?)).ok()?;
    }
}

fn expect(input: &mut impl BufRead, text: &[u8]) -> Option<()> {
    let mut bytes = input.bytes();
    text.iter().all(|wanted| bytes.next().is_some_and(|byte| byte.is_ok_and(|byte| byte == *wanted))).then_some(())
}

fn read_request(input: &mut impl BufRead) -> Option<Request> {
    expect(input, HEADER)?;
    let mut line = String::new();
    input.by_ref().take(24).read_line(&mut line).ok()?;
    let length = line.strip_suffix("\r\n")?.trim().parse().ok().filter(|length| *length <= MOST_MESSAGE_BYTES)?;
    expect(input, b"\r\n")?;
    let mut body = vec![0; length];
    input.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

/// The way to one editor.
pub(super) struct Link {
    pub number: u64,
    stream: TcpStream,
    queue: Sender<Vec<u8>>,
    unread: Arc<AtomicUsize>,
    /// Ends when all has been written.
    written: Receiver<()>,
    sent: i64,
}

impl Link {
    pub fn new(number: u64, stream: TcpStream) -> io::Result<Self> {
        let ((queue, messages), (writing, written)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let unread = Arc::<AtomicUsize>::default();
        let (mut output, left) = (stream.try_clone()?, unread.clone());
        thread::Builder::new().name("debugger".into()).spawn(move || {
            let _ = messages.iter().try_for_each(|message| {
                left.fetch_sub(message.len(), Ordering::Relaxed);
                output.write_all(&message)
            });
            drop(writing);
        })?;
        Ok(Self { number, stream, queue, unread, written, sent: 0 })
    }

    /// Whether the editor is far behind with its reading.
    pub fn is_crowded(&self) -> bool {
        self.unread.load(Ordering::Relaxed) > CROWDED_BYTES
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let body = message.to_string();
        let bytes = format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes();
        if self.unread.fetch_add(bytes.len(), Ordering::Relaxed) > MOST_UNREAD_BYTES || self.queue.send(bytes).is_err()
        {
            let _ = self.stream.shutdown(Shutdown::Both);
        }
    }

    pub fn event(&mut self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    pub fn answer(&mut self, request: &Request, outcome: Result<Value, String>) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": outcome.is_ok() });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(why) => (response["message"], response["body"]) = (why.into(), json!({})),
        }
        self.send(response);
    }

    pub fn close(self) {
        drop(self.queue);
        let _ = self.written.recv_timeout(PARTING_TIME);
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
