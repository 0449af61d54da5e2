//! What wheels and buoyancy ask of rapier.

use glam::{Mat3, Vec3};
use rapier3d::prelude::{Collider, Group, InteractionGroups, Ray};

use super::limbs::is_limb;
use super::{Physics, meet, owner};
use crate::gear::{Footing, Rigid};
use crate::limits::FORCE_LIMIT;
use crate::{BodyDef, BodyKind, DT, EntityId};

/// A wheel passes through a loose body with less than this share of its vehicle's mass, which it would only fling away.
const LEAST_FOOTING: f32 = 0.1;
/// The cosine of the steepest surface that a wheel stands on, from its own way up.
const STEEPEST: f32 = 0.35;

/// To the solver a character is immovable, and would stop a car dead. So such a pair touches without any force.
pub(super) fn solver_groups(def: &BodyDef, kind: BodyKind) -> InteractionGroups {
    match kind {
        BodyKind::Character => InteractionGroups::all().with_memberships(Group::GROUP_1),
        _ if def.gear.is_some() => InteractionGroups::all().with_filter(!Group::GROUP_1),
        _ => InteractionGroups::all(),
    }
}

impl Physics {
    pub fn is_asleep(&self, id: EntityId) -> bool {
        self.rapier.bodies[self.handles[&id].body].is_sleeping()
    }

    pub fn rigid(&self, id: EntityId) -> Rigid {
        let body = &self.rapier.bodies[self.handles[&id].body];
        let [x, y, z] = Vec3::AXES.map(|axis| body.mass_properties().effective_world_inv_inertia * axis);
        Rigid {
            pose: *body.position(),
            mass: body.mass(),
            center: body.center_of_mass(),
            agility: Mat3::from_cols(x, y, z),
            gravity: self.gravity() * body.gravity_scale(),
            velocity: body.linvel(),
            spin: body.angvel(),
            impulse: Vec3::ZERO,
            moment: Vec3::ZERO,
        }
    }

    /// The centre and the size of the box around a body, on its own axes.
    pub fn hull(&self, id: EntityId) -> (Vec3, Vec3) {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &collider in self.rapier.bodies[self.handles[&id].body].colliders() {
            let collider = &self.rapier.colliders[collider];
            let bounds = collider.shape().compute_aabb(&collider.position_wrt_parent().copied().unwrap_or_default());
            (low, high) = (low.min(bounds.mins), high.max(bounds.maxs));
        }
        (low.midpoint(high), high - low)
    }

    /// What a wheel of the body `id` stands on: never a character, a ragdoll or one of its own family.
    pub fn footing(
        &self,
        id: EntityId,
        (origin, direction, length): (Vec3, Vec3, f32),
        is_kin: &dyn Fn(EntityId) -> bool,
    ) -> Option<Footing> {
        let body_of = |collider: &Collider| collider.parent().map(|body| &self.rapier.bodies[body]);
        let own = &self.rapier.bodies[self.handles[&id].body];
        let groups = self.rapier.colliders[*own.colliders().first()?].collision_groups();
        let admits = |_, collider: &Collider| {
            let other = owner(collider);
            !(other == id || collider.is_sensor() || is_limb(collider) || is_kin(other))
                && meet(&self.details, id, other)
                && groups.test(collider.collision_groups())
                && self.handles.get(&other).is_some_and(|handles| handles.kind != BodyKind::Character)
                && body_of(collider).is_some_and(|it| !it.is_dynamic() || it.mass() >= own.mass() * LEAST_FOOTING)
        };
        let ray = Ray::new(origin, direction);
        let (collider, hit) = self.queries(&admits).cast_ray_and_get_normal(&ray, length, true)?;
        let (collider, point) = (&self.rapier.colliders[collider], ray.point_at(hit.time_of_impact));
        Some(Footing {
            entity: owner(collider),
            point,
            normal: hit.normal.try_normalize().filter(|normal| -normal.dot(direction) > STEEPEST)?,
            distance: hit.time_of_impact,
            velocity: body_of(collider)?.velocity_at_point(point),
            impulse: Vec3::ZERO,
        })
    }

    /// Has a loose body feel the wheel that stands on it.
    pub fn tread(&mut self, footing: &Footing) {
        let handles = self.handles[&footing.entity];
        if handles.kind == BodyKind::Dynamic && is_bearable(footing.impulse) {
            self.rapier.bodies[handles.body].apply_impulse_at_point(-footing.impulse, footing.point, true);
        }
    }

    /// Spreads the impulses that were tried on a copy over the next step. Unless it `is_restless`, the body may fall
    /// asleep under them. They last until [`set_down`](Self::set_down).
    pub fn carry(&mut self, id: EntityId, tried: &Rigid, is_restless: bool) {
        let body = &mut self.rapier.bodies[self.handles[&id].body];
        if is_restless {
            body.wake_up(true);
        }
        if is_bearable(tried.impulse) && is_bearable(tried.moment) {
            body.add_force(tried.impulse / DT, false);
            body.add_torque(tried.moment / DT, false);
        }
    }

    pub fn set_down(&mut self, id: EntityId) {
        if let Some(handles) = self.handles.get(&id) {
            let body = &mut self.rapier.bodies[handles.body];
            body.reset_forces(false);
            body.reset_torques(false);
        }
    }
}

fn is_bearable(impulse: Vec3) -> bool {
    impulse.abs().cmple(Vec3::splat(FORCE_LIMIT)).all()
}
