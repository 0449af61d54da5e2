//! Scripts' joints, which last as long as both of their entities.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};

use super::columns::flag;
use crate::limits::{SMALLEST, usable};
use crate::physics::{End, Pose};
use crate::{BodyKind, EntityId, PhysicsEvent, Place, Refused, Slot, Tie, TieId, TieKind, Tuning, World};

#[derive(Default)]
pub(super) struct Ties {
    pub last_id: u64,
    pub by_id: BTreeMap<TieId, Tie>,
    by_entity: BTreeSet<(EntityId, TieId)>,
    breakable: BTreeSet<TieId>,
}

impl Ties {
    pub fn insert(&mut self, id: TieId, tie: Tie) {
        self.by_entity.extend(tie.ends().map(|end| (end, id)));
        self.by_id.insert(id, tie);
        _ = if tie.tuning.break_force.is_some() { self.breakable.insert(id) } else { self.breakable.remove(&id) };
    }

    fn of(&self, entity: EntityId) -> impl Iterator<Item = TieId> {
        self.by_entity.range((entity, TieId(0))..=(entity, TieId(u64::MAX))).map(|&(_, id)| id)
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
    pub fn add_tie(
        &mut self,
        kind: TieKind,
        (slot, other): (Slot, Option<Slot>),
        anchors: Anchors,
        mut tuning: Tuning,
    ) -> Result<TieId, Refused> {
        let refuse = |why: &str| Err(Refused::Part(why.into()));
        for end in [slot].into_iter().chain(other) {
            if self.body(end).is_none() || self.has(end, flag::ABSENT | flag::LIMP) {
                return refuse("each end of a joint needs a body, and cannot be a ragdoll");
            }
            if self.ties(end).count() >= Tie::MOST_OF_ONE || self.ties.by_id.len() >= Tie::MOST {
                return refuse("there can be 10,000 joints, and 256 on one entity\nhelp: destroy some first");
            }
        }
        let Some(axis) = anchors.axis.unwrap_or(Vec3::Y).try_normalize() else { return refuse("`axis` is zero") };
        let is_long = matches!(kind, TieKind::Rope | TieKind::Spring);
        let own = usable("anchor", anchors.own.unwrap_or(self.position(slot)))?;
        let far = anchors.other.or(other.filter(|_| is_long).map(|other| self.position(other))).unwrap_or(own);
        usable("other_anchor", far)?;
        tuning.length = tuning.length.or(is_long.then(|| own.distance(far).max(SMALLEST)));
        let turn = Quat::from_rotation_arc(Vec3::X, axis);
        let frames = [(Some(slot), own), (other, far)].map(|(end, position)| {
            let frame = self.end_place(end).inverse() * Place { position, turn };
            Place { turn: frame.turn.normalize(), ..frame }
        });
        let tie = Tie { kind, entity: self.id(slot), other: other.map(|other| self.id(other)), frames, tuning };
        tie.check().map_err(Refused::Part)?;
        self.ties.last_id += 1;
        let id = TieId(self.ties.last_id);
        self.ties.insert(id, tie);
        self.fasten(id);
        Ok(id)
    }

    /// A joint, unless it is gone.
    pub fn tie(&self, id: TieId) -> Option<&Tie> {
        self.ties.by_id.get(&id)
    }

    /// An entity's joints, oldest first.
    pub fn ties(&self, slot: Slot) -> impl Iterator<Item = TieId> {
        self.ties.of(self.id(slot))
    }

    /// Changes a joint, if it is there.
    pub fn tune_tie(&mut self, id: TieId, tuning: Tuning) -> Result<(), Refused> {
        if let Some(tie) = self.tie(id).filter(|tie| tie.tuning != tuning).map(|tie| Tie { tuning, ..*tie }) {
            tie.check().map_err(Refused::Part)?;
            self.ties.insert(id, tie);
            self.physics.retune(id, &tie);
        }
        Ok(())
    }

    /// Ends a joint, and returns what it was.
    pub fn remove_tie(&mut self, id: TieId) -> Option<Tie> {
        let tie = self.ties.by_id.remove(&id)?;
        tie.ends().for_each(|end| _ = self.ties.by_entity.remove(&(end, id)));
        self.ties.breakable.remove(&id);
        self.physics.untie(id);
        Some(tie)
    }

    /// A hinge's angle, a ball's swing or a slider's travel, from where it was made; or else the gap between its anchors.
    pub fn tie_position(&self, id: TieId) -> Option<f32> {
        let tie = self.tie(id)?;
        let [own, other] = [Some(tie.entity), tie.other].map(|end| self.end_place(end.map(|end| self.slots.of(end))));
        let Place { position, turn } = (other * tie.frames[1]).inverse() * (own * tie.frames[0]);
        Some(match tie.kind {
            TieKind::Hinge => 2.0 * (turn.x * turn.w.signum()).atan2(turn.w.abs()),
            TieKind::Ball => (turn * Vec3::X).angle_between(Vec3::X),
            TieKind::Slider => position.x,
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
    fn fasten(&mut self, id: TieId) {
        let tie = self.ties.by_id[&id];
        let end = |end: Option<EntityId>| match end.map(|end| self.slots.of(end)) {
            None => Some(End::Pin(Pose::IDENTITY)),
            Some(slot) if self.has(slot, flag::BODY) => Some(End::Body(self.id(slot))),
            Some(slot) if self.body(slot).is_none() || self.has(slot, flag::LIMP) => None,
            slot => Some(End::Pin(self.end_place(slot).into())),
        };
        if let Some((own, other)) = end(Some(tie.entity)).zip(end(tie.other)) {
            self.physics.tie(id, &tie, [own, other]);
        }
    }

    /// Takes an entity's joints out of physics, and returns them.
    pub(super) fn loosen_ties(&mut self, slot: Slot) -> Vec<TieId> {
        let ties: Vec<_> = self.ties(slot).collect();
        ties.iter().for_each(|&id| self.physics.untie(id));
        ties
    }

    /// Puts them back, or ends them with their entity.
    pub(super) fn refasten_ties(&mut self, slot: Slot, ties: Vec<TieId>) {
        for id in ties {
            if self.has(slot, flag::DESTROYED) {
                self.remove_tie(id);
            } else {
                self.fasten(id);
            }
        }
    }

    /// Ends the joints that the last step pulled too hard.
    pub(super) fn snap_ties(&mut self) {
        let is_over = |id: &TieId| Some(self.physics.tension(*id)) > self.ties.by_id[id].tuning.break_force;
        for joint in self.ties.breakable.iter().copied().filter(is_over).collect::<Vec<_>>() {
            if let Some(Tie { entity, other, .. }) = self.remove_tie(joint) {
                self.physics.events.push(PhysicsEvent::JointBreak { joint, entity, other });
            }
        }
    }
}
