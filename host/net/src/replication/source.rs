//! The server's game, with a note of when each part of it last changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{Animation, BodyDef, BodyKind, Content, EntityId, Kinds, Model, ModelPart, Replica, ReplicaEntity};

use super::MOST_CARRIERS;
use super::content::{self, Kind, Label, aspect, topic};
use super::pose::{Frame, Pose};
use super::things::{Current, Mint};
use super::values::{self, Values};

/// Feeds go through the slots in blocks of so many, with a bit for each.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// What each feed looks at in each tick. A family has its root's place, and the reach of its widest member.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub position: Vec3,
    /// How far it extends from there.
    pub radius: f32,
    /// Metres within which it is sent, whatever the allowance.
    pub reach: f32,
    /// Whether it is also sent within the allowance's distance.
    pub is_ordinary: bool,
    /// The last version in which anything of it changed.
    pub changed: u64,
    /// The last in which it did more than go on moving.
    pub stirred: u64,
}

impl Mark {
    const VACANT: Self = Self {
        position: Vec3::ZERO,
        radius: 0.0,
        reach: f32::NEG_INFINITY,
        is_ordinary: false,
        changed: 0,
        stirred: 0,
    };
}

/// The last version in which each part of an entity changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub pose: u64,
    pub frame: u64,
    pub orientation: u64,
    pub velocity: u64,
    pub aspects: [u64; aspect::COUNT],
}

/// An entity.
#[derive(Default)]
pub(super) struct Entry {
    /// `None` in a vacant slot.
    pub id: Option<EntityId>,
    /// The tick in which it came, unless it was there from the first.
    pub born: Option<u64>,
    pub pose: Pose,
    pub frame: Frame,
    pub is_moving: bool,
    pub is_static: bool,
    pub changes: Changes,
    pub things: [Option<Arc<Current>>; aspect::COUNT],
    /// What those were made of.
    label: Label,
    body: Option<Arc<BodyDef>>,
    model: Option<Arc<Model>>,
    animation: Option<Arc<Animation>>,
    fields: Values,
    /// In the world, at the last update.
    place: Vec3,
    radius: f32,
    relevance: Option<f32>,
}

/// The server's game, ready for any number of feeds.
pub struct Source {
    /// Counts the updates. Several may be of one tick, while the game is paused.
    pub(super) version: u64,
    pub(super) tick: u64,
    /// These two are by slot.
    pub(super) marks: Vec<Mark>,
    pub(super) entries: Vec<Entry>,
    /// For each block, the latest [`Mark::stirred`] in it.
    stirred: Vec<u64>,
    /// Those from [`topic::COMMON`] on.
    pub(super) topics: Vec<Option<Current>>,
    /// Each entity's slot, by id.
    slots: Vec<(EntityId, usize)>,
    vacant: Vec<usize>,
    kinds: Option<Arc<Kinds>>,
    relevance: Arc<BTreeMap<Arc<str>, f32>>,
    mint: Mint,
}

impl Default for Source {
    fn default() -> Self {
        let (marks, entries, stirred, topics, slots, vacant, relevance) = Default::default();
        Self {
            version: 0,
            tick: 0,
            marks,
            entries,
            stirred,
            topics,
            slots,
            vacant,
            kinds: None,
            relevance,
            mint: Mint::starting_at(2),
        }
    }
}

fn is_same<T: ?Sized>(a: &Option<Arc<T>>, b: &Option<Arc<T>>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => Arc::ptr_eq(a, b),
        _ => a.is_none() && b.is_none(),
    }
}

/// Nothing is known of the size of a model's file.
fn radius_of(entity: &ReplicaEntity) -> f32 {
    let of_part = |part: &ModelPart| {
        let radius = match &part.content {
            Content::Shape(shape) => shape.extent().length() / 2.0,
            Content::Scenery(scenery) => scenery.reach(),
            Content::Sound(source) => source.reach(),
            Content::File(_) | Content::Empty => 0.0,
        };
        part.offset.length() + radius * part.scale.max_element()
    };
    let of_body = entity.body.as_ref().map_or(0.0, |body| body.shape.extent().length() / 2.0);
    entity.model.iter().flat_map(|model| &model.parts).map(of_part).fold(of_body, f32::max)
}

impl Entry {
    /// Follows all but the pose, and says whether any of it has changed.
    fn dress(&mut self, entity: &ReplicaEntity, version: u64, mint: &mut Mint) -> bool {
        let (label, mut has_changed) = (&self.label, false);
        let mut wear = |aspect: usize, thing: Option<Arc<Current>>| {
            if !is_same(&self.things[aspect], &thing) {
                (self.things[aspect], self.changes.aspects[aspect], has_changed) = (thing, version, true);
            }
        };
        let has_same_names = is_same(&label.name, &entity.name) && is_same(&label.state, &entity.state);
        if self.id.is_none()
            || !has_same_names
            || !Arc::ptr_eq(&label.class, &entity.class)
            || label.parent != entity.parent
        {
            let ReplicaEntity { class, name, state, parent, .. } = entity;
            self.label = Label { class: class.clone(), name: name.clone(), state: state.clone(), parent: *parent };
            let mut intern = |label: &Label| mint.intern(Kind::Label, |bytes| content::put(bytes, label));
            wear(aspect::LABEL, intern(&self.label).or_else(|| intern(&Label::default())));
        }
        let (has_same_body, has_same_model) = (is_same(&self.body, &entity.body), is_same(&self.model, &entity.model));
        if !has_same_body {
            self.body.clone_from(&entity.body);
            self.is_static = entity.body.as_ref().is_some_and(|body| body.kind == BodyKind::Static);
            wear(aspect::BODY, entity.body.as_ref().and_then(|body| mint.intern_shared(Kind::Body, body)));
        }
        if !has_same_model {
            self.model.clone_from(&entity.model);
            wear(aspect::MODEL, entity.model.as_ref().and_then(|model| mint.intern_shared(Kind::Model, model)));
        }
        if !(has_same_body && has_same_model) {
            self.radius = radius_of(entity);
        }
        if !is_same(&self.animation, &entity.animation) {
            self.animation.clone_from(&entity.animation);
            let intern = |animation| mint.intern(Kind::Animation, |bytes| content::put(bytes, animation));
            wear(aspect::ANIMATION, entity.animation.as_ref().and_then(intern));
        }
        if self.fields != entity.fields {
            self.fields.clone_from(&entity.fields);
            let write = |bytes: &mut _| entity.fields.iter().for_each(|(name, value)| values::put(bytes, name, value));
            wear(aspect::FIELDS, if entity.fields.is_empty() { None } else { mint.intern(Kind::Values, write) });
        }
        has_changed
    }

    /// Its pose on the axes of its parent. What only the arithmetic has changed stays as it was.
    fn pose_on(&self, entity: &ReplicaEntity, parent: &ReplicaEntity) -> Pose {
        let axes = parent.orientation.conjugate();
        let (position, orientation) =
            (axes * (entity.position - parent.position), (axes * entity.orientation).normalize());
        let noise = 2e-4 + 1e-6 * (entity.position.length() + position.length());
        let is_still = self.frame.carrier == Some(parent.id)
            && position.abs_diff_eq(self.pose.position, noise)
            && [orientation, -orientation].iter().any(|turn| turn.abs_diff_eq(self.pose.orientation, 1e-4));
        let velocity = entity.velocity;
        if is_still { Pose { velocity, ..self.pose } } else { Pose { position, orientation, velocity } }
    }

    /// Follows the pose, and says whether it has done more than go on as before.
    fn follow(&mut self, entity: &ReplicaEntity, parent: Option<&ReplicaEntity>, version: u64) -> bool {
        let is_new = self.id.is_none();
        let mut pose = Pose { position: entity.position, orientation: entity.orientation, velocity: entity.velocity };
        // A static body stays exact for as long as it stays put.
        let is_fixed = self.is_static && self.frame.carrier.is_none() && (is_new || pose == self.pose);
        let parent = parent.filter(|_| !is_fixed);
        if let Some(parent) = parent {
            pose = self.pose_on(entity, parent);
        }
        // A character that crouches has its previous place shifted too, but goes on from there.
        let gap = entity.previous_position.distance_squared(self.place);
        let is_teleported = gap > 1.0 || gap > 1e-4 && entity.previous_position == entity.position;
        let carrier = parent.map(|parent| parent.id);
        let has_jumped =
            is_new || carrier != self.frame.carrier || is_teleported && pose.position != self.pose.position;
        let (is_moving, was_moving, changes) = (!is_new && pose != self.pose, self.is_moving, &mut self.changes);
        if has_jumped {
            (self.frame, changes.frame) = (Frame { jumps: self.frame.jumps.wrapping_add(1), carrier }, version);
        }
        if has_jumped || pose.orientation != self.pose.orientation {
            changes.orientation = version;
        }
        if is_new || pose.velocity != self.pose.velocity {
            changes.velocity = version;
        }
        if has_jumped || is_moving || was_moving {
            changes.pose = version;
        }
        (self.pose, self.place, self.is_moving) = (pose, entity.position, is_moving);
        has_jumped || is_moving != was_moving
    }
}

/// The places in the replica of an entity's parent and of its root, unless that is too far up.
fn ancestors(replica: &Replica, child: &ReplicaEntity) -> Option<(usize, usize)> {
    let parent_of = |entity: &ReplicaEntity| replica.entities.binary_search_by_key(&entity.parent?, |it| it.id).ok();
    let parent = parent_of(child)?;
    let line = std::iter::successors(Some(parent), |at| parent_of(&replica.entities[*at]));
    let (depth, root) = line.take(MOST_CARRIERS + 1).enumerate().last()?;
    (depth < MOST_CARRIERS).then_some((parent, root))
}

impl Source {
    /// Takes the game as it is after a tick.
    pub fn update(&mut self, replica: &Replica) {
        (self.version, self.tick) = (self.version + 1, replica.tick);
        self.assign_slots(&replica.entities);
        let (version, mut children) = (self.version, Vec::new());
        let is_reloaded =
            !Arc::ptr_eq(&std::mem::replace(&mut self.relevance, replica.relevance.clone()), &self.relevance);
        for (entity, &(id, slot)) in replica.entities.iter().zip(&self.slots) {
            let (entry, mark) = (&mut self.entries[slot], &mut self.marks[slot]);
            let ancestors = entity.parent.and_then(|_| ancestors(replica, entity));
            children.extend(ancestors.map(|(_, root)| (slot, self.slots[root].1)));
            let is_dressed = entry.dress(entity, version, &mut self.mint);
            if is_reloaded || entry.changes.aspects[aspect::LABEL] == version {
                entry.relevance = replica.relevance.get(&entity.class).copied();
            }
            if entry.follow(entity, ancestors.map(|(parent, _)| &replica.entities[parent]), version) || is_dressed {
                (mark.changed, mark.stirred) = (version, version);
            }
            if entry.id.replace(id).is_none() && version > 1 {
                entry.born = Some(replica.tick);
            }
            mark.changed = mark.changed.max(entry.changes.pose);
            (mark.position, mark.radius) = (entity.position, entry.radius);
            (mark.reach, mark.is_ordinary) = (entry.relevance.unwrap_or(0.0), entry.relevance.is_none());
        }
        self.unite_families(&children);
        self.stirred.clear();
        self.stirred
            .extend(self.marks.chunks(BLOCK).map(|marks| marks.iter().fold(0, |last, it| last.max(it.stirred))));
        self.update_topics(replica);
    }

    /// A bit for each slot of a block that has been stirred after a version.
    pub(super) fn stirred_after(&self, block: usize, version: u64) -> u64 {
        if self.stirred[block] <= version {
            return 0;
        }
        let marks = self.marks[block * BLOCK..].iter().take(BLOCK);
        marks.enumerate().fold(0, |bits, (bit, mark)| bits | u64::from(mark.stirred > version) << bit)
    }

    pub(super) fn slot_of(&self, id: EntityId) -> Option<usize> {
        self.slots.binary_search_by_key(&id, |(id, _)| *id).ok().map(|at| self.slots[at].1)
    }

    /// Makes `slots` run parallel to the entities.
    fn assign_slots(&mut self, entities: &[ReplicaEntity]) {
        let same = self.slots.iter().zip(entities).take_while(|((id, _), entity)| *id == entity.id).count();
        let mut old = self.slots.split_off(same).into_iter().peekable();
        for entity in &entities[same..] {
            while let Some((_, slot)) = old.next_if(|(id, _)| *id < entity.id) {
                self.vacate(slot);
            }
            let slot = old.next_if(|(id, _)| *id == entity.id).map(|(_, slot)| slot).or_else(|| self.vacant.pop());
            let slot = slot.unwrap_or_else(|| {
                self.marks.push(Mark::VACANT);
                self.entries.push(Entry::default());
                self.entries.len() - 1
            });
            self.slots.push((entity.id, slot));
        }
        old.for_each(|(_, slot)| self.vacate(slot));
    }

    fn vacate(&mut self, slot: usize) {
        self.marks[slot] = Mark { changed: self.version, stirred: self.version, ..Mark::VACANT };
        self.entries[slot] = Entry::default();
        self.vacant.push(slot);
    }

    /// Takes the slot of each child, with that of its root.
    fn unite_families(&mut self, children: &[(usize, usize)]) {
        for &(child, root) in children {
            let (child, root) = (self.marks[child], &mut self.marks[root]);
            root.radius = root.radius.max(root.position.distance(child.position) + child.radius);
            (root.reach, root.is_ordinary) = (root.reach.max(child.reach), root.is_ordinary || child.is_ordinary);
        }
        for &(child, root) in children {
            let Mark { changed, stirred, .. } = self.marks[child];
            self.marks[child] = Mark { changed, stirred, ..self.marks[root] };
        }
    }

    fn update_topics(&mut self, replica: &Replica) {
        let count = (topic::SHARED + replica.shared.len()).min(topic::MOST) - topic::COMMON;
        self.topics.resize_with(self.topics.len().max(count), || None);
        let has_same_kinds = is_same(&self.kinds.replace(replica.kinds.clone()), &self.kinds);
        let mut shared = replica.shared.iter();
        for (thing, topic) in self.topics.iter_mut().zip(topic::COMMON..) {
            if topic == topic::KINDS && has_same_kinds {
                continue;
            }
            self.mint.renew(thing, topic::kind(topic), |bytes| match topic {
                topic::OUTLINE => content::put(bytes, &(&replica.mode, &replica.weather, replica.gravity)),
                topic::PLAYERS => content::put(bytes, &replica.players),
                topic::KINDS => content::put(bytes, &replica.kinds),
                _ => shared.next().into_iter().for_each(|(name, value)| values::put(bytes, name, value)),
            });
        }
    }
}
