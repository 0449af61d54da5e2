//! Bodies in rapier, addressed by entity id. Nothing outside this folder names a rapier type but [`Pose`].
//!
//! rapier's results depend on the order of calls, and even on a body having been borrowed mutably. So a function here
//! that is told nothing new must touch nothing.

mod blast;
mod by_id;
mod cache;
mod carrying;
mod census;
mod character;
mod contacts;
mod cropped;
mod joints;
mod limbs;
mod load;
mod past;
mod pillars;
mod probe;
mod query;
mod shapes;
mod sight;
mod statics;
mod strain;
mod stride;
mod vicinity;
mod walk;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

pub use blast::Exposure;
pub(crate) use cache::Cache;
pub use character::Slide;
pub use contacts::PhysicsEvent;
pub(crate) use contacts::{Contacts, Pair, Party, Touch};
use glam::{Quat, Vec3};
pub(crate) use joints::End;
pub(crate) use past::{Past, Rewound};
pub use probe::{Cast, Probe};
pub use query::{Filter, Hit};
pub(crate) use query::{can_query, is_probe};
pub(crate) use rapier3d::math::Pose;
pub(crate) use rapier3d::prelude::SharedShape as Solid;
use rapier3d::prelude::{
    Collider, ColliderHandle, ImpulseJointHandle, PairFilterContext, PhysicsHooks, PhysicsWorld, RigidBody,
    RigidBodyHandle, RigidBodySet, SolverFlags,
};
use rustc_hash::FxHashSet;
pub(crate) use shapes::balance;
pub(crate) use statics::{Fixture, Tracer};
pub(crate) use strain::Strain;
pub use vicinity::Vicinity;
pub use walk::Walk;

use crate::{BodyDef, BodyKind, EntityId, JointId, Layers};

/// A kinematic body that goes further than this in a step jumps there, and flings nothing aside.
const LONGEST_GLIDE: f32 = 5.0;

#[derive(Clone, Copy)]
pub(crate) struct BodyState {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
}

#[derive(Clone, Copy)]
struct Handles {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    kind: BodyKind,
}

#[derive(Default)]
pub(crate) struct Physics {
    rapier: PhysicsWorld,
    handles: by_id::ById<Handles>,
    limbs: BTreeMap<EntityId, limbs::LimbHandles>,
    joints: BTreeMap<JointId, ImpulseJointHandle>,
    details: Details,
    /// For this step, each striding character's ground, if scripts know that they touch. rapier skips those pairs.
    footing: by_id::ById<EntityId>,
    surroundings: stride::Surroundings,
    /// The bodies that were added or placed since the last step.
    placed: FxHashSet<EntityId>,
    /// The cells of all terrain, and the like of other shapes.
    cells: u64,
    tally: load::Tally,
    /// Always empty: see `Walker::travel`.
    no_bodies: RigidBodySet,
    static_changes: statics::Changes,
    contacts: Mutex<Contacts>,
}

/// The definitions of those bodies that have layers or parts. A ragdoll keeps its body's.
type Details = by_id::ById<Arc<BodyDef>>;

fn layers_of(details: &Details, id: EntityId) -> Option<&Layers> {
    details.get(&id)?.layers.as_deref()
}

/// Whether two entities' layers let them meet.
#[inline]
fn meet(details: &Details, a: EntityId, b: EntityId) -> bool {
    details.is_empty() || Layers::meet(layers_of(details, a), layers_of(details, b))
}

fn owner(collider: &Collider) -> EntityId {
    EntityId(collider.user_data as u64)
}

/// Keeps apart the bodies of one family, and those whose layers do not meet.
struct Pairing<'a> {
    related: &'a (dyn Fn(EntityId, EntityId) -> bool + Sync),
    details: &'a Details,
    footing: &'a by_id::ById<EntityId>,
}

fn is_footing(footing: &by_id::ById<EntityId>, a: EntityId, b: EntityId) -> bool {
    footing.get(&a) == Some(&b) || footing.get(&b) == Some(&a)
}

impl PhysicsHooks for Pairing<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|side| owner(&pair.colliders[side]));
        (!is_footing(self.footing, a, b) && !(self.related)(a, b) && meet(self.details, a, b))
            .then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext) -> bool {
        meet(self.details, owner(&pair.colliders[pair.collider1]), owner(&pair.colliders[pair.collider2]))
    }
}

impl Handles {
    /// A character's body stays upright.
    fn pose(self, pose: Pose) -> Pose {
        Pose::from_parts(
            pose.translation,
            if self.kind == BodyKind::Character { Quat::IDENTITY } else { pose.rotation },
        )
    }
}

impl Physics {
    pub fn gravity(&self) -> Vec3 {
        self.rapier.gravity
    }

    pub fn set_gravity(&mut self, gravity: Vec3) {
        if std::mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.wake_up_all(true);
        }
    }

    /// Notes the layers and parts of an entity that is in physics, or with `None` forgets them.
    pub fn describe(&mut self, id: EntityId, def: Option<&Arc<BodyDef>>) {
        match def.filter(|def| def.layers.is_some() || !def.shape.parts().is_empty()) {
            Some(def) => self.details.insert(id, def.clone()),
            None => self.details.remove(&id),
        };
    }

    /// Adds a body that behaves as `kind`, whatever its definition says. Queries see it at once.
    pub fn insert(&mut self, id: EntityId, def: &BodyDef, kind: BodyKind, attached: bool, state: BodyState) {
        let (body, collider) = shapes::build(def, kind, attached, state);
        let (body, collider) = self.rapier.insert(body.user_data(id.0.into()), collider.user_data(id.0.into()));
        self.handles.insert(id, Handles { body, collider, kind });
        self.cells += load::cells_of(&self.rapier.colliders[collider]);
        self.static_changes.note(id, kind);
        self.announce(collider);
    }

    pub fn remove(&mut self, id: EntityId) {
        let Some(handles) = self.handles.remove(&id) else { return };
        self.placed.remove(&id);
        self.static_changes.note(id, handles.kind);
        self.cells -= load::cells_of(&self.rapier.colliders[handles.collider]);
        self.rapier.remove_body(handles.body);
        self.clear_if_empty();
    }

    fn is_empty(&self) -> bool {
        self.handles.is_empty() && self.limbs.is_empty()
    }

    fn clear_if_empty(&mut self) {
        if self.is_empty() {
            // No step runs and no cache is saved without bodies, so nothing of the old ones may linger.
            self.rapier = PhysicsWorld { gravity: self.gravity(), ..PhysicsWorld::new() };
        }
    }

    /// Puts a body somewhere without travel. Queries see it there at once.
    pub fn place(&mut self, id: EntityId, pose: Pose) {
        let handles = self.handles[&id];
        let pose = handles.pose(pose);
        if *self.rapier.bodies[handles.body].position() != pose {
            self.rapier.bodies[handles.body].set_position(pose, true);
            self.rapier.colliders[handles.collider].set_position(pose);
            self.static_changes.note(id, handles.kind);
            self.announce(handles.collider);
            self.wake_joined(handles.body);
        }
    }

    /// Has a kinematic body travel somewhere during the next step, pushing and carrying what it meets.
    pub fn glide(&mut self, id: EntityId, pose: Pose) {
        let body = self.handles[&id].body;
        let from = *self.rapier.bodies[body].position();
        if from.translation.distance(pose.translation) > LONGEST_GLIDE {
            self.place(id, pose);
        } else if from != pose {
            self.rapier.bodies[body].set_next_kinematic_position(pose);
            self.wake_joined(body);
        }
    }

    /// Hands a dynamic body what scripts made of it. A force lasts until [`release`](Self::release).
    #[inline]
    pub fn drive(&mut self, id: EntityId, state: BodyState, force: Option<Vec3>) {
        let handle = self.handles[&id].body;
        if *self.rapier.bodies[handle].position() != state.pose {
            self.place(id, state.pose);
        }
        let body = &self.rapier.bodies[handle];
        if force.is_some() || body.linvel() != state.velocity || body.angvel() != state.angular_velocity {
            let body = &mut self.rapier.bodies[handle];
            body.set_linvel(state.velocity, true);
            body.set_angvel(state.angular_velocity, true);
            body.add_force(force.unwrap_or_default(), true);
        }
    }

    pub fn release(&mut self, id: EntityId) {
        if let Some(handles) = self.handles.get(&id).filter(|handles| handles.kind == BodyKind::Dynamic) {
            self.rapier.bodies[handles.body].reset_forces(false);
        }
    }

    /// The change of velocity and of angular velocity from an impulse at `arm` from a body's origin.
    pub fn response(&self, id: EntityId, impulse: Vec3, arm: Vec3) -> (Vec3, Vec3) {
        let handles = self.handles[&id];
        let linear = impulse / self.rapier.colliders[handles.collider].mass();
        let body = &self.rapier.bodies[handles.body];
        if !body.is_dynamic() || arm == Vec3::ZERO {
            return (linear, Vec3::ZERO);
        }
        let arm = arm + body.translation() - body.center_of_mass();
        (linear, body.mass_properties().effective_world_inv_inertia * arm.cross(impulse))
    }

    pub fn step(&mut self, related: &(dyn Fn(EntityId, EntityId) -> bool + Sync)) {
        self.placed.clear();
        // A set costs as much to go over as the most that it ever held.
        self.placed.shrink_to(1024);
        if !self.is_empty() {
            let pairing = Pairing { related, details: &self.details, footing: &self.footing };
            self.rapier.step_with_events(&pairing, &contacts::Listener(&self.contacts));
        }
    }

    /// The dynamic bodies that are not asleep, other than limbs.
    pub fn awake(&self) -> impl Iterator<Item = EntityId> {
        let bodies = self.rapier.islands.active_bodies().filter_map(|handle| self.rapier.bodies.get(handle));
        let is_entity = |body: &&RigidBody| body.is_dynamic() && limbs::limb_index(body.user_data).is_none();
        bodies.filter(is_entity).map(|body| EntityId(body.user_data as u64))
    }

    /// `None` if the solver gave up on the body.
    #[inline]
    pub fn state(&self, id: EntityId) -> Option<BodyState> {
        self.state_of(self.handles[&id].body)
    }

    #[inline]
    fn state_of(&self, body: RigidBodyHandle) -> Option<BodyState> {
        let body = &self.rapier.bodies[body];
        let state = BodyState { pose: *body.position(), velocity: body.linvel(), angular_velocity: body.angvel() };
        body.is_enabled().then_some(state)
    }

    /// Whether a body is there, and will not move by itself.
    pub fn rests_at(&self, id: EntityId, pose: Pose) -> bool {
        let body = &self.rapier.bodies[self.handles[&id].body];
        (body.is_sleeping() || !body.is_dynamic()) && *body.position() == pose
    }

    /// Shows an entity's body where it now is, and counts it as placed.
    fn announce(&mut self, collider: ColliderHandle) {
        self.show(collider);
        self.placed.insert(owner(&self.rapier.colliders[collider]));
    }

    /// Tells the broad phase where a collider is, which it would otherwise learn only at the next step.
    fn show(&mut self, collider: ColliderHandle) {
        let PhysicsWorld { broad_phase, colliders, bodies, integration_parameters, .. } = &mut self.rapier;
        let bounds = colliders[collider].compute_broad_phase_aabb(integration_parameters, bodies);
        broad_phase.set_aabb(integration_parameters, collider, bounds);
    }
}
