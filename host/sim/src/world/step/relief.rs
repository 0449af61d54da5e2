//! Keeping a step within its budget, by halting bodies.

use std::time::Duration;

use glam::Vec3;

use super::Scratch;
use crate::world::columns::flag;
use crate::{BodyKind, EntityId, Slot, World};

/// Says what to do about a step that would take too long.
pub trait Relief {
    /// How long a step may take, by a count of its work that is the same on every machine.
    fn physics_budget(&self) -> Duration;
    /// Given entities with their shares of a step that is over budget, chooses some to halt: they lose their bodies and
    /// stand still until the world is restored. It is asked again until the step fits, or it chooses none with a body.
    fn choose_halted(&self, world: &World, shares: &[(Slot, u64)]) -> Vec<Slot>;
}

impl World {
    /// Halts some bodies if the step is over budget, and returns whether it did.
    pub(super) fn lighten(&mut self, scratch: &mut Scratch, relief: &dyn Relief, budget: u64) -> bool {
        if std::mem::take(&mut self.has_halted) {
            scratch.bodies.retain(|&(_, slot, _)| self.has(slot, flag::BODY));
        }
        let mut fastest = 0.0f32;
        for &(id, slot, kind) in &scratch.bodies {
            let velocity = self.velocity(slot);
            // A body that is asleep has no velocity.
            if self.has(slot, flag::IN_STEP) && velocity != Vec3::ZERO || self.physics.is_moving(id) {
                scratch.moving.push((id, velocity));
                // A kinematic body also goes wherever it is put.
                fastest = fastest.max(if kind == BodyKind::Kinematic { f32::MAX } else { velocity.length_squared() });
            }
        }
        if self.physics.has_leeway(scratch.moving.len(), fastest.sqrt()) {
            scratch.moving.clear();
            return false;
        }
        self.physics.overload(&mut scratch.moving, budget).is_some_and(|shares| self.halt(relief, shares))
    }

    /// Halts those that `relief` chooses by their shares of the work, and returns whether there were any.
    pub(in crate::world) fn halt(&mut self, relief: &dyn Relief, shares: Vec<(EntityId, u64)>) -> bool {
        let shares: Vec<_> = shares.into_iter().map(|(id, share)| (self.slots.of(id), share)).collect();
        let mut halted = relief.choose_halted(self, &shares);
        halted.retain(|&slot| self.is_solid(slot));
        for &slot in &halted {
            self.flags[slot] |= flag::HALTED;
            self.rebuild_body(slot);
        }
        self.has_halted |= !halted.is_empty();
        !halted.is_empty()
    }
}
