//! Reading and overriding bones and morph targets, and hanging entities from bones.

use glam::Vec3;
use tidelock_assets::Pose;
use tidelock_sim::{Bend, Ease, Place, orientation};

use super::{Name, fade_ticks, options};
use crate::declare::{Options, Record, Result, namespace};
use crate::parts::angles;
use crate::sim::Sim;
use crate::sim::entity::Entity;

const EASES: [(&str, Ease); 4] =
    [("smooth", Ease::Smooth), ("linear", Ease::Linear), ("in", Ease::In), ("out", Ease::Out)];
const FADE_KEY: (&str, &str, &str) = ("fade", "number?", "Seconds that the change takes; none by default.");
const EASE_KEY: (&str, &str, &str) = (
    "ease",
    "\"smooth\"|\"linear\"|\"in\"|\"out\"?",
    "How the change is spread over its fade; `out`, which ends slowly, by default.",
);

/// The options of `set_bone`.
pub static BEND: Record = Record {
    name: "BoneOptions",
    doc: "A change to a bone, on top of the clips. Directions are the entity's.",
    keys: &[
        ("rotation", "vector?", "Pitch, yaw and roll about the bone's origin."),
        ("offset", "vector?", "A shift."),
        ("scale", "number?", "A factor on its size; 0 hides it."),
        ("look_at", "vector?", "A point of the world to face. From then on the point moves with the entity."),
        ("limit", "number?", "The most radians that it turns to face that point; 1.4 by default."),
        FADE_KEY,
        EASE_KEY,
    ],
};

/// The options of `set_morph`.
pub static FADE: Record = Record { name: "FadeOptions", doc: "How a change comes about.", keys: &[FADE_KEY, EASE_KEY] };

/// The options of `attach`.
pub static HOLD: Record = Record {
    name: "AttachOptions",
    doc: "Where an entity sits on a bone.",
    keys: &[
        ("offset", "vector?", "Metres from the bone, along its axes."),
        ("rotation", "vector?", "On top of the bone's."),
    ],
};

options!(BoneOptions = BEND);
options!(FadeOptions = FADE);
options!(Hold = HOLD);

fn easing(given: &Options) -> Result<(u32, Ease)> {
    let ease = given.choice("ease", &EASES)?;
    Ok((fade_ticks(given.get("fade")?, 0.0), ease.unwrap_or(Ease::Out)))
}

impl Sim {
    /// A bone's place from its entity; the entity's own while the bone's file cannot be read.
    fn bone_of(&self, entity: &Entity, bone: &str) -> Result<Place> {
        self.rig_of(entity)?.check_bone(bone).map_err(|why| self.blame(entity, why))?;
        Ok(self.pose_of(entity)?.bone(bone).unwrap_or_default())
    }

    pub(in crate::sim) fn attach_to_bone(
        &self,
        child: &Entity,
        parent: &Entity,
        bone: Name,
        hold: Option<Hold>,
    ) -> Result {
        let (given, place) = (hold.map(|it| it.0).unwrap_or_default(), self.bone_of(parent, &bone.0)?);
        let turn = orientation(given.get_or("rotation", Vec3::ZERO)?);
        let offset = Place { position: given.get_or("offset", Vec3::ZERO)?, turn };
        let result = self.world_mut().attach_to_bone(child.slot, parent.slot, (bone.0, place), offset);
        result.map_err(|why| self.blame(child, why))
    }

    pub(in crate::sim) fn move_with_bones(&self) {
        self.world_mut().follow_bones(|world, slot| self.pose_in(world, slot), Pose::bone);
    }
}

namespace!(
    /// Bones and morph targets.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Returns the position and the rotation in the world of a slot of its model, or of a node of a glTF file there.
    fn bone(sim: &Sim, this: Entity, name: Name) -> Result<(Vec3, Vec3)> {
        let own = sim.bone_of(&this, &name.0)?;
        let place = sim.world().place(this.slot) * own;
        Ok((place.position, angles(place.turn)))
    }

    /// Returns the names of its bones.
    fn bone_names(sim: &Sim, this: Entity) -> Result<Vec<String>> {
        Ok(sim.rig_of(&this)?.bone_names().map(Into::into).collect())
    }

    /// Turns, shifts or scales a bone on top of the clips, in place of the last such change. With none of those it gives
    /// the bone back to the clips.
    fn set_bone(sim: &Sim, this: Entity, name: Name, options: Option<BoneOptions>) -> Result {
        sim.rig_of(&this)?.check_bone(&name.0).map_err(|why| sim.blame(&this, why))?;
        let (given, inward) = (options.map(|it| it.0).unwrap_or_default(), sim.world().place(this.slot).inverse());
        let (target, limit) = (given.get::<Option<Vec3>>("look_at")?, given.within("limit", 0.0..=4.0)?.unwrap_or(1.4));
        let bend = Bend {
            turn: given.get::<Option<Vec3>>("rotation")?.map_or(Bend::NONE.turn, orientation),
            offset: given.get_or("offset", Vec3::ZERO)?,
            scale: given.within("scale", 0.0..=1000.0)?.unwrap_or(1.0),
            target: target.map_or(Vec3::ZERO, |position| (inward * Place { position, ..Place::default() }).position),
            reach: target.map_or(0.0, |_| limit),
        };
        let (ticks, ease) = easing(&given)?;
        sim.animate(&this, |animation, tick| animation.bend(&name.0, bend, tick, ticks, ease))
    }

    /// Sets the weight of its model's morph targets of a name, usually from 0 to 1. With `nil` the clips set it again.
    fn set_morph(sim: &Sim, this: Entity, name: Name, weight: Option<f32>, options: Option<FadeOptions>) -> Result {
        sim.rig_of(&this)?.check_morph(&name.0).map_err(|why| sim.blame(&this, why))?;
        let ((ticks, ease), weight) =
            (easing(&options.map(|it| it.0).unwrap_or_default())?, weight.map(|it| it.clamp(-100.0, 100.0)));
        sim.animate(&this, |animation, tick| animation.morph(&name.0, weight, tick, ticks, ease))
    }

    /// Returns the present weight of a morph target.
    fn morph(sim: &Sim, this: Entity, name: Name) -> Result<f64> {
        sim.rig_of(&this)?.check_morph(&name.0).map_err(|why| sim.blame(&this, why))?;
        Ok(sim.pose_of(&this)?.morph(&name.0).unwrap_or_default().into())
    }
);
