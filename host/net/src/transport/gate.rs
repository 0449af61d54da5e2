//! A server's answers to those who are not connected: cookies, the status, the handshake and the remote console.
//!
//! Until a cookie has proven an address, nothing is kept for it and no answer is longer than its question.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::budget::{Budget, Budgets, Guesses, Rate, household};
use super::secret::{Agreement, Secret};
use super::tunnel::Ticket;
use super::wire::{Answer, Application, Cookie, MOST_COMMAND_BYTES, Purpose, Question, Refusal};
use super::{CommandId, Door, MOST_NAME_CHARS, Status, plain_text};
use crate::codec::encode;
use crate::random_number;

/// Answers to an address and port that may be forged.
const UNPROVEN: Rate = Rate::per_second(20, 40);
/// Packets to one proven address.
const PROVEN: Rate = Rate::per_second(400, 800);
/// Key agreements, which are the costly part, for one address and for all.
const OPENINGS_EACH: Rate = Rate::per_second(20, 64);
const OPENINGS_OVERALL: Rate = Rate::per_second(100, 128);

/// A cookie holds in the period in which it was made, and in the next.
const COOKIE_SECONDS: u64 = 15;
/// Longer than its cookie, so that a replayed exchange finds either its old answers or a cookie that has run out.
const EXCHANGE_LIFE: Duration = Duration::from_secs(2 * COOKIE_SECONDS + 10);
const MOST_ANSWER_BYTES: usize = 256 << 10;

/// What the server must decide or do, after a packet.
#[derive(Debug)]
pub enum Outcome {
    /// Somebody has proven the password and their key. It awaits [`Gate::decide`].
    Applied(CommandId, Application),
    /// Somebody has proven the console's password. It awaits [`Gate::answer`].
    Command(CommandId, String),
}

/// An address, and the number that its asker chose.
type Asker = (SocketAddr, u64);

struct Exchange {
    id: CommandId,
    purpose: Purpose,
    began: Instant,
    share: Vec<u8>,
    secret: Secret,
    stage: Stage,
}

/// An exchange takes one request. Repeats of it get the same answer, and do nothing.
enum Stage {
    Opened,
    Working,
    Refused(Refusal),
    Replied(Vec<u8>),
}

/// The part of a server that strangers can reach.
pub struct Gate {
    door: Door,
    status: Status,
    /// As it is sent, and the second of uptime for which that was made.
    status_bytes: Option<(u64, Vec<u8>)>,
    began: Instant,
    cookie_key: [u8; 32],
    server_id: u64,
    exchanges: HashMap<Asker, Exchange>,
    last_id: u64,
    unproven: Budgets,
    proven: Budgets,
    openings: Budgets,
    all_openings: Budget,
    /// For each [`Purpose`].
    guesses: [Guesses; 2],
}

/// Sends a packet.
pub(super) type Post<'a> = &'a mut dyn FnMut(SocketAddr, &[u8]);

impl Gate {
    pub fn new(door: Door, now: Instant) -> Self {
        Self {
            door,
            status: Status::default(),
            status_bytes: None,
            began: now,
            cookie_key: renetcode::generate_random_bytes(),
            server_id: random_number(),
            exchanges: HashMap::new(),
            last_id: 0,
            unproven: Budgets::default(),
            proven: Budgets::default(),
            openings: Budgets::default(),
            all_openings: Budget::default(),
            guesses: Default::default(),
        }
    }

    /// An exchange that began under a password that has now changed goes no further.
    pub fn set_door(&mut self, door: Door) {
        self.exchanges.retain(|_, exchange| {
            !matches!(exchange.stage, Stage::Opened)
                || password(&door, exchange.purpose) == password(&self.door, exchange.purpose)
        });
        (self.door, self.status_bytes) = (door, None);
    }

    pub fn set_status(&mut self, status: Status) {
        (self.status, self.status_bytes) = (status, None);
    }

    pub fn forget_old(&mut self, now: Instant) {
        self.exchanges.retain(|_, exchange| now < exchange.began + EXCHANGE_LIFE);
    }

    pub fn hear(&mut self, from: SocketAddr, packet: &[u8], now: Instant, post: Post) -> Option<Outcome> {
        let (nonce, question) = Question::from_packet(packet)?;
        let asker = (from, nonce);
        let is_proven = match &question {
            None | Some(Question::Hello) => {
                if self.unproven.of(from).take(UNPROVEN, now) {
                    let answer = question.map(|_| self.greeting(asker, now).to_packet(nonce));
                    post(from, &answer.unwrap_or_else(|| Answer::other_version(nonce)));
                }
                return None;
            }
            Some(Question::Status { cookie } | Question::Open { cookie, .. }) => self.has_made(cookie, asker, now),
            Some(Question::Request { .. }) => self.exchanges.contains_key(&asker),
        };
        if !is_proven || !self.proven.of(household(from.ip())).take(PROVEN, now) {
            return None;
        }
        let mut outcome = None;
        let answers = match question? {
            Question::Hello => return None,
            Question::Status { .. } => self.status_parts(now),
            Question::Open { purpose, share, .. } => vec![self.open(asker, purpose, &share, now)?],
            Question::Request { sealed, first_part } => {
                outcome = self.take_request(asker, &sealed, now);
                self.exchanges.get(&asker)?.answers(first_part)
            }
        };
        self.proven.of(household(from.ip())).spend(answers.len().saturating_sub(1), PROVEN, now);
        answers.iter().for_each(|answer| post(from, &answer.to_packet(nonce)));
        outcome
    }

    /// Settles an [`Outcome::Applied`].
    pub fn decide(&mut self, id: CommandId, decision: Result<Ticket, Refusal>, post: Post) {
        self.settle(id, decision.map(|ticket| encode(&ticket)), post);
    }

    /// Settles an [`Outcome::Command`]. Only the first answer counts.
    pub fn answer(&mut self, id: CommandId, text: &str, has_failed: bool, post: Post) {
        let kept = &text[..text.floor_char_boundary(MOST_ANSWER_BYTES)];
        let note = if kept.len() < text.len() { "\n(the rest of this answer is too long to send)" } else { "" };
        self.settle(id, Ok([&[u8::from(has_failed)], kept.as_bytes(), note.as_bytes()].concat()), post);
    }

    fn settle(&mut self, id: CommandId, reply: Result<Vec<u8>, Refusal>, post: Post) {
        let mut waiting = self.exchanges.iter_mut().filter(|(_, exchange)| matches!(exchange.stage, Stage::Working));
        if let Some((&(address, nonce), exchange)) = waiting.find(|(_, exchange)| exchange.id == id) {
            exchange.stage = reply.map_or_else(Stage::Refused, |it| Stage::Replied(exchange.secret.seal_reply(&it)));
            exchange.answers(0).iter().for_each(|answer| post(address, &answer.to_packet(nonce)));
        }
    }

    fn uptime(&self, now: Instant) -> u64 {
        now.saturating_duration_since(self.began).as_secs()
    }

    fn greeting(&self, asker: Asker, now: Instant) -> Answer {
        let cookie = self.cookie(asker, self.uptime(now) / COOKIE_SECONDS);
        Answer::Cookie { cookie, has_password: !self.door.password.is_empty(), server_id: self.server_id }
    }

    fn cookie(&self, asker: Asker, period: u64) -> Cookie {
        let hash = blake3::keyed_hash(&self.cookie_key, &encode(&(asker, period)));
        std::array::from_fn(|index| hash.as_bytes()[index])
    }

    fn has_made(&self, cookie: &Cookie, asker: Asker, now: Instant) -> bool {
        let period = self.uptime(now) / COOKIE_SECONDS;
        // As one number, a comparison takes no longer for a guess that begins right.
        let is_of = |period| u128::from_le_bytes(self.cookie(asker, period)) == u128::from_le_bytes(*cookie);
        is_of(period) || is_of(period.saturating_sub(1))
    }

    fn status_parts(&mut self, now: Instant) -> Vec<Answer> {
        let uptime = self.uptime(now);
        self.status_bytes.take_if(|(made, _)| *made != uptime);
        let (_, bytes) = self.status_bytes.get_or_insert_with(|| {
            let max_players = self.door.max_players.max(self.status.max_players);
            let has_password = !self.door.password.is_empty();
            (uptime, Status { max_players, has_password, uptime, ..self.status.clone() }.into_bytes())
        });
        let hash = blake3::hash(bytes);
        Answer::parts(bytes, u32::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])), 0)
    }

    fn open(&mut self, asker: Asker, purpose: Purpose, their_share: &[u8], now: Instant) -> Option<Answer> {
        if let Some(exchange) = self.exchanges.get(&asker) {
            return Some(Answer::Opened { share: exchange.share.clone() });
        }
        let address = asker.0.ip();
        let refusal = match purpose {
            Purpose::Join if self.door.bans_address(address) => Some(Refusal::Banned),
            Purpose::Command if self.door.rcon_password.is_empty() => Some(Refusal::NoConsole),
            _ => self.slow_down(purpose, asker, now),
        };
        if let Some(refusal) = refusal {
            return Some(Answer::Refused(refusal));
        }
        // These rates and the life of an exchange bound how many there are.
        if !self.openings.of(household(address)).take(OPENINGS_EACH, now)
            || !self.all_openings.take(OPENINGS_OVERALL, now)
        {
            return None;
        }
        let (agreement, share) = Agreement::as_server(purpose, password(&self.door, purpose));
        let secret = agreement.finish(their_share)?;
        self.last_id += 1;
        let id = CommandId(self.last_id);
        let exchange = Exchange { id, purpose, began: now, share: share.clone(), secret, stage: Stage::Opened };
        self.exchanges.insert(asker, exchange);
        Some(Answer::Opened { share })
    }

    fn slow_down(&mut self, purpose: Purpose, asker: Asker, now: Instant) -> Option<Refusal> {
        let wait = self.guesses[purpose as usize].wait(asker.0.ip(), now);
        let is_slowed = !wait.is_zero() && !password(&self.door, purpose).is_empty();
        is_slowed.then(|| Refusal::TooManyGuesses { seconds: wait.as_secs_f32().ceil() as u32 })
    }

    fn take_request(&mut self, asker: Asker, sealed: &[u8], now: Instant) -> Option<Outcome> {
        let purpose = self.exchanges.get(&asker).filter(|it| matches!(it.stage, Stage::Opened))?.purpose;
        // Asked again here, where a guess is made, or exchanges opened side by side would each get one.
        let slowed = self.slow_down(purpose, asker, now);
        let exchange = self.exchanges.get_mut(&asker)?;
        let outcome = slowed.map_or_else(|| exchange.read_request(sealed), Err);
        if matches!(outcome, Err(Refusal::WrongPassword)) {
            self.guesses[purpose as usize].count_wrong(asker.0.ip(), now);
        }
        exchange.stage = outcome.as_ref().map_or_else(|refusal| Stage::Refused(refusal.clone()), |_| Stage::Working);
        outcome.ok()
    }
}

impl Exchange {
    fn read_request(&self, sealed: &[u8]) -> Result<Outcome, Refusal> {
        let request = self.secret.open_request(sealed).ok_or(Refusal::WrongPassword)?;
        if self.purpose == Purpose::Command {
            return Ok(Outcome::Command(self.id, plain_text(&String::from_utf8_lossy(&request), MOST_COMMAND_BYTES)));
        }
        let mut application: Application = postcard::from_bytes(&request).map_err(|_| Refusal::Unproven)?;
        if !application.key.has_signed(&self.secret.transcript(), &application.signature) {
            return Err(Refusal::Unproven);
        }
        application.name = plain_text(&application.name, MOST_NAME_CHARS);
        if application.name.is_empty() {
            "Player".clone_into(&mut application.name);
        }
        Ok(Outcome::Applied(self.id, application))
    }

    fn answers(&self, first_part: u8) -> Vec<Answer> {
        match &self.stage {
            Stage::Working if self.purpose == Purpose::Command => vec![Answer::Working],
            Stage::Opened | Stage::Working => Vec::new(),
            Stage::Refused(refusal) => vec![Answer::Refused(refusal.clone())],
            Stage::Replied(sealed) => Answer::parts(sealed, 0, first_part),
        }
    }
}

fn password(door: &Door, purpose: Purpose) -> &str {
    match purpose {
        Purpose::Join => &door.password,
        Purpose::Command => &door.rcon_password,
    }
}
