//! Ragdolls.

use glam::Vec3;
use tidelock_sim::{MOST_LIMBS, RagdollState};

use super::{bone_names_in, fade_ticks, options};
use crate::declare::{Options, Record, Result, Seconds, namespace};
use crate::sim::Sim;
use crate::sim::burden::Part;
use crate::sim::entity::Entity;

/// Kilograms.
const MASS: f32 = 70.0;
/// Seconds.
const RISING: f64 = 0.4;

/// The options of `ragdoll`.
pub static RAGDOLL: Record = Record {
    name: "RagdollOptions",
    doc: "How an entity goes limp.",
    keys: &[
        ("impulse", "vector?", "A push, in newton seconds."),
        ("point", "vector?", "Where in the world the push lands. The nearest limb takes the most of it."),
        ("mass", "number?", "Kilograms in all; by default the `mass` of its body, or else 70."),
        ("bones", "string[]?", "The bones that get bodies, at most 32; by default the large ones."),
    ],
};

options!(RagdollOptions = RAGDOLL);

impl Sim {
    fn go_limp(&self, entity: &Entity, given: &Options) -> Result {
        let (rig, pose) = (self.rig_of(entity)?, self.pose_of(entity)?);
        let bones: Vec<String> =
            bone_names_in(given, "bones", MOST_LIMBS)?.iter().map(|name| name.0.to_string()).collect();
        bones.iter().try_for_each(|bone| rig.check_bone(bone)).map_err(|why| self.blame(entity, why))?;
        let own = self.world().body(entity.slot).and_then(|body| body.mass).map(|mass| mass.max(0.01));
        let mass = given.within("mass", 0.01..=1e6)?.or(own).unwrap_or(MASS);
        let limbs = pose.limbs(self.world().place(entity.slot), mass, &bones);
        if limbs.is_empty() {
            return Err(self.blame(entity, "its model has nothing solid to make a ragdoll of"));
        }
        let result = self.world_mut().start_ragdoll(entity.slot, limbs);
        result.map_err(|why| self.blame(entity, why))?;
        self.release_all_waiters(&self.world(), entity.slot);
        self.charge_change(entity.slot, Part::Animation);
        Ok(())
    }
}

namespace!(
    /// Ragdolls.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Has it go limp in its present pose: jointed boxes replace its body, its clips stop, and it leaves its parent. One
    /// that is limp already is thawed and pushed.
    fn ragdoll(sim: &Sim, this: Entity, options: Option<RagdollOptions>) -> Result {
        let given = options.map(|it| it.0).unwrap_or_default();
        let (impulse, point) = (given.get::<Option<Vec3>>("impulse")?, given.get::<Option<Vec3>>("point")?);
        let is_limp = sim.world().ragdoll(this.slot).is_some();
        if is_limp {
            sim.world_mut().freeze_ragdoll(this.slot, false);
        } else {
            sim.go_limp(&this, &given)?;
        }
        let result = impulse.map_or(Ok(()), |impulse| sim.world_mut().apply_impulse(this.slot, impulse, point));
        result.map_err(|why| sim.blame(&this, why))
    }

    /// Returns "falling", "resting" or "frozen"; `nil` if it is no ragdoll.
    fn ragdoll_state(sim: &Sim, this: Entity) -> Option<String> {
        let word = match sim.world.borrow().ragdoll(this.slot)? {
            RagdollState::Falling => "falling",
            RagdollState::Resting => "resting",
            RagdollState::Frozen => "frozen",
        };
        Some(word.into())
    }

    /// Takes its ragdoll out of physics. It keeps its pose, touches nothing and costs no time.
    fn freeze_ragdoll(sim: &Sim, this: Entity) {
        sim.world_mut().freeze_ragdoll(this.slot, true);
    }

    /// Ends its ragdoll. It stands where it lay, with its body, and returns to its clips over `fade` seconds, 0.4 by
    /// default.
    fn end_ragdoll(sim: &Sim, this: Entity, fade: Option<Seconds>) {
        sim.world_mut().end_ragdoll(this.slot, fade_ticks(fade, RISING));
        sim.charge_change(this.slot, Part::Animation);
    }
);
