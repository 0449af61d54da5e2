//! Entities that are attached to bones. The bone's place is kept with the child, so moving a family needs no pose.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::columns::flag;
use crate::physics::Pose;
use crate::{EntityId, Place, Refused, Slot, World};

/// The bone that holds a child. Saves store this as it is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Socket {
    pub bone: Arc<str>,
    /// From the parent, as it was last seen.
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Sockets {
    pub by_child: FxHashMap<Slot, Socket>,
    /// The children that are alive and online, each after its parent.
    followed: BTreeSet<(EntityId, EntityId)>,
}

impl World {
    /// Attaches an entity to a bone that is now at `place` from its parent, and puts it at `offset` from the bone.
    pub fn attach_to_bone(
        &mut self,
        child: Slot,
        parent: Slot,
        (bone, place): (Arc<str>, Place),
        offset: Place,
    ) -> Result<(), Refused> {
        if !place.is_sound() || !offset.is_sound() {
            return Err(Refused::Part("the bone or the offset is too far away".into()));
        }
        self.attach(child, Some(parent))?;
        self.families.sockets.by_child.insert(child, Socket { bone, place });
        self.review_socket(child);
        if let Some(attachment) = self.families.attachments.get_mut(&child) {
            (attachment.offset, attachment.turn) = (offset.position, offset.turn);
        }
        self.carry(child);
        self.land(child);
        self.carry_descendants(child, Self::land);
        Ok(())
    }

    /// The bone that an entity is attached to.
    pub(crate) fn parent_bone(&self, child: Slot) -> Option<&Arc<str>> {
        self.families.sockets.by_child.get(&child).map(|socket| &socket.bone)
    }

    /// Moves what is attached to bones. `pose` is asked once for each parent, and `bone` for a place in that pose. A child
    /// whose bone is gone stays where it last was on its parent.
    pub fn follow_bones<P>(
        &mut self,
        pose: impl Fn(&Self, Slot) -> Option<P>,
        bone: impl Fn(&P, &str) -> Option<Place>,
    ) {
        let followed: Vec<_> = self.families.sockets.followed.iter().copied().collect();
        for family in followed.chunk_by(|a, b| a.0 == b.0) {
            let parent = self.slots.of(family[0].0);
            let Some(pose) = pose(self, parent) else { continue };
            for child in family.iter().map(|&(_, child)| self.slots.of(child)).collect::<Vec<_>>() {
                let Some(socket) = self.families.sockets.by_child.get_mut(&child) else { continue };
                if let Some(place) = bone(&pose, &socket.bone).filter(|it| it.is_sound() && *it != socket.place) {
                    socket.place = place;
                    self.carry(child);
                    self.arrive(child);
                    self.carry_descendants(child, Self::arrive);
                }
            }
        }
    }

    /// What an attached entity's offset and turn are measured from.
    pub(super) fn frame_of(&self, child: Slot, parent: Slot) -> Pose {
        match self.families.sockets.by_child.get(&child) {
            Some(socket) => (self.place(parent) * socket.place).into(),
            None => self.pose(parent),
        }
    }

    /// Follows a child's bone only while the child is alive and online.
    pub(super) fn review_socket(&mut self, child: Slot) {
        let Some(parent) = self.parent(child).filter(|_| self.parent_bone(child).is_some()) else { return };
        let pair = (self.id(parent), self.id(child));
        if self.has(child, flag::ABSENT | flag::OFFLINE) {
            self.families.sockets.followed.remove(&pair);
        } else {
            self.families.sockets.followed.insert(pair);
        }
    }

    /// Lets go of a child's bone, and returns whether it had one.
    pub(super) fn leave_socket(&mut self, child: Slot, parent: Slot) -> bool {
        self.families.sockets.followed.remove(&(self.identity[parent].id, self.identity[child].id));
        self.families.sockets.by_child.remove(&child).is_some()
    }
}
