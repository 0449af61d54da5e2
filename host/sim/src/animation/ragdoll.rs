//! Ragdolls: the jointed bodies that physics moves, and the pose that they give a model.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Ramp;
use crate::limits::confine;
use crate::{Place, is_usable};

/// How many bodies a ragdoll can have.
pub const MOST_LIMBS: usize = 32;

/// What holds two limbs together at a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LimbJoint {
    /// The joint's place on each body.
    pub frames: [Place; 2],
    /// The least and the most radians by which the second frame turns about each axis of the first.
    pub limits: [Vec3; 2],
}

/// One body of a ragdoll: a box that carries a bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limb {
    /// The bone.
    pub bone: Arc<str>,
    /// The box's centre, from the bone.
    pub center: Vec3,
    /// The box, edge to edge.
    pub size: Vec3,
    /// Kilograms.
    pub mass: f32,
    /// The limb that it hangs from, and how.
    pub joint: Option<(u32, LimbJoint)>,
    /// Where the bone is in the world.
    pub place: Place,
    /// Metres a second.
    pub velocity: Vec3,
    /// Radians a second about each of the world's axes.
    pub angular_velocity: Vec3,
}

impl Limb {
    /// The box's centre in the world.
    pub fn middle(&self) -> Vec3 {
        confine(self.place.position + self.place.turn * self.center)
    }

    /// How low the box reaches.
    pub(crate) fn bottom(&self) -> f32 {
        self.middle().y - (self.place.turn.inverse() * Vec3::Y).abs().dot(self.size) / 2.0
    }

    fn is_sound(&self, index: usize, count: usize) -> bool {
        let is_joint = |&(parent, LimbJoint { frames, limits: [least, most] }): &(u32, LimbJoint)| {
            let is_range = least.cmple(most).all() && least.abs().max(most.abs()).cmple(Vec3::splat(4.0)).all();
            (parent as usize) < count && parent as usize != index && frames.iter().all(Place::is_sound) && is_range
        };
        self.joint.as_ref().is_none_or(is_joint)
            && self.size.to_array().iter().all(|side| (0.001..=1000.0).contains(side))
            && (1e-6..=1e9).contains(&self.mass)
            && self.place.is_sound()
            && [self.center, self.velocity, self.angular_velocity].into_iter().all(is_usable)
    }
}

/// What a ragdoll is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RagdollState {
    /// It moves.
    Falling,
    /// It lies still until something touches it.
    Resting,
    /// It has no bodies, and keeps its pose.
    Frozen,
}

/// The bodies of an entity that has gone limp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ragdoll {
    /// The first carries the entity.
    pub limbs: Vec<Limb>,
    pub state: RagdollState,
    /// Where the entity was when the limbs last agreed with it. If it is elsewhere, a script has moved it.
    pub carried: Vec3,
    /// The entity's place as it went limp, from the first limb.
    pub origin: Place,
    /// How high the entity stood above its lowest limb.
    pub stature: f32,
}

impl Ragdoll {
    pub fn check(&self) -> Result<(), String> {
        let count = self.limbs.len();
        let is_sound = (1..=MOST_LIMBS).contains(&count)
            && self.limbs.iter().enumerate().all(|(index, limb)| limb.is_sound(index, count))
            && is_usable(self.carried)
            && self.origin.is_sound()
            && self.stature.is_finite();
        if is_sound { Ok(()) } else { Err("its ragdoll is too large, too small or too far away".into()) }
    }
}

/// A bone that a ragdoll holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LimpBone {
    /// Its name.
    pub name: Arc<str>,
    /// Its place from the entity, a tick ago and now.
    pub places: [Place; 2],
}

/// The pose that a ragdoll gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limp {
    /// The tick at which the ragdoll began. Bones that it does not hold stay as they were then.
    pub since: u64,
    /// The tick of the later of each pair of places.
    pub moved: u64,
    /// How far it replaces the clips. It falls when the ragdoll ends.
    pub weight: Ramp,
    /// Where the model's origin is from the entity, a tick ago and now.
    pub origin: [Place; 2],
    /// One for each limb.
    pub bones: Vec<LimpBone>,
}

impl Limp {
    pub(super) fn expiry(&self) -> Option<u64> {
        (self.weight.goal() == 0.0).then(|| self.weight.end())
    }

    pub(super) fn is_sound(&self) -> bool {
        let mut places = self.bones.iter().flat_map(|bone| &bone.places).chain(&self.origin);
        self.bones.len() <= MOST_LIMBS && self.weight.is_share() && places.all(Place::is_sound)
    }
}
