//! One client's frames of input at the server, played one a tick.
//!
//! When a frame is late, the tick plays a guess: the same keys, and a still mouse. If the late frame turns out to have
//! those keys it counts as played, and its motion joins the next one; so a hiccup costs a player who is walking
//! straight, or standing, no correction at all. One that differs is played in a tick of its own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tidelock_sim::{ActionKind, ActionValue, ControlScheme, Input, PlayerId};

use super::frames::{LONGEST_RUN, MOST_HELD, is_finite, rest_of};
use super::wire::{ActionId, MOST_COUNT, Run};

/// With more frames waiting than this, the oldest are merged. It is twice what a server makes up for after a stall.
const MOST_WAITING: usize = 32;
/// For how many ticks a silent client's keys stay down.
const LONGEST_SILENCE: u32 = 15;
/// For how many ticks guesses may stay a step ahead of frames that do arrive.
const LONGEST_DOUBT: u32 = 40;
/// The frames that should be left waiting at the worst moment.
const RESERVE: f32 = 1.0;
/// The bounds on the frames kept against jitter, and the share of them that is still kept a tick later.
const LEAST_DIP: f32 = 0.5;
const MOST_DIP: f32 = 6.0;
const DIP_MEMORY: f32 = 0.998;

type Values = BTreeMap<ActionId, ActionValue>;

#[derive(Debug)]
struct Action {
    name: String,
    kind: ActionKind,
    /// Whether its value is what the mouse or the wheel did in one tick, which must count exactly once.
    is_motion: bool,
}

#[derive(Debug, Default)]
struct Frame {
    number: u64,
    shown: u64,
    /// What is away from rest.
    levels: Values,
    motion: Values,
    pressed: BTreeSet<ActionId>,
}

impl Frame {
    /// Takes over what must not be lost of a frame that gets no tick of its own.
    fn absorb(&mut self, other: Self) {
        self.pressed.extend(other.pressed);
        for (id, value) in other.motion {
            let sum = match (self.motion.get(&id), value) {
                (Some(ActionValue::Axis(a)), ActionValue::Axis(b)) => ActionValue::Axis(a + b),
                (Some(ActionValue::Axis2(a)), ActionValue::Axis2(b)) => ActionValue::Axis2(*a + b),
                _ => value,
            };
            self.motion.insert(id, if is_finite(sum) { sum } else { value });
        }
    }
}

/// The frames of one client, and what the simulation has been told of them.
#[derive(Debug, Default)]
pub struct InputQueue {
    actions: BTreeMap<ActionId, Action>,
    waiting: VecDeque<Frame>,
    /// What frames that were merged have left for the next tick.
    carried: Frame,
    received: u64,
    played: u64,
    /// The keys of the last frame, which are the guess.
    held: Values,
    /// Guesses for which no frame has come yet.
    owed: u32,
    /// Ticks since a frame was taken from the queue, and since one was played in its own tick.
    silence: u32,
    doubt: u32,
    /// Whether it is playing; if not it is filling, and has been for `filled` ticks.
    is_flowing: bool,
    filled: usize,
    /// The mean of the frames left waiting, and how far they have lately dipped below it.
    mean: f32,
    dip: f32,
    /// `dip` as of the last frame in its own tick. It goes back to that after a stall, which no reserve would cover.
    calm_dip: f32,
    late: u64,
    /// What the simulation has heard; `None` if its actions could be anything.
    told: Option<Values>,
    lag: Option<u8>,
}

impl InputQueue {
    /// Takes the actions that the game has. Any other is ignored.
    pub fn set_scheme(&mut self, scheme: &ControlScheme) {
        let actions = scheme.actions.iter().filter(|def| !def.is_local).map(|def| {
            let has_wheel = def.keys.values().flatten().any(|key| key.contains("wheel_"));
            let is_motion = def.kind != ActionKind::Button && (def.mouse.is_some() || has_wheel);
            (ActionId::of(&def.name), Action { name: def.name.clone(), kind: def.kind, is_motion })
        });
        self.actions = actions.collect();
        self.retell();
    }

    /// Has the next tick give every action a value, as is needed for a player whom a save has brought back.
    pub fn retell(&mut self) {
        (self.told, self.lag) = (None, None);
    }

    /// Takes in the frames that it lacks. Returns false, and takes none, if no honest client would send them.
    pub fn hear(&mut self, run: &Run) -> bool {
        let changes = run.steps.iter().flat_map(|step| &step.changes);
        let is_sound = run.first <= MOST_COUNT
            && run.steps.len() <= LONGEST_RUN
            && run.before.len() <= MOST_HELD
            && run.before.iter().chain(changes).all(|(_, value)| is_finite(*value));
        if !is_sound {
            return false;
        }
        let mut now = Frame::default();
        run.before.iter().for_each(|change| self.apply(&mut now, *change));
        for (number, step) in (run.first..).zip(&run.steps) {
            now.pressed.clear();
            step.changes.iter().for_each(|change| self.apply(&mut now, *change));
            if number > self.received {
                let (levels, motion, pressed) = (now.levels.clone(), now.motion.clone(), now.pressed.clone());
                self.waiting.push_back(Frame { number, shown: step.shown, levels, motion, pressed });
                self.received = number;
            }
        }
        if self.waiting.len() > MOST_WAITING {
            while self.waiting.len() > self.target() as usize + 1 {
                self.merge_one();
            }
            (self.owed, self.mean) = (0, self.target());
        }
        true
    }

    /// Appends the input of the tick after `tick`.
    pub fn play(&mut self, player: PlayerId, tick: u64, inputs: &mut Vec<Input>) {
        let mut frame = self.next();
        frame.absorb(std::mem::take(&mut self.carried));
        let lag = u8::try_from(tick.saturating_add(1).saturating_sub(frame.shown)).unwrap_or(u8::MAX);
        if frame.number > 0 && self.lag.replace(lag) != Some(lag) {
            inputs.push(Input::Lag { player, ticks: lag });
        }
        frame.levels.append(&mut frame.motion);
        for (id, action) in &self.actions {
            let rest = action.kind.at_rest();
            let mut known = self.told.as_ref().map(|told| told.get(id).copied().unwrap_or(rest));
            let mut tell = |value| {
                if known.replace(value) != Some(value) {
                    inputs.push(Input::Action { player, name: action.name.clone(), value });
                }
            };
            if frame.pressed.contains(id) {
                tell(ActionValue::Button(false));
                tell(ActionValue::Button(true));
            }
            tell(frame.levels.get(id).copied().unwrap_or(rest));
        }
        self.told = Some(frame.levels);
    }

    /// The number of the newest frame that has arrived.
    pub fn received(&self) -> u64 {
        self.received
    }

    /// The number of the last frame that was played.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// Whether the last tick played a guess, so that its outcome is not that of any frame.
    pub fn is_guessing(&self) -> bool {
        self.is_flowing && self.owed > 0
    }

    /// How many more frames are waiting than the link's jitter calls for.
    pub fn surplus(&self) -> f32 {
        if self.is_flowing { self.mean - self.target() } else { 0.0 }
    }

    /// How many ticks have played a guess.
    pub fn late_frames(&self) -> u64 {
        self.late
    }

    fn target(&self) -> f32 {
        RESERVE + self.dip.max(LEAST_DIP)
    }

    fn apply(&self, frame: &mut Frame, (id, value): (ActionId, ActionValue)) {
        let Some(action) = self.actions.get(&id).filter(|action| action.kind.at_rest() == rest_of(value)) else {
            return;
        };
        let values = if action.is_motion { &mut frame.motion } else { &mut frame.levels };
        if value == rest_of(value) {
            values.remove(&id);
        } else if values.insert(id, value).is_none() && action.kind == ActionKind::Button {
            frame.pressed.insert(id);
        }
    }

    fn merge_one(&mut self) {
        if let Some(frame) = self.waiting.pop_front() {
            (self.played, self.silence) = (frame.number, 0);
            self.carried.absorb(frame);
        }
    }

    /// The frame for this tick; numbered 0 if it is a guess, or rest.
    fn next(&mut self) -> Frame {
        if !self.is_flowing && !self.has_filled() {
            return Frame::default();
        }
        while self.owed > 0 && self.was_guessed() {
            self.merge_one();
            self.owed -= 1;
        }
        let frame = match self.waiting.pop_front() {
            Some(frame) => {
                (self.played, self.owed, self.silence, self.doubt) = (frame.number, 0, 0, 0);
                self.held.clone_from(&frame.levels);
                self.calm_dip = self.dip;
                frame
            }
            None if self.silence >= LONGEST_SILENCE => {
                (self.is_flowing, self.filled, self.dip) = (false, 0, self.calm_dip);
                return Frame::default();
            }
            None => {
                (self.owed, self.silence, self.doubt) = (self.owed + 1, self.silence + 1, self.doubt + 1);
                self.late += 1;
                Frame { levels: self.held.clone(), ..Frame::default() }
            }
        };
        let spare = self.waiting.len() as f32 - self.owed as f32;
        self.dip = (self.dip * DIP_MEMORY).max(self.mean.min(self.target()) - spare).min(MOST_DIP);
        self.mean += (spare - self.mean) * 0.1;
        frame
    }

    /// Lets the first frames wait, so that there are some in reserve.
    fn has_filled(&mut self) -> bool {
        self.filled += usize::from(!self.waiting.is_empty());
        let enough = self.target().ceil() as usize;
        if self.filled > enough || self.waiting.len() > enough + self.owed as usize {
            (self.is_flowing, self.mean) = (true, self.target());
            self.owed = self.owed.min(self.waiting.len().saturating_sub(enough + 1) as u32);
        }
        self.is_flowing
    }

    /// Whether the oldest frame can be taken as played by a guess.
    fn was_guessed(&self) -> bool {
        let may_guess_on = self.waiting.len() > 1 || self.doubt < LONGEST_DOUBT;
        may_guess_on && self.waiting.front().is_some_and(|frame| frame.levels == self.held && frame.pressed.is_empty())
    }
}
