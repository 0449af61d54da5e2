//! A client's questions to a server: the status, a remote command, and the handshake that gets a ticket.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::address::{Tray, dial};
use super::secret::{Agreement, Secret};
use super::text::plain_lines;
use super::tunnel::Tunnel;
use super::wire::{Answer, Application, Cookie, MOST_COMMAND_BYTES, PARTS_AT_ONCE, Purpose, Puzzle, Question};
use super::{ATTEMPTS, Credentials, Ending, Patience, Status};
use crate::codec::encode;
use crate::random_number;

const REPEAT_INTERVAL: Duration = Duration::from_millis(250);
/// How many times the wait for an answer a command may take.
const COMMAND_WAITS: u32 = 10;

/// Asks a server for its status. It blocks, for 10 s if nothing answers.
pub fn query(server: SocketAddr) -> Result<Status, Ending> {
    let (socket, never) = (dial(server)?, AtomicBool::new(false));
    persist(|_| {
        let caller = Caller::new(&socket, Patience::default().answer, &never);
        let (cookie, _) = caller.greet()?;
        let bytes = caller.fetch(caller.wait, |_| Question::Status { cookie })?;
        Status::from_bytes(&bytes).ok_or_else(nonsense)
    })
}

/// What came of a remote command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandAnswer {
    /// What it printed, as plain lines.
    pub text: String,
    /// Whether there was an error.
    pub has_failed: bool,
}

/// Has a server run one line in its console, at most once. It blocks.
pub fn remote_command(server: SocketAddr, password: &str, line: &str) -> Result<CommandAnswer, Ending> {
    if line.len() > MOST_COMMAND_BYTES {
        return Err(Ending::CommandTooLong);
    }
    let (socket, never) = (dial(server)?, AtomicBool::new(false));
    persist(|_| {
        let caller = Caller::new(&socket, Patience::default().answer, &never);
        let secret = caller.agree(caller.greet()?.0, Purpose::Command, password)?;
        match caller.request(&secret, line.as_bytes(), caller.wait * COMMAND_WAITS) {
            Ok(reply) => {
                let (status, text) = reply.split_first().ok_or_else(nonsense)?;
                Ok(CommandAnswer { text: plain_lines(&String::from_utf8_lossy(text)), has_failed: *status != 0 })
            }
            // Another attempt might run it twice.
            Err(Ending::NoAnswer) => Err(Ending::CommandUnanswered),
            Err(ending) => Err(ending),
        }
    })
}

/// Makes attempts, numbered from 1, until one is answered.
pub(super) fn persist<T>(attempt: impl FnMut(u32) -> Result<T, Ending>) -> Result<T, Ending> {
    let mut outcomes = (1..=ATTEMPTS).map(attempt);
    outcomes.find(|outcome| !matches!(outcome, Err(Ending::NoAnswer))).unwrap_or(Err(Ending::NoAnswer))
}

fn nonsense() -> Ending {
    Ending::Broken("the server's answer makes no sense".to_owned())
}

/// One attempt, on a socket that is connected to the server and has a short time-out.
pub struct Caller<'a> {
    socket: &'a UdpSocket,
    nonce: u64,
    /// For each answer.
    wait: Duration,
    is_cancelled: &'a AtomicBool,
}

impl<'a> Caller<'a> {
    pub fn new(socket: &'a UdpSocket, wait: Duration, is_cancelled: &'a AtomicBool) -> Self {
        Self { socket, nonce: random_number(), wait, is_cancelled }
    }

    /// The whole handshake.
    pub fn apply(&self, credentials: &Credentials) -> Result<Tunnel, Ending> {
        let (cookie, has_password) = self.greet()?;
        if has_password && credentials.password.is_empty() {
            return Err(Ending::WrongPassword);
        }
        let secret = self.agree(cookie, Purpose::Join, if has_password { &credentials.password } else { "" })?;
        let reply = self.request(&secret, &encode(&Application::new(credentials, &secret)), self.wait)?;
        postcard::from_bytes(&reply).ok().and_then(Tunnel::enter).ok_or_else(nonsense)
    }

    /// Gets a cookie, and learns whether joining takes a password.
    pub fn greet(&self) -> Result<(Cookie, bool), Ending> {
        self.ask(&Question::Hello, Instant::now() + self.wait, |answer| match answer {
            Answer::Cookie { cookie, has_password, .. } => Some((cookie, has_password)),
            _ => None,
        })
    }

    pub fn agree(&self, cookie: Cookie, purpose: Purpose, password: &str) -> Result<Secret, Ending> {
        let (agreement, share) = Agreement::as_client(purpose, password);
        let question = Question::Open { cookie, purpose, share };
        let theirs = self.ask(&question, Instant::now() + self.wait, |answer| match answer {
            Answer::Opened { share } => Some(share),
            _ => None,
        })?;
        agreement.finish(&theirs).ok_or_else(nonsense)
    }

    pub fn request(&self, secret: &Secret, request: &[u8], wait: Duration) -> Result<Vec<u8>, Ending> {
        let sealed = secret.seal_request(request);
        let reply = self.fetch(wait, |first_part| Question::Request { sealed: sealed.clone(), first_part })?;
        secret.open_reply(&reply).ok_or_else(nonsense)
    }

    /// Gets an answer that comes in parts. `question` asks for a burst of them, from the one that it is given.
    fn fetch(&self, wait: Duration, question: impl Fn(u8) -> Question) -> Result<Vec<u8>, Ending> {
        let (mut puzzle, deadline) = (Puzzle::default(), Instant::now() + wait);
        loop {
            let first = puzzle.first_missing();
            let whole = self.ask(&question(first), deadline, |answer| {
                let whole = puzzle.add(answer);
                let has_burst = usize::from(puzzle.first_missing()) >= usize::from(first) + PARTS_AT_ONCE;
                (whole.is_some() || has_burst).then_some(whole)
            })?;
            if let Some(whole) = whole {
                return Ok(whole);
            }
        }
    }

    /// Repeats the question until `accept` makes something of an answer.
    fn ask<T>(
        &self,
        question: &Question,
        deadline: Instant,
        mut accept: impl FnMut(Answer) -> Option<T>,
    ) -> Result<T, Ending> {
        let (packet, mut tray, mut next_repeat) = (question.to_packet(self.nonce), Tray::new(), Instant::now());
        while !self.is_cancelled.load(Ordering::Relaxed) {
            if Instant::now() >= next_repeat {
                next_repeat = Instant::now() + REPEAT_INTERVAL;
                let _ = self.socket.send(&packet);
            }
            let answer = tray.receive(self.socket).and_then(|(packet, _)| Answer::from_packet(packet, self.nonce));
            let answer = answer.transpose()?;
            if let Some(Answer::Refused(refusal)) = answer {
                return Err(refusal.into());
            }
            if let Some(accepted) = answer.and_then(&mut accept) {
                return Ok(accepted);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Err(Ending::NoAnswer)
    }
}
