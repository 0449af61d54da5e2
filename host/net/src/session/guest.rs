//! The client's side.

mod events;
mod hearing;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use tidelock_sim::{EntityId, Input, PlayerId};
use tidelock_vfs::Problem;

pub use self::events::{Fetching, GuestEvent, GuestStats, Phase};
use super::Announcement;
use super::frames::Recorder;
use super::limits::{LONGEST_LINE, Limit, Quota};
use super::stage::{Seen, Stage};
use super::wire::{Report, Request, encode};
use crate::download::Download;
use crate::transport::{Channel, Credentials, Ending, Link, LinkState, plain_text};

/// While the client does not tick, the server hears of it this often.
const BETWEEN_REPORTS: Duration = Duration::from_millis(40);
/// How long a server that is not paused may keep a client from playing, while it sends nothing on `Bulk`.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// No more of a stall of the client's own counts against the server.
const LONGEST_FRAME: Duration = Duration::from_secs(1);

/// A client of a server.
pub struct Guest {
    link: Link,
    fetching: Fetching,
    /// The files that are on their way, and the game that they are for.
    download: Option<(Download, Announcement)>,
    downloaded_bytes: u64,
    /// How many games have been announced; of those, the last that was handed over, and the last that has loaded.
    announced: u64,
    handed: u64,
    loaded: u64,
    /// The epoch of the game that was last handed over.
    handed_epoch: Option<u64>,
    /// `None` until a game is announced.
    stage: Option<Stage>,
    player: Option<PlayerId>,
    recorder: Recorder,
    quota: Quota,
    events: Vec<GuestEvent>,
    has_ended: bool,
    /// The time of the last poll.
    now: Option<Instant>,
    reported: Option<Instant>,
    waited: Duration,
}

impl Guest {
    /// Begins to connect, and returns at once.
    pub fn join(address: SocketAddr, credentials: Credentials, fetching: Fetching) -> Self {
        Self {
            link: Link::connect(address, credentials),
            fetching,
            download: None,
            downloaded_bytes: 0,
            announced: 0,
            handed: 0,
            loaded: 0,
            handed_epoch: None,
            stage: None,
            player: None,
            recorder: Recorder::default(),
            quota: Quota::new(1.0),
            events: Vec::new(),
            has_ended: false,
            now: None,
            reported: None,
            waited: Duration::ZERO,
        }
    }

    /// Hears the server. Call it in each frame, before its ticks.
    pub fn poll(&mut self, now: Instant) -> Vec<GuestEvent> {
        let elapsed = self.now.replace(now).map_or(Duration::ZERO, |last| now.saturating_duration_since(last));
        self.quota.refill(now);
        if !self.has_ended {
            // Asked first, so that all that came before the end is heard.
            let state = self.link.state();
            let outcome = self.hear().and_then(|()| self.wait(elapsed.min(LONGEST_FRAME)));
            match (state, outcome) {
                (LinkState::Ended(Ending::Closed(reason)), _) => self.end(GuestEvent::Closed(reason)),
                (LinkState::Ended(ending), _) => self.end(GuestEvent::Ended(ending.problem())),
                (_, Err(problem)) => self.end(GuestEvent::Ended(problem)),
                _ if self.reported.is_none_or(|then| now >= then + BETWEEN_REPORTS) => self.report(),
                _ => {}
            }
        }
        std::mem::take(&mut self.events)
    }

    /// How far it has come.
    pub fn phase(&self) -> Phase {
        match (&self.stage, &self.download) {
            _ if self.has_ended => Phase::Ended,
            (None, _) => match self.link.state() {
                LinkState::Connecting { attempt } => Phase::Connecting { attempt },
                _ => Phase::Connecting { attempt: 1 },
            },
            _ if self.is_playing() => Phase::Playing,
            (_, Some((download, _))) => Phase::Downloading(download.progress()),
            (Some(stage), None) if stage.is_ready => Phase::Syncing,
            _ => Phase::Loading,
        }
    }

    /// Says that the scripts of the last [`GuestEvent::Game`] have loaded.
    pub fn ready(&mut self) {
        self.loaded = self.handed;
        if let Some(stage) = self.stage.as_mut().filter(|it| Some(it.epoch) == self.handed_epoch && !it.is_ready) {
            stage.is_ready = true;
            self.link.send(Channel::Control, encode(&Request::Ready { epoch: stage.epoch }));
            self.link.flush();
        }
    }

    /// Sends one tick's actions, messages and chat, and returns the tick to show; `None` unless it is playing.
    pub fn tick(&mut self, inputs: &[Input]) -> Option<Seen> {
        let is_playing = self.tick_unseen(inputs);
        self.stage.as_mut().filter(|_| is_playing).map(|stage| stage.show(&self.recorder, self.loaded))
    }

    /// Like [`Guest::tick`], for a bot that only looks now and then. Returns whether it is playing.
    pub fn tick_unseen(&mut self, inputs: &[Input]) -> bool {
        if self.has_ended {
            return false;
        }
        for input in inputs {
            if let Err(limit) = self.take(input) {
                self.warn(limit);
            }
        }
        let is_playing = self.is_playing();
        match self.stage.as_mut().filter(|_| is_playing) {
            Some(stage) => stage.advance(&mut self.recorder),
            None => self.recorder.skip_frame(),
        }
        self.report();
        is_playing
    }

    /// The factor on the client's clock that keeps it in step; 0 while the server is paused.
    pub fn speed(&self) -> f64 {
        self.stage.as_ref().filter(|_| !self.has_ended).map_or(1.0, Stage::speed)
    }

    /// The server's game seconds to a real one.
    pub fn game_speed(&self) -> f64 {
        self.stage.as_ref().map_or(1.0, Stage::game_speed)
    }

    /// Sends a line of chat without a tick, as while the server is paused.
    pub fn say(&mut self, text: &str) {
        if let Err(limit) = self.take(&Input::Chat { player: None, text: text.into() }) {
            self.warn(limit);
        }
    }

    /// Which player it is.
    pub fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// The newest tick at which it knows how an entity stood.
    pub fn heard_tick(&self, entity: EntityId) -> Option<u64> {
        self.stage.as_ref()?.mirror.heard_tick(entity)
    }

    /// How its connection is doing.
    pub fn stats(&self) -> GuestStats {
        let (link, stage) = (self.link.stats(), self.stage.as_ref());
        let pulse = stage.and_then(|stage| stage.pulse).unwrap_or_default();
        let shown = stage.and_then(Stage::shown);
        GuestStats {
            ping_ms: link.round_trip.as_secs_f64() * 1000.0,
            loss: link.loss,
            sent_bytes: link.sent_bytes,
            received_bytes: link.received_bytes,
            downloaded_bytes: self.downloaded_bytes,
            server_tick: pulse.tick,
            shown_tick: shown.unwrap_or(0),
            delay_ticks: shown.map_or(0, |shown| pulse.tick.saturating_sub(shown)),
            frames: self.recorder.number(),
            late_frames: pulse.late_frames,
            is_paused: stage.is_some_and(Stage::is_paused),
            is_stalled: stage.is_some_and(Stage::is_stalled),
        }
    }

    fn is_playing(&self) -> bool {
        self.player.is_some() && self.stage.as_ref().is_some_and(Stage::is_set)
    }

    fn take(&mut self, input: &Input) -> Result<(), Limit> {
        match (input, self.handed_epoch) {
            (Input::Action { name, value, .. }, _) => self.recorder.set(name, *value),
            (Input::Message { name, args, .. }, Some(epoch)) => {
                self.quota.admit_message(name, args)?;
                let frame = if self.is_playing() { self.recorder.number() + 1 } else { 0 };
                self.request(&Request::Message { epoch, frame, name: name.clone(), args: args.clone() });
            }
            (Input::Chat { text, .. }, Some(_)) => {
                self.quota.admit_line()?;
                self.request(&Request::Chat(plain_text(text, LONGEST_LINE)));
            }
            _ => {}
        }
        Ok(())
    }

    fn warn(&mut self, limit: Limit) {
        if self.quota.is_news(limit) {
            self.events.push(GuestEvent::Warning(limit.problem()));
        }
    }

    /// Gives up on a server that stays connected, but does not do its part.
    fn wait(&mut self, elapsed: Duration) -> Result<(), Problem> {
        let is_excused = matches!(self.phase(), Phase::Loading | Phase::Playing)
            || self.stage.as_ref().is_some_and(Stage::is_paused);
        self.waited = if is_excused { Duration::ZERO } else { self.waited + elapsed };
        if self.waited > LONGEST_WAIT {
            return Err(Problem::error("the server is connected, but has stopped serving the game")
                .help("join again; if it goes on, tell whoever runs the server"));
        }
        Ok(())
    }

    fn end(&mut self, event: GuestEvent) {
        (self.has_ended, self.download) = (true, None);
        self.events.push(event);
    }

    fn request(&self, request: &Request) {
        self.link.send(Channel::Control, encode(request));
    }

    fn report(&mut self) {
        if let Some(stage) = self.stage.as_ref().filter(|stage| stage.is_ready) {
            let run = self.recorder.run(stage.pulse.map_or(0, |pulse| pulse.received));
            self.link.send(Channel::State, encode(&Report { epoch: stage.epoch, ack: stage.mirror.ack(), run }));
            self.reported = self.now;
        }
        self.link.flush();
    }
}
