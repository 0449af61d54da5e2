//! Puts children where their parents hold them.

use tidelock_sim::{EntityId, ReplicaEntity};

use super::track::confine;
use crate::replication::MOST_CARRIERS;

/// An entity whose pose is still on the axes of another.
pub struct Carried {
    pub at: usize,
    pub carrier: EntityId,
    pub has_jumped: bool,
}

fn place_of(entities: &[ReplicaEntity], id: EntityId) -> Option<usize> {
    entities.binary_search_by_key(&id, |entity| entity.id).ok()
}

/// Brings poses into the world, parents first. An entity whose carrier has not come, or has gone, is left out.
pub fn carry(entities: &mut Vec<ReplicaEntity>, mut carried: Vec<Carried>) {
    if carried.is_empty() {
        return;
    }
    let mut is_placed = vec![true; entities.len()];
    carried.iter().for_each(|child| is_placed[child.at] = false);
    for _ in 0..MOST_CARRIERS {
        carried.retain(|&Carried { at, carrier, has_jumped }| {
            let Some(parent) = place_of(entities, carrier).filter(|parent| is_placed[*parent]) else { return true };
            let ReplicaEntity { position, orientation, previous_position, previous_orientation, .. } = entities[parent];
            let child = &mut entities[at];
            child.position = confine(position + orientation * child.position);
            child.orientation = (orientation * child.orientation).normalize();
            child.previous_position = confine(previous_position + previous_orientation * child.previous_position);
            child.previous_orientation = (previous_orientation * child.previous_orientation).normalize();
            if has_jumped {
                (child.previous_position, child.previous_orientation) = (child.position, child.orientation);
            }
            is_placed[at] = true;
            false
        });
    }
    if !carried.is_empty() {
        let mut is_placed = is_placed.into_iter();
        entities.retain(|_| is_placed.next() == Some(true));
    }
}

/// Two entities that have changed places may seem to be each other's parent, until the news of both has come.
pub fn break_rings(entities: &mut [ReplicaEntity]) {
    let mut climbed_by = Vec::new();
    for start in 0..entities.len() {
        let mut at = start;
        while let Some(parent) = entities[at].parent.and_then(|id| place_of(entities, id)) {
            climbed_by.resize(entities.len(), usize::MAX);
            if climbed_by[at] != usize::MAX {
                break;
            }
            climbed_by[at] = start;
            if climbed_by[parent] == start {
                entities[at].parent = None;
            }
            at = parent;
        }
    }
}
