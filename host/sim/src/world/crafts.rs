//! The bodies that have wheels or buoyancy.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::columns::flag;
use crate::gear::{Footing, Rigid, Water, roll};
use crate::{BodyKind, Craft, Driving, EntityId, Gear, ReplicaEntity, Slot, World};

/// A sleeping craft touches nothing that would wake it, so it looks at its ground and its water once in so many ticks.
const DOZE: u64 = 20;
/// It wakes if a wheel would move by so many metres, or its submersion change by this share.
const STIR: f32 = 0.015;

#[derive(Default)]
pub(super) struct Crafts {
    pub by_id: BTreeMap<EntityId, Craft>,
    /// Those that have forces on them during this step.
    carried: Vec<EntityId>,
}

impl World {
    fn gear(&self, slot: Slot) -> Option<&Arc<Gear>> {
        self.body(slot)?.gear.as_ref()
    }

    /// The wheels and the submersion of a body that has gear, as of the last step that it took part in.
    pub fn craft(&self, slot: Slot) -> Option<&Craft> {
        self.crafts.by_id.get(&self.id(slot))
    }

    /// Sets what the wheels of an entity do from now on.
    pub fn drive_wheels(&mut self, slot: Slot, driving: Driving) -> Result<(), String> {
        driving.check()?;
        let id = self.id(slot);
        let craft = self.crafts.by_id.get_mut(&id).filter(|craft| !craft.wheels.is_empty());
        let craft = craft.ok_or("it has no wheels\nhelp: give its body `wheels`")?;
        craft.is_roused |= std::mem::replace(&mut craft.driving, driving) != driving;
        Ok(())
    }

    /// Makes the list of crafts agree with an entity's body and life.
    pub(super) fn review_craft(&mut self, slot: Slot) {
        let id = self.id(slot);
        match self.gear(slot).filter(|_| !self.has(slot, flag::DESTROYED)).map(|gear| gear.wheels.len()) {
            Some(wheels) => self.crafts.by_id.entry(id).or_default().wheels.resize_with(wheels, Default::default),
            None => _ = self.crafts.by_id.remove(&id),
        }
    }

    pub(super) fn restore_crafts(&mut self, saved: &BTreeMap<EntityId, Craft>, slots: &[Slot]) {
        self.crafts.by_id = saved.clone();
        self.crafts.by_id.retain(|id, _| self.slots.get(*id).is_some());
        slots.iter().for_each(|&slot| self.review_craft(slot));
    }

    /// Puts the forces of wheels and water on the bodies, for the coming step of physics.
    pub(super) fn carry_crafts(&mut self) {
        if self.is_physics_masked {
            return;
        }
        let mut crafts = std::mem::take(&mut self.crafts);
        for (&id, craft) in &mut crafts.by_id {
            let slot = self.slots.of(id);
            if self.has(slot, flag::BODY)
                && self.acting_kind(slot) == Some(BodyKind::Dynamic)
                && self.carry_craft(slot, craft)
            {
                crafts.carried.push(id);
            }
        }
        self.crafts = crafts;
    }

    /// Takes those forces off again.
    pub(super) fn set_down_crafts(&mut self) {
        self.crafts.carried.drain(..).for_each(|id| self.physics.set_down(id));
    }

    /// Returns whether it is awake.
    fn carry_craft(&mut self, slot: Slot, craft: &mut Craft) -> bool {
        let id = self.id(slot);
        let is_driven = std::mem::take(&mut craft.is_roused) || craft.driving.push != 0.0;
        let is_dozing = !is_driven && self.physics.is_asleep(id);
        if is_dozing && !(self.tick + id.0).is_multiple_of(DOZE) {
            return false;
        }
        let Some(gear) = self.gear(slot).cloned() else { return false };
        let mut body = self.physics.rigid(id);
        let is_kin = |other| self.families.related(&self.slots, id, other);
        let mut footings: Vec<_> =
            gear.wheels.iter().map(|wheel| self.physics.footing(id, wheel.ray(&body), &is_kin)).collect();
        let water = gear.buoyancy.as_ref().and_then(|_| Some((self.surface(body.center)?, self.physics.hull(id))));
        let is_restless = is_driven
            || water.is_some_and(|(surface, _)| surface.swell > STIR && craft.submersion > 0.0)
            || footings.iter().flatten().any(|footing| footing.velocity.length_squared() > STIR);
        if is_dozing && !is_restless && !is_disturbed(&gear, craft, &body, &footings, water) {
            return false;
        }

        let afloat = gear.buoyancy.as_ref().zip(water);
        craft.submersion = afloat.map_or(0.0, |(buoyancy, (surface, hull))| buoyancy.bear(&mut body, hull, &surface));
        if !gear.wheels.is_empty() {
            roll(&mut body, (&gear.wheels, &mut craft.wheels), &mut footings, craft.driving);
            footings.iter().flatten().for_each(|footing| self.physics.tread(footing));
        }
        craft.moved = self.tick;
        self.physics.carry(id, &body, is_restless || is_dozing);
        true
    }

    /// Has the wheels turn, steer and bounce in what is published, which is in id order.
    pub(super) fn publish_wheels(&self, entities: &mut [ReplicaEntity]) {
        for (id, craft) in self.crafts.by_id.iter().filter(|(_, craft)| !craft.wheels.is_empty()) {
            let Ok(at) = entities.binary_search_by_key(id, |entity| entity.id) else { continue };
            let Some(gear) = self.gear(self.slots.of(*id)) else { continue };
            let animation = Arc::make_mut(entities[at].animation.get_or_insert_default());
            gear.wheels.iter().zip(&craft.wheels).for_each(|(wheel, state)| wheel.show(state, craft.moved, animation));
        }
    }
}

/// Whether the ground or the water has changed under a craft since it fell asleep.
fn is_disturbed(
    gear: &Gear,
    craft: &Craft,
    body: &Rigid,
    footings: &[Option<Footing>],
    water: Option<(Water, (Vec3, Vec3))>,
) -> bool {
    let afloat = gear.buoyancy.as_ref().zip(water);
    let submersion = afloat.map_or(0.0, |(buoyancy, (surface, hull))| buoyancy.submersion(body, hull, &surface));
    let lifts = gear.wheels.iter().zip(footings).map(|(wheel, on)| wheel.lift(on.as_ref()).min(wheel.travel));
    (submersion - craft.submersion).abs() > STIR
        || lifts.zip(&craft.wheels).any(|(lift, state)| (lift - state.pose.lift).abs() > STIR)
}
