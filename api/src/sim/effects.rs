//! `effects`: what players see for a moment.

use glam::Quat;
use tidelock_sim::{Cue, EntityId, orientation};

use super::Sim;
use super::entity::AnyEntity;
use crate::declare::{FromLua, Namespace, Record};
use crate::vm::Value;

/// Its global tables, each one's functions before its fields.
pub static NAMESPACES: &[&Namespace<Sim>] = &[&EFFECTS];

/// Its methods of entities, and the members of its own types.
pub static MEMBERS: &[&Namespace<Sim>] = &[];

/// Its option tables and results.
pub static RECORDS: &[&Record] = &[];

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
