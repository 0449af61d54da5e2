//! Wheels and water.

use glam::Vec3;
use tidelock_sim::Driving;

use super::Sim;
use super::entity::Entity;
use crate::declare::{Record, Result, alias, namespace};
use crate::vm::{Table, Value};

/// What `get_wheel` returns.
pub static WHEEL_STATE: Record = Record {
    name: "WheelState",
    doc: "A wheel, as of the last physics step.",
    keys: &[
        ("ground", "Entity?", "What it stands on; `nil` in the air."),
        ("point", "vector?", "Where it touches that."),
        ("normal", "vector?", "The way that the surface faces there."),
        ("lift", "number", "Metres that its hub is above its `offset`."),
        ("steer", "number", "Radians that it is turned to the left."),
        ("speed", "number", "Metres a second at its rim; below 0 in reverse."),
        ("skid", "number", "Metres a second at which its tyre slides."),
    ],
};

alias!(WheelState(Table) = "WheelState");

namespace!(
    pub static WATER: Namespace<Sim> = Functions("physics");

    /// Returns the height of the water's surface above or below a position, with its waves: the sea's or that of a
    /// `water` slot, whichever is higher. It is `nil` where there is neither, and takes no notice of the ground.
    ///
    /// ```lua
    /// events.on("start", function()
    ///     weather.sea_level = -2
    ///     assert(physics.water_level(vector.zero) == -2)
    /// end)
    /// ```
    fn water_level(sim: &Sim, position: Vec3) -> Result<Option<f64>> {
        sim.in_play("`physics.water_level`")?;
        Ok(sim.world.borrow().water_level(position).map(f64::from))
    }
);

namespace!(
    /// Bodies with `wheels` or `buoyancy`.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Sets what its wheels do until the next call. `push` and `brake` are in metres a second, each second, as far as the
    /// tyres grip; a `push` below 0 reverses. `steer` is in radians, to the left.
    fn drive_wheels(
        sim: &Sim,
        this: Entity,
        push: f32,
        steer: f32,
        brake: Option<f32>,
        handbrake: Option<bool>,
    ) -> Result {
        let driving = Driving { push, steer, brake: brake.unwrap_or(0.0), handbrake: handbrake.unwrap_or(false) };
        let result = sim.world.borrow_mut().drive_wheels(this.slot, driving);
        result.map_err(|why| format!("cannot drive {}: {why}", sim.describe_entity(&this.table)))
    }

    /// Returns the state of one of its wheels, counted from 1; `nil` if it has no such wheel.
    fn get_wheel(sim: &Sim, this: Entity, index: i64) -> Option<WheelState> {
        let index = usize::try_from(index - 1).ok()?;
        let wheel = *sim.world.borrow().craft(this.slot)?.wheels.get(index)?;
        let number = |number: f32| Value::Number(number.into());
        let ground = wheel.ground.and_then(|(id, ..)| sim.living(id));
        Some(WheelState(sim.vm.record([
            ("ground", ground.map_or(Value::Nil, |ground| ground.table.into())),
            ("point", wheel.ground.map_or(Value::Nil, |(_, point, _)| point.into())),
            ("normal", wheel.ground.map_or(Value::Nil, |(.., normal)| normal.into())),
            ("lift", number(wheel.pose.lift)),
            ("steer", number(wheel.pose.steer)),
            ("speed", number(wheel.speed)),
            ("skid", number(wheel.skid)),
        ])))
    }

    /// Returns how many of its wheels are on the ground, and the greatest `skid` among them. It makes no table.
    fn traction(sim: &Sim, this: Entity) -> (i64, f64) {
        let world = sim.world.borrow();
        let wheels = world.craft(this.slot).into_iter().flat_map(|craft| &craft.wheels);
        let standing = wheels.filter(|wheel| wheel.ground.is_some());
        standing.fold((0, 0.0), |(count, skid), wheel| (count + 1, f64::from(wheel.skid).max(skid)))
    }

    /// Returns the share of its hull that is under water, from 0 to 1; 0 for a body with no `buoyancy`.
    fn submersion(sim: &Sim, this: Entity) -> f64 {
        sim.world.borrow().craft(this.slot).map_or(0.0, |craft| craft.submersion.into())
    }
);
