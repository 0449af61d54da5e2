//! The static bodies by place, in a form that is cheap to keep as it was.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::EntityId;
use crate::physics::{Fixture, Physics};

/// Metres along a district's side.
const DISTRICT: f32 = 64.0;
/// A body that is in more districts than this is listed once, for all.
const MOST_DISTRICTS: i64 = 64;
/// The key of that list. No body is so far out.
const EVERYWHERE: IVec2 = IVec2::MAX;
/// What an entry of a scene or of a district takes.
const ENTRY_BYTES: usize = 32;

/// A static body in one place.
pub struct Body {
    pub fixture: Fixture,
    /// Greater than that of any earlier one.
    pub serial: u64,
}

type District = BTreeMap<EntityId, Arc<Body>>;

#[derive(Clone, Default)]
pub struct Scene(FxHashMap<IVec2, Arc<District>>);

fn districts(low: Vec2, high: Vec2) -> [IVec2; 2] {
    [low, high].map(|corner| (corner / DISTRICT).floor().as_ivec2())
}

fn between([low, high]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
}

impl Body {
    fn districts(&self) -> impl Iterator<Item = IVec2> + use<> {
        let [low, high] = districts(self.fixture.bounds[0].xz(), self.fixture.bounds[1].xz());
        let is_wide = (high.as_i64vec2() - low.as_i64vec2() + 1).element_product() > MOST_DISTRICTS;
        between(if is_wide { [EVERYWHERE; 2] } else { [low, high] })
    }
}

impl Scene {
    /// The bodies whose boxes reach over a square, by id.
    pub fn over(&self, low: Vec2, high: Vec2) -> Vec<(EntityId, &Body)> {
        let near = between(districts(low, high)).chain([EVERYWHERE]).filter_map(|key| self.0.get(&key));
        let bodies = near.flat_map(|district| district.iter()).map(|(id, body)| (*id, &**body));
        let reaches = |[from, to]: [glam::Vec3; 2]| from.xz().cmple(high).all() && to.xz().cmpge(low).all();
        let mut found: Vec<_> = bodies.filter(|(_, body)| reaches(body.fixture.bounds)).collect();
        found.sort_unstable_by_key(|(id, _)| *id);
        found.dedup_by_key(|(id, _)| *id);
        found
    }
}

/// Keeps a scene up to date. What a survey still holds is copied before it is changed.
#[derive(Default)]
pub struct Tracker {
    scene: Arc<Scene>,
    bodies: FxHashMap<EntityId, Arc<Body>>,
    serial: u64,
    /// Bytes.
    pub copied: usize,
}

impl Tracker {
    pub fn follow(&mut self, physics: &mut Physics) -> Arc<Scene> {
        let (changed, is_all) = physics.take_static_changes();
        if is_all {
            (self.scene, self.bodies) = Default::default();
        }
        for id in changed {
            if let Some(old) = self.bodies.remove(&id) {
                old.districts().for_each(|key| self.edit(key, |district| _ = district.remove(&id)));
            }
            if let Some(fixture) = physics.fixture(id) {
                self.serial += 1;
                let new = Arc::new(Body { fixture, serial: self.serial });
                new.districts().for_each(|key| self.edit(key, |district| _ = district.insert(id, new.clone())));
                self.bodies.insert(id, new);
            }
        }
        self.scene.clone()
    }

    fn edit(&mut self, key: IVec2, change: impl FnOnce(&mut District)) {
        self.copied += if Arc::strong_count(&self.scene) > 1 { ENTRY_BYTES * self.scene.0.len() } else { 0 };
        let districts = &mut Arc::make_mut(&mut self.scene).0;
        let district = districts.entry(key).or_default();
        self.copied += if Arc::strong_count(district) > 1 { ENTRY_BYTES * district.len() } else { 0 };
        change(Arc::make_mut(district));
        if district.is_empty() {
            districts.remove(&key);
        }
    }
}
