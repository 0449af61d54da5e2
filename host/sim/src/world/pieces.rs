//! Parts that leave their bodies.

use std::sync::Arc;

use glam::Vec3;

use crate::limits::{LIGHTEST, confine};
use crate::physics::{Strain, balance};
use crate::{BodyDef, BodyKind, Compound, PhysicsEvent, Place, Refused, Shape, Slot, World};

/// The most parts that contacts break in one step.
const MOST_BREAKS: usize = 256;

/// What a part would be by itself.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its body, which is dynamic.
    pub body: BodyDef,
    /// Where it is in the world.
    pub place: Place,
    /// Metres a second.
    pub velocity: Vec3,
    /// Radians a second.
    pub angular_velocity: Vec3,
}

/// A body that broke something, with its velocities before the step, and the share of their change that it keeps.
pub(super) type Refund = (Slot, [Vec3; 2], f32);

impl World {
    /// What one part of an entity's body would be by itself.
    pub fn piece(&self, slot: Slot, number: u16) -> Result<Piece, Refused> {
        let found = self.body(slot).and_then(|whole| Some((whole, whole.part(number)?)));
        let (whole, part) = found.ok_or_else(|| Refused::Part("it has no such part".into()))?;
        let ((volume, center), place) = (balance(&part.shape), self.place(slot) * part.place());
        let body = BodyDef {
            mass: whole.mass.map(|mass| (mass * (volume / balance(&whole.shape).0).min(1.0)).max(LIGHTEST)),
            friction: whole.friction,
            restitution: whole.restitution,
            gravity_scale: whole.gravity_scale,
            layers: whole.layers.clone(),
            ..BodyDef::new(BodyKind::Dynamic, part.shape.clone())
        };
        body.check().map_err(Refused::Part)?;
        let (velocity, angular_velocity) = self.motion_at(slot, whole, place.position + place.turn * center);
        Ok(Piece { body, place: Place { position: confine(place.position), ..place }, velocity, angular_velocity })
    }

    /// The velocities of a point of the world that moves with a body.
    fn motion_at(&self, slot: Slot, body: &BodyDef, point: Vec3) -> (Vec3, Vec3) {
        let (Place { position, turn }, spin) = (self.place(slot), self.angular_velocity(slot));
        let pivot = match body.kind {
            BodyKind::Static => return (Vec3::ZERO, Vec3::ZERO),
            BodyKind::Dynamic => position + turn * balance(&body.shape).1,
            _ => position,
        };
        (confine(self.velocity(slot) + spin.cross(point - pivot)), spin)
    }

    /// Takes a part, and its share of the mass, out of an entity's body. Without the last, it has no body.
    pub fn remove_part(&mut self, slot: Slot, number: u16) -> Result<(), Refused> {
        let Some(whole) = self.body(slot).filter(|body| body.part(number).is_some()).cloned() else { return Ok(()) };
        let rest: Vec<_> = whole.shape.parts().iter().filter(|part| part.number != number).cloned().collect();
        if rest.is_empty() {
            return self.set_body(slot, None);
        }
        let shape = Shape::Compound(Arc::new(Compound::new(rest)));
        let ((volume, center), place) = (balance(&shape), self.place(slot));
        if whole.kind == BodyKind::Dynamic {
            self.set_velocity(slot, self.motion_at(slot, &whole, place.position + place.turn * center).0)?;
        }
        let mass = whole.mass.map(|mass| (mass * (volume / balance(&whole.shape).0).min(1.0)).max(LIGHTEST));
        self.set_body(slot, Some(Arc::new(BodyDef { shape, mass, ..BodyDef::clone(&whole) })))
    }

    /// Queues an event for each part that the step overstrained. It runs before the bodies are read back.
    pub(super) fn note_strains(&mut self) -> Vec<Refund> {
        let (mut strains, mut refunds) = (self.physics.take_strains(), Vec::new());
        strains.truncate(MOST_BREAKS);
        for Strain { entity, part, other, share } in strains {
            self.physics.contacts().events.push(PhysicsEvent::Overstrain { entity, part });
            for slot in [entity, other].into_iter().filter_map(|id| self.slot(id)) {
                if self.acting_kind(slot) == Some(BodyKind::Dynamic) && refunds.iter().all(|it: &Refund| it.0 != slot) {
                    refunds.push((slot, [self.velocity(slot), self.angular_velocity(slot)], share));
                }
            }
        }
        refunds
    }

    /// A part that gives way stops nothing by more than its strength, so that a car goes on through a fence.
    pub(super) fn refund(&mut self, refunds: Vec<Refund>) {
        for (slot, [velocity, spin], share) in refunds {
            self.motion[slot].velocity = confine(velocity.lerp(self.velocity(slot), share));
            self.turn[slot].angular_velocity = confine(spin.lerp(self.angular_velocity(slot), share));
            self.note_turning(slot);
        }
    }
}
