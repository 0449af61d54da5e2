//! `physics`: questions about bodies.

use glam::Vec3;
use tidelock_sim::{Filter, Shape};

use super::Sim;
use super::entity::{AnyEntity, Entity};
use crate::declare::{FromLua, Options, Record, Result, Typed, alias, namespace};
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value};

/// The keys of a query's options.
pub static FILTER: Record = Record {
    name: "Filter",
    doc: "What a query leaves out or takes in.",
    keys: &[
        ("ignore", "Entity|Entity[]?", "Entities to pass through."),
        ("triggers", "boolean?", "Whether triggers count."),
    ],
};

/// The result of a ray cast.
pub static HIT: Record = Record {
    name: "Hit",
    doc: "Where a ray met a body.",
    keys: &[
        ("entity", "Entity", "Whose body."),
        ("point", "vector", "Where."),
        ("normal", "vector", "The way that the surface faces there."),
        ("distance", "number", "Metres from the ray's origin."),
    ],
};

alias!(Hit(Table) = "Hit");

impl Typed for Filter {
    fn lua_type() -> String {
        FILTER.name.into()
    }
}

impl FromLua<Sim> for Filter {
    fn from_lua(sim: &Sim, value: Value) -> Result<Self> {
        let options = Options::new(&FILTER, value)?;
        let one = options.get::<Value>("ignore")?.as_table().and_then(entity_id);
        let listed = options.get_in::<_, Option<Vec<AnyEntity>>>(sim, "ignore")?.into_iter().flatten();
        Ok(Filter {
            ignore: listed.map(|entity| entity.id).chain(one).collect(),
            triggers: options.get_or("triggers", false)?,
        })
    }
}

namespace!(
    /// Queries. They see bodies as of the last physics step, spawn or teleport.
    pub static PHYSICS: Namespace<Sim> = Functions("physics");

    /// Returns the first thing that a ray hits, or `nil`. It passes out of any body that it starts in.
    ///
    /// ```lua
    /// local function can_see(watcher, target)
    ///     local hit = physics.raycast(watcher.position, target.position - watcher.position, 50, { ignore = watcher })
    ///     return hit ~= nil and hit.entity == target
    /// end
    ///
    /// world.class("crate", { body = { shape = "box" } })
    /// events.on("start", function()
    ///     assert(can_see(world.spawn("crate"), world.spawn("crate", { position = vector.create(9, 0, 0) })))
    /// end)
    /// ```
    fn raycast(sim: &Sim, origin: Vec3, direction: Vec3, distance: f64, filter: Option<Filter>) -> Result<Option<Hit>> {
        sim.in_play("`physics.raycast`")?;
        let hit = sim.world.borrow().raycast(origin, direction, distance.min(1e7) as f32, &filter.unwrap_or_default());
        Ok(hit.map(|hit| {
            let (entity, distance) = (sim.table_of(hit.entity).into(), f64::from(hit.distance).into());
            Hit(sim.vm.record([
                ("entity", entity),
                ("point", hit.point.into()),
                ("normal", hit.normal.into()),
                ("distance", distance),
            ]))
        }))
    }

    /// Returns, by id, the entities whose bodies touch an upright shape.
    fn overlap(sim: &Sim, shape: Shape, position: Vec3, filter: Option<Filter>) -> Result<Vec<Entity>> {
        sim.in_play("`physics.overlap`")?;
        sim.world.borrow().check_query(&shape, position, Vec3::ZERO).map_err(|why| why.to_string())?;
        let found = sim.world.borrow().overlap(&shape, position, Vec3::ZERO, &filter.unwrap_or_default());
        Ok(found.into_iter().filter_map(|id| sim.living(id)).collect())
    }

    /// Returns where a shape would end up if it moved like a character, and whether it would stand on something. It
    /// changes nothing. Have the filter ignore the mover itself.
    fn slide(sim: &Sim, shape: Shape, position: Vec3, motion: Vec3, filter: Option<Filter>) -> Result<(Vec3, bool)> {
        sim.in_play("`physics.slide`")?;
        sim.world.borrow().check_query(&shape, position, motion).map_err(|why| why.to_string())?;
        let slide = sim.world.borrow().slide(&shape, position, motion, &filter.unwrap_or_default());
        Ok((slide.position, slide.grounded))
    }
);

namespace!(
    /// The laws of the world.
    pub static PHYSICS_FIELDS: Namespace<Sim> = Fields("physics");

    /// Metres a second, each second; 9.81 down in a new game. Top-level code always reads that.
    fn get_gravity(sim: &Sim) -> Vec3 {
        if sim.is_loading() { Vec3::new(0.0, -9.81, 0.0) } else { sim.world.borrow().gravity() }
    }

    fn set_gravity(sim: &Sim, assigned: Vec3) -> Result {
        sim.in_play("`physics.gravity`")?;
        sim.world.borrow_mut().set_gravity(assigned).map_err(|why| why.to_string())
    }
);
