//! Where there is water: the sea, and the `water` slots of models.

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::columns::flag;
use crate::gear::Water;
use crate::{Content, EntityId, Model, Scenery, Slot, TICK_SECONDS, Weather, World, orientation};

/// Metres that the sea's crests rise in a storm. The picture draws water level, so they are kept low.
const SEA_SWELL: f32 = 0.35;
/// The same for a slot's water.
const POOL_SWELL: f32 = 0.1;
/// Metres a second of wind that make a storm.
const STORM: f32 = 20.0;

/// The water of one slot.
pub(crate) struct Pool {
    offset: Vec3,
    size: Vec2,
    waves: Option<f32>,
}

/// The entities that have water, with their pools.
pub(super) type Pools = BTreeMap<EntityId, Vec<Pool>>;

pub(crate) fn pools_of(model: &Model) -> impl Iterator<Item = Pool> {
    model.parts.iter().enumerate().filter_map(|(at, part)| {
        let Content::Scenery(scenery) = &part.content else { return None };
        let Scenery::Water { size, waves, .. } = **scenery else { return None };
        let lineage = model.lineage(at).map(|slot| &model.parts[slot]);
        let offset = lineage.fold(Vec3::ZERO, |at, slot| slot.offset + orientation(slot.rotation) * (at * slot.scale));
        model.is_shown(at).then_some(Pool { offset, size, waves })
    })
}

/// The highest water above or below a position: the sea, or a pool of an entity that is placed and turned so.
pub(crate) fn surface_among<'a>(
    weather: &Weather,
    tick: u64,
    entities: impl Iterator<Item = (Vec3, Quat, &'a [Pool])>,
    position: Vec3,
) -> Option<Water> {
    let time = tick as f64 * TICK_SECONDS;
    let stirred = || (weather.steady_wind(time).length() / STORM).min(1.0);
    let sea = weather.sea_level(time);
    let mut highest = sea.map(|level| Water { level: level as f32, swell: stirred() * SEA_SWELL, time });
    for (place, turn, pools) in entities {
        for Pool { offset, size, waves } in pools {
            let middle = place + turn * *offset;
            let apart = position - middle;
            // It counts as no deeper than it is long, so that a pond does not flood what is far below it.
            let is_within = apart.xz().abs().cmple(*size / 2.0).all() && -apart.y <= size.max_element();
            if is_within && highest.is_none_or(|other| other.level < middle.y) {
                highest = Some(Water { level: middle.y, swell: waves.unwrap_or_else(stirred) * POOL_SWELL, time });
            }
        }
    }
    highest
}

impl World {
    /// The height of the water's surface, with its waves, above or below a position. Of several, it is the highest.
    pub fn water_level(&self, position: Vec3) -> Option<f32> {
        self.surface(position).map(|surface| surface.height(position))
    }

    pub(super) fn surface(&self, position: Vec3) -> Option<Water> {
        let present = self.pools.iter().filter_map(|(id, pools)| {
            let slot = self.slot(*id).filter(|&slot| !self.has(slot, flag::ABSENT))?;
            Some((self.position(slot), self.turn[slot].orientation, &pools[..]))
        });
        surface_among(&self.weather, self.tick, present, position)
    }

    /// Makes the list of pools agree with an entity's model.
    pub(super) fn note_pools(&mut self, slot: Slot) {
        let (id, parts) = (self.id(slot), &self.parts[slot]);
        match parts.model.as_deref().filter(|_| parts.has_water) {
            Some(model) => _ = self.pools.insert(id, pools_of(model).collect()),
            None => _ = self.pools.remove(&id),
        }
    }
}
