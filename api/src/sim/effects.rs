//! `effects`: what players see for a moment.

use glam::Quat;
use tidelock_sim::{Cue, EntityId, orientation};

use super::Sim;
use super::entity::AnyEntity;
use crate::declare::FromLua;
use crate::vm::Value;

impl Stage for Sim {
    fn show(&self, cue: EffectCue) -> Result {
        self.cue(Cue::Effect(cue));
        Ok(())
    }

    fn locate(&self, entity: Value) -> Result<Option<(EntityId, Vec3, Quat)>> {
        let (found, world) = (self.living(AnyEntity::from_lua(self, entity)?.id), self.world());
        Ok(found.map(|entity| (entity.id, world.position(entity.slot), orientation(world.rotation(entity.slot)))))
    }
}

crate::effects::passing::effects_namespace!(Sim);
