//! Scripts' joints, which last as long as both of their entities.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};

use super::columns::flag;
use crate::limits::{SMALLEST, usable};
use crate::physics::{End, Pose};
use crate::{BodyKind, EntityId, Joint, JointId, JointKind, PhysicsEvent, Place, Refused, Slot, Tuning, World};

#[derive(Default)]
pub(super) struct Joints {
    pub last_id: u64,
    pub by_id: BTreeMap<JointId, Joint>,
    by_entity: BTreeSet<(EntityId, JointId)>,
    breakable: BTreeSet<JointId>,
}

impl Joints {
    pub fn insert(&mut self, id: JointId, joint: Joint) {
        self.by_entity.extend(joint.ends().map(|end| (end, id)));
        self.by_id.insert(id, joint);
        _ = if joint.tuning.break_force.is_some() { self.breakable.insert(id) } else { self.breakable.remove(&id) };
    }

    fn of(&self, entity: EntityId) -> impl Iterator<Item = JointId> {
        self.by_entity.range((entity, JointId(0))..=(entity, JointId(u64::MAX))).map(|&(_, id)| id)
    }
}

/// Where a new joint lies in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchors {
    /// On the entity; by default its position.
    pub own: Option<Vec3>,
    /// On the other; by default the same point, but for a rope or a spring the other's position.
    pub other: Option<Vec3>,
    /// Of any length; up by default.
    pub axis: Option<Vec3>,
}

impl World {
    /// Joins an entity to another, or to the world, as they now lie. A rope's or spring's length is by default as now.
    pub fn add_joint(
        &mut self,
        kind: JointKind,
        (slot, other): (Slot, Option<Slot>),
        anchors: Anchors,
        mut tuning: Tuning,
    ) -> Result<JointId, Refused> {
        let refuse = |why: &str| Err(Refused::Part(why.into()));
        for end in [slot].into_iter().chain(other) {
            if self.body(end).is_none() || self.has(end, flag::ABSENT | flag::LIMP) {
                return refuse("each end of a joint needs a body, and cannot be a ragdoll");
            }
            if self.joints(end).count() >= Joint::MOST_OF_ONE || self.joints.by_id.len() >= Joint::MOST {
                return refuse("there can be 10,000 joints, and 256 on one entity\nhelp: destroy some first");
            }
        }
        let Some(axis) = anchors.axis.unwrap_or(Vec3::Y).try_normalize() else { return refuse("`axis` is zero") };
        let is_long = matches!(kind, JointKind::Rope | JointKind::Spring);
        let own = usable("anchor", anchors.own.unwrap_or(self.position(slot)))?;
        let far = anchors.other.or(other.filter(|_| is_long).map(|other| self.position(other))).unwrap_or(own);
        usable("other_anchor", far)?;
        tuning.length = tuning.length.or(is_long.then(|| own.distance(far).max(SMALLEST)));
        let turn = Quat::from_rotation_arc(Vec3::X, axis);
        let frames = [(Some(slot), own), (other, far)].map(|(end, position)| {
            let frame = self.end_place(end).inverse() * Place { position, turn };
            Place { turn: frame.turn.normalize(), ..frame }
        });
        let joint = Joint { kind, entity: self.id(slot), other: other.map(|other| self.id(other)), frames, tuning };
        joint.check().map_err(Refused::Part)?;
        self.joints.last_id += 1;
        let id = JointId(self.joints.last_id);
        self.joints.insert(id, joint);
        self.fasten(id);
        Ok(id)
    }

    /// A joint, unless it is gone.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.joints.by_id.get(&id)
    }

    /// An entity's joints, oldest first.
    pub fn joints(&self, slot: Slot) -> impl Iterator<Item = JointId> {
        self.joints.of(self.id(slot))
    }

    /// Changes a joint, if it is there.
    pub fn tune_joint(&mut self, id: JointId, tuning: Tuning) -> Result<(), Refused> {
        if let Some(joint) =
            self.joint(id).filter(|joint| joint.tuning != tuning).map(|joint| Joint { tuning, ..*joint })
        {
            joint.check().map_err(Refused::Part)?;
            self.joints.insert(id, joint);
            self.physics.retune(id, &joint);
        }
        Ok(())
    }

    /// Ends a joint, and returns what it was.
    pub fn remove_joint(&mut self, id: JointId) -> Option<Joint> {
        let joint = self.joints.by_id.remove(&id)?;
        joint.ends().for_each(|end| _ = self.joints.by_entity.remove(&(end, id)));
        self.joints.breakable.remove(&id);
        self.physics.remove_joint(id);
        Some(joint)
    }

    /// A hinge's angle, a ball's swing or a slider's travel, from where it was made; or else the gap between its anchors.
    pub fn joint_position(&self, id: JointId) -> Option<f32> {
        let joint = self.joint(id)?;
        let [own, other] =
            [Some(joint.entity), joint.other].map(|end| self.end_place(end.map(|end| self.slots.of(end))));
        let Place { position, turn } = (other * joint.frames[1]).inverse() * (own * joint.frames[0]);
        Some(match joint.kind {
            JointKind::Hinge => 2.0 * (turn.x * turn.w.signum()).atan2(turn.w.abs()),
            JointKind::Ball => (turn * Vec3::X).angle_between(Vec3::X),
            JointKind::Slider => position.x,
            _ => position.length(),
        })
    }

    /// Where physics has an end's body, or would.
    fn end_place(&self, end: Option<Slot>) -> Place {
        let Some(slot) = end else { return Place::default() };
        let is_upright = self.body(slot).is_some_and(|body| body.kind == BodyKind::Character);
        Place {
            position: self.position(slot),
            turn: if is_upright { Quat::IDENTITY } else { self.turn[slot].orientation },
        }
    }

    /// Puts a joint in physics. An end that is out of it for now holds still; with no body at all, the joint is slack.
    fn fasten(&mut self, id: JointId) {
        let joint = self.joints.by_id[&id];
        let end = |end: Option<EntityId>| match end.map(|end| self.slots.of(end)) {
            None => Some(End::Pin(Pose::IDENTITY)),
            Some(slot) if self.has(slot, flag::BODY) => Some(End::Body(self.id(slot))),
            Some(slot) if self.body(slot).is_none() || self.has(slot, flag::LIMP) => None,
            slot => Some(End::Pin(self.end_place(slot).into())),
        };
        if let Some((own, other)) = end(Some(joint.entity)).zip(end(joint.other)) {
            self.physics.insert_joint(id, &joint, [own, other]);
        }
    }

    /// Takes an entity's joints out of physics, and returns them.
    pub(super) fn loosen_joints(&mut self, slot: Slot) -> Vec<JointId> {
        let joints: Vec<_> = self.joints(slot).collect();
        joints.iter().for_each(|&id| self.physics.remove_joint(id));
        joints
    }

    /// Puts them back, or ends them with their entity.
    pub(super) fn refasten_joints(&mut self, slot: Slot, joints: Vec<JointId>) {
        for id in joints {
            if self.has(slot, flag::DESTROYED) {
                self.remove_joint(id);
            } else {
                self.fasten(id);
            }
        }
    }

    /// Ends the joints that the last step pulled too hard.
    pub(super) fn snap_joints(&mut self) {
        let is_over = |id: &JointId| Some(self.physics.tension(*id)) > self.joints.by_id[id].tuning.break_force;
        for joint in self.joints.breakable.iter().copied().filter(is_over).collect::<Vec<_>>() {
            if let Some(Joint { entity, other, .. }) = self.remove_joint(joint) {
                self.physics.contacts().events.push(PhysicsEvent::JointBreak { joint, entity, other });
            }
        }
    }
}
