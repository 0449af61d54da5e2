//! Clips, bones and ragdolls.

mod bones;
mod clips;
mod notifies;
mod ragdoll;

use std::sync::Arc;

use tidelock_assets::{Pose, Rig};
use tidelock_sim::{Animation, Slot, World};

pub use bones::{HOLD, Hold};

use super::Sim;
use super::burden::Part;
use super::entity::Entity;
use crate::declare::{FromLua, Namespace, Options, Record, Result, Seconds};
use crate::vm::Value;

/// Its methods of entities.
pub static MEMBERS: &[&Namespace<Sim>] = &[&clips::METHODS, &notifies::METHODS, &bones::METHODS, &ragdoll::METHODS];

/// Its option tables.
pub static RECORDS: &[&Record] = &[&clips::PLAY, &bones::BEND, &bones::FADE, &HOLD, &ragdoll::RAGDOLL];

/// The most bytes of a name that an animation keeps.
const MOST_NAME: usize = 256;

const NO_MODEL: &str = "it has no model\nhelp: give its class a `model`";

/// Declares a type for the option table that a record describes.
macro_rules! options {
    ($name:ident = $record:ident) => {
        pub struct $name($crate::declare::Options);

        impl $crate::declare::Typed for $name {
            fn lua_type() -> String {
                $record.name.into()
            }
        }

        impl<C> $crate::declare::FromLua<C> for $name {
            fn from_lua(_: &C, value: $crate::vm::Value) -> $crate::declare::Result<Self> {
                $crate::declare::Options::new(&$record, value).map(Self)
            }
        }
    };
}
use options;

fn bone_names_in(options: &Options, key: &str, most: usize) -> Result<Vec<Name>> {
    let names = options.get_or(key, Vec::new())?;
    if names.len() > most { Err(format!("`{key}` can name {most} bones")) } else { Ok(names) }
}

/// The name of a clip, a layer, a bone, a morph target or a notify.
pub struct Name(pub Arc<str>);

impl crate::declare::Typed for Name {
    fn lua_type() -> String {
        "string".into()
    }
}

impl<C> FromLua<C> for Name {
    fn from_lua(context: &C, value: Value) -> Result<Self> {
        let name = Some(String::from_lua(context, value)?).filter(|name| name.len() <= MOST_NAME);
        name.map(|name| Self(name.into())).ok_or_else(|| format!("expected a name of at most {MOST_NAME} bytes"))
    }
}

/// The ticks of a fade. Unlike a delay, it can have none.
fn fade_ticks(fade: Option<Seconds>, default: f64) -> u32 {
    (fade.map_or(default, |fade| fade.0) / tidelock_sim::TICK_SECONDS).round() as u32
}

impl Sim {
    fn rig_of(&self, entity: &Entity) -> Result<Arc<Rig>> {
        let rig = self.world.borrow().model(entity.slot).map(|model| self.setup.assets.rig(model));
        rig.ok_or_else(|| self.blame(entity, NO_MODEL))
    }

    pub(super) fn pose_in(&self, world: &World, slot: Slot) -> Option<Pose> {
        let animation = world.animation(slot).map(|animation| &**animation);
        Some(Pose::at_tick(self.setup.assets.rig(world.model(slot)?), animation, world.tick() as f64))
    }

    fn pose_of(&self, entity: &Entity) -> Result<Pose> {
        self.pose_in(&self.world.borrow(), entity.slot).ok_or_else(|| self.blame(entity, NO_MODEL))
    }

    /// Changes an entity's animation at this tick, and charges the running mod for it.
    fn animate(&self, entity: &Entity, change: impl FnOnce(&mut Animation, u64) -> Result) -> Result {
        let tick = self.world.borrow().tick();
        let result = self.world.borrow_mut().animate(entity.slot, |animation| change(animation, tick));
        self.charge_change(entity.slot, Part::Animation);
        result.map_err(|why| self.blame(entity, why))
    }
}
