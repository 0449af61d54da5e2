//! A client's copy of the game. It trusts nothing that it hears.

mod families;
mod show;
mod store;
mod track;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::IVec3;
use tidelock_sim::{Authority, Cue, EntityId, Plain};

use self::store::{Opened, Store};
use self::track::{LEAST_COASTING, Sample, Times, Track};
use super::content::{Content, aspect, topic};
use super::packet::{self, Ack, Head, Notice, OLD, Update, WINDOW};
use super::{MOST_ENTITIES, Malformed, malformed, require};
use crate::codec::encode;

/// Ticks before the newest that can be shown, and ticks before the last shown that can be shown again.
const HISTORY: u64 = 64;
const HINDSIGHT: u64 = 3;
/// With more entities than this, each has fewer samples.
const CROWD: usize = 20_000;
const MOST_CUES: usize = 4096;

/// What a topic has been lately.
#[derive(Default)]
struct History {
    sequence: u64,
    /// By tick.
    things: VecDeque<(u64, Arc<Opened>)>,
}

impl History {
    fn at(&self, tick: u64) -> Option<&Opened> {
        let later = self.things.iter().skip(1).take_while(|(since, _)| *since <= tick).count();
        self.things.get(later).map(|(_, thing)| &**thing)
    }

    fn push(&mut self, tick: u64, thing: Arc<Opened>, earliest: u64) {
        self.things.pop_back_if(|(since, _)| *since >= tick);
        self.things.push_back((tick, thing));
        while self.things.get(1).is_some_and(|(since, _)| *since <= earliest) || self.things.len() as u64 > HISTORY {
            self.things.pop_front();
        }
    }
}

/// A client's copy of the game.
#[derive(Default)]
pub struct Mirror {
    store: Store,
    ack: Ack,
    /// With those that have gone, for as long as a late packet could bring them back.
    tracks: BTreeMap<EntityId, Track>,
    topics: Vec<History>,
    /// By tick, and then by id.
    cues: BTreeMap<(u64, u64), Arc<Opened>>,
    authority: Option<Authority>,
    newest_tick: u64,
    shown: u64,
    is_ready: bool,
    /// Packets since those that have gone were last dropped.
    untidy: u64,
}

fn mentioned(head: &Head, at: usize) -> Result<u64, Malformed> {
    head.mentions.get(at).map(|mention| mention.id).ok_or_else(|| malformed("a packet names what it does not list"))
}

impl Mirror {
    /// Takes one of [`Outgoing::state`](super::Outgoing::state).
    pub fn hear_state(&mut self, packet: &[u8]) -> Result<(), Malformed> {
        let (head, updates) = packet::read(packet)?;
        if self.ack.has(head.sequence) || self.ack.is_too_old(head.sequence) || head.sequence < self.store.floor {
            return Ok(());
        }
        for mention in &head.mentions {
            mention.recipe.iter().try_for_each(|recipe| self.store.define(mention.id, recipe.base, &recipe.patch))?;
        }
        head.notices.iter().try_for_each(|notice| self.hear_notice(&head, *notice))?;
        updates.into_iter().try_for_each(|(id, update)| self.hear_update(&head, id, update))?;
        self.ack.note(head.sequence);
        self.newest_tick = self.newest_tick.max(head.stamp.tick);
        self.is_ready |= head.stamp.is_ready;
        self.tidy()
    }

    /// Takes the next of [`Outgoing::bulk`](super::Outgoing::bulk).
    pub fn hear_bulk(&mut self, message: &[u8]) -> Result<(), Malformed> {
        self.store.hear(message)?;
        self.ack.bulk += message.len() as u64;
        Ok(())
    }

    fn times(&self) -> Times {
        Times {
            shown: self.shown,
            earliest: self.shown.saturating_sub(HINDSIGHT).max(self.newest_tick.saturating_sub(HISTORY)),
            horizon: self.newest_tick + LEAST_COASTING,
            most_samples: if self.tracks.len() > CROWD { 8 } else { HISTORY as usize },
        }
    }

    fn hear_notice(&mut self, head: &Head, notice: Notice) -> Result<(), Malformed> {
        match notice {
            Notice::Topic { topic, mention } => {
                self.hear_topic(head, topic.into(), mentioned(head, mention.into())?)?
            }
            Notice::Cue { mention, age } => {
                let id = mentioned(head, mention.into())?;
                self.cues
                    .extend(self.store.spend(id)?.map(|cue| ((head.stamp.tick.saturating_sub(age.into()), id), cue)));
                if self.cues.len() > MOST_CUES {
                    self.cues.pop_first();
                }
            }
            Notice::Gone { id, age } => {
                let (sequence, track) = (head.sequence.saturating_sub(age), self.tracks.entry(id).or_default());
                if track.sequence < sequence || track.last().is_none() {
                    track.sequence = track.sequence.max(sequence.saturating_sub(1));
                    track.gone.get_or_insert(head.stamp.tick);
                }
            }
        }
        Ok(())
    }

    fn hear_topic(&mut self, head: &Head, topic: usize, id: u64) -> Result<(), Malformed> {
        require(topic < topic::MOST, "there are too many mods")?;
        self.topics.resize_with(self.topics.len().max(topic + 1), History::default);
        let (earliest, history) = (self.times().earliest, &mut self.topics[topic]);
        if head.sequence <= history.sequence {
            return Ok(());
        }
        let (thing, packet::Stamp { tick, frame, .. }) = (self.store.open(id, topic::kind(topic))?, head.stamp);
        if let (topic::AUTHORITY, Content::Values(values)) = (topic, &thing.content) {
            self.authority = match values.as_slice() {
                [(_, Plain::Entity(entity)), (_, state)] => {
                    Some(Authority { tick, frame, entity: *entity, state: state.clone() })
                }
                _ => None,
            };
        }
        history.sequence = head.sequence;
        history.push(tick, thing, earliest);
        Ok(())
    }

    fn hear_update(&mut self, head: &Head, id: EntityId, update: Update) -> Result<(), Malformed> {
        let (times, tick, known) = (self.times(), head.stamp.tick, self.tracks.get(&id));
        if known.is_some_and(|track| head.sequence <= track.sequence) {
            return Ok(());
        }
        let last = known.filter(|track| track.gone.is_none()).and_then(Track::last);
        let is_arrival = last.is_none();
        let mut sample = match (update.age, last) {
            (None, Some(last)) => Sample { tick, ..last.clone() },
            (Some(_), _) => Sample { tick, ..Sample::default() },
            (None, None) => return Err(malformed("an entity changes that was never sent")),
        };
        for (aspect, change) in update.aspects.into_iter().enumerate() {
            if let Some(mention) = change {
                let open = |at| self.store.open(mentioned(head, at)?, aspect::KINDS[aspect]);
                Arc::make_mut(&mut sample.looks)[aspect] = mention.map(open).transpose()?;
            }
        }
        require(sample.looks[aspect::LABEL].is_some(), "an entity has no class")?;
        if let Some(motion) = update.motion {
            sample = sample.moved(motion, IVec3::from(head.stamp.origin).as_vec3());
        }
        let track = self.tracks.entry(id).or_default();
        if is_arrival {
            *track = Track::starting_at(update.age.filter(|age| *age < OLD).map_or(0, |age| tick.saturating_sub(age)));
        }
        track.sequence = head.sequence;
        track.push(sample, times);
        Ok(())
    }

    fn tidy(&mut self) -> Result<(), Malformed> {
        self.untidy += 1;
        if self.untidy >= WINDOW {
            let (ack, earliest) = (self.ack, self.times().earliest);
            self.tracks
                .retain(|_, track| track.gone.is_none_or(|gone| gone > earliest) || !ack.is_too_old(track.sequence));
            self.untidy = 0;
        }
        // The news of some that have gone may be yet to come.
        require(self.tracks.len() <= 3 * MOST_ENTITIES, "there are too many entities")
    }

    /// What has arrived, for [`Feed::hear`](super::Feed::hear). Send it in each tick; it may be lost.
    pub fn ack(&self) -> Vec<u8> {
        encode(&self.ack)
    }

    /// The latest tick that it has heard of; 0 at first.
    pub fn newest_tick(&self) -> u64 {
        self.newest_tick
    }

    /// Whether all that was in the player's reach as they came has arrived.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// The server's latest word on the player's own entity, if that is predicted.
    pub fn authority(&self) -> Option<&Authority> {
        self.authority.as_ref()
    }

    /// The effects and sounds up to a tick, each once.
    pub fn take_cues(&mut self, until_tick: u64) -> Vec<Cue> {
        let due = self.cues.extract_if(..=(until_tick, u64::MAX), |_, _| true);
        due.filter_map(|(_, opened)| if let Content::Cue(cue) = &opened.content { Some(cue.clone()) } else { None })
            .collect()
    }

    /// The tick of the latest news of an entity. For one that was at rest then, no news is news: it is the newest tick.
    pub fn heard_tick(&self, id: EntityId) -> Option<u64> {
        let last = self.tracks.get(&id).filter(|track| track.gone.is_none())?.last()?;
        Some(if last.is_moving { last.tick } else { self.newest_tick })
    }
}
