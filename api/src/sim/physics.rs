//! `physics`: questions about bodies.

use glam::Vec3;
use tidelock_sim::{Filter, Shape};

use super::Sim;
use super::entity::Entity;
use crate::declare::{FromLua, Options, Record, Result, Typed, alias, describe, namespace};
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value, Vm};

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

/// The keys of one ray among many.
pub static RAY: Record = Record {
    name: "Ray",
    doc: "A ray for `physics.raycast_many`.",
    keys: &[
        ("origin", "vector", "Where it starts."),
        ("direction", "vector", "Of any length."),
        ("distance", "number", "How far it goes."),
    ],
};

/// The watchdog cannot end a batch, so it must be short.
const MOST_RAYS: usize = 10_000;

alias!(Hit(Table) = "Hit");
alias!(Rays(Table) = "Ray[]");
alias!(Hits(Table) = "(Hit|false)[]");

/// A hit as Lua sees it.
pub fn hit_table(vm: &Vm, hit: tidelock_sim::Hit, entity: Value) -> Table {
    vm.record([
        ("entity", entity),
        ("point", hit.point.into()),
        ("normal", hit.normal.into()),
        ("distance", f64::from(hit.distance).into()),
    ])
}

impl Sim {
    fn hit_table(&self, hit: tidelock_sim::Hit) -> Table {
        hit_table(&self.vm, hit, self.table_of(hit.entity).into())
    }
}

impl Typed for Filter {
    fn lua_type() -> String {
        FILTER.name.into()
    }
}

impl<C> FromLua<C> for Filter {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let options = Options::new(&FILTER, value)?;
        let id = |value: &Value| {
            let id = value.as_table().and_then(entity_id);
            id.ok_or_else(|| format!("`ignore`: expected an entity, got {}", describe(value)))
        };
        let ignore = match id(&options.get("ignore")?) {
            Ok(one) => vec![one],
            Err(_) => options.get_or::<Vec<Value>>("ignore", Vec::new())?.iter().map(id).collect::<Result<_>>()?,
        };
        Ok(Filter { ignore, triggers: options.get_or("triggers", false)? })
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
        Ok(hit.map(|hit| Hit(sim.hit_table(hit))))
    }

    /// Casts up to 10,000 rays on all threads, and returns a hit or `false` for each.
    ///
    /// ```lua
    /// events.on("start", function()
    ///     local down = { origin = vector.create(0, 9, 0), direction = vector.create(0, -1, 0), distance = 20 }
    ///     assert(#physics.raycast_many({ down, down }) == 2)
    /// end)
    /// ```
    fn raycast_many(sim: &Sim, rays: Rays, filter: Option<Filter>) -> Result<Hits> {
        sim.in_play("`physics.raycast_many`")?;
        let filter = filter.unwrap_or_default();
        if !rays.0.at(MOST_RAYS + 1).is_nil() || filter.ignore.len() > MOST_RAYS / 10 {
            return Err("one batch can have 10,000 rays, and ignore 1,000 entities\nhelp: cast them in several".into());
        }
        let read = |ray| -> Result<_> {
            let ray = Options::new(&RAY, ray)?;
            Ok((ray.get("origin")?, ray.get("direction")?, ray.get::<f64>("distance")?.min(1e7) as f32))
        };
        let rays = rays.0.sequence().take(MOST_RAYS).zip(1..);
        let rays = rays.map(|(ray, number)| read(ray).map_err(|why| format!("ray {number}: {why}")));
        let rays = rays.collect::<Result<Vec<_>>>()?;
        let hits = sim.world.borrow().raycast_many(&rays, &filter);
        Ok(Hits(
            sim.vm.list(hits.into_iter().map(|hit| hit.map_or(false.into(), |hit| Value::from(sim.hit_table(hit))))),
        ))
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
