//! Models and their slots, from the tables that describe them.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{Color, Content, Model, ModelPart, Shape, SlotKeys};
use tidelock_vfs::suggest;

use super::shape;
use crate::declare::{FromLua, Options, Record, Result, describe};
use crate::mistakes::did_you_mean;
use crate::vm::{Table, Value};

/// In all the heightfields of a model, whose parts could share one table.
const MOST_POINTS: usize = 4097 * 4097;
/// Bytes in the name of a slot.
const LONGEST_NAME: usize = 256;

/// The colour of a solid that is given none.
pub const GREY: Color = Color([200, 200, 200, 255]);
const WHITE: Color = Color([255; 4]);

/// The keys that say what a slot holds.
const CONTENTS: [&str; 7] = ["shape", "file", "light", "emitter", "fog", "water", "sound"];
const MEASURES: [&str; 8] = ["size", "radius", "height", "heights", "colors", "points", "vertices", "triangles"];

macro_rules! with_slot {
    ($($key:expr),* $(,)?) => {
        with_shape!(
            ("file", "string?", "A glTF model, `.glb` or `.gltf`, in place of a shape."),
            ("light", "Light?", "A light, in place of a shape."),
            ("emitter", "Emitter?", "A source of particles, in place of a shape."),
            ("fog", "Fog?", "A body of fog, in place of a shape."),
            ("water", "Water?", "A surface of water, in place of a shape."),
            ("sound", "SoundSource?", "A sound that loops, in place of a shape."),
            ("name", "string?", "What scripts, clips and other slots call it. With a name and no look, it is empty."),
            ("parent", "string|false?", "The slot or the bone that it hangs from."),
            ("offset", "vector?", "From the centre of its parent, or of the entity."),
            ("rotation", "vector?", "Pitch, yaw and roll, on top of its parent's."),
            ("scale", "number|vector?", "Its stretch, which what hangs from it shares."),
            ("visible", "boolean?", "With `false`, it and the slots that hang from it are neither seen nor heard."),
            ("color", "string?", "`#rgb`, `#rrggbb` or, with opacity, `#rrggbbaa`. It tints a texture or a file."),
            ("colors", "string[][]?", "A colour for each point of a heightfield."),
            ("texture", "string|false?", "A PNG or JPEG image for a shape, or in place of a file's own."),
            ("tiling", "number|vector?", "How many times the texture repeats; a vector gives across and down."),
            ("glow", "boolean?", "Whether it shines by itself, unlit and casting no shadow."),
            ("additive", "boolean?", "Whether it adds its light to what is behind it, as a flame does."),
            ("sway", "number?", "How readily it bends in the wind: about 0.2 for a tree, and 1 for grass."),
            ("near", "number?", "It is drawn only when the entity is at least this far from the camera."),
            ("far", "number?", "It is drawn only when the entity is nearer to the camera than this."),
            $($key),*
        )
    };
}

/// The keys of a slot.
pub static SLOT: Record = Record {
    name: "Slot",
    doc: "One part of a model: a shape, a file, a light, an emitter, fog, water, a sound, or nothing.",
    keys: with_slot!((
        "strength",
        "number?",
        "Ignored, so that one list can be the `parts` of both a body and a model."
    )),
};

/// The keys of a model.
pub static MODEL: Record = Record {
    name: "Model",
    doc: "What an entity looks like: one slot, a list of `parts`, or both.",
    keys: with_slot!(
        ("parts", "Slot[]?", "Further slots, at most 1,024. A shape with no `color` has the model's."),
        ("animation", "string?", "The clip that loops while no other plays."),
        ("clips", "string?", "A file of clips that are written as data."),
    ),
};

/// Whether a table says what its slot holds.
pub fn has_content(slot: &Table) -> bool {
    CONTENTS.iter().any(|key| !slot.field(key).is_nil())
}

/// Whether the table of a slot describes a solid.
pub fn is_solid(slot: &Table) -> bool {
    let has = |key: &&str| !slot.field(key).is_nil();
    let has_look = || MEASURES.iter().chain(&["color", "texture", "glow"]).any(has);
    has(&"shape") || !has_content(slot) && (!has(&"name") || has_look())
}

/// A copy of the table of a model with the keys of `over`. Another kind of content replaces the old and its colour.
pub fn overlay_model(base: Option<&Table>, over: &Table) -> Table {
    let merged = over.vm().table();
    base.into_iter().flat_map(Table::entries).for_each(|(key, value)| merged.set(&key, value));
    if let Some(new) = CONTENTS.into_iter().find(|key| !over.field(key).is_nil() && merged.field(key).is_nil()) {
        let looks: &[&str] = if new == "shape" { &["animation"] } else { &["color", "texture"] };
        let is_replaced = has_content(&merged) || new != "shape" && merged.field("parts").is_nil();
        for key in CONTENTS.iter().chain(looks).filter(|_| is_replaced) {
            merged.set_field(key, Value::Nil);
        }
    }
    over.entries().for_each(|(key, value)| merged.set(&key, value));
    merged
}

/// A text that `false` takes away.
fn text(table: &Table, options: &Options, key: &str, old: &mut Option<Arc<str>>) -> Result {
    match table.field(key) {
        Value::Nil => {}
        Value::Bool(false) => *old = None,
        _ => *old = Some(options.get::<String>(key)?.into()),
    }
    Ok(())
}

pub(super) fn number_or_vector(table: &Table, key: &str, old: Vec3) -> Result<Vec3> {
    match table.field(key) {
        Value::Nil => Ok(old),
        Value::Number(number) => Ok(Vec3::splat(number as f32)),
        Value::Vector(vector) => Ok(vector),
        other => Err(format!("`{key}`: expected a number or a vector, got {}", describe(&other))),
    }
}

/// What a table puts in a slot, unless it leaves that as it is.
fn content(table: &Table, options: &Options, old: &Content) -> Result<Option<Content>> {
    let has = |key: &&str| !table.field(key).is_nil();
    let mut given = CONTENTS.into_iter().filter(has);
    let old_shape = if let Content::Shape(shape) = old { Some(shape) } else { None };
    Ok(match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            return Err(format!(
                "a slot cannot have both `{first}` and `{second}`\nhelp: give each a slot of its own, in `parts`"
            ));
        }
        (None, _) if old_shape.is_none() && *old != Content::Empty || !MEASURES.iter().any(has) => None,
        (None | Some("shape"), _) => Some(Content::Shape(shape(options, old_shape)?)),
        (Some("file"), _) => Some(Content::File(options.get::<String>("file")?.into())),
        (Some("sound"), _) => crate::sound::source(options)?.map(|source| Content::Sound(Box::new(source))),
        _ => crate::effects::scenery(options)?.map(|scenery| Content::Scenery(Box::new(scenery))),
    })
}

/// Gives a slot the keys of a table, but for its name.
fn merge(part: &mut ModelPart, table: &Table, options: &Options) -> Result<SlotKeys> {
    let content = content(table, options, &part.content)?;
    let keys = SlotKeys::of(|key| if key == "content" { content.is_some() } else { !table.field(key).is_nil() });
    content.into_iter().for_each(|content| part.content = content);
    text(table, options, "parent", &mut part.parent)?;
    text(table, options, "texture", &mut part.texture)?;
    part.color = options.get_or("color", part.color)?;
    part.offset = options.get_or("offset", part.offset)?;
    part.rotation = options.get_or("rotation", part.rotation)?;
    part.scale = number_or_vector(table, "scale", part.scale)?;
    part.tiling = number_or_vector(table, "tiling", part.tiling.extend(0.0))?.truncate();
    part.visible = options.get_or("visible", part.visible)?;
    part.glow = options.get_or("glow", part.glow)?;
    part.additive = options.get_or("additive", part.additive)?;
    part.sway = options.get_or("sway", part.sway)?;
    part.near = options.get_or("near", part.near)?;
    part.far = options.get_or("far", part.far)?;
    part.check().map(|()| keys)
}

/// A new slot. A bare solid has `color`; all else is white, which tints nothing.
fn slot(table: &Table, options: &Options, is_solid: bool, color: Color) -> Result<ModelPart> {
    let content = if is_solid { Content::Shape(Shape::Box { size: Vec3::ONE }) } else { Content::Empty };
    let mut part = ModelPart::new(content, if is_solid && !table.field("texture").is_true() { color } else { WHITE });
    text(table, options, "name", &mut part.name)?;
    merge(&mut part, table, options).map(|_| part)
}

/// The slot of a name with the keys of a table, and which keys those were. With no `old` one, it is new.
pub fn change_slot(old: Option<&ModelPart>, name: &str, table: &Table) -> Result<(ModelPart, SlotKeys)> {
    let options = Options::new(&SLOT, table.clone().into())?;
    if options.get::<Option<String>>("name")?.is_some_and(|given| given != name) {
        return Err("a slot's `name` cannot be changed\nhelp: remove the slot, and add another".into());
    }
    if let Some(mut part) = old.cloned() {
        return merge(&mut part, table, &options).map(|keys| (part, keys));
    }
    let named = overlay_model(None, table);
    named.set_field("name", table.vm().string(name));
    let options = Options::new(&SLOT, named.clone().into())?;
    slot(&named, &options, is_solid(&named), GREY).map(|part| (part, SlotKeys::default()))
}

/// Says what is wrong between some slots of a model and the others.
pub fn check_slots(model: &Model, slots: impl Iterator<Item = usize>) -> Result {
    if model.parts.len() > Model::MOST_SLOTS {
        return Err("a model has at most 1,024 slots".into());
    }
    if model.parts.iter().filter_map(ModelPart::shape).map(Shape::points).sum::<usize>() > MOST_POINTS {
        return Err(
            "the heightfields of one model have at most 4,097 by 4,097 points in all, and its meshes 400,000 triangles"
                .into(),
        );
    }
    let has_bones = model.parts.iter().any(|part| matches!(part.content, Content::File(_)));
    for at in slots {
        let ModelPart { name, parent, .. } = &model.parts[at];
        if name.iter().chain(parent).any(|name| name.len() > LONGEST_NAME) {
            return Err(format!("the name of a slot has at most {LONGEST_NAME} bytes"));
        }
        if let Some(name) = name.as_ref().filter(|name| model.find(name) != Some(at)) {
            return Err(format!("two slots are named `{name}`\nhelp: give each its own name"));
        }
        let Some(parent) = parent else { continue };
        if !has_bones && model.find(parent).is_none() {
            let guess = suggest(parent, model.parts.iter().filter_map(|part| part.name.as_deref()));
            return Err(format!("`parent`: no slot is named `{parent}`{}", did_you_mean(guess)));
        }
        if model.lineage(at).count() > Model::MOST_DEPTH {
            return Err(format!(
                "`parent`: slot `{parent}` hangs from itself, or more than {} deep",
                Model::MOST_DEPTH
            ));
        }
    }
    Ok(())
}

impl<C> FromLua<C> for Model {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let (options, table) = (Options::new(&MODEL, value.clone())?, Table::from_lua(&(), value)?);
        let (listed, color) = (options.get::<Option<Vec<Value>>>("parts")?, options.get_or("color", GREY)?);
        let mut model = Model::default();
        text(&table, &options, "animation", &mut model.animation)?;
        text(&table, &options, "clips", &mut model.clips)?;

        // With nothing of its own, the top is an empty slot that moves all the parts, and is there only if it must be.
        let is_group = listed.is_some() && !has_content(&table);
        let mut root = None;
        if !is_group {
            model.parts.push(slot(&table, &options, is_solid(&table), color)?);
        } else if ["name", "offset", "rotation", "scale", "visible"].iter().any(|key| !table.field(key).is_nil()) {
            let mut top = ModelPart { content: Content::Empty, ..slot(&table, &options, false, color)? };
            root = Some(top.name.get_or_insert_with(|| "root".into()).clone());
            model.parts.push(top);
        }
        let shared = if is_group {
            ["sway", "near", "far"].map(|key| options.get::<Option<f32>>(key))
        } else {
            [const { Ok(None) }; 3]
        };
        let mut points = 0;
        for (index, value) in listed.into_iter().flatten().enumerate().take(Model::MOST_SLOTS + 1) {
            let read = || -> Result<ModelPart> {
                let own = Table::from_lua(&(), value)?;
                if !own.field("parts").is_nil() {
                    return Err(
                        "a part has no `parts` of its own\nhelp: list them beside it, with it as `parent`".into()
                    );
                }
                let mut part = slot(&own, &Options::new(&SLOT, own.clone().into())?, is_solid(&own), color)?;
                part.parent = part.parent.or_else(|| root.clone());
                let keys = [("sway", &mut part.sway), ("near", &mut part.near), ("far", &mut part.far)];
                for ((key, value), shared) in keys.into_iter().zip(&shared) {
                    *value = shared.clone()?.filter(|_| own.field(key).is_nil()).unwrap_or(*value);
                }
                part.check().map(|()| part)
            };
            let part = read().map_err(|why| format!("part {}: {why}", index + 1))?;
            points += part.shape().map_or(0, Shape::points);
            model.parts.push(part);
            if points > MOST_POINTS {
                break;
            }
        }
        check_slots(&model, 0..model.parts.len()).map(|()| model)
    }
}
