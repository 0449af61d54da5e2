//! Where bones are: the clips' stance, then scripts' overrides, then the ragdoll.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3};
use tidelock_sim::{Animation, Bend, Content, Limp, Model, Place, TICK_RATE};

use super::layers::{Local, Stance};
use super::rig::Rig;
use crate::Library;

/// Where a model's slots and the nodes of its files are, from its entity.
pub struct Pose {
    pub(super) rig: Arc<Rig>,
    /// Each bone's place and each morph target's weight, unless all rest.
    moved: Option<(Vec<Affine3A>, Vec<f32>)>,
}

/// A transform without its stretch.
pub(super) fn rigid(place: &Affine3A) -> Place {
    let forward = Vec3::from(place.z_axis).normalize_or(Vec3::Z);
    let side = Vec3::from(place.y_axis).cross(forward).try_normalize().unwrap_or(forward.any_orthonormal_vector());
    let turn = Quat::from_rotation_axes(side, forward.cross(side), forward).normalize();
    Place { position: place.translation.into(), turn }
}

fn affine(place: Place) -> Affine3A {
    Affine3A::from_rotation_translation(place.turn, place.position)
}

/// Moves and turns a transform to a place, and keeps its stretch.
fn put(bone: &mut Affine3A, place: Place) {
    bone.matrix3 = Mat3A::from_quat(place.turn * rigid(bone).turn.inverse()) * bone.matrix3;
    bone.translation = place.position.into();
}

impl Rig {
    /// Each bone's place from the entity. `adjust` has its say before the bone's children are placed.
    pub(super) fn spread(&self, stance: &Stance, mut adjust: impl FnMut(usize, &mut Affine3A)) -> Vec<Affine3A> {
        let mut places = vec![Affine3A::IDENTITY; self.bones.len()];
        for &bone in &self.order {
            let Local { offset, turn, scale } = stance.locals[bone];
            let own = Affine3A::from_scale_rotation_translation(scale, turn, offset);
            let mut place = self.bones[bone].parent.map_or(own, |parent| places[parent] * own);
            adjust(bone, &mut place);
            places[bone] = place;
        }
        places
    }

    fn bend(&self, bone: usize, place: &mut Affine3A, bend: Bend) {
        place.translation += glam::Vec3A::from(bend.offset);
        let way = (bend.target - Vec3::from(place.translation)).try_normalize().filter(|_| bend.reach > 0.0);
        let look = way.map_or(Quat::IDENTITY, |way| {
            // A bone's front is whichever side of it faces the entity's front at rest.
            let front = rigid(place).turn * rigid(&self.rest_places[bone]).turn.inverse() * Vec3::NEG_Z;
            Quat::IDENTITY.rotate_towards(Quat::from_rotation_arc(front.normalize(), way).normalize(), bend.reach)
        });
        place.matrix3 = Mat3A::from_quat((look * bend.turn).normalize()) * place.matrix3 * bend.scale;
    }

    fn places(&self, stance: &Stance, animation: &Animation, tick: f64) -> Vec<Affine3A> {
        let bends = animation.bones.iter().filter_map(|it| Some((self.find(&it.bone)?, it.at(tick))));
        let bends: Vec<_> = bends.collect();
        let bend = |bone, place: &mut Affine3A| {
            bends.iter().filter(|it| it.0 == bone).for_each(|&(_, bend)| self.bend(bone, place, bend));
        };
        let Some(Limp { moved, weight, origin, bones, .. }) = &animation.limp else { return self.spread(stance, bend) };
        let (weight, share) = (weight.at(tick), (tick + 1.0 - *moved as f64).clamp(0.0, 1.0) as f32);
        let now = |[before, now]: [Place; 2]| before.lerp(now, share);
        let origin = affine(Place::default().lerp(now(*origin), weight));
        let held: Vec<_> = bones.iter().filter_map(|it| Some((self.find(&it.name)?, now(it.places)))).collect();
        self.spread(stance, |bone, place| {
            bend(bone, place);
            if self.bones[bone].parent.is_none() {
                *place = origin * *place;
            }
            if let Some(&(_, held)) = held.iter().find(|it| it.0 == bone) {
                put(place, if weight >= 1.0 { held } else { rigid(place).lerp(held, weight) });
            }
        })
    }
}

impl Pose {
    /// Whether each slot of a model is simply at its own offset, so that no pose is needed.
    pub fn is_needless(model: &Model, animation: Option<&Animation>) -> bool {
        animation.is_none()
            && model.animation.is_none()
            && model.parts.iter().all(|part| part.parent.is_none() && !matches!(part.content, Content::File(_)))
    }

    /// The pose at `time` seconds of game time, which may lie between the last two ticks.
    pub fn of(library: &Library, model: &Arc<Model>, animation: Option<&Animation>, time: f64) -> Self {
        Self::at_tick(library.rig(model), animation, time * f64::from(TICK_RATE))
    }

    /// The pose at a tick, which may have a fraction.
    pub fn at_tick(rig: Arc<Rig>, animation: Option<&Animation>, tick: f64) -> Self {
        let moved = (animation.is_some() || rig.idle.is_some()).then(|| {
            let stance = rig.stance(animation, tick);
            let places = animation.map_or_else(|| rig.spread(&stance, |_, _| {}), |it| rig.places(&stance, it, tick));
            (places, stance.morphs)
        });
        Self { rig, moved }
    }

    pub(super) fn places(&self) -> &[Affine3A] {
        self.moved.as_ref().map_or(&self.rig.rest_places, |moved| &moved.0)
    }

    /// The place of a slot.
    pub fn slot(&self, slot: usize) -> Affine3A {
        self.places()[slot]
    }

    /// The place of a node of the file in a slot.
    pub fn node(&self, slot: usize, node: usize) -> Affine3A {
        self.places()[self.rig.node(slot, node).unwrap_or(slot)]
    }

    /// The weights of that node's morph targets.
    pub fn morphs(&self, slot: usize, node: usize) -> &[f32] {
        let weights = self.moved.as_ref().map_or(&self.rig.rest.morphs, |moved| &moved.1);
        self.rig.node(slot, node).map_or(&[], |bone| &weights[self.rig.bones[bone].morphs.clone()])
    }

    /// The place of the slot or the node with a name, unless it is absurdly far away.
    pub fn bone(&self, name: &str) -> Option<Place> {
        Some(rigid(&self.places()[self.rig.find(name)?])).filter(Place::is_sound)
    }

    /// The weight of the morph target with a name.
    pub fn morph(&self, name: &str) -> Option<f32> {
        let weights = self.moved.as_ref().map_or(&self.rig.rest.morphs, |moved| &moved.1);
        Some(weights[*self.rig.morphs.get(name)?.first()?])
    }
}
