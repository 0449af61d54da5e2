//! What belongs to no entity: shared data, players, controls, the weather and the like.

use std::sync::Arc;

use tidelock_sim::{ControlScheme, Plain, SoundCue};

use super::Round;
use super::cues::is_audible;
use super::library::{MOST_INLINE, Supply};
use super::post::Cargo;
use crate::replication::content::{self, MOST_LISTED, topic};
use crate::replication::packet::{Mention, Notice};
use crate::replication::things::{Current, Thing};
use crate::replication::values;

/// Ticks after which a topic is said again, until it is acknowledged.
const REPEAT: u64 = 6;
/// A sound that is over within so many ticks is never listed. Its cue is enough.
const BRIEF: u64 = 30;

/// What the client has been told of one topic.
#[derive(Clone, Copy, Default)]
struct Told {
    /// The last thing, and the first packet of the unbroken run that has named it.
    id: u64,
    since: u64,
    is_confirmed: bool,
    /// Whether the client has any.
    has_arrived: bool,
    base: u64,
    /// The clock at which something else may be said, and the same again.
    wakes: u64,
    repeats: u64,
}

#[derive(Default)]
pub struct Topics {
    own: [Option<Current>; topic::COMMON],
    scheme: Option<Arc<ControlScheme>>,
    told: Vec<Told>,
}

impl Told {
    fn say(&mut self, round: &mut Round, topic: usize, mention: Mention) {
        let (id, before) = (mention.id, round.post.spent());
        round.post.make_room([&mention], Notice::MOST_BYTES);
        let mention = round.post.mention(mention) as u16;
        round.post.notice(Notice::Topic { topic: topic as u16, mention }, Cargo::Topic { topic, id });
        if id != self.id {
            (self.id, self.since, self.is_confirmed) = (id, round.post.sequence(), false);
        }
        self.wakes = round.clock + round.rest_after(round.post.spent() - before);
        self.repeats = round.clock + REPEAT;
    }

    fn is_due(&self, thing: &Thing, clock: u64) -> bool {
        clock >= self.wakes && (thing.id != self.id || !self.is_confirmed && clock >= self.repeats)
    }
}

impl Topics {
    pub fn have_arrived(&self) -> bool {
        self.told.iter().skip(topic::OWN).all(|told| told.has_arrived)
    }

    pub fn confirm(&mut self, topic: usize, id: u64, sequence: u64) {
        let told = &mut self.told[topic];
        told.is_confirmed |= id == told.id && sequence >= told.since;
        (told.base, told.has_arrived) = (told.base.max(id), true);
    }

    /// It goes in each tick, since it is true only of the tick and the frame that its packet names.
    pub fn send_authority(&mut self, round: &mut Round) {
        self.told.resize(topic::COMMON + round.source.topics.len(), Told::default());
        let (view, thing, told) = (round.view, &mut self.own[topic::AUTHORITY], &mut self.told[topic::AUTHORITY]);
        round.mint.renew(thing, topic::kind(topic::AUTHORITY), |bytes| {
            if let Some(entity) = view.entity.filter(|_| view.predicted != Plain::Nil) {
                values::put(bytes, "", &Plain::Entity(entity));
                values::put(bytes, "", &view.predicted);
            }
        });
        if let Some(Current(thing)) = thing
            && (!thing.bytes.is_empty() || told.is_due(thing, round.clock))
            && (!round.is_ruined() || round.clock >= told.wakes)
            && let Supply::Ready(mention) = round.library.supply(thing, &mut told.base, MOST_INLINE)
        {
            told.say(round, topic::AUTHORITY, mention);
        }
    }

    fn renew_own(&mut self, round: &mut Round) {
        let (view, tick) = (round.view, round.source.tick);
        let lasts = |sound: &&SoundCue| sound.looping || tick.abs_diff(sound.tick) >= BRIEF;
        let sounds = view.sounds.iter().filter(lasts).filter(|sound| is_audible(round, sound, round.distance));
        let sounds: Vec<_> = sounds.take(MOST_LISTED).collect();
        let mut renew = |topic: usize, write: &dyn Fn(&mut Vec<u8>)| {
            round.mint.renew(&mut self.own[topic], topic::kind(topic), write);
        };
        renew(topic::OWN, &|bytes| {
            values::put(bytes, "", &Plain::Number(view.player.0.into()));
            values::put(bytes, "", &view.shared);
        });
        renew(topic::CONTROLS, &|bytes| content::put(bytes, &(&view.controls.contexts, &view.controls.values)));
        renew(topic::SOUNDS, &|bytes| content::put(bytes, &sounds));
        if self.scheme.replace(view.controls.scheme.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &view.controls.scheme))
        {
            renew(topic::SCHEME, &|bytes| content::put(bytes, &view.controls.scheme));
        }
    }

    /// They take turns to be first, and stop at half of the tick's income.
    pub fn send(&mut self, round: &mut Round) {
        self.renew_own(round);
        let (source, count, limit) = (round.source, self.told.len(), round.post.spent() + round.income / 2);
        let first = round.clock as usize % count;
        for topic in (first..count).chain(0..first).filter(|at| *at != topic::AUTHORITY) {
            let told = &mut self.told[topic];
            let Some(Current(thing)) = self.own.get(topic).unwrap_or_else(|| &source.topics[topic - topic::COMMON])
            else {
                // It is too large, so nobody waits for it.
                told.has_arrived = true;
                continue;
            };
            if told.is_due(thing, round.clock)
                && round.post.spent() < limit
                && !round.is_ruined()
                && let Supply::Ready(mention) | Supply::StandIn(mention) =
                    round.library.supply(thing, &mut told.base, MOST_INLINE)
            {
                told.say(round, topic, mention);
            }
        }
    }
}
