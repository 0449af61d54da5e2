//! Where an entry of a level lies, and its body and model at its scale.

use glam::{Quat, Vec3};
use tidelock_sim::orientation;
use tidelock_vfs::data::{Entry, Level, Turn};

use crate::declare::FromLua;
use crate::parts::{angles, has_content, is_solid, point};
use crate::sim::properties::overlay;
use crate::vm::{Table, Value};

/// An entry's position, rotation and scale in the world, where it or a parent gives them.
pub fn placement(level: &Level, entry: &Entry) -> [Option<Vec3>; 3] {
    let rotation = entry.turn.map(|turn| match turn {
        Turn::Angles(given) => given.into(),
        Turn::Quaternion(parts) => angles(Quat::from_array(parts)),
    });
    let (position, scale) = (entry.position.map(Vec3::from), entry.scale.map(Vec3::from));
    let Some(parent) = entry.parent else { return [position, rotation, scale] };
    let [origin, outer_rotation, outer_scale] = placement(level, &level.entries[parent]);
    let (turn, stretch) = (orientation(outer_rotation.unwrap_or_default()), outer_scale.unwrap_or(Vec3::ONE));
    [
        Some(origin.unwrap_or_default() + turn * (stretch * position.unwrap_or_default())),
        Some(angles(turn * orientation(rotation.unwrap_or_default()))),
        scale.map(|scale| scale * stretch).or(outer_scale),
    ]
}

/// A copy of a body at another size. A round shape stays round, and takes the wider of X and Z.
pub fn scaled_body(body: &Table, scale: Vec3) -> Table {
    scaled(body, scale, true)
}

fn scaled(part: &Table, scale: Vec3, may_have_parts: bool) -> Table {
    let copy = overlay(None, part);
    let vector = |key, default| Vec3::from_lua(&(), part.field(key)).ok().or(default).map(|vector| vector * scale);
    let radius = part.field("radius").as_number().unwrap_or(0.5);
    let height = part.field("height").as_number().unwrap_or(radius * 4.0);
    copy.set_field("size", vector("size", Some(Vec3::ONE)));
    copy.set_field("offset", vector("offset", None));
    copy.set_field("radius", radius * f64::from(scale.x.max(scale.z)));
    copy.set_field("height", height * f64::from(scale.y));
    for key in ["points", "vertices"] {
        if let Some(points) = part.field(key).as_table() {
            let moved = |item: Value| point(item.clone()).map_or(item, |point| (point * scale).into());
            copy.set_field(key, part.vm().list(points.sequence().map(moved)));
        }
    }
    if !part.field("file").is_nil() {
        let even = part.field("scale").as_number().unwrap_or(1.0) as f32;
        copy.set_field("scale", vector("scale", Some(Vec3::splat(even))));
    }
    if let Some(parts) = part.field("parts").as_table().filter(|_| may_have_parts) {
        let parts =
            parts.sequence().map(|part| part.as_table().map_or(part.clone(), |it| scaled(it, scale, false).into()));
        copy.set_field("parts", part.vm().list(parts));
    }
    copy
}

/// A copy of a model at another size. One of plain solids is scaled as a body is, so that the two go on matching.
pub fn scaled_model(model: &Table, scale: Vec3) -> Table {
    let parts: Vec<_> = model.field("parts").as_table().map_or(Vec::new(), |parts| parts.sequence().collect());
    let is_group = !parts.is_empty() && !has_content(model);
    let is_plain = |slot: &Table| is_solid(slot) && ["parent", "scale"].iter().all(|key| slot.field(key).is_nil());
    if is_plain(model) && parts.iter().filter_map(Value::as_table).all(is_plain) {
        return scaled(model, scale, true);
    }
    let stretched = |slot: &Table| {
        let copy = overlay(None, slot);
        if !slot.field("parent").is_true() {
            let vector = |key| Vec3::from_lua(&(), slot.field(key)).ok();
            let own = slot.field("scale").as_number().map(|number| Vec3::splat(number as f32)).or(vector("scale"));
            copy.set_field("scale", own.unwrap_or(Vec3::ONE) * scale);
            copy.set_field("offset", vector("offset").map(|offset| offset * scale));
        }
        copy
    };
    let copy = stretched(model);
    if !is_group && !parts.is_empty() {
        let parts = parts.iter().map(|part| part.as_table().map_or(part.clone(), |part| stretched(part).into()));
        copy.set_field("parts", model.vm().list(parts));
    }
    copy
}
