//! What a client knows of one entity, and the update that tells it the rest.

use glam::IVec3;
use tidelock_sim::EntityId;

use super::News;
use crate::replication::content::aspect;
use crate::replication::feed::Round;
use crate::replication::feed::library::{MOST_INLINE, Supply};
use crate::replication::packet::{Mention, OLD, Update};
use crate::replication::pose::{Grain, Motion};
use crate::replication::source::Entry;
use crate::replication::things::Thing;

/// A body and a model that are both larger than this most likely hold the same terrain or mesh.
const LARGE: usize = 2048;

#[derive(Default)]
pub struct Link {
    /// `None` while the client is to have no entity of this slot.
    pub id: Option<EntityId>,
    pub is_awaited: bool,
    /// Whether the client is known to have the entity.
    is_known: bool,
    /// The client has all of it as of this version, or of a later one.
    acknowledged: u64,
    /// Sequence numbers: of the first packet that can be about it, of the last that was, and of the last that held
    /// some of it back. A client that gets that one first ignores those before it, so they prove nothing.
    since: u64,
    last: u64,
    partial: u64,
    bases: [u64; aspect::COUNT],
}

/// The aspects that have changed and can be sent.
#[derive(Default)]
struct Outfit {
    aspects: [Option<Option<Mention>>; aspect::COUNT],
    is_lacking: bool,
    has_stand_in: bool,
}

impl Link {
    pub fn new(id: EntityId, since: u64, is_awaited: bool) -> Self {
        Self { id: Some(id), is_awaited, since, ..Self::default() }
    }

    pub fn was_sent(&self) -> bool {
        self.last > 0
    }

    pub fn acknowledged(&self) -> u64 {
        self.acknowledged
    }

    fn is_in(&self, sequence: u64) -> bool {
        (self.since..=self.last).contains(&sequence)
    }

    /// An update has arrived. Says whether that was awaited.
    pub fn confirm(&mut self, version: u64, sequence: u64) -> bool {
        if !self.is_in(sequence) {
            return false;
        }
        if sequence > self.partial {
            self.acknowledged = self.acknowledged.max(version);
        }
        self.is_known = true;
        std::mem::take(&mut self.is_awaited)
    }

    /// An update is lost. Unless a later one makes up for it, gives the version to go on from.
    pub fn fall_back(&self, sequence: u64) -> Option<u64> {
        (sequence == self.last).then_some(self.acknowledged)
    }

    pub fn build_on(&mut self, aspect: u8, id: u64, sequence: u64) {
        if self.is_in(sequence) {
            self.bases[usize::from(aspect)] = id.max(self.bases[usize::from(aspect)]);
        }
    }

    fn outfit(&mut self, round: &mut Round, entry: &Entry) -> Outfit {
        let (mut outfit, mut room) = (Outfit::default(), MOST_INLINE);
        let large =
            |aspect: usize| entry.things[aspect].as_ref().map(|it| &*it.0).filter(|it: &&Thing| it.bytes.len() > LARGE);
        for aspect in (0..aspect::COUNT).filter(|at| entry.changes.aspects[*at] > self.acknowledged) {
            let Some(thing) = &entry.things[aspect] else {
                outfit.aspects[aspect] = Some(None);
                continue;
            };
            let base = &mut self.bases[aspect];
            if aspect == aspect::MODEL
                && *base == 0
                && let Some((body, _)) = large(aspect::BODY).zip(large(aspect::MODEL))
            {
                if outfit.is_lacking {
                    continue;
                }
                *base = body.id;
            }
            // At first thousands of entities wait for the same few things, which each packet would have to repeat.
            let limit = if round.is_ready || *base != 0 { room } else { 0 };
            match round.library.supply(&thing.0, base, limit) {
                Supply::Ready(mention) => {
                    room -= mention.recipe.as_ref().map_or(0, |recipe| recipe.patch.len());
                    outfit.aspects[aspect] = Some(Some(mention));
                }
                Supply::StandIn(mention) => (outfit.aspects[aspect], outfit.has_stand_in) = (Some(Some(mention)), true),
                Supply::Wait => outfit.is_lacking = true,
            }
        }
        outfit
    }

    fn motion(&self, round: &Round, entry: &Entry, grain: Grain) -> Option<Motion> {
        let (changes, pose) = (&entry.changes, &entry.pose);
        let grain = if entry.is_moving && !entry.is_static { grain } else { Grain::Exact };
        let is_news = |version: u64| version > self.acknowledged || grain == Grain::Exact;
        let is_relative = grain != Grain::Exact && entry.frame.carrier.is_none();
        let origin = IVec3::from(round.post.stamp().origin).as_vec3();
        (changes.pose > self.acknowledged).then(|| Motion {
            grain,
            is_moving: entry.is_moving,
            frame: (changes.frame > self.acknowledged).then_some(entry.frame),
            position: if is_relative { pose.position - origin } else { pose.position },
            orientation: is_news(changes.orientation).then_some(pose.orientation),
            velocity: is_news(changes.velocity).then_some(pose.velocity),
        })
    }

    /// Sends what it can. If that is anything, says whether it is all that has changed.
    pub fn send(&mut self, round: &mut Round, slot: usize, grain: Grain) -> Option<bool> {
        let (source, id) = (round.source, self.id?);
        let entry = &source.entries[slot];
        let (outfit, motion) = (self.outfit(round, entry), self.motion(round, entry, grain));
        let is_empty = motion.is_none() && outfit.aspects.iter().all(Option::is_none);
        if outfit.is_lacking && (is_empty || !self.is_known) {
            return None;
        }
        let age = entry.born.map_or(OLD, |born| source.tick.saturating_sub(born).min(OLD));
        let mut update = Update { age: (!self.is_known).then_some(age), motion, ..Update::default() };
        round.post.make_room(outfit.aspects.iter().flatten().flatten(), Update::MOST_BYTES);
        for (aspect, change) in outfit.aspects.into_iter().enumerate() {
            if let Some(Some(mention)) = &change {
                round.post.carry(News::Thing { slot: slot as u32, aspect: aspect as u8, id: mention.id });
            }
            update.aspects[aspect] = change.map(|mention| mention.map(|mention| round.post.mention(mention)));
        }
        let is_whole = !outfit.is_lacking && !outfit.has_stand_in;
        round.post.update(id, &update);
        round.post.carry(News::Update { slot: slot as u32, version: if is_whole { source.version } else { 0 } });
        self.last = round.post.sequence();
        self.partial = if is_whole { self.partial } else { self.last };
        Some(is_whole)
    }
}
