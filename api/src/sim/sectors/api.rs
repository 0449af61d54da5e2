//! `sectors`: what scripts can ask of a level's grid.

use std::rc::Rc;

use glam::Vec3;
use tidelock_vfs::data::Cell;

use super::map::{Map, Stage, key_of};
use crate::declare::{Result, alias, namespace};
use crate::sim::Sim;
use crate::sim::entity::Entity;
use crate::vm::Value;

alias!(SectorState(String) = "\"unloaded\"|\"loading\"|\"loaded\"|\"failed\"");

impl Sim {
    /// The grid in use, if it has a sector there.
    fn sector_at(&self, function: &str, x: f64, z: f64) -> Result<Option<(Rc<Map>, Cell)>> {
        self.in_play(&format!("`sectors.{function}`"))?;
        if x.fract() != 0.0 || z.fract() != 0.0 {
            let help = "for the sector of a position, write sectors.at(position)";
            return Err(format!("a sector is named by two whole numbers, not by {x}, {z}\nhelp: {help}"));
        }
        let cell = (x as i32, z as i32);
        Ok(self.map().filter(|map| map.grid.has(cell)).map(|map| (map, cell)))
    }
}

namespace!(
    /// Levels that are a grid of sectors. A sector is named by two whole numbers, X and Z.
    pub static SECTORS: Namespace<Sim> = Functions("sectors");

    /// Returns the X and Z of the sector that a position is in, or `nil` if there is none.
    fn at(sim: &Sim, position: Vec3) -> Result<(Option<i64>, Option<i64>)> {
        sim.in_play("`sectors.at`")?;
        let cell = sim.map().and_then(|map| Some(map.cell_at(position)).filter(|cell| map.grid.has(*cell)));
        Ok(cell.map(|(x, z)| (x.into(), z.into())).unzip())
    }

    /// Returns how far a sector has come, or `nil` if there is no such sector. One that has `failed` is in, but its
    /// files could not be read.
    fn state(sim: &Sim, x: f64, z: f64) -> Result<Option<SectorState>> {
        let name = |(map, cell): (Rc<Map>, Cell)| match map.stage(cell) {
            None | Some(Stage::Surveying | Stage::Surveyed) => "unloaded",
            Some(Stage::Reading | Stage::Filling | Stage::Filled) => "loading",
            Some(Stage::Loaded) if map.sector(cell).is_broken => "failed",
            Some(Stage::Loaded) => "loaded",
        };
        Ok(sim.sector_at("state", x, z)?.map(|sector| SectorState(name(sector).into())))
    }

    /// Returns the entity that is a sector's terrain, from the first time that it loads.
    fn ground(sim: &Sim, x: f64, z: f64) -> Result<Option<Entity>> {
        Ok(sim.sector_at("ground", x, z)?.and_then(|(map, cell)| sim.ground_of(&map, cell)))
    }

    /// Loads a sector wherever the observers are, and keeps it until this mod releases it. It comes before those that
    /// are only near, but stays within `stream_memory_mb`.
    fn keep(sim: &Sim, x: f64, z: f64) -> Result {
        let (map, cell) = sim.sector_at("keep", x, z)?.ok_or_else(|| match sim.map() {
            Some(_) => format!("the level has no sector {x}, {z}"),
            None => "no level with a grid is loaded\nhelp: a mode's level is there from its `on_start`".into(),
        })?;
        map.record.child("kept").child(&sim.mods[sim.owner()].id).set_field(&key_of(cell), true);
        map.plan_soon();
        Ok(())
    }

    /// Undoes this mod's `sectors.keep`.
    fn release(sim: &Sim, x: f64, z: f64) -> Result {
        if let Some((map, cell)) = sim.sector_at("release", x, z)? {
            map.record.child("kept").child(&sim.mods[sim.owner()].id).set_field(&key_of(cell), Value::Nil);
            map.plan_soon();
        }
        Ok(())
    }

    /// Returns the bytes that sectors count for now, and the most that `stream_memory_mb` allows. Both are the same
    /// in every run.
    fn memory(sim: &Sim) -> Result<(i64, i64)> {
        sim.in_play("`sectors.memory`")?;
        Ok((sim.map().map_or(0, |map| map.memory()) as i64, sim.stream_budget() as i64))
    }
);
