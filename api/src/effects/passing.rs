//! `effects`, in either realm: from a call's arguments to a cue.

use glam::{Quat, Vec3};
use tidelock_sim::{
    Color, Effect, EffectCue, EffectKind, Emitter, EntityId, Figure, Light, Model, Pattern, Shape, between, is_usable,
    orientation, scatter,
};

use super::scenery::{LAMPLIGHT, PATTERN, layers, pattern};
use crate::declare::{Context, Options, Record, Result, alias};
use crate::vm::{Table, Value};

/// In a model that is shown for a while.
const MOST_SLOTS: usize = 64;
/// In the hulls and meshes of such a model.
const MOST_TRIANGLES: usize = 512;
/// Bytes of its names and paths.
const MOST_TEXT: usize = 8192;

const ENTITY: (&str, &str, &str) = ("entity", "Entity?", "An entity that it moves with, and goes with.");

pub static BURST: Record = Record {
    name: "BurstOptions",
    doc: "How particles burst.",
    keys: &[
        ("direction", "vector?", "The way that their +Y is turned, such as a hit's normal."),
        ("scale", "number?", "A factor on all their lengths and speeds."),
        ENTITY,
    ],
};

pub static DECAL: Record = Record {
    name: "DecalOptions",
    doc: "A mark on a surface.",
    keys: &[
        ("size", "number?", "Metres across; 0.3 by default."),
        ("color", "string?", "With opacity. By default nearly black, or white for a `texture`."),
        ("pattern", PATTERN, "Its picture; `soft` by default."),
        ("texture", "string?", "The path of an image, in place of a pattern."),
        ("angle", "number?", "How far it is turned. By default a texture is upright, and a pattern lies any way."),
        ("depth", "number?", "The thickness of the layer in which it marks surfaces; half its size by default."),
        ("duration", "number?", "Seconds that it lasts; 30 by default."),
        ("fade", "number?", "The last seconds of those, in which it fades; a quarter of them by default."),
        ENTITY,
    ],
};

pub static BEAM: Record = Record {
    name: "BeamOptions",
    doc: "A glowing line that fades.",
    keys: &[
        ("color", "string?", "Pale blue by default."),
        ("width", "number?", "Metres; 0.05 by default."),
        ("duration", "number?", "Seconds that it lasts; 0.2 by default."),
    ],
};

pub static TRACER: Record = Record {
    name: "TracerOptions",
    doc: "A glowing streak that flies.",
    keys: &[
        ("color", "string?", "Pale yellow by default."),
        ("width", "number?", "Metres; 0.02 by default."),
        ("length", "number?", "Metres; 4 by default."),
        ("speed", "number?", "Metres a second; 200 by default."),
    ],
};

pub static FLASH: Record = Record {
    name: "FlashOptions",
    doc: "A light that fades.",
    keys: &[
        ("color", "string?", "Warm white by default."),
        ("intensity", "number?", "At 1, it is as bright close by as the sun; 3 by default."),
        ("radius", "number?", "Metres at which it has faded to nothing; 8 by default."),
        ("halo", "number?", "Metres across a glow in the air around it; none by default."),
        ("duration", "number?", "Seconds that it lasts; 0.15 by default."),
        ENTITY,
    ],
};

pub static MODEL_EFFECT: Record = Record {
    name: "ModelEffectOptions",
    doc: "How a model is shown for a while.",
    keys: &[
        ("rotation", "vector?", "Pitch, yaw and roll at first."),
        ("velocity", "vector?", "Metres a second at first."),
        ("gravity", "number?", "Metres a second, each second, downward; 0 by default."),
        ("spin", "vector?", "Pitch, yaw and roll, each second."),
        ("duration", "number?", "Seconds that it lasts; 1 by default."),
    ],
};

pub static DEBUG: Record = Record {
    name: "DebugOptions",
    doc: "How debugging lines are drawn.",
    keys: &[
        ("color", "string?", "Yellow by default."),
        ("duration", "number?", "Seconds that they last; one tick by default."),
        ("rotation", "vector?", "The pitch, yaw and roll of a box."),
    ],
};

alias!(Particles(Value) = "Emitter|Emitter[]");
alias!(BurstOptions(Table) = "BurstOptions");
alias!(DecalOptions(Table) = "DecalOptions");
alias!(BeamOptions(Table) = "BeamOptions");
alias!(TracerOptions(Table) = "TracerOptions");
alias!(FlashOptions(Table) = "FlashOptions");
alias!(ModelEffectOptions(Table) = "ModelEffectOptions");
alias!(DebugOptions(Table) = "DebugOptions");

/// A realm that can show effects.
pub trait Stage: Context + Sized {
    /// Hands on a cue, for the players to see.
    fn show(&self, cue: EffectCue) -> Result;

    /// The id and the pose of an entity, unless it has gone.
    fn locate(&self, entity: Value) -> Result<Option<(EntityId, Vec3, Quat)>>;
}

/// One call of a function of `effects`.
pub struct EffectCall<'a, S> {
    stage: &'a S,
    options: Options,
    position: Vec3,
}

fn point(name: &str, point: Vec3) -> Result<Vec3> {
    if is_usable(point) { Ok(point) } else { Err(format!("`{name}` must be within 1e7 of zero on each axis")) }
}

/// Starts the effect that `read` makes of a call, if it makes one.
pub fn start<S: Stage>(
    stage: &S,
    (name, record): (&str, &Record),
    position: Vec3,
    options: Option<Table>,
    read: impl FnOnce(&EffectCall<S>) -> Result<Option<Effect>>,
) -> Result {
    let realm = stage.realm();
    if realm.is_loading() {
        realm.in_play(&format!("`effects.{name}`"))?;
    }
    let options = Options::optional(record, options);
    let effect =
        options.and_then(|options| read(&EffectCall { stage, options, position: point("position", position)? }));
    let effect = effect.map_err(|why| format!("in `effects.{name}`, {why}"))?;
    effect.map_or(Ok(()), |effect| stage.show(EffectCue::Start(Box::new(effect))))
}

impl<S: Stage> EffectCall<'_, S> {
    fn number(&self, key: &str, default: f32, least: f64, most: f64) -> Result<f32> {
        Ok(self.options.within(key, least..=most)?.unwrap_or(default))
    }

    fn vector(&self, key: &str) -> Result<Vec3> {
        point(key, self.options.get_or(key, Vec3::ZERO)?)
    }

    fn complete(&self, pattern: &mut Pattern) {
        if let Some(path) = pattern.file_mut().filter(|path| !tidelock_assets::is_camera_path(path)) {
            *path = self.stage.realm().asset_path(path).into();
        }
    }

    /// An effect that lasts for the option `duration`, and is stuck to the option `entity`.
    fn effect(&self, kind: EffectKind, turn: Quat, duration: f32) -> Result<Option<Effect>> {
        let duration = self.number("duration", duration, 0.0, 1e6)?;
        let effect = Effect { kind, position: self.position, orientation: turn, entity: None, duration };
        let Some(entity) = self.options.get::<Option<Value>>("entity")? else { return Ok(Some(effect)) };
        let found = self.stage.locate(entity).map_err(|why| format!("`entity`: {why}"))?;
        Ok(found.map(|(id, origin, axes)| Effect {
            position: axes.inverse() * (self.position - origin),
            orientation: axes.inverse() * turn,
            entity: Some(id),
            ..effect
        }))
    }

    pub fn burst(&self, particles: Particles) -> Result<Option<Effect>> {
        let (mut layers, scale) = (layers(particles.0, None)?, self.number("scale", 1.0, 0.001, 1000.0)?);
        for layer in &mut layers {
            layer.scale(scale);
            self.complete(&mut layer.pattern);
        }
        Emitter::check_all(&layers)?;
        let life = layers.iter().map(|layer| layer.life).fold(0.0, f32::max);
        let turn = Quat::from_rotation_arc(Vec3::Y, self.vector("direction")?.normalize_or(Vec3::Y));
        self.effect(EffectKind::Burst(layers), turn, life)
    }

    pub fn decal(&self, normal: Vec3) -> Result<Option<Effect>> {
        let out = point("normal", normal)?.try_normalize().ok_or("`normal` has no length")?;
        let mut pattern = pattern(&self.options)?;
        self.complete(&mut pattern);
        let (color, angle) = if matches!(pattern, Pattern::File(_)) {
            (Color([255; 4]), 0.0)
        } else {
            let seed = self.position.to_array().iter().fold(0, |seed: u64, x| seed << 16 ^ u64::from(x.to_bits()));
            (Color([16, 14, 12, 230]), scatter(seed, 0) * std::f32::consts::TAU)
        };
        let right = Vec3::Y.cross(out).try_normalize().unwrap_or(Vec3::X);
        let upright = Quat::from_mat3(&glam::Mat3::from_cols(right, out.cross(right), out)).normalize();
        let (size, duration) = (self.number("size", 0.3, 0.001, 1000.0)?, self.number("duration", 30.0, 0.0, 1e6)?);
        let kind = EffectKind::Decal {
            size: Vec3::new(size, size, self.number("depth", size / 2.0, 0.001, 1000.0)?),
            color: self.options.get_or("color", color)?,
            pattern,
            fade: self.number("fade", duration / 4.0, 0.0, 1e6)?,
        };
        self.effect(kind, upright * Quat::from_rotation_z(self.number("angle", angle, -1e6, 1e6)?), duration)
    }

    pub fn beam(&self, to: Vec3) -> Result<Option<Effect>> {
        let (to, color) = (point("to", to)?, self.options.get_or("color", Color([170, 230, 255, 255]))?);
        let width = self.number("width", 0.05, 0.0, 1000.0)?;
        self.effect(EffectKind::Beam { to, color, width, length: None }, Quat::IDENTITY, 0.2)
    }

    pub fn tracer(&self, to: Vec3) -> Result<Option<Effect>> {
        let (to, color) = (point("to", to)?, self.options.get_or("color", Color([255, 226, 150, 255]))?);
        let (width, length) = (self.number("width", 0.02, 0.0, 1000.0)?, Some(self.number("length", 4.0, 0.0, 1e6)?));
        let duration = self.position.distance(to) / self.number("speed", 200.0, 0.01, 1e6)?;
        self.effect(EffectKind::Beam { to, color, width, length }, Quat::IDENTITY, duration)
    }

    pub fn flash(&self) -> Result<Option<Effect>> {
        let light = Light {
            color: self.options.get_or("color", LAMPLIGHT)?,
            intensity: self.options.get_or("intensity", 3.0)?,
            radius: self.options.get_or("radius", 8.0)?,
            halo: self.options.get_or("halo", 0.0)?,
            cone: None,
            flicker: 0.0,
            night_only: false,
        };
        light.check()?;
        self.effect(EffectKind::Flash(light), Quat::IDENTITY, 0.15)
    }

    pub fn model(&self, model: Model) -> Result<Option<Effect>> {
        let mut model = self.stage.realm().rooted(model);
        let paths: usize = model.files_mut().map(|path| path.len()).sum();
        let names = model.parts.iter().flat_map(|part| [&part.name, &part.parent]).chain([&model.animation]).flatten();
        let has_terrain = model.parts.iter().any(|part| matches!(part.shape(), Some(Shape::Heightfield(_))));
        let triangles = |shape: &Shape| if let Shape::Polyhedron(solid) = shape { solid.triangle_count() } else { 0 };
        if model.parts.len() > MOST_SLOTS
            || has_terrain
            || model.parts.iter().filter_map(|part| part.shape()).map(triangles).sum::<usize>() > MOST_TRIANGLES
            || paths + names.map(|name| name.len()).sum::<usize>() > MOST_TEXT
        {
            return Err(
                "the model may have 64 slots, 512 triangles, 8,192 bytes of names and paths, and no heightfield\n\
                        help: spawn an entity for a larger one"
                    .into(),
            );
        }
        let (velocity, spin) = (self.vector("velocity")?, self.vector("spin")?);
        let kind =
            EffectKind::Model { model: model.into(), velocity, spin, gravity: self.number("gravity", 0.0, -1e4, 1e4)? };
        self.effect(kind, orientation(self.vector("rotation")?), 1.0)
    }

    pub fn outline(&self, figure: Figure) -> Result<Option<Effect>> {
        match figure {
            Figure::Line(to) | Figure::Arrow(to) => point("to", to).map(drop),
            Figure::Box(size) => point("size", size).map(drop),
            Figure::Sphere(radius) => between("radius", radius, 0.0, 1e7),
        }?;
        let color = self.options.get_or("color", Color([255, 232, 64, 255]))?;
        self.effect(EffectKind::Outline { figure, color }, orientation(self.vector("rotation")?), 0.0)
    }
}

/// Declares `EFFECTS` for a [`Stage`].
macro_rules! effects_namespace {
    ($stage:ty) => {
        use glam::Vec3;
        use tidelock_sim::{EffectCue, Figure, Model};
        use $crate::declare::{Result, namespace};
        use $crate::effects::passing::*;

        namespace!(
            /// What players see for a moment. It changes nothing in the game, and is not saved. From the simulation
            /// all players see it, and from a client only its own.
            pub static EFFECTS: Namespace<$stage> = Functions("effects");

            /// Throws out particles, the `count` of each layer at once.
            ///
            /// ```lua
            /// local particles = require("@std/particles")
            /// timer.every(2, function() effects.burst(particles.explosion, vector.create(0, 1, 0), { scale = 2 }) end)
            /// ```
            fn burst(stage: &$stage, particles: Particles, position: Vec3, options: Option<BurstOptions>) -> Result {
                start(stage, ("burst", &BURST), position, options.map(|it| it.0), |call| call.burst(particles))
            }

            /// Marks the surfaces at a point. `normal` is the way that they face.
            fn decal(stage: &$stage, position: Vec3, normal: Vec3, options: Option<DecalOptions>) -> Result {
                start(stage, ("decal", &DECAL), position, options.map(|it| it.0), |call| call.decal(normal))
            }

            /// Shows a glowing line that fades.
            fn beam(stage: &$stage, from: Vec3, to: Vec3, options: Option<BeamOptions>) -> Result {
                start(stage, ("beam", &BEAM), from, options.map(|it| it.0), |call| call.beam(to))
            }

            /// Sends a glowing streak from one point to another.
            fn tracer(stage: &$stage, from: Vec3, to: Vec3, options: Option<TracerOptions>) -> Result {
                start(stage, ("tracer", &TRACER), from, options.map(|it| it.0), |call| call.tracer(to))
            }

            /// Lights the surroundings for a moment.
            fn flash(stage: &$stage, position: Vec3, options: Option<FlashOptions>) -> Result {
                start(stage, ("flash", &FLASH), position, options.map(|it| it.0), |call| call.flash())
            }

            /// Shows a model of up to 64 slots for a while. It may fly and tumble, and passes through everything.
            fn model(stage: &$stage, model: Model, position: Vec3, options: Option<ModelEffectOptions>) -> Result {
                start(stage, ("model", &MODEL_EFFECT), position, options.map(|it| it.0), |call| call.model(model))
            }

            /// Draws a thin line.
            fn debug_line(stage: &$stage, from: Vec3, to: Vec3, options: Option<DebugOptions>) -> Result {
                let figure = Figure::Line(to);
                start(stage, ("debug_line", &DEBUG), from, options.map(|it| it.0), |call| call.outline(figure))
            }

            /// Draws an arrow.
            fn debug_arrow(stage: &$stage, from: Vec3, to: Vec3, options: Option<DebugOptions>) -> Result {
                let figure = Figure::Arrow(to);
                start(stage, ("debug_arrow", &DEBUG), from, options.map(|it| it.0), |call| call.outline(figure))
            }

            /// Draws the edges of a box, whose `size` is edge to edge.
            fn debug_box(stage: &$stage, center: Vec3, size: Vec3, options: Option<DebugOptions>) -> Result {
                let figure = Figure::Box(size);
                start(stage, ("debug_box", &DEBUG), center, options.map(|it| it.0), |call| call.outline(figure))
            }

            /// Draws three circles around a sphere.
            fn debug_sphere(stage: &$stage, center: Vec3, radius: f32, options: Option<DebugOptions>) -> Result {
                let figure = Figure::Sphere(radius);
                start(stage, ("debug_sphere", &DEBUG), center, options.map(|it| it.0), |call| call.outline(figure))
            }

            /// Ends all effects, decals among them, as a change of mode does.
            fn clear(stage: &$stage) -> Result {
                stage.in_play("`effects.clear`")?;
                stage.show(EffectCue::Clear)
            }
        );
    };
}

pub(crate) use effects_namespace;
