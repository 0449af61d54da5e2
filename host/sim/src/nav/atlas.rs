//! The tiles that have been built, within a bound on memory.

use std::sync::{Arc, Mutex, OnceLock};

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::columns::{Columns, WIDE};
use super::tile::Tile;
use super::{Agent, SIDE, Survey};
use crate::graph::lock;

/// Past this, the half of the tiles that has gone unused the longest is dropped.
const MOST_BYTES: usize = 64 << 20;

/// An agent's numbers, and a tile's place.
type Key = ([u32; 5], IVec2);

struct Entry {
    tile: Arc<Tile>,
    /// The number of its bodies and their greatest serial. Any that comes, goes or moves changes one of them.
    stamp: (usize, u64),
    deep: f32,
    used: u64,
}

#[derive(Default)]
struct Shelf {
    entries: FxHashMap<Key, Entry>,
    bytes: usize,
    clock: u64,
}

impl Shelf {
    fn find(&mut self, key: &Key, stamp: (usize, u64), deep: f32) -> Option<Arc<Tile>> {
        self.clock += 1;
        let entry = self.entries.get_mut(key).filter(|entry| entry.stamp == stamp)?;
        entry.used = self.clock;
        let [lowest, highest] = entry.tile.heights;
        let is_alike = entry.deep == deep || entry.deep.max(deep) <= lowest || entry.deep.min(deep) > highest;
        is_alike.then(|| entry.tile.clone())
    }

    fn add(&mut self, key: Key, entry: Entry) {
        self.bytes += entry.tile.bytes();
        self.bytes -= self.entries.insert(key, entry).map_or(0, |old| old.tile.bytes());
        if self.bytes > MOST_BYTES {
            let mut ages: Vec<_> = self.entries.values().map(|entry| entry.used).collect();
            let median = *ages.select_nth_unstable(self.entries.len() / 2).1;
            self.entries.retain(|_, entry| entry.used > median);
            self.bytes = self.entries.values().map(|entry| entry.tile.bytes()).sum();
        }
    }
}

#[derive(Default)]
pub struct Atlas {
    shelf: Mutex<Shelf>,
    pub overfull: OnceLock<Vec3>,
}

impl Survey {
    /// Finds or builds a tile. Two threads may build the same one, rather than one wait for the other.
    pub(super) fn tile(&self, place: IVec2) -> Arc<Tile> {
        let agent @ Agent { radius, height, step, slope, wade } = self.agent;
        let (origin, side) = (agent.point_at(place.as_dvec2() * SIDE as f64 - 1.0, 0.0), WIDE as f32 * agent.cell());
        let bodies = self.scene.over(origin.xz(), origin.xz() + side);
        let stamp = (bodies.len(), bodies.iter().map(|(_, body)| body.serial).max().unwrap_or(0));
        let key = ([radius, height, step, slope, wade].map(f32::to_bits), place);
        if let Some(tile) = lock(&self.atlas.shelf).find(&key, stamp, self.deep) {
            return tile;
        }
        let _span = tracing::trace_span!("job", name = "navigation tile").entered();
        let mut columns = Columns::new(&agent);
        bodies.iter().for_each(|(_, body)| body.fixture.trace(origin, side, &mut columns));
        let work = columns.work;
        let tile = match columns.into_floors(self.deep) {
            Some(floors) => Tile::new(&floors, &agent, work),
            None => {
                _ = self.atlas.overfull.set((origin + side / 2.0).with_y(0.0));
                Tile::closed(work)
            }
        };
        let (tile, mut shelf) = (Arc::new(tile), lock(&self.atlas.shelf));
        let used = shelf.clock;
        shelf.add(key, Entry { tile: tile.clone(), stamp, deep: self.deep, used });
        tile
    }
}
