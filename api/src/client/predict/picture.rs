//! Showing a prediction. A correction moves the entity at once, and the picture of it over the next few ticks.

use std::collections::VecDeque;

use glam::{Quat, Vec3};
use tidelock_sim::{EntityId, Replica, ReplicaEntity, orientation};

use super::State;

/// The share of a correction that is left after each tick: a tenth after a quarter of a second.
const FADE: f32 = 0.85;
/// Metres. A longer correction is a jump, and is shown as one.
const LONGEST_GLIDE: f32 = 4.0;
/// Metres that nobody can see.
const UNSEEN: f32 = 1e-4;

/// How the player's entity was last shown, while it is predicted and until it has eased back afterwards.
#[derive(Default)]
pub struct Picture(Option<Shown>);

#[derive(Clone, Copy)]
struct Shown {
    entity: EntityId,
    /// The frame that was predicted.
    frame: Option<u64>,
    /// Where its feet were meant to be. Unlike its centre, they stay put when it crouches.
    feet: Vec3,
    /// How far from there it was shown.
    offset: Vec3,
}

/// Where an entity is and was a tick ago, and how it is turned.
type Poses = [(Vec3, Quat); 2];

fn poses_of(entity: &ReplicaEntity) -> Poses {
    [(entity.position, entity.orientation), (entity.previous_position, entity.previous_orientation)]
}

fn set_poses(entity: &mut ReplicaEntity, poses: Poses) {
    [(entity.position, entity.orientation), (entity.previous_position, entity.previous_orientation)] = poses;
}

/// From an entity's feet to its centre.
fn lift(entity: &ReplicaEntity, state: Option<&State>) -> Vec3 {
    let own = || entity.body.as_ref().map_or(0.0, |body| body.shape.extent().y);
    Vec3::Y * state.and_then(|state| state.height).unwrap_or_else(own) / 2.0
}

impl Picture {
    /// Writes the newest state of a history into the replica.
    pub fn show(&mut self, replica: &mut Replica, history: &VecDeque<State>) {
        let (now, last) = (history.back(), self.0.take());
        let Some(id) = now.map(|state| state.entity).or(last.map(|last| last.entity)) else { return };
        let Ok(place) = replica.entities.binary_search_by_key(&id, |entity| entity.id) else { return };
        let (entity, last) = (&mut replica.entities[place], last.filter(|last| last.entity == id));
        let (old, centre) = (poses_of(entity), lift(entity, now));
        if let Some(now) = now {
            let shown = history.iter().rev().find(|state| last.is_some_and(|last| last.frame == Some(state.frame)));
            overwrite(entity, now, shown.or(history.iter().nth_back(1)).unwrap_or(now));
        }

        let is_moved = now.is_some_and(|state| state.fields.contains_key("position"));
        let gap = last.map_or(Vec3::ZERO, |last| last.feet - (entity.previous_position - centre) + last.offset);
        let glides = (UNSEEN..=LONGEST_GLIDE).contains(&gap.length()) && (is_moved || entity.parent.is_none());
        let gap = if glides { gap } else { Vec3::ZERO };
        self.0 = (is_moved || glides).then(|| Shown {
            entity: id,
            frame: now.map(|state| state.frame),
            feet: entity.position - centre,
            offset: gap * FADE,
        });
        entity.previous_position += gap;
        entity.position += gap * FADE;
        let new = poses_of(entity);
        if new != old {
            carry_children(replica, id, old, new);
        }
    }
}

/// Gives an entity what was predicted for it, with `before` as the tick before.
fn overwrite(entity: &mut ReplicaEntity, now: &State, before: &State) {
    if let (Some(position), Some(previous)) = (now.vector("position"), before.vector("position")) {
        let previous = previous + (lift(entity, Some(now)) - lift(entity, Some(before)));
        (entity.position, entity.previous_position) = (position, previous);
    }
    if let Some(rotation) = now.vector("rotation") {
        entity.orientation = orientation(rotation);
        entity.previous_orientation = orientation(before.vector("rotation").unwrap_or(rotation));
    }
    entity.velocity = now.vector("velocity").unwrap_or(entity.velocity);
    for (name, value) in &mut entity.fields {
        if let Some(predicted) = now.fields.get(&**name) {
            value.clone_from(predicted);
        }
    }
}

fn carry_children(replica: &mut Replica, parent: EntityId, old: Poses, new: Poses) {
    let is_child = |entity: &ReplicaEntity| {
        entity.id != parent && entity.parent.is_some_and(|above| replica.lineage(above).any(|id| id == parent))
    };
    let children: Vec<_> = (0..replica.entities.len()).filter(|place| is_child(&replica.entities[*place])).collect();
    for place in children {
        let (child, carry) = (&mut replica.entities[place], |(position, turn): (Vec3, Quat), at: usize| {
            let swing = new[at].1 * old[at].1.inverse();
            (new[at].0 + swing * (position - old[at].0), (swing * turn).normalize())
        });
        let [now, before] = poses_of(child);
        set_poses(child, [carry(now, 0), carry(before, 1)]);
    }
}
