//! What a client knows of the world in one epoch, and which tick of it is shown.

use std::collections::VecDeque;

use tidelock_sim::{Authority, Cue, InputFrame, Message, Replica};

use super::clock::{Playhead, nudge};
use super::frames::Recorder;
use super::limits::weigh;
use super::wire::{MOST_COUNT, Pulse};
use crate::replication::Mirror;

/// The most that one of the server's messages weighs, as its scripts are held to, and all that wait for their tick.
pub(super) const HEAVIEST_MESSAGE: usize = 5 << 20;
const MOST_MAIL: usize = 64 << 20;
/// What a message weighs beside its contents.
const ENVELOPE: usize = 64;
/// After so many ticks without a new one from the server, the player stands still too.
const LONGEST_SILENCE: u32 = 20;
/// No server makes a client tick faster.
const FASTEST: f64 = 100.0;

/// One tick of the game, as a client has it.
#[derive(Clone, Debug)]
pub struct Seen {
    /// The world.
    pub replica: Replica,
    /// What the server's scripts sent up to this tick.
    pub messages: Vec<Message>,
    /// The effects and sounds up to this tick.
    pub cues: Vec<Cue>,
    /// The server's latest word on the player's own entity.
    pub authority: Option<Authority>,
    /// The frames of input after the authority's, up to this tick's.
    pub frames: Vec<InputFrame>,
}

pub(super) struct Stage {
    pub epoch: u64,
    pub mirror: Mirror,
    /// The newest.
    pub pulse: Option<Pulse>,
    /// Whether the client's scripts are those of this epoch.
    pub is_ready: bool,
    playhead: Playhead,
    /// Whether the tick to show is the same as the last, so that nothing moves in it.
    is_held: bool,
    mail: VecDeque<Letter>,
    mail_weight: usize,
    silence: u32,
}

struct Letter {
    tick: u64,
    /// How many games had been announced when it was sent. It waits for the scripts of that one.
    game: u64,
    weight: usize,
    message: Message,
}

impl Stage {
    pub fn new(epoch: u64) -> Self {
        Self {
            epoch,
            mirror: Mirror::default(),
            pulse: None,
            is_ready: false,
            playhead: Playhead::default(),
            is_held: false,
            mail: VecDeque::new(),
            mail_weight: 0,
            silence: 0,
        }
    }

    /// `None` if no honest server would send it, here and below.
    pub fn hear_pulse(&mut self, pulse: Pulse) -> Option<()> {
        if pulse.tick > MOST_COUNT || !pulse.speed.is_finite() || pulse.speed < 0.0 {
            return None;
        }
        if self.pulse.is_none_or(|known| known.number < pulse.number) {
            let is_new_tick = self.pulse.replace(pulse).is_none_or(|known| known.tick != pulse.tick);
            self.silence = if is_new_tick { 0 } else { self.silence };
        }
        Some(())
    }

    pub fn hear_message(&mut self, tick: u64, game: u64, message: Message) -> Option<()> {
        // These go only to the server's own scripts, which may well mean `math.huge`.
        let weight = weigh(&message.name, &message.args, |_| true).filter(|weight| *weight <= HEAVIEST_MESSAGE)?;
        self.mail_weight += ENVELOPE + weight;
        self.mail.push_back(Letter { tick, game, weight: ENVELOPE + weight, message });
        (self.mail_weight <= MOST_MAIL).then_some(())
    }

    pub fn shown(&self) -> Option<u64> {
        self.playhead.shown()
    }

    /// Whether there is enough of the world to show.
    pub fn is_set(&self) -> bool {
        self.shown().is_some() || self.is_ready && self.pulse.is_some() && self.mirror.is_ready()
    }

    pub fn is_paused(&self) -> bool {
        self.pulse.is_some_and(|pulse| pulse.speed == 0.0)
    }

    pub fn is_stalled(&self) -> bool {
        self.silence > LONGEST_SILENCE && !self.is_paused()
    }

    pub fn game_speed(&self) -> f64 {
        self.pulse.map_or(1.0, |pulse| f64::from(pulse.speed).min(FASTEST))
    }

    pub fn speed(&self) -> f64 {
        match self.pulse.zip(self.shown()) {
            // What was on its way when the game paused is still shown.
            Some((pulse, shown)) if self.is_paused() => f64::from(u8::from(shown < pulse.tick)),
            Some((pulse, _)) => self.game_speed() * nudge(f32::from(pulse.surplus) / 16.0),
            None => 1.0,
        }
    }

    /// Ends a frame of input, and moves on a tick.
    pub fn advance(&mut self, recorder: &mut Recorder) {
        let (newest, before) = (self.pulse.map_or(0, |pulse| pulse.tick), self.shown());
        let tick = self.playhead.advance(newest, self.is_paused());
        self.silence = self.silence.saturating_add(1);
        if self.is_stalled() {
            recorder.skip_frame();
        } else {
            recorder.end_frame(before.unwrap_or(tick));
        }
        self.is_held = before == Some(tick);
    }

    /// The tick that it has come to. `game` counts the announcements whose scripts have loaded.
    pub fn show(&mut self, recorder: &Recorder, game: u64) -> Seen {
        let tick = self.shown().unwrap_or(0);
        let mut replica = self.mirror.replica(tick);
        if self.is_held {
            for entity in &mut replica.entities {
                (entity.previous_position, entity.previous_orientation) = (entity.position, entity.orientation);
            }
        }
        let mut messages = Vec::new();
        while let Some(letter) = self.mail.pop_front_if(|letter| letter.tick <= tick && letter.game <= game) {
            self.mail_weight -= letter.weight;
            messages.push(letter.message);
        }
        let authority = self.mirror.authority().cloned();
        let played = authority.as_ref().map_or(recorder.number().saturating_sub(1), |authority| authority.frame);
        Seen { replica, messages, cues: self.mirror.take_cues(tick), authority, frames: recorder.after(played) }
    }
}
