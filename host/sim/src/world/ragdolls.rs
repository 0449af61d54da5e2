//! Entities that have gone limp. Such an entity has no body of its own, and its first limb carries it.

use glam::Vec3;

use super::columns::flag;
use super::step::Relief;
use crate::limits::{confine, usable};
use crate::{
    Content, Ease, EntityId, Filter, Limb, Limp, LimpBone, Model, ModelPart, Place, Ragdoll, RagdollState, Ramp,
    Refused, Slot, World, is_usable,
};

/// The share of an impulse that goes to the limb that it hits. The whole ragdoll takes the rest.
const LOCAL_SHARE: f32 = 0.5;
/// The most metres a second by which that limb outruns the others, which its joints can still hold.
const MOST_LEAD: f32 = 12.0;
/// The most radians a second that an impulse adds.
const MOST_SPIN: f32 = 20.0;
/// How far under an entity that gets up the ground is looked for.
const GROUND_REACH: f32 = 1.0;

/// Whether two models have the same solids in the same places, whatever their colours, lights and sounds.
fn is_same_build(old: &Model, new: &Model) -> bool {
    fn solids(model: &Model) -> impl Iterator<Item = impl PartialEq> {
        let is_solid =
            |part: &&ModelPart| matches!(part.content, Content::Shape(_) | Content::File(_) | Content::Empty);
        model
            .parts
            .iter()
            .filter(is_solid)
            .map(|it| (&it.name, &it.parent, &it.content, [it.offset, it.rotation, it.scale]))
    }
    solids(old).eq(solids(new))
}

impl World {
    /// Where an entity is, and which way it is turned.
    pub fn place(&self, slot: Slot) -> Place {
        self.pose(slot).into()
    }

    /// What an entity's ragdoll is doing, if it is one.
    pub fn ragdoll(&self, slot: Slot) -> Option<RagdollState> {
        self.has(slot, flag::LIMP).then(|| self.animations.ragdolls[&self.id(slot)].state)
    }

    /// Has an entity go limp. It leaves its parent, its clips stop, and these limbs replace its body. They start with its
    /// velocity.
    pub fn start_ragdoll(&mut self, slot: Slot, mut limbs: Vec<Limb>) -> Result<(), Refused> {
        let (tick, place) = (self.tick, self.place(slot));
        limbs.iter_mut().for_each(|limb| limb.velocity = self.velocity(slot));
        let ragdoll = Ragdoll {
            origin: limbs.first().map_or(place, |first| first.place.inverse() * place),
            stature: place.position.y - limbs.iter().map(Limb::bottom).fold(f32::MAX, f32::min),
            carried: limbs.first().map_or(place.position, Limb::middle),
            state: RagdollState::Falling,
            limbs,
        };
        ragdoll.check().map_err(Refused::Part)?;
        self.attach(slot, None)?;
        let bones = ragdoll.limbs.iter().map(|limb| LimpBone { name: limb.bone.clone(), places: Default::default() });
        let (bones, origin) = (bones.collect(), Default::default());
        self.animate(slot, |animation| {
            animation.layers.iter_mut().flat_map(|layer| &mut layer.plays).for_each(|play| play.halt(tick));
            animation.limp = Some(Limp { since: tick, moved: tick, weight: Ramp::fixed(1.0), origin, bones });
        });
        self.motion[slot].position = ragdoll.carried;
        self.turn[slot].angular_velocity = Vec3::ZERO;
        self.animations.ragdolls.insert(self.id(slot), ragdoll);
        self.flags[slot] |= flag::LIMP;
        self.show_limbs(slot, true);
        self.rebuild_body(slot);
        self.land(slot);
        Ok(())
    }

    /// Takes a ragdoll's bodies out of physics and keeps its pose, or puts them back.
    pub fn freeze_ragdoll(&mut self, slot: Slot, is_frozen: bool) {
        if self.ragdoll(slot).is_none_or(|state| (state == RagdollState::Frozen) == is_frozen) {
            return;
        }
        let Some(ragdoll) = self.animations.ragdolls.get_mut(&self.identity[slot].id) else { return };
        ragdoll.state = if is_frozen { RagdollState::Frozen } else { RagdollState::Falling };
        ragdoll.limbs.iter_mut().for_each(|limb| (limb.velocity, limb.angular_velocity) = (Vec3::ZERO, Vec3::ZERO));
        self.motion[slot].velocity = Vec3::ZERO;
        self.rebuild_body(slot);
    }

    /// Ends a ragdoll. The entity stands on the ground where it lay, and its pose returns to the clips over `ticks`.
    pub fn end_ragdoll(&mut self, slot: Slot, ticks: u32) {
        let Some(ragdoll) = self.drop_ragdoll(slot) else { return };
        let (tick, lying) = (self.tick, self.place(slot));
        let stature = self.body(slot).map_or(ragdoll.stature, |body| body.shape.extent().y / 2.0);
        let ignore = self.children(slot).map(|(id, _)| id).chain(self.physics.limbed()).collect();
        let filter = Filter { ignore, ..Filter::default() };
        let ground = self.raycast(lying.position, Vec3::NEG_Y, stature.abs() + GROUND_REACH, &filter);
        if let Some(ground) = ground.filter(|_| !self.has(slot, flag::CHILD)) {
            self.motion[slot].position = confine(ground.point + Vec3::Y * stature);
        }
        let shift = self.place(slot).inverse() * lying;
        self.animate(slot, |animation| {
            animation.layers.clear();
            let Some(limp) = &mut animation.limp else { return };
            limp.weight = limp.weight.toward(0.0, tick, ticks, Ease::Smooth);
            let pairs = limp.bones.iter_mut().map(|bone| &mut bone.places).chain([&mut limp.origin]);
            pairs.for_each(|pair| *pair = [shift * pair[1]; 2]);
        });
        self.rebuild_body(slot);
        self.land(slot);
    }

    /// Ends an entity's ragdoll if its new model is built in another way.
    pub(super) fn fit_ragdoll(&mut self, slot: Slot, new: Option<&Model>) {
        if self.has(slot, flag::LIMP) && !self.model(slot).zip(new).is_some_and(|(old, new)| is_same_build(old, new)) {
            self.end_ragdoll(slot, 0);
        }
    }

    pub(super) fn drop_ragdoll(&mut self, slot: Slot) -> Option<Ragdoll> {
        self.flags[slot] &= !flag::LIMP;
        self.physics.remove_limbs(self.id(slot));
        self.animations.ragdolls.remove(&self.identity[slot].id)
    }

    /// Whether an entity is a ragdoll that would be in physics, given its ground.
    pub(super) fn wants_limbs(&self, slot: Slot) -> bool {
        self.ragdoll(slot).is_some_and(|state| state != RagdollState::Frozen)
            && !self.has(slot, flag::ABSENT | flag::OFFLINE | flag::CHILD | flag::HALTED)
    }

    pub(super) fn has_limbs(&self, slot: Slot) -> bool {
        self.wants_limbs(slot) && !self.has(slot, flag::WAITING)
    }

    /// Makes physics agree with whether an entity has limbs. New ones start in the pose that the entity shows.
    pub(super) fn rebuild_limbs(&mut self, slot: Slot) {
        let (id, place) = (self.id(slot), self.place(slot));
        if !self.has_limbs(slot) {
            return self.physics.remove_limbs(id);
        }
        let animation = self.animation(slot).cloned();
        let Some(ragdoll) = self.animations.ragdolls.get_mut(&id) else { return };
        if !self.physics.has_limbs(id) || ragdoll.carried != place.position {
            let bones = animation.iter().flat_map(|animation| &animation.limp).flat_map(|limp| &limp.bones);
            ragdoll.limbs.iter_mut().zip(bones).for_each(|(limb, bone)| limb.place = place * bone.places[1]);
            (ragdoll.carried, ragdoll.state) = (place.position, RagdollState::Falling);
            self.physics.remove_limbs(id);
            self.physics.insert_limbs(id, &ragdoll.limbs);
        }
    }

    /// Pushes a ragdoll that is in physics. At a `point`, the nearest limb takes more than the others.
    pub(super) fn push_limbs(&mut self, slot: Slot, impulse: Vec3, point: Option<Vec3>) -> Result<(), Refused> {
        let point = point.map(|point| usable("point", point)).transpose()?;
        let (id, is_solid) = (self.id(slot), self.has_limbs(slot));
        let Some(ragdoll) = self.animations.ragdolls.get_mut(&id).filter(|_| is_solid) else { return Ok(()) };
        let (mass, mut shared) = (ragdoll.limbs.iter().map(|limb| limb.mass).sum::<f32>(), impulse);
        let distance = |limb: &Limb| point.map_or(0.0, |point| limb.middle().distance_squared(point));
        let nearest = ragdoll.limbs.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some((limb, point)) = nearest.zip(point) {
            let lead = (impulse * LOCAL_SHARE / limb.mass).clamp_length_max(MOST_LEAD);
            // The box counts as a ball of its size.
            let spin = (point - limb.middle()).cross(lead) * 12.0 / limb.size.length_squared();
            limb.velocity = confine(limb.velocity + lead);
            limb.angular_velocity = confine(limb.angular_velocity + spin.clamp_length_max(MOST_SPIN));
            shared -= lead * limb.mass;
        }
        for (index, limb) in ragdoll.limbs.iter_mut().enumerate() {
            limb.velocity = confine(limb.velocity + shared / mass);
            self.physics.drive_limb(id, index, limb.velocity, limb.angular_velocity);
        }
        ragdoll.state = RagdollState::Falling;
        Ok(())
    }

    /// Moves the limbs of the ragdolls that scripts have moved.
    pub(super) fn drive_ragdolls(&mut self) {
        let is_moved = |id: &EntityId| self.animations.ragdolls[id].carried != self.position(self.slots.of(*id));
        for id in self.physics.limbed().filter(is_moved).collect::<Vec<_>>() {
            self.rebuild_limbs(self.slots.of(id));
        }
    }

    /// Halts some entities until the limbs' work is within the budget, and returns what is left of that.
    pub(super) fn lighten_ragdolls(&mut self, relief: &dyn Relief) -> u64 {
        let budget = u64::try_from(relief.physics_budget().as_nanos()).unwrap_or(u64::MAX);
        loop {
            let (cost, shares) = self.physics.limb_load(budget);
            if cost <= budget || !self.halt(relief, shares) {
                // Limbs never leave other bodies less than half.
                return budget - cost.min(budget / 2);
            }
        }
    }

    /// Takes what physics made of the limbs, and moves their entities.
    pub(super) fn read_ragdolls(&mut self) {
        for id in self.physics.limbed().collect::<Vec<_>>() {
            let slot = self.slots.of(id);
            let Some(ragdoll) = self.animations.ragdolls.get_mut(&id) else { continue };
            let is_asleep = self.physics.are_limbs_asleep(id);
            if is_asleep && ragdoll.state == RagdollState::Resting {
                continue;
            }
            let states = self.physics.limb_states(id).map(|state| state.filter(|it| Place::from(it.pose).is_sound()));
            let states = states.collect::<Option<Vec<_>>>();
            // One that has left the world, or that the solver gave up on, stays in its last good pose.
            let Some(states) = states.filter(|states| states.iter().all(|state| is_usable(state.velocity))) else {
                self.freeze_ragdoll(slot, true);
                continue;
            };
            for (limb, state) in ragdoll.limbs.iter_mut().zip(states) {
                (limb.place, limb.velocity) = (state.pose.into(), state.velocity);
                limb.angular_velocity = confine(state.angular_velocity);
            }
            ragdoll.state = if is_asleep { RagdollState::Resting } else { RagdollState::Falling };
            ragdoll.carried = ragdoll.limbs[0].middle();
            (self.motion[slot].position, self.motion[slot].velocity) = (ragdoll.carried, ragdoll.limbs[0].velocity);
            self.activate(slot);
            self.settle(slot);
            self.show_limbs(slot, false);
            self.carry_descendants(slot, Self::arrive);
        }
    }

    /// Gives an entity the pose of its limbs.
    fn show_limbs(&mut self, slot: Slot, is_first: bool) {
        let (tick, frame, ragdoll) = (self.tick, self.place(slot).inverse(), &self.animations.ragdolls[&self.id(slot)]);
        let places = ragdoll.limbs.iter().map(|limb| limb.place);
        let places: Vec<_> = [ragdoll.limbs[0].place * ragdoll.origin].into_iter().chain(places).collect();
        self.animate(slot, |animation| {
            let Some(limp) = &mut animation.limp else { return };
            limp.moved = tick;
            let pairs = [&mut limp.origin].into_iter().chain(limp.bones.iter_mut().map(|bone| &mut bone.places));
            for (pair, place) in pairs.zip(places) {
                let now = frame * place;
                *pair = [if is_first { now } else { pair[1] }, now];
            }
        });
    }
}
