//! `draw`: what is drawn in the world beside the entities.

use glam::Vec3;
use tidelock_sim::{Color, Model, orientation};
use tidelock_view::{Environment, Line, LooseModel};

use super::hud::WHITE;
use super::{MOST_ITEMS, Viewer, add};
use crate::declare::{FromLua, Options, Record, Result, Typed, alias, bad_argument, namespace};
use crate::vm::{Table, Value};

/// The options of `draw.model`.
pub static OPTIONS: Record = Record {
    name: "DrawOptions",
    doc: "How a model is drawn.",
    keys: &[("held", "boolean?", "Whether it is placed from the camera, as a weapon in the hands is.")],
};

alias!(AnyModel(Value) = "Model");
alias!(DrawOptions(Table) = "DrawOptions");

/// The keys of `draw.sky`.
pub static SKY: Record = Record {
    name: "Sky",
    doc: "Sun, sky and fog. A key that is left out follows the weather.",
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
        let options = Options::new(&SKY, value)?;
        Ok(Self {
            sun_direction: options.get("sun_direction")?,
            sun_color: options.get("sun_color")?,
            sky_color: options.get("sky_color")?,
            horizon_color: options.get("horizon_color")?,
            fog_distance: options.get("fog_distance")?,
        })
    }
}

namespace!(
    /// Things in the world that only this client sees.
    pub static DRAW: Namespace<Viewer> = Functions("draw");

    /// Draws a model in this frame. With `{ held = true }`, it is a first-person view model: `position` and `rotation`
    /// are from the camera, which looks along -Z, and it never sinks into a wall.
    fn model(
        viewer: &Viewer,
        model: AnyModel,
        position: Vec3,
        rotation: Option<Vec3>,
        options: Option<DrawOptions>,
    ) -> Result {
        let is_held = Options::optional(&OPTIONS, options.map(|it| it.0))?.get_or("held", false)?;
        let read = |value| Model::from_lua(viewer, value).map(|model| viewer.rooted(model));
        let model = viewer.models.borrow_mut().get(viewer.calling_mod(), model.0, read);
        let model = model.map_err(|why| bad_argument("draw", "model", "model", &why))?;
        let orientation = orientation(rotation.unwrap_or_default());
        let models = &mut viewer.presentation.borrow_mut().drawing.models;
        let slots_so_far = models.last().map_or(0, |last| last.slots_so_far) + model.parts.len();
        if slots_so_far > MOST_ITEMS {
            return Err("more than 10,000 slots of models were drawn in one frame".into());
        }
        add(models, LooseModel { model, position, orientation, is_held, slots_so_far })
    }

    /// Draws a glowing line in this frame; white, and 2 cm wide, by default.
    fn line(viewer: &Viewer, from: Vec3, to: Vec3, color: Option<Color>, width: Option<f32>) -> Result {
        let line = Line { from, to, color: color.unwrap_or(WHITE), width: width.unwrap_or(0.02) };
        add(&mut viewer.presentation.borrow_mut().drawing.lines, line)
    }

    /// Puts these keys in place of what the weather gives, until the next call. With none, the weather has them all back.
    fn sky(viewer: &Viewer, sky: Option<Environment>) {
        viewer.presentation.borrow_mut().drawing.environment = sky.unwrap_or_default();
    }
);
