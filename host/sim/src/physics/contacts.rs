//! Contact and trigger events.
//!
//! rapier's events, which come from any thread in any order, only say which pairs to look at. An event of ours is a
//! difference from what scripts were last told, so replacing a body or losing the cache announces nothing twice.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};
use serde::{Deserialize, Serialize};

use super::{Physics, Strain, is_footing, owner};
use crate::graph::lock;
use crate::{BodyKind, EntityId, JointId};

/// What a step has to tell the scripts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PhysicsEvent {
    /// Two solid bodies began to touch.
    Collision {
        /// The one with the lower id.
        a: EntityId,
        /// The other.
        b: EntityId,
        /// Where.
        point: Vec3,
        /// From `b` toward `a`.
        normal: Vec3,
        /// How hard, in newton seconds; 0 if neither can be pushed.
        impulse: f32,
        /// The numbers of the parts of `a` and `b` that met, if they have parts.
        parts: [Option<u16>; 2],
    },
    /// A dynamic, kinematic or character body entered a trigger.
    TriggerEnter {
        /// The trigger.
        trigger: EntityId,
        /// What entered.
        other: EntityId,
    },
    /// It left, or lost its body.
    TriggerLeave {
        /// The trigger.
        trigger: EntityId,
        /// What left. It may have been destroyed and swept.
        other: EntityId,
    },
    /// A part took more than its strength, and is to break off.
    Overstrain {
        /// Whose part.
        entity: EntityId,
        /// Its number.
        part: u16,
    },
    /// A joint was pulled too hard, and is gone.
    JointBreak {
        /// Which.
        joint: JointId,
        /// What it held.
        entity: EntityId,
        /// What it held that to.
        other: Option<EntityId>,
    },
}

/// Two entities, the lower id first.
pub(crate) type Pair = (EntityId, EntityId);

/// How a pair touches. Saves store this: append variants, never reorder them.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Touch {
    Solid,
    FirstIsTrigger,
    SecondIsTrigger,
}

impl Touch {
    /// The trigger, and what is in it.
    fn roles(self, (a, b): Pair) -> Option<(EntityId, EntityId)> {
        match self {
            Self::Solid => None,
            Self::FirstIsTrigger => Some((a, b)),
            Self::SecondIsTrigger => Some((b, a)),
        }
    }
}

/// What the world knows of one side of a pair.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Party {
    /// With its velocity before the step.
    Alive {
        velocity: Vec3,
    },
    Dormant,
    Gone,
}

/// What rapier said of a pair in a step. Of several clues, the first counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    Began,
    Silent,
    /// If that is all, they are apart now, which spares looking the pair up.
    Ended,
}

#[derive(Default)]
pub(crate) struct Contacts {
    /// What scripts were told. Each pair is here in both orders, so that one entity's are a range.
    told: BTreeMap<(EntityId, EntityId), Touch>,
    /// Pairs to look at after the next step.
    doubts: Vec<(Pair, Clue)>,
    /// The pairs of this step that pressed hard enough to break a part, with their newton seconds.
    pub(super) blows: Vec<([ColliderHandle; 2], f32)>,
    /// The parts that this step's new collisions overstrained.
    pub(super) strains: Vec<Strain>,
    /// What scripts have yet to be told.
    pub events: Vec<PhysicsEvent>,
}

fn pair(a: EntityId, b: EntityId) -> Pair {
    (a.min(b), a.max(b))
}

/// Finds two colliders' pair in whichever of their lists is shorter. rapier's own search goes through the first one's,
/// which for a floor is as long as all that lies on it.
fn shared<T>(
    of_a: impl Iterator<Item = T>,
    of_b: impl Iterator<Item = T>,
    [a, b]: [ColliderHandle; 2],
    ends: impl Fn(&T) -> [ColliderHandle; 2],
) -> Option<T> {
    of_a.zip(of_b).find_map(|(first, second)| {
        if ends(&first).contains(&b) { Some(first) } else { ends(&second).contains(&a).then_some(second) }
    })
}

impl Contacts {
    pub fn load(touches: &[(Pair, Touch)], doubts: &[Pair]) -> Self {
        Self {
            told: touches.iter().flat_map(|&((a, b), touch)| [((a, b), touch), ((b, a), touch)]).collect(),
            doubts: doubts.iter().map(|&pair| (pair, Clue::Silent)).collect(),
            ..Self::default()
        }
    }

    /// Has the next step look again at all that an entity touches.
    pub fn doubt(&mut self, id: EntityId) {
        let touched = self.told.range((id, EntityId(0))..=(id, EntityId(u64::MAX)));
        self.doubts.extend(touched.map(|(&(a, b), _)| (pair(a, b), Clue::Silent)));
    }

    /// How many pairs the next [`report`](Physics::report) has to look at, at most.
    pub fn count_doubts(&self) -> usize {
        self.doubts.len()
    }

    pub(super) fn are_touching(&self, a: EntityId, b: EntityId) -> bool {
        self.told.contains_key(&(a, b))
    }

    fn tell(&mut self, (a, b): Pair, touch: Option<Touch>) {
        for key in [(a, b), (b, a)] {
            match touch {
                Some(touch) => self.told.insert(key, touch),
                None => self.told.remove(&key),
            };
        }
    }
}

/// Hears rapier's events during a step.
pub(super) struct Listener<'a>(pub &'a Mutex<Contacts>);

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        all: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        if let (Some(a), Some(b)) = (all.get(event.collider1()), all.get(event.collider2())) {
            let clue = if event.started() { Clue::Began } else { Clue::Ended };
            lock(self.0).doubts.push((pair(owner(a), owner(b)), clue));
        }
    }

    fn handle_contact_force_event(&self, dt: f32, _: &RigidBodySet, _: &ColliderSet, pair: &ContactPair, force: f32) {
        lock(self.0).blows.push(([pair.collider1, pair.collider2], force * dt));
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

impl Physics {
    pub fn contacts(&mut self) -> &mut Contacts {
        self.contacts.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// What [`Contacts::load`] takes.
    pub fn save_contacts(&self) -> (Vec<(Pair, Touch)>, Vec<Pair>) {
        let Contacts { told, doubts, .. } = &*lock(&self.contacts);
        let mut doubts: Vec<_> = doubts.iter().map(|&(pair, _)| pair).collect();
        doubts.sort_unstable();
        doubts.dedup();
        (told.iter().filter(|((a, b), _)| a < b).map(|(&pair, &touch)| (pair, touch)).collect(), doubts)
    }

    /// Queues the events of the step that just ran. Other threads may read the bodies meanwhile.
    pub fn report(&self, party: impl Fn(EntityId) -> Party) {
        let contacts = &mut *lock(&self.contacts);
        let mut doubts = std::mem::take(&mut contacts.doubts);
        doubts.sort_unstable();
        doubts.dedup_by_key(|&mut (pair, _)| pair);
        for (pair, clue) in doubts.drain(..) {
            self.review(contacts, pair, clue, &party);
        }
        // Keeps the buffer, and the pairs that are to be looked at again.
        doubts.append(&mut contacts.doubts);
        contacts.doubts = doubts;
    }

    fn review(&self, contacts: &mut Contacts, pair: Pair, clue: Clue, party: &impl Fn(EntityId) -> Party) {
        if is_footing(&self.footing, pair.0, pair.1) {
            return contacts.doubts.push((pair, Clue::Silent));
        }
        let before = contacts.told.get(&pair).copied();
        let seen = self.touch(pair, clue);
        // A character's gap wavers as it walks, which must not count as leaving the ground and landing again.
        let has_parted = before == Some(Touch::Solid) && seen == Some((Touch::Solid, false));
        if has_parted && (self.reaches(pair.0, pair.1) || self.reaches(pair.1, pair.0)) {
            return contacts.doubts.push((pair, Clue::Silent));
        }
        let now = seen.filter(|&(_, touching)| touching).map(|(touch, _)| touch);
        if let Some((trigger, other)) = before.filter(|_| before != now).and_then(|touch| touch.roles(pair)) {
            match party(trigger) {
                Party::Alive { .. } => contacts.events.push(PhysicsEvent::TriggerLeave { trigger, other }),
                // It hears what changed when it returns.
                Party::Dormant => return,
                Party::Gone => {}
            }
        }
        if before != now {
            contacts.tell(pair, now);
        }
        let Some((touch, touching)) = seen.filter(|&(touch, _)| before != Some(touch)) else { return };
        match touch.roles(pair) {
            None if touching => {
                let collision = self.collision(pair, party);
                if let Some(PhysicsEvent::Collision { impulse, parts: [Some(_), _] | [_, Some(_)], .. }) = collision {
                    self.strike([pair.0, pair.1].map(|id| self.handles[&id].collider), impulse, &mut contacts.strains);
                }
                contacts.events.extend(collision);
            }
            Some((trigger, other)) if touching || clue == Clue::Began => {
                contacts.events.push(PhysicsEvent::TriggerEnter { trigger, other });
                // A fast body can pass right through within the step.
                contacts.events.extend((!touching).then_some(PhysicsEvent::TriggerLeave { trigger, other }));
            }
            _ => {}
        }
    }

    /// How two bodies would touch, and whether they do.
    fn touch(&self, (a, b): Pair, clue: Clue) -> Option<(Touch, bool)> {
        let (a, b, narrow) = (self.handles.get(&a)?, self.handles.get(&b)?, &self.rapier.narrow_phase);
        let inside = || {
            let [of_a, of_b] = [a, b].map(|side| narrow.intersection_pairs_with(side.collider));
            shared(of_a, of_b, [a.collider, b.collider], |pair| [pair.0, pair.1]).is_some_and(|pair| pair.2)
        };
        Some(match (a.kind, b.kind) {
            (BodyKind::Trigger, _) => (Touch::FirstIsTrigger, inside()),
            (_, BodyKind::Trigger) => (Touch::SecondIsTrigger, inside()),
            _ if clue == Clue::Ended => (Touch::Solid, false),
            _ => (
                Touch::Solid,
                self.contact_pair(a.collider, b.collider).is_some_and(ContactPair::has_any_active_contact),
            ),
        })
    }

    pub(super) fn contact_pair(&self, a: ColliderHandle, b: ColliderHandle) -> Option<&ContactPair> {
        let [of_a, of_b] = [a, b].map(|side| self.rapier.narrow_phase.contact_pairs_with(side));
        shared(of_a, of_b, [a, b], |pair| [pair.collider1, pair.collider2])
    }

    fn collision(&self, (a, b): Pair, party: &impl Fn(EntityId) -> Party) -> Option<PhysicsEvent> {
        let colliders = &self.rapier.colliders;
        let pair = self.contact_pair(self.handles[&a].collider, self.handles[&b].collider)?;
        let (manifold, contact) = pair.find_deepest_contact()?;
        let first = &colliders[pair.collider1];
        let frame = manifold.subshape_pos1().map_or(*first.position(), |place| first.position() * place);
        let outward = frame.rotation * manifold.local_n1;
        let normal = if owner(first) == b { outward } else { -outward };

        // The solver has no impulse for a character, nor for a contact that it saw coming a step early.
        let side = |id| {
            let handles = self.handles[&id];
            let yields = handles.kind.is_loose();
            let velocity = match party(id) {
                Party::Alive { velocity } if handles.kind != BodyKind::Static => velocity,
                _ => Vec3::ZERO,
            };
            (velocity, if yields { colliders[handles.collider].mass().recip() } else { 0.0 })
        };
        let ((velocity_a, lightness_a), (velocity_b, lightness_b)) = (side(a), side(b));
        let to_stop = (velocity_b - velocity_a).dot(normal) / (lightness_a + lightness_b);
        let impulse = [to_stop, pair.total_impulse_magnitude()].into_iter().filter(|part| part.is_finite());
        let point = frame * contact.local_p1;
        let parts = [a, b].map(|id| self.part_in(id, pair, manifold).map(|part| part.number));
        Some(PhysicsEvent::Collision { a, b, point, normal, impulse: impulse.fold(0.0, f32::max), parts })
    }
}
