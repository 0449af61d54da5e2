//! The checks that stand between a file and the world. They pass all that a running world can hold.

use glam::Quat;

use super::{EntityRecord, Saved};
use crate::limits::{FORCE_LIMIT, GRAVITY_LIMIT, MOST_OBSERVERS, usable, within};
use crate::world::{Observers, Regime};
use crate::{EntityId, Joint, Refused};

/// Ticks and ids must stay exact as Lua numbers.
const LARGEST_COUNT: u64 = 1 << 52;

impl Saved {
    pub fn validate(&self) -> Result<(), String> {
        require(self.tick < LARGEST_COUNT && self.last_id < LARGEST_COUNT, "the world's counters are too large")?;
        within("gravity", self.gravity, GRAVITY_LIMIT)?;
        self.weather.check().map_err(|why| format!("in the weather, {why}"))?;
        self.crafts.values().try_for_each(|craft| craft.check()).map_err(|why| format!("in a vehicle, {why}"))?;
        self.bodies.iter().try_for_each(|body| body.check()).map_err(|why| format!("in a body, {why}"))?;
        self.models.iter().try_for_each(|model| model.check()).map_err(|why| format!("in a model, {why}"))?;
        require(self.entities.is_sorted_by(|a, b| a.id < b.id), "the entities are out of order")?;
        for entity in &self.entities {
            self.validate_entity(entity).map_err(|why| format!("entity {}: {why}", entity.id.0))?;
        }
        let mut pairs = self.touches.iter().map(|(pair, _)| pair).chain(&self.doubts);
        require(pairs.all(|&(a, b)| a < b && self.was_issued(a) && self.was_issued(b)), "a contact names no entity")?;
        self.validate_observers()?;
        self.lag.check()?;
        self.validate_joints()?;
        require(self.ground.sector_size.is_none_or(|size| size.is_finite() && size > 0.0), "its sectors have no size")?;
        self.validate_families()
    }

    fn validate_observers(&self) -> Result<(), String> {
        let Observers { regime, entities, players, last_turn } = &self.observers;
        require(entities.len().max(players.len()) <= MOST_OBSERVERS, "there are too many observers")?;
        require(*last_turn <= self.last_id, "the round of offline updates stands at no entity")?;
        let is_any_offline = self.entities.iter().any(|entity| entity.offline);
        require(*regime != Regime::Unobserved || !is_any_offline, "an entity is offline before the first observer")?;
        players.values().try_for_each(|&(_, place)| usable("observer", place).map(drop)).map_err(String::from)
    }

    fn validate_joints(&self) -> Result<(), String> {
        require(self.last_joint < LARGEST_COUNT && self.joints.len() <= Joint::MOST, "there are too many joints")?;
        require(self.joints.is_sorted_by(|a, b| a.0 < b.0), "the joints are out of order")?;
        self.joints.iter().try_for_each(|(id, joint)| {
            let exists = |end| self.entities.binary_search_by_key(&end, |entity| entity.id).is_ok();
            require((1..=self.last_joint).contains(&id.0), "its id was never given out")
                .and(require(joint.ends().all(exists), "an end is missing"))
                .and(joint.check())
                .map_err(|why| format!("joint {}: {why}", id.0))
        })
    }

    fn was_issued(&self, id: EntityId) -> bool {
        (1..=self.last_id).contains(&id.0)
    }

    fn validate_entity(&self, entity: &EntityRecord) -> Result<(), String> {
        require(self.was_issued(entity.id), "its id was never given out")?;
        let places = [
            (Some(entity.class), self.classes.len()),
            (entity.state, self.states.len()),
            (entity.body, self.bodies.len()),
            (entity.model, self.models.len()),
        ];
        let is_listed = |&(place, len): &(Option<u32>, usize)| place.is_none_or(|place| (place as usize) < len);
        require(places.iter().all(is_listed), "its class, state, body or model is missing")?;
        let turn = entity.attachment.as_ref().map_or(Quat::IDENTITY, |attachment| attachment.turn);
        require(entity.orientation.is_normalized() && turn.is_normalized(), "its orientation is no rotation")?;
        let socket = entity.attachment.as_ref().and_then(|attachment| attachment.socket.as_ref());
        require(socket.is_none_or(|socket| socket.place.is_sound()), "its parent's bone is nowhere")?;
        entity.animation.iter().try_for_each(|animation| animation.check())?;
        if let Some(ragdoll) = &entity.ragdoll {
            ragdoll.check()?;
            let limp = entity.animation.as_ref().and_then(|animation| animation.limp.as_ref());
            let limp = limp.filter(|limp| limp.weight.goal() == 1.0);
            require(limp.is_some_and(|limp| limp.bones.len() == ragdoll.limbs.len()), "its ragdoll has no pose")?;
        }
        validate_vectors(entity).map_err(String::from)
    }

    /// Climbs from each entity until it meets one that an earlier climb passed, so each is visited once.
    fn validate_families(&self) -> Result<(), String> {
        let mut climbed_by = vec![None; self.entities.len()];
        for start in 0..self.entities.len() {
            let mut place = start;
            while let (None, Some(attachment)) = (climbed_by[place], &self.entities[place].attachment) {
                climbed_by[place] = Some(start);
                let id = self.entities[place].id.0;
                let found = self.entities.binary_search_by_key(&attachment.parent, |entity| entity.id);
                place = found.map_err(|_| format!("entity {id}: its parent is missing"))?;
                if climbed_by[place] == Some(start) {
                    return Err(format!("entity {id}: it is attached in a ring"));
                }
            }
        }
        Ok(())
    }
}

fn validate_vectors(entity: &EntityRecord) -> Result<(), Refused> {
    usable("position", entity.position)?;
    usable("position", entity.settled)?;
    usable("velocity", entity.velocity)?;
    usable("rotation", entity.rotation)?;
    usable("angular_velocity", entity.angular_velocity)?;
    usable("offset", entity.attachment.as_ref().map(|attachment| attachment.offset).unwrap_or_default())?;
    within("force", entity.force.unwrap_or_default(), FORCE_LIMIT).map(drop)
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}
