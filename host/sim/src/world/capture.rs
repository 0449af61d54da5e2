//! Between a world and its record.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::columns::{Identity, Motion, Turn, flag};
use super::family::Attachment;
use super::parts::Parts;
use crate::physics::Contacts;
use crate::record::{AttachmentRecord, EntityRecord, Saved};
use crate::{Slot, World, WorldRecord};

/// Numbers shared values by their address, which spares capture from reading them.
struct Shared<T> {
    values: Vec<Arc<T>>,
    numbers: FxHashMap<*const T, u32>,
}

impl<T> Shared<T> {
    fn new() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, value: &Arc<T>) -> u32 {
        *self.numbers.entry(Arc::as_ptr(value)).or_insert_with(|| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

impl World {
    /// Copies all that a save needs, between ticks. The slow work is left to [`WorldRecord::encode`].
    pub fn capture(&self) -> WorldRecord {
        let (mut bodies, mut models) = (Shared::new(), Shared::new());
        let mut members: Vec<_> = self.all().chain(self.dormant()).collect();
        members.sort_by_key(|&(id, _)| id);
        let entities = members.into_iter().map(|(_, slot)| self.record(slot, &mut bodies, &mut models)).collect();
        let (touches, doubts) = self.physics.save_contacts();
        let saved = Saved {
            tick: self.tick,
            last_id: self.last_id,
            gravity: self.gravity(),
            weather: self.weather.clone(),
            crafts: self.crafts.by_id.clone(),
            classes: self.classes.names.clone(),
            states: self.states.names.clone(),
            bodies: bodies.values,
            models: models.values,
            entities,
            touches,
            doubts,
            observers: self.observers.clone(),
            lag: self.lag.clone(),
            ground: self.ground.clone(),
            last_joint: self.joints.last_id,
            joints: self.joints.by_id.iter().map(|(&id, &joint)| (id, joint)).collect(),
        };
        WorldRecord { saved, cache: self.physics.cache() }
    }

    fn record(
        &self,
        slot: Slot,
        bodies: &mut Shared<crate::BodyDef>,
        models: &mut Shared<crate::Model>,
    ) -> EntityRecord {
        let (identity, motion, turn, parts) =
            (self.identity[slot], self.motion[slot], self.turn[slot], &self.parts[slot]);
        let attachment = self.families.attachments.get(&slot);
        EntityRecord {
            id: identity.id,
            class: identity.class.0,
            state: identity.state.map(|state| state.index() as u32),
            name: parts.name.clone(),
            dormant: self.has(slot, flag::DORMANT),
            updated: identity.updated,
            position: motion.position,
            settled: motion.settled,
            velocity: motion.velocity,
            rotation: turn.rotation(),
            orientation: turn.orientation,
            angular_velocity: turn.angular_velocity,
            force: self.forces.get(&identity.id).copied(),
            grounded: self.grounded(slot),
            offline: !self.is_online(slot),
            awaits_ground: self.has(slot, flag::WAITING),
            can_switch: parts.can_switch,
            body: parts.body.as_ref().map(|body| bodies.number(body)),
            model: parts.model.as_ref().map(|model| models.number(model)),
            own_body: parts.own_body,
            own_model: parts.own_model,
            attachment: attachment.map(|&Attachment { parent, offset, turn }| {
                Box::new(AttachmentRecord {
                    parent: self.id(parent),
                    offset,
                    turn,
                    socket: self.families.sockets.by_child.get(&slot).cloned(),
                })
            }),
            animation: self.animation(slot).cloned(),
            ragdoll: self.ragdoll(slot).map(|_| Box::new(self.animations.ragdolls[&identity.id].clone())),
            links: self.links(slot).map(|(name, target)| (name.to_owned(), target)).collect(),
        }
    }

    /// The world that a record holds. With its physics cache it goes on bit for bit as the captured one would have.
    pub fn restore(record: WorldRecord) -> Result<World, String> {
        let WorldRecord { saved, cache } = record;
        saved.validate()?;
        let mut world = World { tick: saved.tick, last_id: saved.last_id, ..World::new() };
        (world.observers, world.lag, world.ground) = (saved.observers, saved.lag, saved.ground);
        let classes: Vec<_> = saved.classes.iter().map(|name| world.intern_class(name)).collect();
        let states: Vec<_> = saved.states.iter().map(|name| world.intern_state(name)).collect();
        let mut slots = Vec::with_capacity(saved.entities.len());
        for entity in &saved.entities {
            let EntityRecord { id, updated, position, settled, velocity, .. } = *entity;
            let EntityRecord { orientation, rotation, angular_velocity, own_body, own_model, can_switch, .. } = *entity;
            let (class, state) = (classes[entity.class as usize], entity.state.map(|state| states[state as usize]));
            let body = entity.body.map(|body| saved.bodies[body as usize].clone());
            let model = entity.model.map(|model| saved.models[model as usize].clone());
            let slot = world.allocate(
                Identity { id, class, state, updated },
                Motion { position, velocity, settled, previous: position },
                Turn { orientation, rotation, angular_velocity, previous: orientation },
                Parts { name: entity.name.clone(), body, model, own_body, own_model, can_switch, ..Parts::default() },
            );
            world.flags[slot] |= flag::TURNING;
            world.set_flag(slot, flag::DORMANT, entity.dormant);
            world.set_flag(slot, flag::GROUNDED, entity.grounded);
            world.set_flag(slot, flag::OFFLINE, entity.offline);
            world.set_flag(slot, flag::WAITING, entity.awaits_ground);
            world.set_flag(slot, flag::LIMP, entity.ragdoll.is_some());
            world.animations.ragdolls.extend(entity.ragdoll.as_deref().map(|ragdoll| (id, ragdoll.clone())));
            if let Some(animation) = &entity.animation {
                world.restore_animation(slot, animation.clone());
            }
            world.list(slot);
            world.forces.extend(entity.force.map(|force| (id, force)));
            for (name, target) in &entity.links {
                world.link(slot, name, Some(*target));
            }
            slots.push(slot);
        }
        for (entity, &slot) in saved.entities.iter().zip(&slots) {
            if let Some(&AttachmentRecord { parent, offset, turn, ref socket }) = entity.attachment.as_deref() {
                world.hook(slot, Attachment { parent: world.slots.of(parent), offset, turn });
                world.families.sockets.by_child.extend(socket.clone().map(|socket| (slot, socket)));
                world.review_socket(slot);
            }
        }

        world.joints.last_id = saved.last_joint;
        saved.joints.iter().for_each(|&(id, joint)| world.joints.insert(id, joint));
        slots.iter().for_each(|&slot| world.describe_body(slot));
        world.weather = saved.weather.clone();
        world.restore_crafts(&saved.crafts, &slots);
        world.physics.set_gravity(saved.gravity);
        *world.physics.contacts() = Contacts::load(&saved.touches, &saved.doubts);
        let bodies: Vec<_> =
            slots.iter().filter_map(|&slot| Some((world.id(slot), world.acting_kind(slot)?))).collect();
        let limbed = world.animations.ragdolls.iter().filter(|(id, _)| world.has_limbs(world.slots.of(**id)));
        let limbed: Vec<_> = limbed.map(|(&id, ragdoll)| (id, ragdoll.limbs.len())).collect();
        let adopted = cache.is_some_and(|cache| world.physics.adopt(cache, &bodies, &limbed));
        for (id, _) in limbed.into_iter().filter(|_| !adopted) {
            world.physics.insert_limbs(id, &world.animations.ragdolls[&id].limbs);
        }
        for (id, _) in bodies {
            let slot = world.slots.of(id);
            if adopted {
                world.flags[slot] |= flag::BODY;
            } else {
                world.rebuild_body(slot);
            }
        }
        Ok(world)
    }
}
