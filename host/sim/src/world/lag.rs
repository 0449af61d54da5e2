//! Where bodies have lately been, so that a query can see them as a distant player does.
//!
//! Nothing is kept unless a player lags. Then each character, and each other body that has moved lately, has a trail.
//! Their number is bounded, and so is the cost of a tick, a query and a save, however many entities move.

use std::collections::{BTreeMap, VecDeque};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::columns::flag;
use super::observers::nearest;
use crate::physics::{Past, Pose, Rewound};
use crate::{BodyKind, Cast, EntityId, Filter, PlayerId, Slot, World, is_usable};

/// The most ticks by which a player counts as lagging.
const MOST_LAG: u8 = 30;
/// The most bodies whose past is kept.
pub const MOST_TRAILS: usize = 1024;
/// When more bodies move than can have trails, they are chosen anew after so many ticks.
const CHOICE_TICKS: u64 = 15;
/// In that choice a character counts as so many times nearer, being what players shoot at.
const CHARACTER_FAVOR: f32 = 4.0;
/// A body that goes more metres than this in a tick was put there, as by a teleport.
const LONGEST_STRIDE: f32 = 5.0;

/// A body at the end of a tick.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Sample {
    position: Vec3,
    orientation: Quat,
    /// A character's, and otherwise 0.
    height: f32,
}

/// Saves store this as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Lag {
    /// Ticks, for each player who has any.
    players: BTreeMap<u32, u8>,
    /// The tick at whose end the newest samples were taken.
    noted: u64,
    /// A sample for each tick, the newest first, back to the last teleport at most.
    trails: BTreeMap<EntityId, VecDeque<Sample>>,
}

impl Lag {
    pub fn check(&self) -> Result<(), String> {
        let is_sound = |it: &Sample| is_usable(it.position) && it.orientation.is_normalized() && it.height.is_finite();
        let is_short = |trail: &VecDeque<Sample>| trail.len() <= usize::from(MOST_LAG) + 1;
        let holds = self.players.values().all(|ticks| (1..=MOST_LAG).contains(ticks))
            && self.trails.len() <= MOST_TRAILS
            && self.trails.values().all(|trail| is_short(trail) && trail.iter().all(is_sound));
        if holds { Ok(()) } else { Err("what lagging players see is out of bounds".into()) }
    }

    /// Lets no query go back to before now for this body.
    pub(super) fn cut(&mut self, id: EntityId) {
        if let Some(trail) = self.trails.get_mut(&id) {
            trail.clear();
        }
    }
}

impl World {
    /// In any tick from now on, `player` sees the world as it was at the end of the tick `ticks` before; with 0, as it
    /// is. More than half a second counts as that.
    pub fn set_lag(&mut self, player: PlayerId, ticks: u8) {
        if ticks > 0 {
            self.lag.players.insert(player.0, ticks.min(MOST_LAG));
        } else if self.lag.players.remove(&player.0).is_some() && self.lag.players.is_empty() {
            self.lag = Lag::default();
        }
    }

    /// By how many ticks a player lags.
    pub fn lag(&self, player: PlayerId) -> u8 {
        self.lag.players.get(&player.0).copied().unwrap_or(0)
    }

    /// How many bodies have their past kept.
    pub fn count_trails(&self) -> usize {
        self.lag.trails.len()
    }

    /// Where the queries with [`Filter::seen_by`] take an entity to be.
    pub fn position_seen_by(&self, slot: Slot, player: PlayerId) -> Vec3 {
        let id = self.id(slot);
        let trail = self.lag.trails.get(&id).filter(|_| self.has(slot, flag::BODY));
        trail.and_then(|trail| self.seen(player)?(id, trail)).map_or(self.position(slot), |sample| sample.position)
    }

    /// Ends a tick by noting where bodies are, if any player lags.
    pub fn extend_trails(&mut self) {
        if self.lag.players.is_empty() {
            return;
        }
        let mut trails = std::mem::take(&mut self.lag.trails);
        trails.retain(|&id, _| self.slot(id).is_some_and(|slot| self.has(slot, flag::BODY)));
        self.admit(&mut trails);
        trails.retain(|&id, trail| self.extend(self.slots.of(id), trail));
        (self.lag.trails, self.lag.noted) = (trails, self.tick);
    }

    /// The bodies as `filter` sees them, unless that is as they are. With `only`, that holds just along its way.
    pub(super) fn rewound(&self, filter: &Filter, only: Option<Cast>) -> Option<Rewound<'_>> {
        let seen = self.seen(filter.seen_by?)?;
        let past = |(&id, trail)| {
            let Sample { position, orientation, height } = seen(id, trail)?;
            let slot = self.slot(id)?;
            let (body, places) =
                (self.body(slot)?, [(position, orientation), (self.motion[slot].settled, self.turn[slot].orientation)]);
            // A character may have been taller.
            let wide = only.map(|cast| Cast { radius: cast.radius + height / 2.0 + 0.01, ..cast });
            if wide.is_some_and(|cast| !places.iter().any(|&place| cast.comes_near(&body.shape, place))) {
                return None;
            }
            let growth = self.height(slot).filter(|_| height > 0.0).map_or(0.0, |now| now - height);
            let shape = || body.shape.with_height(height).filter(|shape| shape.check().is_ok());
            let stance = (growth != 0.0).then(shape).flatten().map(|shape| (shape, growth));
            Some(Past { id, pose: Pose::from_parts(position, orientation), stance })
        };
        Some(self.physics.rewind(self.lag.trails.iter().filter_map(past), filter))
    }

    /// Picks from a trail what `player` sees, if they lag. Their own entity is not behind for them.
    fn seen(&self, player: PlayerId) -> Option<impl Fn(EntityId, &VecDeque<Sample>) -> Option<Sample>> {
        let ticks = u64::from(*self.lag.players.get(&player.0)?);
        let back = ticks.saturating_sub(self.tick.saturating_sub(self.lag.noted)) as usize;
        let own = self.observers.players.get(&player.0).and_then(|&(entity, _)| entity);
        Some(move |id, trail: &VecDeque<Sample>| trail.get(back).or(trail.back()).copied().filter(|_| Some(id) != own))
    }

    fn height(&self, slot: Slot) -> Option<f32> {
        let body = self.body(slot).filter(|_| self.acting_kind(slot) == Some(BodyKind::Character))?;
        Some(body.shape.extent().y)
    }

    /// Whether a body is a character, or has moved in this tick. Each such is active.
    fn needs_trail(&self, slot: Slot) -> bool {
        self.has(slot, flag::BODY)
            && (self.motion[slot].position != self.motion[slot].previous
                || self.turn[slot].orientation != self.turn[slot].previous
                || self.acting_kind(slot) == Some(BodyKind::Character))
    }

    /// Starts the trails that are needed. If they are too many, those nearest to a lagging player are kept.
    fn admit(&self, trails: &mut BTreeMap<EntityId, VecDeque<Sample>>) {
        let (room, may_choose) =
            (MOST_TRAILS - trails.len(), self.tick.is_multiple_of(CHOICE_TICKS) || trails.is_empty());
        let needy = self.active.iter().filter(|&&slot| self.needs_trail(slot)).map(|&slot| self.id(slot));
        let new = needy.filter(|id| !trails.contains_key(id));
        let new: Vec<EntityId> = new.take(if may_choose { usize::MAX } else { room + 1 }).collect();
        if new.len() <= room {
            trails.extend(new.into_iter().map(|id| (id, VecDeque::new())));
        } else if may_choose {
            let eyes: Vec<Vec3> = self.lag.players.keys().filter_map(|&id| self.viewpoint(PlayerId(id))).collect();
            let played: Vec<EntityId> = self.observers.players.values().filter_map(|&(entity, _)| entity).collect();
            let rank = |id: EntityId| {
                let slot = self.slots.of(id);
                let is_character = self.acting_kind(slot) == Some(BodyKind::Character);
                let distance = nearest(eyes.iter().copied(), self.position(slot));
                let distance = if is_character { distance / CHARACTER_FAVOR } else { distance };
                // Floats that are not negative sort as their bits do.
                (!played.contains(&id), distance.to_bits(), !is_character, id)
            };
            let mut ranked: Vec<_> = new.into_iter().chain(trails.keys().copied()).map(rank).collect();
            ranked.select_nth_unstable(MOST_TRAILS);
            let kept = ranked[..MOST_TRAILS].iter().map(|&(.., id)| (id, trails.remove(&id).unwrap_or_default()));
            *trails = kept.collect();
        }
    }

    /// Adds this tick's sample to a trail, and returns whether the trail is still of use.
    fn extend(&self, slot: Slot, trail: &mut VecDeque<Sample>) -> bool {
        let (motion, turn, height) = (&self.motion[slot], &self.turn[slot], self.height(slot));
        let now = Sample { position: motion.position, orientation: turn.orientation, height: height.unwrap_or(0.0) };
        let before =
            trail.front().copied().unwrap_or(Sample { position: motion.previous, orientation: turn.previous, ..now });
        if before.position.distance(now.position) > LONGEST_STRIDE {
            trail.clear();
        } else if trail.is_empty() {
            trail.push_front(before);
        }
        trail.truncate(MOST_LAG.into());
        trail.push_front(now);
        // A trail that was cut is kept for a tick, so that a body which goes on moving does not lose its place.
        height.is_some() || trail.len() == 1 || trail.iter().any(|sample| *sample != now)
    }
}
