//! Entity data, in columns grouped by how often a tick reads them.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use glam::{EulerRot, Quat, Vec3};

use crate::{ClassId, EntityId, StateId};

/// Where an entity's data lies. It is valid until the [`sweep`](crate::World::sweep) after the entity's destruction,
/// and differs after a restore: nothing that scripts can see may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(NonZeroU32);

impl Slot {
    pub(super) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Its number, counted from 0, for a caller's own columns. Another entity gets it after this one is swept.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// One value for each slot.
pub(super) struct Column<T>(Vec<T>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Column<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T: Clone> Column<T> {
    /// Writes a slot's value, growing the column to reach it.
    pub fn put(&mut self, slot: Slot, value: T) {
        if slot.index() < self.0.len() {
            self[slot] = value;
        } else {
            self.0.resize(slot.index() + 1, value);
        }
    }
}

impl<T> Index<Slot> for Column<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self.0[slot.index()]
    }
}

impl<T> IndexMut<Slot> for Column<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[slot.index()]
    }
}

/// Frees most of a reused list, if a burst has left it far larger than is needed now.
pub(super) fn relax<T>(list: &mut Vec<T>, needed: usize) {
    if list.capacity() > 8 * needed.max(4096) {
        list.shrink_to(2 * needed);
    }
}

/// The bits of the flags column. An entity with none of `SPECIAL` takes the fast paths.
pub(super) mod flag {
    /// The slot is in the list that a step visits.
    pub const ACTIVE: u16 = 1;
    /// It has a body in physics now.
    pub const BODY: u16 = 1 << 1;
    pub const CHILD: u16 = 1 << 2;
    pub const PARENT: u16 = 1 << 3;
    /// It has turned during this tick, or has an angular velocity.
    pub const TURNING: u16 = 1 << 4;
    pub const DORMANT: u16 = 1 << 5;
    pub const DESTROYED: u16 = 1 << 6;
    /// Its body is out of physics and it stands still, because a step would have cost too much. Saves leave this out.
    pub const HALTED: u16 = 1 << 7;
    pub const OFFLINE: u16 = 1 << 8;
    /// Its body is out of physics and it stands still, because its ground is missing.
    pub const WAITING: u16 = 1 << 9;
    /// It is a character that stood on something at the last step.
    pub const GROUNDED: u16 = 1 << 10;
    /// The slot is in the list that a switch looks at.
    pub const WATCHED: u16 = 1 << 11;
    /// Its parts have a `reach`.
    pub const WIDE: u16 = 1 << 12;
    /// It is an active dynamic body, and nothing has written to it since it was read back from physics.
    pub const IN_STEP: u16 = 1 << 13;
    /// It is a ragdoll.
    pub const LIMP: u16 = 1 << 14;
    /// It has an `Animation`.
    pub const ANIMATED: u16 = 1 << 15;

    pub const ABSENT: u16 = DORMANT | DESTROYED;
    /// It has no body in physics, and moves only with its parent, with its limbs or by assignment.
    pub const FROZEN: u16 = HALTED | OFFLINE | WAITING | LIMP;
    pub const SPECIAL: u16 = BODY | CHILD | PARENT | TURNING | ABSENT | FROZEN;
}

#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub position: Vec3,
    pub velocity: Vec3,
    /// Where queries see it: its position at the last step, spawn or teleport.
    pub settled: Vec3,
    /// Its position as this tick began.
    pub previous: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub orientation: Quat,
    /// The same as pitch, yaw and roll, kept so that a script reads back exactly what it wrote. It is NaN once the
    /// simulation has turned the entity, since few read it then and it is dear to work out.
    pub rotation: Vec3,
    pub angular_velocity: Vec3,
    /// Its orientation as this tick began.
    pub previous: Quat,
}

impl Turn {
    pub fn rotation(&self) -> Vec3 {
        if !self.rotation.x.is_nan() {
            return self.rotation;
        }
        let (yaw, pitch, roll) = self.orientation.to_euler(EulerRot::YXZ);
        crate::limits::confine(Vec3::new(pitch, yaw, roll))
    }
}

/// What the loop over a class reads of each entity.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub id: EntityId,
    pub class: ClassId,
    pub state: Option<StateId>,
    pub updated: u64,
}
