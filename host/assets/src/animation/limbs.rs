//! Fitting a ragdoll to a rig: a box around what each large bone carries, and joints that bend as the clips bend them.

use glam::{Affine3A, BVec3, Quat, Vec3};
use tidelock_sim::{Limb, LimbJoint, MOST_LIMBS, Place};

use super::pose::{Pose, rigid};
use super::rig::{Kind, Rig};

/// The least share of the model's volume for which a joint, and a named solid, is a limb of its own.
const LEAST_SHARES: [f32; 2] = [0.002, 0.02];
/// The thinnest side of a limb, as a share of the model's height, width or length.
const THINNEST: f32 = 0.03;
/// No limb weighs less than this share of the heaviest, or its joints would stretch.
const LIGHTEST: f32 = 0.12;
/// Radians that a joint bends beyond what the clips do with it, and each way if no clip moves it.
const SLACK: f32 = 0.35;
const FREE_BEND: f32 = 0.6;
const MOST_BEND: f32 = 2.4;
/// How many clips are looked at, and at how many moments each.
const CLIPS_SEEN: usize = 16;
const MOMENTS: usize = 6;

/// The least and the greatest corner of a box.
type Bounds = [Vec3; 2];

fn grown(bounds: Option<Bounds>, [low, high]: Bounds, frame: Affine3A) -> Option<Bounds> {
    let corner = |index: u8| Vec3::select(BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0), high, low);
    let corners = (0..8).map(|index| frame.transform_point3(corner(index))).filter(|corner| corner.is_finite());
    corners.fold(bounds, |bounds, at| Some(bounds.map_or([at, at], |[low, high]| [low.min(at), high.max(at)])))
}

fn volume(bounds: Option<Bounds>) -> f32 {
    bounds.map_or(0.0, |[low, high]| (high - low).max(Vec3::splat(0.001)).element_product())
}

/// The angles of a turn about each axis, as a joint's limits measure them.
fn angles(turn: Quat) -> Vec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let angle = |part: f32| glam::Vec2::new(turn.w, part).to_angle() * 2.0;
    Vec3::new(angle(turn.x), angle(turn.y), angle(turn.z))
}

impl Rig {
    fn habits(&self) -> &[Vec<Quat>] {
        self.habits.get_or_init(|| {
            let mut clips: Vec<_> = self.clips.iter().collect();
            clips.sort_by_key(|(name, _)| *name);
            let moments =
                clips.into_iter().take(CLIPS_SEEN).flat_map(|(_, clip)| (0..=MOMENTS).map(move |at| (clip, at)));
            let turns = moments.map(|(clip, at)| {
                let mut stance = self.rest.clone();
                clip.apply(self, at as f32 / MOMENTS as f32, false, &mut stance);
                self.spread(&stance, |_, _| {}).iter().map(|place| rigid(place).turn).collect()
            });
            // A huge rig would keep too much.
            turns.take((1 << 16) / self.bones.len().max(1)).collect()
        })
    }

    /// For each bone, itself or the nearest above it that `is_limb`.
    fn carriers(&self, is_limb: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut carriers = vec![None; self.bones.len()];
        for &bone in &self.order {
            carriers[bone] =
                if is_limb(bone) { Some(bone) } else { self.bones[bone].parent.and_then(|up| carriers[up]) };
        }
        carriers
    }
}

impl Pose {
    /// For each bone, the box in its own unstretched frame around what it carries of the bones that are `counted`.
    fn boxes(&self, carriers: &[Option<usize>], counted: impl Fn(usize) -> bool) -> Vec<Option<Bounds>> {
        let (mut boxes, places) = (vec![None; carriers.len()], self.places());
        for (bone, carrier) in carriers.iter().enumerate().filter(|(bone, _)| counted(*bone)) {
            if let Some((carrier, bulk)) = carrier.zip(self.rig.bones[bone].bulk) {
                let Place { position, turn } = rigid(&places[carrier]).inverse();
                let frame = Affine3A::from_rotation_translation(turn, position) * places[bone];
                boxes[carrier] = grown(boxes[carrier], bulk, frame);
            }
        }
        boxes
    }

    /// The bones that are large enough to be limbs.
    fn choose_limbs(&self) -> Vec<usize> {
        let bones = &self.rig.bones;
        let carriers = self.rig.carriers(|bone| bones[bone].kind != Kind::Fitting || bones[bone].parent.is_none());
        let volumes: Vec<_> = self.boxes(&carriers, |_| true).into_iter().map(volume).collect();
        let (total, most) = (volumes.iter().sum::<f32>(), volumes.iter().copied().fold(0.0, f32::max));
        let is_large = |&bone: &usize| match bones[bone].kind {
            Kind::Fitting => volumes[bone] == most,
            kind => volumes[bone] >= total * LEAST_SHARES[usize::from(kind == Kind::Solid)],
        };
        let mut chosen: Vec<_> = (0..bones.len()).filter(|&bone| volumes[bone] > 0.0).filter(is_large).collect();
        chosen.sort_by(|&a, &b| volumes[b].total_cmp(&volumes[a]));
        chosen.truncate(MOST_LIMBS);
        chosen
    }

    /// The limbs of a ragdoll of `mass` kilograms in this pose, for an entity at `entity`. They are these `bones`, or with
    /// none named the large ones. There are none if the model has no solid.
    pub fn limbs(&self, entity: Place, mass: f32, bones: &[String]) -> Vec<Limb> {
        let (rig, places) = (&*self.rig, self.places());
        let mut chosen: Vec<_> = bones.iter().filter_map(|name| rig.find(name)).collect();
        if chosen.is_empty() {
            chosen = self.choose_limbs();
        }
        chosen.sort_unstable();
        chosen.dedup();
        let carriers = rig.carriers(|bone| chosen.binary_search(&bone).is_ok());
        // A rifle in a hand does not make the hand a metre long.
        let solids = rig.carriers(|bone| bones.is_empty() && rig.bones[bone].kind == Kind::Solid);
        let is_gear =
            |bone: usize| solids[bone].is_some_and(|it| carriers[it] == carriers[bone] && carriers[it] != Some(it));
        let boxes = self.boxes(&carriers, |bone| !is_gear(bone));
        let above = |bone: usize| rig.bones[bone].parent.and_then(|parent| carriers[parent]);
        let rank = |bone: usize| if above(bone).is_none() { volume(boxes[bone]) } else { -1.0 };
        let first = (0..chosen.len()).max_by(|&a, &b| rank(chosen[a]).total_cmp(&rank(chosen[b])));
        let Some(first) = first else { return Vec::new() };
        chosen.swap(0, first);

        let solids = rig.bones.iter().zip(places).filter_map(|(bone, place)| Some((bone.bulk?, *place)));
        let whole = solids.fold(None, |whole, (bulk, place)| grown(whole, bulk, place));
        let thinnest = (whole.map_or(1.0, |[low, high]| (high - low).max_element()) * THINNEST).clamp(0.01, 1.0);
        let fit = |&bone: &usize| {
            let [low, high] = boxes[bone].unwrap_or_default();
            Limb {
                bone: rig.bones[bone].name.clone(),
                center: low.midpoint(high),
                size: (high - low).max(Vec3::splat(thinnest)),
                mass: 0.0,
                joint: None,
                place: entity * rigid(&places[bone]),
                velocity: Vec3::ZERO,
                angular_velocity: Vec3::ZERO,
            }
        };
        let mut limbs: Vec<_> = chosen.iter().map(fit).collect();
        let heaviest = limbs.iter().map(|limb| limb.size.element_product()).fold(0.0, f32::max);
        let heft = |limb: &Limb| limb.size.element_product().max(heaviest * LIGHTEST);
        let total: f32 = limbs.iter().map(heft).sum();
        limbs.iter_mut().for_each(|limb| limb.mass = mass * heft(limb) / total);
        for index in 1..limbs.len() {
            let parent = above(chosen[index]).and_then(|up| chosen.iter().position(|&bone| bone == up)).unwrap_or(0);
            let joint = self.joint([chosen[parent], chosen[index]], [&limbs[parent], &limbs[index]]);
            limbs[index].joint = Some((parent as u32, joint));
        }
        limbs
    }

    fn joint(&self, [upper, lower]: [usize; 2], [parent, limb]: [&Limb; 2]) -> LimbJoint {
        let (rig, [from, to]) = (&self.rig, [upper, lower].map(|bone| rigid(&self.places()[bone])));
        let between = from.inverse() * to;
        let nearest =
            |limb: &Limb, point: Vec3| point.clamp(limb.center - limb.size / 2.0, limb.center + limb.size / 2.0);
        let anchor = if rig.bones[lower].kind == Kind::Joint {
            Vec3::ZERO
        } else {
            // A solid bends where it meets its parent.
            let (inward, middle) = (between.inverse(), between.position + between.turn * limb.center);
            nearest(limb, inward.position + inward.turn * nearest(parent, middle))
        };
        let rest = (rigid(&rig.rest_places[upper]).turn.inverse() * rigid(&rig.rest_places[lower]).turn).normalize();
        let seen = rig.habits().iter().map(|turns| angles(rest.inverse() * turns[upper].inverse() * turns[lower]));
        let [least, most] = seen.fold([Vec3::ZERO; 2], |[least, most], seen| [least.min(seen), most.max(seen)]);
        let slack = if (most - least).max_element() < 0.3 { FREE_BEND } else { SLACK };
        let now = angles(rest.inverse() * between.turn);
        let limits = [
            (least - slack).max(Vec3::splat(-MOST_BEND)).min(now),
            (most + slack).min(Vec3::splat(MOST_BEND)).max(now),
        ];
        let on_parent = Place { position: between.position + between.turn * anchor, turn: rest };
        LimbJoint { frames: [on_parent, Place { position: anchor, turn: Quat::IDENTITY }], limits }
    }
}
