//! One client, as its server sees it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tidelock_sim::{ControlScheme, Cue, Input, Plain, PlayerId, PlayerView};

use super::hub::{Game, PeerInfo};
use super::limits::{LONGEST_LINE, Limit, Quota};
use super::queue::InputQueue;
use super::wire::{Cargo, News, Notice, Pulse, Report, Request, decode, encode};
use crate::download::Upload;
use crate::replication::{Allowance, Feed, Source};
use crate::transport::{Channel, Server, plain_text};

const LARGEST_REQUEST: usize = 64 << 10;
/// How many bytes of files are kept ready for the link, and how many pieces are made in one frame.
const FILES_AHEAD: usize = 512 << 10;
const PIECES_A_FRAME: usize = 8;
/// The most messages and lines that wait for a tick, and their weight.
const MOST_SAID: usize = 1024;
const MOST_SAID_WEIGHT: usize = 512 << 10;
/// For how many ticks a message waits for its frame of input.
const LONGEST_WAIT: u64 = 20;
/// How long a client may take to get ready: while it is fetching nothing, and in all.
const LONGEST_IDLE: Duration = Duration::from_secs(120);
const LONGEST_JOIN: Duration = Duration::from_secs(30 * 60);
/// A ping that changed in each tick would cost bytes in each.
const BETWEEN_PINGS: Duration = Duration::from_secs(1);

const MALFORMED: &str = "sent something that this server cannot read";

enum Words {
    Message(String, Vec<Plain>),
    Chat(String),
}

struct Said {
    words: Words,
    weight: usize,
    /// It is played with this frame, or after this tick.
    frame: u64,
    latest: u64,
}

/// What a client has while it is in one epoch.
struct Viewer {
    feed: Feed,
    queue: InputQueue,
    scheme: Option<Arc<ControlScheme>>,
    /// The last view, with the state to predict from as it was after `frame`.
    view: Option<PlayerView>,
    frame: u64,
}

pub(super) struct Peer {
    pub info: PeerInfo,
    pub ping: u16,
    /// Whether it has been ready in any epoch.
    pub has_been_ready: bool,
    /// What it has been given for the transport, which the threads that feed it do not touch.
    outbox: Vec<(Channel, Vec<u8>)>,
    upload: Upload,
    quota: Quota,
    said: VecDeque<Said>,
    /// `None` until it is ready for this epoch.
    viewer: Option<Viewer>,
    idle: Duration,
    joining: Duration,
    pinged: Option<Instant>,
}

impl Peer {
    pub fn new(info: PeerInfo) -> Self {
        Self {
            info,
            ping: 0,
            has_been_ready: false,
            outbox: Vec::new(),
            upload: Upload::default(),
            quota: Quota::new(2.0),
            said: VecDeque::new(),
            viewer: None,
            idle: Duration::ZERO,
            joining: Duration::ZERO,
            pinged: None,
        }
    }

    /// Sends an encoded [`Notice`].
    pub fn notify(&mut self, notice: Vec<u8>) {
        self.outbox.push((Channel::Control, notice));
    }

    pub fn begin_epoch(&mut self) {
        (self.viewer, self.idle) = (None, Duration::ZERO);
        self.said.retain(|said| matches!(said.words, Words::Chat(_)));
    }

    pub fn seat(&mut self, player: PlayerId) {
        if self.info.player.replace(player) != Some(player) {
            self.notify(encode(&Notice::Seat(player)));
        }
        self.viewer.iter_mut().for_each(|viewer| viewer.queue.retell());
    }

    /// Takes in the passing of time. An error is the reason to dismiss it, here and below.
    pub fn age(&mut self, server: &Server, now: Instant, elapsed: Duration) -> Result<(), String> {
        self.info.stats = server.stats(self.info.peer);
        self.quota.refill(now);
        if self.ping == 0 || self.pinged.is_none_or(|then| now >= then + BETWEEN_PINGS) {
            self.ping = u16::try_from(self.info.stats.round_trip.as_micros().div_ceil(1000)).unwrap_or(u16::MAX);
            self.pinged = Some(now);
        }
        if self.viewer.is_none() {
            (self.idle, self.joining) = (self.idle + elapsed, self.joining + elapsed);
        }
        if self.idle > LONGEST_IDLE || self.joining > LONGEST_JOIN {
            return Err("took too long to load the game".into());
        }
        Ok(())
    }

    pub fn hear(&mut self, game: &Game, channel: Channel, bytes: &[u8]) -> Result<(), String> {
        match channel {
            Channel::Control if bytes.len() <= LARGEST_REQUEST => {
                self.hear_request(game, decode(bytes).ok_or(MALFORMED)?)
            }
            Channel::State => {
                let report: Report = decode(bytes).ok_or(MALFORMED)?;
                let Some(viewer) = self.viewer.as_mut().filter(|_| report.epoch == game.epoch) else { return Ok(()) };
                viewer.feed.hear(&report.ack);
                viewer.queue.hear(&report.run).then_some(()).ok_or_else(|| MALFORMED.into())
            }
            Channel::Control | Channel::Bulk => Err(MALFORMED.into()),
        }
    }

    fn hear_request(&mut self, game: &Game, request: Request) -> Result<(), String> {
        let said = match request {
            Request::Files(bytes) => return self.upload.hear(&game.shelf, &bytes),
            Request::Ready { epoch } => {
                if epoch == game.epoch && self.viewer.is_none() {
                    let queue = InputQueue::default();
                    self.viewer = Some(Viewer { feed: Feed::default(), queue, scheme: None, view: None, frame: 0 });
                    (self.has_been_ready, self.idle, self.joining) = (true, Duration::ZERO, Duration::ZERO);
                }
                return Ok(());
            }
            Request::Message { epoch, .. } if epoch != game.epoch => return Ok(()),
            Request::Message { frame, name, args, .. } => {
                self.quota.admit_message(&name, &args).map(|weight| (Words::Message(name, args), weight, frame))
            }
            Request::Chat(text) => {
                let text = plain_text(&text, LONGEST_LINE);
                self.quota.admit_line().map(|()| (Words::Chat(text), LONGEST_LINE, 0))
            }
        };
        let has_room = |(_, weight, _): &(Words, usize, u64)| {
            let waiting = || self.said.iter().map(|said| said.weight).sum::<usize>();
            self.said.len() < MOST_SAID && waiting() + weight <= MOST_SAID_WEIGHT
        };
        match said.and_then(|said| Some(said).filter(has_room).ok_or(Limit::Rate)) {
            Ok((words, weight, frame)) => {
                self.said.push_back(Said { words, weight, frame, latest: game.tick.saturating_add(LONGEST_WAIT) });
            }
            Err(limit) if self.quota.is_news(limit) => self.notify(encode(&Notice::Dropped(limit))),
            Err(_) => {}
        }
        Ok(())
    }

    /// Appends its input for the tick after `tick`.
    pub fn play(&mut self, tick: u64, inputs: &mut Vec<Input>) {
        let (Some(player), Some(viewer)) = (self.info.player, &mut self.viewer) else { return };
        viewer.queue.play(player, tick, inputs);
        let played = viewer.queue.played();
        while let Some(said) = self.said.pop_front_if(|said| said.frame <= played || said.latest <= tick) {
            match said.words {
                Words::Message(name, args) => inputs.push(Input::Message { player, name, args }),
                Words::Chat(text) if text.trim().is_empty() => {}
                Words::Chat(text) => inputs.push(Input::Chat { player: Some(player), text }),
            }
        }
    }

    /// Takes its view of the tick that has just ended.
    pub fn look(&mut self, view: &PlayerView) {
        let Some(viewer) = &mut self.viewer else { return };
        let scheme = &view.controls.scheme;
        if !viewer.scheme.as_ref().is_some_and(|known| Arc::ptr_eq(known, scheme) || known == scheme) {
            viewer.queue.set_scheme(scheme);
        }
        viewer.scheme = Some(scheme.clone());
        let mut view = view.clone();
        // What a guess led to would be taken for an error of prediction, though the late frame may yet bear it out.
        let is_guess = viewer.queue.is_guessing() && view.predicted != Plain::Nil;
        match viewer.view.take().filter(|last| is_guess && last.entity == view.entity) {
            Some(last) => view.predicted = last.predicted,
            None => viewer.frame = viewer.queue.played(),
        }
        viewer.view = Some(view);
    }

    /// Works out what it is sent of the world.
    pub fn feed(&mut self, source: &Source, epoch: u64, cues: &[Cue], allowance: Allowance) {
        let Some(Viewer { feed, view: Some(view), frame, .. }) = &mut self.viewer else { return };
        let outgoing = feed.send(source, view, *frame, cues, allowance);
        self.outbox.extend(outgoing.state.iter().map(|bytes| (Channel::State, encode(&News::State { epoch, bytes }))));
        self.outbox
            .extend(outgoing.bulk.iter().map(|bytes| (Channel::Bulk, encode(&Cargo::Resource { epoch, bytes }))));
    }

    pub fn pulse(&mut self, common: Pulse) {
        let Some(Viewer { queue, .. }) = &self.viewer else { return };
        let surplus = (queue.surplus() * 16.0).round() as i16;
        let pulse = Pulse { received: queue.received(), surplus, late_frames: queue.late_frames(), ..common };
        self.outbox.push((Channel::State, encode(&News::Pulse(pulse))));
    }

    /// Sends more of the files that it asked for, if the link has taken the last.
    pub fn serve_files(&mut self, server: &Server, game: &Game, now: Instant) {
        for _ in 0..PIECES_A_FRAME {
            let has_room = server.waiting(self.info.peer, Channel::Bulk) < FILES_AHEAD;
            let Some(piece) = has_room.then(|| self.upload.next(&game.shelf, now)).flatten() else { return };
            server.send(self.info.peer, Channel::Bulk, encode(&Cargo::File(&piece)));
            self.idle = Duration::ZERO;
        }
    }

    pub fn send(&mut self, server: &Server) {
        self.outbox.drain(..).for_each(|(channel, bytes)| server.send(self.info.peer, channel, bytes));
    }
}
