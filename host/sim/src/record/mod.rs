//! The world as a save holds it.

mod compare;
mod validate;

use std::sync::Arc;

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::physics::{Cache, Pair, Touch};
use crate::world::{Ground, Lag, Observers, Socket};
use crate::{Animation, BodyDef, EntityId, Joint, JointId, Model, Ragdoll, Weather};

/// The first byte of the encoding. Any change to the records below needs a new number, and a reader for the old.
const VERSION: u8 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub tick: u64,
    pub last_id: u64,
    pub gravity: Vec3,
    pub weather: Weather,
    pub crafts: std::collections::BTreeMap<EntityId, crate::Craft>,
    pub classes: Vec<Arc<str>>,
    pub states: Vec<Arc<str>>,
    pub bodies: Vec<Arc<BodyDef>>,
    pub models: Vec<Arc<Model>>,
    /// By id.
    pub entities: Vec<EntityRecord>,
    /// The contacts that scripts have been told of, so that none is announced twice.
    pub touches: Vec<(Pair, Touch)>,
    /// Those of them that the next step must look at again.
    pub doubts: Vec<Pair>,
    pub observers: Observers,
    pub lag: Lag,
    pub ground: Ground,
    pub last_joint: u64,
    /// Scripts' joints, by id.
    pub joints: Vec<(JointId, Joint)>,
}

/// `class`, `state`, `body` and `model` are places in the lists of [`Saved`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EntityRecord {
    pub id: EntityId,
    pub class: u32,
    pub state: Option<u32>,
    pub name: Option<Arc<str>>,
    pub dormant: bool,
    pub updated: u64,
    pub position: Vec3,
    pub settled: Vec3,
    pub velocity: Vec3,
    pub rotation: Vec3,
    pub orientation: Quat,
    pub angular_velocity: Vec3,
    pub force: Option<Vec3>,
    pub grounded: bool,
    pub offline: bool,
    pub awaits_ground: bool,
    pub can_switch: [Option<bool>; 2],
    pub body: Option<u32>,
    pub model: Option<u32>,
    pub own_body: bool,
    pub own_model: bool,
    pub attachment: Option<Box<AttachmentRecord>>,
    pub animation: Option<Arc<Animation>>,
    pub ragdoll: Option<Box<Ragdoll>>,
    pub links: Vec<(String, EntityId)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AttachmentRecord {
    pub parent: EntityId,
    pub offset: Vec3,
    pub turn: Quat,
    pub socket: Option<Socket>,
}

/// A copy of a [`World`](crate::World) between two ticks.
#[derive(Clone)]
pub struct WorldRecord {
    pub(crate) saved: Saved,
    pub(crate) cache: Option<Cache>,
}

/// One entity of a [`WorldRecord`], for people to read.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// Its id.
    pub id: EntityId,
    /// The full name of its class.
    pub class: Arc<str>,
    /// Its name.
    pub name: Option<Arc<str>>,
    /// Its state.
    pub state: Option<Arc<str>>,
    /// Where it is.
    pub position: Vec3,
    /// Whether its mod was missing.
    pub dormant: bool,
}

impl WorldRecord {
    /// The tick that had ended.
    pub fn tick(&self) -> u64 {
        self.saved.tick
    }

    /// The world's bytes, and those of the physics cache, which are empty when there is no body.
    pub fn encode(&self) -> (Vec<u8>, Vec<u8>) {
        let world = self.world_bytes();
        let cache = self.cache.as_ref().map_or_else(Vec::new, |cache| cache.encode(&world));
        (world, cache)
    }

    /// Reads and checks what [`encode`](Self::encode) wrote. A cache that is empty, damaged, of another world or of
    /// another version of the physics engine is passed over, and bodies are then rebuilt from their poses.
    pub fn decode(world: &[u8], cache: &[u8]) -> Result<Self, String> {
        let saved: Saved = match world.split_first() {
            Some((&VERSION, records)) => match postcard::take_from_bytes(records) {
                Ok((saved, [])) => saved,
                Ok(_) => return Err("the world has bytes after its end".into()),
                Err(error) => return Err(format!("the world cannot be read: {error}")),
            },
            Some((version, _)) => {
                return Err(format!("the world is in format {version}; this program reads {VERSION}"));
            }
            None => return Err("the world is empty".into()),
        };
        saved.validate()?;
        Ok(Self { saved, cache: Cache::decode(cache, world) })
    }

    /// Feeds a hasher with bytes that depend only on the state of the game. The physics cache is left out.
    pub fn hash_into(&self, feed: &mut impl FnMut(&[u8])) {
        feed(&self.world_bytes());
    }

    /// The entities, by id.
    pub fn listing(&self) -> Vec<Listed> {
        let Saved { classes, states, entities, .. } = &self.saved;
        let list = |entity: &EntityRecord| Listed {
            id: entity.id,
            class: classes[entity.class as usize].clone(),
            name: entity.name.clone(),
            state: entity.state.map(|state| states[state as usize].clone()),
            position: entity.position,
            dormant: entity.dormant,
        };
        entities.iter().map(list).collect()
    }

    /// Removes the entities whose class `doomed` picks, freeing their children, and says how many went.
    pub fn purge(&mut self, mut doomed: impl FnMut(&str) -> bool) -> usize {
        let Saved { classes, entities, touches, doubts, observers, joints, .. } = &mut self.saved;
        let doomed: Vec<bool> = classes.iter().map(|name| doomed(name)).collect();
        let has_body = |entity: &EntityRecord| (entity.body.is_some() || entity.ragdoll.is_some()) && !entity.dormant;
        let mut gone = Vec::new();
        for entity in entities.extract_if(.., |entity| doomed[entity.class as usize]) {
            gone.push(entity.id);
            self.cache.take_if(|_| has_body(&entity));
        }
        let is_gone = |id| gone.binary_search(&id).is_ok();
        observers.entities.retain(|&id| !is_gone(id));
        if joints.extract_if(.., |(_, joint)| joint.ends().any(is_gone)).count() > 0 {
            self.cache = None;
        }
        for entity in entities {
            if entity.attachment.take_if(|attachment| is_gone(attachment.parent)).is_some() && has_body(entity) {
                self.cache = None;
            }
        }
        doubts.extend(touches.iter().map(|&(pair, _)| pair).filter(|&(a, b)| is_gone(a) || is_gone(b)));
        gone.len()
    }

    fn world_bytes(&self) -> Vec<u8> {
        let mut saved = self.saved.clone();
        let Saved { classes, states, bodies, models, entities, .. } = &mut saved;
        renumber(classes, entities.iter_mut().map(|entity| &mut entity.class));
        renumber(states, entities.iter_mut().filter_map(|entity| entity.state.as_mut()));
        renumber(bodies, entities.iter_mut().filter_map(|entity| entity.body.as_mut()));
        renumber(models, entities.iter_mut().filter_map(|entity| entity.model.as_mut()));
        append(&saved, vec![VERSION])
    }
}

/// Rewrites a list to hold each value that is used once, in order of first use. What was interned or shared in memory
/// then leaves no trace.
fn renumber<'a, T: Clone + Serialize>(list: &mut Vec<T>, uses: impl Iterator<Item = &'a mut u32>) {
    let old = std::mem::take(list);
    let mut by_place = vec![None; old.len()];
    let mut by_content = FxHashMap::default();
    for place in uses {
        let value = &old[*place as usize];
        *place = *by_place[*place as usize].get_or_insert_with(|| {
            *by_content.entry(append(value, Vec::new())).or_insert_with(|| {
                list.push(value.clone());
                list.len() as u32 - 1
            })
        });
    }
}

fn append(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("records hold only what postcard can write")
}
