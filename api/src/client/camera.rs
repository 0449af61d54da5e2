//! `camera` and `draw`: the point of view, and what is drawn in the world beside the entities.

use glam::Vec3;
use tidelock_sim::{Color, Model, orientation};
use tidelock_view::{Camera, Effect, Environment, Line};

use super::Viewer;
use super::world::Seen;
use crate::declare::{FromLua, Options, Record, Result, Typed, namespace};
use crate::vm::Value;

/// How many things of one kind a frame may have.
const MOST_ITEMS: usize = 10_000;

/// Adds to one of a frame's lists, which lie outside Lua's memory.
pub fn add<T>(list: &mut Vec<T>, item: T) -> Result {
    if list.len() >= MOST_ITEMS {
        return Err("more than 10,000 of these were drawn in one frame".into());
    }
    list.push(item);
    Ok(())
}

/// The keys of `draw.sky`.
pub static SKY: Record = Record {
    name: "Sky",
    doc: "Sun, sky and fog. A key that is left out has its daytime value.",
    keys: &[
        ("sun_direction", "vector?", "Toward the sun."),
        ("sun_color", "string?", "The colour of sunlight."),
        ("sky_color", "string?", "The sky overhead, which also lights the shade."),
        ("horizon_color", "string?", "The sky at the horizon, and the fog."),
        ("fog_distance", "number?", "How many metres away fog hides everything; 0 for no fog."),
    ],
};

impl Typed for Environment {
    fn lua_type() -> String {
        SKY.name.into()
    }
}

impl<C> FromLua<C> for Environment {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let (options, day) = (Options::new(&SKY, value)?, Self::default());
        Ok(Self {
            sun_direction: options.get_or("sun_direction", day.sun_direction)?,
            sun_color: options.get_or("sun_color", day.sun_color)?,
            sky_color: options.get_or("sky_color", day.sky_color)?,
            horizon_color: options.get_or("horizon_color", day.horizon_color)?,
            fog_distance: options.get_or("fog_distance", day.fog_distance)?,
        })
    }
}

namespace!(
    /// The point of view. Until a script sets one, it frames all entities.
    pub static CAMERA: Namespace<Viewer> = Functions("camera");

    /// Places the camera, until it is placed again. `fov` is the angle from the picture's bottom to its top; 1.1 by default.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     local hero = game.player and game.player.entity
    ///     if hero then camera.look_at(hero.position + vector.create(0, 4, 8), hero.position) end
    /// end)
    /// ```
    fn look_at(viewer: &Viewer, eye: Vec3, target: Vec3, fov: Option<f32>) {
        viewer.presentation.borrow_mut().camera = Some(Camera { eye, target, fov: fov.unwrap_or(1.1) });
    }

    /// Leaves an entity out of this frame, as a first-person view does with the player's own.
    fn hide(viewer: &Viewer, entity: Seen) -> Result {
        add(&mut viewer.presentation.borrow_mut().hidden, entity.id())
    }

    /// Captures the mouse for looking around, or frees it.
    fn capture_pointer(viewer: &Viewer, captured: bool) {
        viewer.wants_pointer.set(captured);
    }
);

namespace!(
    /// Things in the world that only this client sees.
    pub static DRAW: Namespace<Viewer> = Functions("draw");

    /// Draws a model in this frame.
    fn model(viewer: &Viewer, model: Model, position: Vec3, rotation: Option<Vec3>) -> Result {
        let effects = &mut viewer.presentation.borrow_mut().effects;
        model.parts.into_iter().try_for_each(|part| {
            add(
                effects,
                Effect {
                    model: Model { parts: vec![part] },
                    position,
                    orientation: orientation(rotation.unwrap_or_default()),
                },
            )
        })
    }

    /// Draws a glowing line in this frame; white, and 2 cm wide, by default.
    fn line(viewer: &Viewer, from: Vec3, to: Vec3, color: Option<Color>, width: Option<f32>) -> Result {
        let line = Line { from, to, color: color.unwrap_or(Color([255; 4])), width: width.unwrap_or(0.02) };
        add(&mut viewer.presentation.borrow_mut().lines, line)
    }

    /// Sets the sun, the sky and the fog, until they are set again.
    fn sky(viewer: &Viewer, sky: Environment) {
        viewer.presentation.borrow_mut().environment = sky;
    }
);
