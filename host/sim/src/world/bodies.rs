//! Bodies and models, and what scripts do to them.

use std::sync::Arc;

use glam::Vec3;

use super::columns::flag;
use crate::limits::{FORCE_LIMIT, GRAVITY_LIMIT, check_parts, confine, usable, within};
use crate::{BodyDef, BodyKind, ClassId, Model, PhysicsEvent, Refused, Slot, World};

impl World {
    /// An entity's body.
    pub fn body(&self, slot: Slot) -> Option<&Arc<BodyDef>> {
        self.parts[slot].body.as_ref()
    }

    /// An entity's body, unless that is its class's.
    pub fn own_body(&self, slot: Slot) -> Option<&Arc<BodyDef>> {
        self.body(slot).filter(|_| self.parts[slot].own_body)
    }

    /// Whether its body or its ragdoll is in physics: it has one, is online, and neither waits nor has been halted.
    pub fn is_solid(&self, slot: Slot) -> bool {
        self.has(slot, flag::BODY) || self.has_limbs(slot)
    }

    /// Gives an entity a body of its own, or none. Its class's no longer applies.
    pub fn set_body(&mut self, slot: Slot, body: Option<Arc<BodyDef>>) -> Result<(), Refused> {
        check_parts(body.as_deref(), None)?;
        self.change_parts(slot, |parts| parts.own_body = true);
        self.replace_body(slot, &body);
        Ok(())
    }

    /// An entity's model.
    pub fn model(&self, slot: Slot) -> Option<&Arc<Model>> {
        self.parts[slot].model.as_ref()
    }

    /// An entity's model, unless that is its class's.
    pub fn own_model(&self, slot: Slot) -> Option<&Arc<Model>> {
        self.model(slot).filter(|_| self.parts[slot].own_model)
    }

    /// Gives an entity a model of its own, or none. Its class's no longer applies.
    pub fn set_model(&mut self, slot: Slot, model: Option<Arc<Model>>) -> Result<(), Refused> {
        check_parts(None, model.as_deref())?;
        self.fit_ragdoll(slot, model.as_deref());
        self.change_parts(slot, |parts| (parts.model, parts.own_model) = (model, true));
        Ok(())
    }

    /// Gives a class's present body and model to those of its entities that have none of their own.
    /// Where they are equal to the old ones, nothing changes.
    pub fn set_class_parts(
        &mut self,
        class: ClassId,
        body: Option<Arc<BodyDef>>,
        model: Option<Arc<Model>>,
    ) -> Result<(), Refused> {
        check_parts(body.as_deref(), model.as_deref())?;
        let members = &self.by_class[class.index()];
        for (_, slot) in members.living.iter().chain(members.dormant.iter()).collect::<Vec<_>>() {
            if !self.parts[slot].own_model && self.parts[slot].model != model {
                self.fit_ragdoll(slot, model.as_deref());
                self.change_parts(slot, |parts| parts.model = model.clone());
            }
            self.rebase_model(slot, model.as_deref());
            if !self.parts[slot].own_body {
                self.replace_body(slot, &body);
            }
        }
        Ok(())
    }

    /// Metres a second, each second.
    pub fn gravity(&self) -> Vec3 {
        self.physics.gravity()
    }

    /// Changes gravity, which wakes every body.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<(), Refused> {
        self.physics.set_gravity(within("gravity", gravity, GRAVITY_LIMIT)?);
        Ok(())
    }

    /// Changes the velocity of a dynamic body, a character or a ragdoll at once; others ignore it. An impulse at a
    /// `point` of the world also spins a dynamic body.
    pub fn apply_impulse(&mut self, slot: Slot, impulse: Vec3, point: Option<Vec3>) -> Result<(), Refused> {
        within("impulse", impulse, FORCE_LIMIT)?;
        if self.has(slot, flag::LIMP) {
            return self.push_limbs(slot, impulse, point);
        }
        let arm = point.map_or(Ok(self.position(slot)), |point| usable("point", point))? - self.position(slot);
        if self.acting_kind(slot).is_some_and(BodyKind::is_loose) {
            let (linear, angular) = self.physics.response(self.id(slot), impulse, arm);
            self.motion[slot].velocity = confine(self.velocity(slot) + linear);
            self.turn[slot].angular_velocity = confine(self.angular_velocity(slot) + angular);
            self.note_turning(slot);
        }
        Ok(())
    }

    /// Pushes a dynamic body, a character or a ragdoll during the next step; others ignore it. Forces add up.
    pub fn apply_force(&mut self, slot: Slot, force: Vec3) -> Result<(), Refused> {
        let id = self.id(slot);
        within("force", force, FORCE_LIMIT)?;
        if self.has(slot, flag::LIMP) {
            return self.push_limbs(slot, force * crate::DT, None);
        }
        if self.acting_kind(slot).is_some_and(BodyKind::is_loose) {
            let sum = self.forces.get(&id).map_or(force, |&earlier| earlier + force);
            self.forces.insert(id, within("force", sum, FORCE_LIMIT)?);
            self.activate(slot);
        }
        Ok(())
    }

    /// Makes a character taller or shorter, with its feet where they are. Returns false if there is no room for that.
    pub fn set_height(&mut self, slot: Slot, height: f32) -> Result<bool, Refused> {
        let old = self.body(slot).map(Arc::as_ref);
        let body = BodyDef::with_height(old, height)?;
        let (id, rise) = (self.id(slot), old.map_or(0.0, |old| height - old.shape.extent().y));
        let is_kin = |other| self.families.related(&self.slots, id, other);
        let is_walking = self.acting_kind(slot) == Some(BodyKind::Character);
        if rise > 0.0 && is_walking && !self.physics.has_headroom(id, self.position(slot), rise, &is_kin) {
            return Ok(false);
        }
        if rise != 0.0 {
            self.set_position(slot, self.position(slot) + Vec3::Y * rise / 2.0)?;
            self.motion[slot].previous.y += rise / 2.0;
            self.change_parts(slot, |parts| (parts.body, parts.own_body) = (Some(Arc::new(body)), true));
            self.rebuild_body(slot);
        }
        Ok(true)
    }

    /// The contact and trigger events since the last call: step by step, and in each by the ids of the two entities.
    pub fn take_events(&mut self) -> Vec<PhysicsEvent> {
        std::mem::take(&mut self.physics.contacts().events)
    }

    /// Takes back the list of events, to fill it again.
    pub(crate) fn reuse_events(&mut self, mut events: Vec<PhysicsEvent>) {
        events.clear();
        events.append(&mut self.physics.contacts().events);
        self.physics.contacts().events = events;
    }

    /// Leaves physics out of each step, so that bodies stand still and touch nothing. It is not saved.
    pub fn mask_physics(&mut self, is_masked: bool) {
        self.is_physics_masked = is_masked;
    }

    /// How an entity's body behaves now, if it has one in physics.
    pub(super) fn acting_kind(&self, slot: Slot) -> Option<BodyKind> {
        let kind = self.body(slot).filter(|_| !self.has(slot, flag::ABSENT | flag::FROZEN))?.kind;
        Some(kind.acting(self.has(slot, flag::CHILD)))
    }

    fn replace_body(&mut self, slot: Slot, body: &Option<Arc<BodyDef>>) {
        if self.parts[slot].body != *body {
            self.change_parts(slot, |parts| parts.body = body.clone());
            self.flags[slot] &= !flag::GROUNDED;
            self.rebuild_body(slot);
        }
    }

    pub(super) fn describe_body(&mut self, slot: Slot) {
        let body = self.parts[slot].body.as_ref().filter(|_| !self.has(slot, flag::ABSENT | flag::OFFLINE));
        self.physics.describe(self.id(slot), body);
    }

    /// Makes physics agree with an entity's body, life and attachment.
    pub(super) fn rebuild_body(&mut self, slot: Slot) {
        let (id, joints) = (self.id(slot), self.loosen_joints(slot));
        if self.has(slot, flag::BODY) {
            self.physics.remove(id);
            self.flags[slot] &= !flag::BODY;
        }
        if let (Some(kind), Some(body)) = (self.acting_kind(slot), &self.parts[slot].body) {
            self.physics.insert(id, body, kind, self.has(slot, flag::CHILD), self.body_state(slot));
            self.flags[slot] |= flag::BODY;
        }
        if self.has(slot, flag::ANIMATED | flag::LIMP) {
            self.review_animation(slot);
        }
        self.describe_body(slot);
        self.refasten_joints(slot, joints);
        self.review_socket(slot);
        self.review_craft(slot);
        self.physics.contacts().doubt(id);
        self.activate(slot);
    }
}
