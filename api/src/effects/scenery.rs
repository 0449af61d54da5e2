//! What a slot may hold in place of a shape: a light, an emitter, fog or water.

use glam::{Vec3, Vec3Swizzles};
use tidelock_sim::{Color, Emitter, Light, Pattern, Scenery, between};

use crate::declare::{Options, Record, Result};
use crate::vm::Value;

/// The most bytes in the path of a texture, of which each effect keeps a copy.
const LONGEST_PATH: usize = 1024;

pub(super) const LAMPLIGHT: Color = Color([255, 222, 170, 255]);

pub(super) const PATTERN: &str = "\"soft\"|\"disc\"|\"puff\"|\"ring\"|\"leaf\"|\"splat\"?";

/// The keys of a slot's `light`.
pub static LIGHT: Record = Record {
    name: "Light",
    doc: "A point light, or a spot light. It casts no shadow.",
    keys: &[
        ("color", "string?", "Warm white by default."),
        ("intensity", "number?", "At 1, the default, it is as bright close by as the sun."),
        ("radius", "number?", "Metres at which it has faded to nothing; 10 by default."),
        ("cone", "number?", "Makes it a spot light along the slot's -Z: the angle from its axis to its rim."),
        ("flicker", "number?", "The share of its light that comes and goes, from 0 (the default) to 1."),
        ("halo", "number?", "Metres across a glow in the air around it; none by default."),
        ("night_only", "boolean?", "Whether it comes on at dusk and goes out at dawn."),
    ],
};

/// The keys of a slot's `emitter`, and of a burst's particles.
pub static EMITTER: Record = Record {
    name: "Emitter",
    doc: "Particles. A list of up to 8 of these layers will do for one. `@std/particles` has some ready made.",
    keys: &[
        ("rate", "number?", "Particles a second, from a slot; 10 by default."),
        ("count", "integer?", "Particles in a burst; 10 by default."),
        ("life", "number?", "Seconds that one lives; 1 by default."),
        ("size", "number|number[]?", "Metres across, or up to 8 sizes that it passes through; 0.2 by default."),
        (
            "color",
            "string|string[]?",
            "A colour with opacity, or up to 8 that it passes through; by default white, fading.",
        ),
        ("velocity", "vector?", "At birth, on the slot's axes; 1 m a second upward by default."),
        ("spread", "number?", "The angle by which that may stray; 0.3 by default, and pi for every way."),
        ("variation", "number?", "The share by which life, speed and size may each fall short; 0.3 by default."),
        ("radius", "number?", "They are born within a ball of this radius."),
        ("area", "vector?", "They are born within a box of this size."),
        ("gravity", "number?", "Metres a second, each second, downward; 0 by default. Below 0 they rise."),
        ("drag", "number?", "How fast they slow down: at 1, to a third in about a second."),
        ("wind", "number?", "The share of the wind's speed that they take on; 0 by default."),
        ("turbulence", "number?", "Metres that they wander off course."),
        ("spin", "number?", "The most radians a second that they turn. With any, each starts at its own angle."),
        ("streak", "number?", "Draws each along so many seconds of its flight."),
        ("pattern", PATTERN, "Their picture; `soft` by default."),
        ("texture", "string?", "The path of an image, in place of a pattern."),
        ("additive", "boolean?", "Whether they add their light to what is behind them."),
        ("glow", "boolean?", "Whether they shine by themselves, unlit; by default, if they are additive."),
        ("trail", "boolean?", "Whether they stay behind as the entity moves; true by default."),
        ("scale", "number?", "A factor on all its lengths and speeds."),
    ],
};

/// The keys of a slot's `fog`.
pub static FOG: Record = Record {
    name: "Fog",
    doc: "An ellipsoid of fog, thickest in its middle.",
    keys: &[
        ("size", "vector?", "Edge to edge; 20 by 6 by 20 m by default."),
        ("color", "string?", "Its colour by day; pale grey by default."),
        ("density", "number?", "How much of the light a metre of its middle takes away; 0.2 by default."),
    ],
};

/// The keys of a slot's `water`.
pub static WATER: Record = Record {
    name: "Water",
    doc: "A level surface of water, at the slot's height and along the world's axes. Bodies with `buoyancy` float on it.",
    keys: &[
        ("size", "vector?", "Edge to edge in X and Z; 20 m each way by default."),
        ("color", "string?", "Its colour where it is deep."),
        ("clarity", "number?", "Metres that can be seen through it; 3 by default."),
        ("waves", "number?", "From 0 for a mirror to 1 for a storm; by default they follow the wind."),
    ],
};

/// Reads a `texture`, or else a `pattern`.
pub(super) fn pattern(options: &Options) -> Result<Pattern> {
    use Pattern::{Disc, Leaf, Puff, Ring, Soft, Splat};
    let patterns =
        [("soft", &Soft), ("disc", &Disc), ("puff", &Puff), ("ring", &Ring), ("leaf", &Leaf), ("splat", &Splat)];
    match options.get::<Option<String>>("texture")? {
        Some(path) if path.len() > LONGEST_PATH => Err("`texture`: a path has at most 1,024 bytes".into()),
        Some(path) => Ok(Pattern::File(path.into())),
        None => Ok(options.choice("pattern", &patterns)?.cloned().unwrap_or(Soft)),
    }
}

fn layer(value: Value, tint: Option<Color>) -> Result<Emitter> {
    let options = Options::new(&EMITTER, value)?;
    let number = |key, default: f32| options.get_or(key, default);
    let (additive, scale) = (options.get_or("additive", false)?, number("scale", 1.0)?);
    between("scale", scale, 0.001, 1000.0)?;
    let count = number("count", 10.0)?;
    between("count", count, 0.0, 2000.0)?;
    let Color([red, green, blue, opacity]) = tint.unwrap_or(Color([255; 4]));
    let mut layer = Emitter {
        rate: number("rate", 10.0)?,
        count: count as u32,
        life: number("life", 1.0)?,
        variation: number("variation", 0.3)?,
        velocity: options.get_or("velocity", Vec3::Y)?,
        spread: number("spread", 0.3)?,
        radius: number("radius", 0.0)?,
        area: options.get_or("area", Vec3::ZERO)?,
        gravity: number("gravity", 0.0)?,
        drag: number("drag", 0.0)?,
        wind: number("wind", 0.0)?,
        turbulence: number("turbulence", 0.0)?,
        spin: number("spin", 0.0)?,
        streak: number("streak", 0.0)?,
        size: options.get_or("size", vec![0.2])?,
        color: options.get_or("color", vec![Color([red, green, blue, opacity]), Color([red, green, blue, 0])])?,
        pattern: pattern(&options)?,
        additive,
        glow: options.get_or("glow", additive)?,
        trail: options.get_or("trail", true)?,
    };
    layer.scale(scale);
    Ok(layer)
}

/// Reads one layer of particles, or a list of them. One with no `color` has the `tint`.
pub(super) fn layers(value: Value, tint: Option<Color>) -> Result<Vec<Emitter>> {
    let layers = match &value {
        Value::String(_) | Value::Nil => {
            return Err(
                "expected a table of particles\nhelp: for ready-made ones, use `require(\"@std/particles\").fire`"
                    .into(),
            );
        }
        Value::Table(list) if !list.at(1).is_nil() => {
            if let Some((key, _)) = list.named_entries().first() {
                return Err(format!("a list of layers cannot have the key `{key}`\nhelp: put it in one of the layers"));
            }
            let read = |(value, number)| layer(value, tint).map_err(|why| format!("layer {number}: {why}"));
            list.sequence().take(16).zip(1..).map(read).collect::<Result<_>>()?
        }
        _ => vec![layer(value, tint)?],
    };
    Emitter::check_all(&layers).map(|()| layers)
}

fn light(value: Value, tint: Option<Color>) -> Result<Scenery> {
    let options = Options::new(&LIGHT, value)?;
    Ok(Scenery::Light(Light {
        color: options.get_or("color", tint.unwrap_or(LAMPLIGHT))?,
        intensity: options.get_or("intensity", 1.0)?,
        radius: options.get_or("radius", 10.0)?,
        cone: options.get("cone")?,
        flicker: options.get_or("flicker", 0.0)?,
        halo: options.get_or("halo", 0.0)?,
        night_only: options.get_or("night_only", false)?,
    }))
}

fn fog(value: Value, tint: Option<Color>) -> Result<Scenery> {
    let options = Options::new(&FOG, value)?;
    Ok(Scenery::Fog {
        size: options.get_or("size", Vec3::new(20.0, 6.0, 20.0))?,
        color: options.get_or("color", tint.unwrap_or(Color([222, 228, 234, 255])))?,
        density: options.get_or("density", 0.2)?,
    })
}

fn water(value: Value, tint: Option<Color>) -> Result<Scenery> {
    let options = Options::new(&WATER, value)?;
    Ok(Scenery::Water {
        size: options.get_or("size", Vec3::splat(20.0))?.xz(),
        color: options.get_or("color", tint.unwrap_or(Color([30, 88, 100, 255])))?,
        clarity: options.get_or("clarity", 3.0)?,
        waves: options.get("waves")?,
    })
}

/// Reads a slot's `light`, `emitter`, `fog` or `water`, if it has one. The slot's `color` is its default colour.
pub fn scenery(slot: &Options) -> Result<Option<Scenery>> {
    type Read = fn(Value, Option<Color>) -> Result<Scenery>;
    let emitter: Read = |value, tint| layers(value, tint).map(Scenery::Emitter);
    for (key, read) in [("light", light as Read), ("emitter", emitter), ("fog", fog), ("water", water)] {
        if let Some(value) = slot.get::<Option<Value>>(key)?.filter(Value::is_true) {
            let checked = read(value, slot.get("color")?).and_then(|scenery| scenery.check().map(|()| scenery));
            return checked.map(Some).map_err(|why| format!("`{key}`: {why}"));
        }
    }
    Ok(None)
}
