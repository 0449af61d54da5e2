//! Attachments: a child keeps its place and turn relative to its parent.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::columns::flag;
use super::roster::{Directory, Roster, strike};
use super::sockets::Sockets;
use crate::limits::confine;
use crate::{EntityId, Refused, Slot, World};

/// How far up two bodies are searched for a common ancestor. It is asked of each pair at each step.
pub(crate) const MOST_GENERATIONS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub parent: Slot,
    /// In the frame of the parent or its bone, as is `turn`.
    pub offset: Vec3,
    pub turn: Quat,
}

#[derive(Default)]
pub(super) struct Families {
    pub attachments: FxHashMap<Slot, Attachment>,
    pub sockets: Sockets,
    children: FxHashMap<Slot, Roster>,
    /// Parents whose children are yet to be carried.
    stack: Vec<Slot>,
}

impl Families {
    /// An entity, its parent, and so on up.
    fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(slot), |slot| self.attachments.get(slot).map(|attachment| attachment.parent))
    }

    /// What an entity hangs from in the end, which may be itself.
    pub fn root(&self, slot: Slot) -> Slot {
        self.lineage(slot).take(MOST_GENERATIONS).last().unwrap_or(slot)
    }

    /// Whether two entities hang from the same root, so that their bodies must not block each other.
    pub fn related(&self, slots: &Directory, a: EntityId, b: EntityId) -> bool {
        let root = |id| slots.get(id).map(|slot| self.root(slot));
        a == b || !self.attachments.is_empty() && root(a) == root(b)
    }
}

impl World {
    /// Attaches an entity where it is now, or with `None` frees it. While attached it moves only with its parent or by
    /// assignment, and its body passes through those of its family.
    pub fn attach(&mut self, child: Slot, parent: Option<Slot>) -> Result<(), Refused> {
        if parent == self.parent(child) {
            if parent.is_some_and(|parent| self.leave_socket(child, parent)) {
                self.hold_at(child, Some(self.position(child)), Some(self.turn[child].orientation));
                self.activate(child);
            }
            return Ok(());
        }
        if let Some(parent) = parent {
            if self.has(child, flag::ABSENT) || self.has(parent, flag::ABSENT) {
                return Err(Refused::NotAlive);
            }
            // Only a parent can close a ring, and skipping the climb keeps a long chain quick to build.
            if parent == child || self.has(child, flag::PARENT) && self.families.lineage(parent).any(|up| up == child) {
                return Err(Refused::Cycle);
            }
        }
        self.unhook(child);
        if let Some(parent) = parent {
            self.hook(child, Attachment { parent, offset: Vec3::ZERO, turn: Quat::IDENTITY });
            self.hold_at(child, Some(self.position(child)), Some(self.turn[child].orientation));
        }
        self.rebuild_body(child);
        Ok(())
    }

    /// What an entity is attached to, which may be dormant.
    #[inline]
    pub fn parent(&self, slot: Slot) -> Option<Slot> {
        self.has(slot, flag::CHILD).then(|| self.families.attachments[&slot].parent)
    }

    /// The living entities attached to one, by id.
    pub fn children(&self, slot: Slot) -> impl Iterator<Item = (EntityId, Slot)> {
        let children = self.families.children.get(&slot).into_iter().flat_map(Roster::iter);
        children.filter(|&(_, child)| !self.has(child, flag::ABSENT))
    }

    pub(super) fn hook(&mut self, child: Slot, attachment: Attachment) {
        self.families.children.entry(attachment.parent).or_default().insert(self.identity[child].id, child);
        self.families.attachments.insert(child, attachment);
        self.flags[attachment.parent] |= flag::PARENT;
        self.flags[child] |= flag::CHILD;
    }

    fn unhook(&mut self, child: Slot) {
        let Some(Attachment { parent, .. }) = self.families.attachments.remove(&child) else { return };
        self.flags[child] &= !flag::CHILD;
        self.leave_socket(child, parent);
        if strike(&mut self.families.children, &parent, self.identity[child].id) {
            self.flags[parent] &= !flag::PARENT;
        }
    }

    /// Frees an entity from its parent, and its children from it.
    pub(super) fn leave_family(&mut self, slot: Slot) {
        self.unhook(slot);
        self.flags[slot] &= !flag::PARENT;
        for (_, child) in self.families.children.remove(&slot).iter().flat_map(Roster::iter) {
            self.unhook(child);
            self.rebuild_body(child);
        }
    }

    /// If an entity is attached, changes its offset or turn so that its parent holds it there.
    pub(super) fn hold_at(&mut self, child: Slot, position: Option<Vec3>, orientation: Option<Quat>) {
        let Some(frame) = self.parent(child).map(|parent| self.frame_of(child, parent)) else { return };
        let Some(attachment) = self.families.attachments.get_mut(&child) else { return };
        if let Some(position) = position {
            attachment.offset = confine(frame.rotation.inverse() * (position - frame.translation));
        }
        if let Some(orientation) = orientation {
            attachment.turn = (frame.rotation.inverse() * orientation).normalize();
        }
    }

    /// Puts an attached entity where its parent holds it.
    pub(super) fn carry(&mut self, child: Slot) {
        let Attachment { parent, offset, turn } = self.families.attachments[&child];
        let frame = self.frame_of(child, parent);
        self.motion[child].position = confine(frame.translation + frame.rotation * offset);
        self.orient(child, (frame.rotation * turn).normalize());
        self.activate(child);
    }

    /// Brings all that hangs from `top` along, parents first, and calls `then` with each living one.
    pub(super) fn carry_descendants(&mut self, top: Slot, then: impl Fn(&mut Self, Slot)) {
        let mut slot = top;
        loop {
            if let Some(children) = self.families.children.get(&slot) {
                self.families.stack.extend(children.iter().rev().map(|(_, child)| child));
            }
            let Some(next) = self.families.stack.pop() else { return };
            slot = next;
            if !self.has(slot, flag::ABSENT) {
                self.carry(slot);
                then(self, slot);
            }
        }
    }
}
