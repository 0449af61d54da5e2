//! The wheels and the buoyancy of a body.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{Buoyancy, Gear, Wheel};

use crate::declare::{FromLua, Options, Record, Result};
use crate::vm::Value;

/// The keys of a wheel.
pub static WHEEL: Record = Record {
    name: "Wheel",
    doc: "A wheel on a spring. It is a ray, and has no solid.",
    keys: &[
        ("offset", "vector", "Where its hub is, from the entity, while it bears an even share of the weight."),
        ("radius", "number?", "0.4 by default."),
        ("travel", "number?", "Metres that the hub can go up, and down; 0.25 by default. Less is stiffer."),
        ("damping", "number?", "At 1, a bounce dies without swinging back; 0.6 by default."),
        ("grip", "number?", "The tyre's friction; 1.2 by default."),
        ("lean", "number?", "How much the tyre tips the body, from 0 to 1 as in nature; 0.3 by default."),
        ("steer", "number?", "Its share of the steering angle, from -1 to 1; 0 by default."),
        ("drive", "boolean?", "Whether the engine turns it; true by default."),
        ("handbrake", "boolean?", "Whether the handbrake locks it; by default, if it does not steer."),
        ("slot", "string?", "The slot or the bone that turns, steers and bounces with it in the picture."),
    ],
};

/// The keys of a body's `buoyancy`.
pub static BUOYANCY: Record = Record {
    name: "Buoyancy",
    doc: "How a body floats.",
    keys: &[
        ("draft", "number?", "The share of its hull that is under water at rest; 0.5 by default. Above 1 it sinks."),
        ("size", "vector?", "The box that is its hull; by default the box around the body."),
        ("offset", "vector?", "The centre of a hull that has a `size`."),
        ("drag", "number?", "How fast water slows it: at 1, to a third in about a second; 2 by default."),
        ("forward_drag", "number?", "The same along its Z, where that differs."),
        ("spin_drag", "number?", "The same for turning; 2 by default."),
        ("righting", "number?", "Radians a second, each second, that turn it upright from its side; 0 by default."),
    ],
};

fn wheel(value: Value) -> Result<Wheel> {
    let options = Options::new(&WHEEL, value)?;
    let steer: f32 = options.get_or("steer", 0.0)?;
    Ok(Wheel {
        offset: options.get("offset")?,
        radius: options.get_or("radius", 0.4)?,
        travel: options.get_or("travel", 0.25)?,
        damping: options.get_or("damping", 0.6)?,
        grip: options.get_or("grip", 1.2)?,
        lean: options.get_or("lean", 0.3)?,
        steer,
        drive: options.get_or("drive", true)?,
        handbrake: options.get_or("handbrake", steer == 0.0)?,
        slot: options.get::<Option<String>>("slot")?.map(Arc::from),
    })
}

fn buoyancy(value: Value) -> Result<Buoyancy> {
    let options = Options::new(&BUOYANCY, value)?;
    let drag: f32 = options.get_or("drag", 2.0)?;
    Ok(Buoyancy {
        draft: options.get_or("draft", 0.5)?,
        size: options.get("size")?,
        offset: options.get_or("offset", Vec3::ZERO)?,
        drag: Vec3::new(drag, drag, options.get_or("forward_drag", drag)?),
        spin_drag: options.get_or("spin_drag", 2.0)?,
        righting: options.get_or("righting", 0.0)?,
    })
}

/// Reads the `wheels` and the `buoyancy` of a body. Either may be `false`, to drop that of a parent class.
pub(super) fn gear(body: &Options) -> Result<Option<Arc<Gear>>> {
    let given =
        |key| body.get::<Value>(key).map(|it| Some(it).filter(|it| !matches!(it, Value::Nil | Value::Bool(false))));
    let listed = given("wheels")?.map(|list| Vec::<Value>::from_lua(&(), list)).transpose();
    let listed = listed.map_err(|why| format!("`wheels`: {why}"))?.unwrap_or_default();
    if listed.len() > Gear::MOST_WHEELS {
        return Err(format!("a body can have {} wheels, not {}", Gear::MOST_WHEELS, listed.len()));
    }
    let read = |(value, number): (Value, usize)| wheel(value).map_err(|why| format!("wheel {number}: {why}"));
    let wheels = listed.into_iter().zip(1..).map(read).collect::<Result<Vec<_>>>()?;
    let buoyancy = given("buoyancy")?.map(buoyancy).transpose().map_err(|why| format!("`buoyancy`: {why}"))?;
    Ok((!wheels.is_empty() || buoyancy.is_some()).then(|| Arc::new(Gear { wheels, buoyancy })))
}
