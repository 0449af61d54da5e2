//! `physics`: questions about bodies.

use glam::Vec3;
use tidelock_sim::{Filter, Shape};

use super::Sim;
use super::burden::Part;
use super::entity::Entity;
use super::player::Player;
use crate::declare::{FromLua, Options, Record, Result, Typed, alias, describe, namespace};
use crate::parts::layer_set;
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value, Vm};

/// The keys of a query's options.
pub static FILTER: Record = Record {
    name: "Filter",
    doc: "What a query leaves out or takes in.",
    keys: &[
        ("ignore", "Entity|Entity[]?", "Entities to pass through."),
        ("triggers", "boolean?", "Whether triggers count."),
        ("layers", "string|string[]?", "The only layers that count."),
        ("ignore_layers", "string|string[]?", "Layers to pass through."),
        ("static", "boolean?", "With `true`, only static bodies count."),
        ("seen_by", "Player?", "In the simulation: casts and overlaps meet moving bodies where this player sees them."),
    ],
};

/// The result of a ray cast.
pub static HIT: Record = Record {
    name: "Hit",
    doc: "Where a ray met a body.",
    keys: &[
        ("entity", "Entity", "Whose body."),
        ("point", "vector", "Where. With `seen_by`, that place on the body as it is now."),
        ("normal", "vector", "The way that the surface faces there."),
        ("distance", "number", "Metres from the ray's origin."),
        ("part", "string?", "The name of the part, if the body has `parts`."),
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
pub fn hit_table(vm: &Vm, hit: tidelock_sim::Hit, entity: Value, part: Value) -> Table {
    let table = vm.record([
        ("entity", entity),
        ("point", hit.point.into()),
        ("normal", hit.normal.into()),
        ("distance", f64::from(hit.distance).into()),
    ]);
    if !part.is_nil() {
        table.set_field("part", part);
    }
    table
}

impl Sim {
    fn hit_table(&self, hit: tidelock_sim::Hit) -> Table {
        hit_table(&self.vm, hit, self.table_of(hit.entity).into(), self.part_name(hit.entity, hit.part))
    }

    fn cast_shape(
        &self,
        shape: &Shape,
        place: (Vec3, Vec3),
        direction: Vec3,
        distance: f32,
        filter: Option<Filter>,
    ) -> Result<Option<Hit>> {
        if !shape.is_convex() {
            return Err("a heightfield or a mesh cannot be cast\nhelp: use a `convex` shape".into());
        }
        let hit = self.world.borrow().shapecast(shape, place, direction, distance, &filter.unwrap_or_default());
        Ok(hit.map_err(|why| why.to_string())?.map(|hit| Hit(self.hit_table(hit))))
    }
}

impl Typed for Filter {
    fn lua_type() -> String {
        FILTER.name.into()
    }
}

impl<C> FromLua<C> for Filter {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        read_filter(&Options::new(&FILTER, value)?)
    }
}

/// Reads those keys of a filter that an option table has.
pub fn read_filter(options: &Options) -> Result<Filter> {
    let id = |value: &Value| {
        let id = value.as_table().and_then(entity_id);
        id.ok_or_else(|| format!("`ignore`: expected an entity, got {}", describe(value)))
    };
    let ignore = match options.get::<Value>("ignore")?.as_table().and_then(entity_id) {
        Some(one) => vec![one],
        None => options.get_or::<Vec<Value>>("ignore", Vec::new())?.iter().map(id).collect::<Result<_>>()?,
    };
    let viewer = |value: Value| {
        let id = value.as_table().and_then(|table| Player(table.clone()).id());
        id.ok_or_else(|| format!("`seen_by`: expected a player of the simulation, got {}", describe(&value)))
    };
    Ok(Filter {
        ignore,
        triggers: options.get_or("triggers", false)?,
        layers: layer_set(options, "layers", "ignore_layers")?,
        only_static: options.get_or("static", false)?,
        seen_by: Some(options.get::<Value>("seen_by")?).filter(|value| !value.is_nil()).map(viewer).transpose()?,
    })
}

namespace!(
    /// Queries, explosions, joints and gravity. Queries see bodies as of the last physics step, spawn or teleport.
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

    /// Returns the first thing that a shape meets as it moves up to 1,000 m, or `nil`. The hit's `distance` is how far
    /// it gets. `rotation` turns the shape.
    fn shapecast(
        sim: &Sim,
        shape: Shape,
        origin: Vec3,
        direction: Vec3,
        distance: f32,
        filter: Option<Filter>,
        rotation: Option<Vec3>,
    ) -> Result<Option<Hit>> {
        sim.in_play("`physics.shapecast`")?;
        sim.cast_shape(&shape, (origin, rotation.unwrap_or_default()), direction, distance, filter)
    }

    /// The same for a sphere.
    fn spherecast(
        sim: &Sim,
        origin: Vec3,
        radius: f32,
        direction: Vec3,
        distance: f32,
        filter: Option<Filter>,
    ) -> Result<Option<Hit>> {
        sim.in_play("`physics.spherecast`")?;
        let shape = Shape::Sphere { radius };
        shape.check()?;
        sim.cast_shape(&shape, (origin, Vec3::ZERO), direction, distance, filter)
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
    /// Bodies.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Returns where a player sees it, which is where a query with `seen_by` meets its body. That is its `position`,
    /// unless the player lags and the body has moved.
    fn position_seen_by(sim: &Sim, this: Entity, player: Option<Player>) -> Vec3 {
        let (world, player) = (sim.world(), player.and_then(|player| player.id()));
        player.map_or(world.position(this.slot), |player| world.position_seen_by(this.slot, player))
    }

    /// Makes a character's body taller or shorter, and moves its position so that its feet stay where they are. Returns
    /// `false`, and changes nothing, if there is no room above it.
    fn set_height(sim: &Sim, this: Entity, height: f32) -> Result<bool> {
        let result = sim.world_mut().set_height(this.slot, height);
        sim.charge_change(this.slot, Part::Body);
        result.map_err(|why| sim.blame(&this, why))
    }
);

namespace!(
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
