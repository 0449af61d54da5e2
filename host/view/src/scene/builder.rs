//! From a replica and what scripts ask for to a scene.

use glam::{Quat, Vec3, Vec4};
use rustc_hash::FxHashSet;
use tidelock_sim::{Color, Content, EntityId, Model, ModelPart, Scenery, Shape, orientation};

use super::solids::{self, Solids};
use super::terrain::{Terrains, Tiling};
use super::{Instance, Scene, View, unit_color, within_reach};
use crate::{Camera, Frame, effects};

/// The most parts of models in a scene; the rest are left out.
const MAX_PARTS: usize = 250_000;

/// Builds scenes, and keeps meshes from one to the next.
#[derive(Default)]
pub struct SceneBuilder {
    solids: Solids,
    terrains: Terrains,
}

/// A part of a model, in the world.
struct Placed<'a> {
    part: &'a ModelPart,
    shape: &'a Shape,
    position: Vec3,
    orientation: Quat,
    size: Vec3,
}

/// A slot's light, emitter, fog or water, in the world.
pub(crate) struct PlacedScenery<'a> {
    pub scenery: &'a Scenery,
    /// `None` for a model that belongs to no entity.
    pub entity: Option<EntityId>,
    /// The slot's place in its model.
    pub index: usize,
    pub color: Color,
    pub position: Vec3,
    pub orientation: Quat,
    /// That of its entity.
    pub velocity: Vec3,
}

impl SceneBuilder {
    /// Builds what a camera sees, for a picture of this height. With no camera, it frames the entities.
    pub fn build(&mut self, frame: &Frame, camera: Option<&Camera>, height: usize) -> Scene {
        let (parts, scenery) = place_all(frame);
        let (view, extra_sight) = camera.and_then(View::of).map(|view| (view, 0.0)).unwrap_or_else(|| {
            let (center, radius) = extent(&parts);
            // Fog chosen for the ground would hide all that the overview is to show.
            (View::overview(center, radius), radius * 8.0)
        });
        let lights = effects::lights(frame, extra_sight);
        let mut scene = Scene { time: frame.time(), quality: frame.quality, ..Scene::empty(view, lights) };
        let mut instances = self.instantiate(&parts, &view, height as f32);
        instances.sort_by_cached_key(|instance| instance.distance(view.eye).to_bits());
        (scene.opaque, scene.translucent) = instances.into_iter().partition(|it| it.color.w >= 1.0);
        scene.translucent.reverse();
        effects::dress(&mut scene, frame, &scenery, height as f32);
        scene
    }

    fn instantiate(&mut self, parts: &[Placed], view: &View, height: f32) -> Vec<Instance> {
        let (mut instances, mut fields, mut tiling) = (Vec::with_capacity(parts.len()), Vec::new(), Tiling::default());
        for placed @ &Placed { part, shape, position, orientation, size } in parts {
            if let Shape::Heightfield(field) = shape {
                fields.push((placed, field));
                if orientation == Quat::IDENTITY {
                    tiling.add(field, position);
                }
            } else {
                let pixels_across = size.x * view.zoom * height / position.distance(view.eye);
                let (mesh, color) = (self.solids.mesh(shape, size, pixels_across), unit_color(part.color));
                instances.push(Instance {
                    orientation,
                    scale: size,
                    color,
                    glow: part.glow,
                    ..Instance::new(mesh, position)
                });
            }
        }
        fields.sort_by_cached_key(|(placed, _)| placed.position.distance(view.eye).to_bits());
        for (&Placed { part, position, orientation, .. }, field) in fields {
            let (color, glow) = (unit_color(part.color), part.glow);
            let color = if field.colors.is_empty() { color } else { Vec4::ONE.with_w(color.w) };
            let around = if orientation == Quat::IDENTITY { tiling.around(field, position) } else { [None; 4] };
            self.terrains.meshes(field, around, |mesh| {
                instances.push(Instance { orientation, color, glow, ..Instance::new(mesh.clone(), position) });
            });
        }
        self.terrains.forget_unused();
        instances
    }
}

fn place_all<'a>(frame: &Frame<'a>) -> (Vec<Placed<'a>>, Vec<PlacedScenery<'a>>) {
    let hidden: FxHashSet<_> = frame.presentation.hidden.iter().collect();
    let (mut parts, mut slots) = (Vec::new(), Vec::new());
    let mut place = |model: &'a Model, (origin, turn): (Vec3, Quat), entity, velocity| {
        let turn = Quat::from_vec4(Vec4::from(turn).normalize_or(Vec4::NAN));
        for (index, part) in model.parts.iter().enumerate().take(MAX_PARTS - parts.len()) {
            let position = origin + turn * part.offset;
            let orientation = if part.rotation == Vec3::ZERO { turn } else { turn * orientation(part.rotation) };
            match &part.content {
                _ if !within_reach(position) || !orientation.is_finite() => {}
                Content::Shape(shape) => {
                    let size = solids::size(shape);
                    if within_reach(size) && size.min_element() >= 0.0 && part.color.0[3] > 0 {
                        // A flat shape is drawn very thin, which keeps its normals.
                        parts.push(Placed { part, shape, position, orientation, size: size.max(Vec3::splat(1e-4)) });
                    }
                }
                Content::Scenery(scenery) => {
                    let color = part.color;
                    slots.push(PlacedScenery { scenery, entity, index, color, position, orientation, velocity });
                }
                Content::File(_) | Content::Empty | Content::Sound(_) => {}
            }
        }
    };
    for loose in frame.presentation.drawing.models.iter().chain(frame.effects.models()) {
        place(&loose.model, (loose.position, loose.orientation), None, Vec3::ZERO);
    }
    for entity in frame.replica.entities.iter().filter(|entity| !hidden.contains(&entity.id)) {
        if let Some(model) = &entity.model {
            place(model, entity.pose(frame.blend), Some(entity.id), entity.velocity);
        }
    }
    (parts, slots)
}

/// The centre and radius of what an overview shows.
fn extent(parts: &[Placed]) -> (Vec3, f32) {
    let corners = parts.iter().flat_map(|placed| {
        let half = (placed.orientation * placed.size).abs() / 2.0;
        [placed.position - half, placed.position + half]
    });
    let bounds = corners.map(|at| (at, at)).reduce(|(low, high), (at, _)| (low.min(at), high.max(at)));
    let (low, high) = bounds.unwrap_or_default();
    (low.midpoint(high), low.distance(high) / 2.0)
}
