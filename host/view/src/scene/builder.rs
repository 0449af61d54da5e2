//! From a replica and what scripts ask for to a scene.

use glam::{Quat, Vec2, Vec3, Vec4};
use rustc_hash::FxHashSet;
use tidelock_sim::{Model, ModelPart, Replica, Shape, orientation};

use super::canvas::Canvas;
use super::solids::{self, Solids};
use super::terrain::{Terrains, Tiling};
use super::{Instance, Lights, Scene, View, hud, lines, panels, unit_color, within_reach};
use crate::{Environment, Overlay, Presentation};

/// The most parts of models in a scene; the rest are left out.
const MAX_PARTS: usize = 250_000;

/// Builds scenes, and keeps meshes and letters from one to the next.
#[derive(Default)]
pub struct SceneBuilder {
    solids: Solids,
    terrains: Terrains,
    canvas: Canvas,
}

/// A part of a model, in the world.
struct Placed<'a> {
    part: &'a ModelPart,
    position: Vec3,
    orientation: Quat,
    size: Vec3,
}

impl SceneBuilder {
    /// Builds the scene for a picture of this width and height. `blend` is the moment between the last two ticks.
    pub fn build(
        &mut self,
        replica: &Replica,
        blend: f32,
        presentation: &Presentation,
        overlay: &Overlay,
        (width, height): (usize, usize),
    ) -> Scene {
        let size = Vec2::new(width as f32, height as f32).max(Vec2::ONE);
        let parts = place_all(replica, if blend.is_nan() { 1.0 } else { blend.clamp(0.0, 1.0) }, presentation);

        let mut fog_distance = presentation.environment.fog_distance;
        let view = presentation.camera.as_ref().and_then(View::of).unwrap_or_else(|| {
            let (center, radius) = frame(&parts);
            if fog_distance > 0.0 {
                // Fog chosen for the ground would hide all that the overview is to show.
                fog_distance += radius * 8.0;
            }
            View::overview(center, radius)
        });

        let mut instances = self.instantiate(&parts, &view, size.y);
        instances.sort_by_cached_key(|instance| instance.distance(view.eye).to_bits());
        let (opaque, mut translucent): (Vec<_>, Vec<_>) = instances.into_iter().partition(|it| it.color.w >= 1.0);
        translucent.reverse();
        translucent.extend(lines::ribbons(&presentation.lines, &view, size.y));

        self.canvas.begin(size);
        hud::paint(&mut self.canvas, &presentation.hud, &view);
        panels::paint(&mut self.canvas, overlay);
        let lights = lights(&presentation.environment, fog_distance);
        Scene { view, lights, opaque, translucent, interface: self.canvas.finish() }
    }

    fn instantiate(&mut self, parts: &[Placed], view: &View, height: f32) -> Vec<Instance> {
        let (mut instances, mut fields, mut tiling) = (Vec::with_capacity(parts.len()), Vec::new(), Tiling::default());
        for placed @ &Placed { part, position, orientation, size } in parts {
            if let Shape::Heightfield(field) = &part.shape {
                fields.push((placed, field));
                if orientation == Quat::IDENTITY {
                    tiling.add(field, position);
                }
            } else {
                let pixels_across = size.x * view.zoom * height / position.distance(view.eye);
                let (mesh, color) = (self.solids.mesh(&part.shape, size, pixels_across), unit_color(part.color));
                instances.push(Instance { mesh, position, orientation, scale: size, color, glow: part.glow });
            }
        }
        fields.sort_by_cached_key(|(placed, _)| placed.position.distance(view.eye).to_bits());
        for (&Placed { part, position, orientation, .. }, field) in fields {
            let (color, glow) = (unit_color(part.color), part.glow);
            let color = if field.colors.is_empty() { color } else { Vec4::ONE.with_w(color.w) };
            let around = if orientation == Quat::IDENTITY { tiling.around(field, position) } else { [None; 4] };
            self.terrains.meshes(field, around, |mesh| {
                instances.push(Instance { mesh: mesh.clone(), position, orientation, scale: Vec3::ONE, color, glow });
            });
        }
        self.terrains.forget_unused();
        instances
    }
}

fn place_all<'a>(replica: &'a Replica, blend: f32, presentation: &'a Presentation) -> Vec<Placed<'a>> {
    let hidden: FxHashSet<_> = presentation.hidden.iter().collect();
    let entities = replica.entities.iter().filter(|entity| !hidden.contains(&entity.id));
    let models = entities.filter_map(|entity| Some((entity.model.as_deref()?, entity.pose(blend))));
    let effects = presentation.effects.iter().map(|effect| (&effect.model, (effect.position, effect.orientation)));
    effects.chain(models).flat_map(|(model, pose)| place(model, pose)).take(MAX_PARTS).collect()
}

fn place(model: &Model, (origin, turn): (Vec3, Quat)) -> impl Iterator<Item = Placed<'_>> {
    let turn = Quat::from_vec4(Vec4::from(turn).normalize_or(Vec4::NAN));
    model.parts.iter().filter_map(move |part| {
        let position = origin + turn * part.offset;
        let orientation = if part.rotation == Vec3::ZERO { turn } else { turn * orientation(part.rotation) };
        let size = solids::size(&part.shape);
        let sound = within_reach(position) && orientation.is_finite() && within_reach(size);
        // A flat shape is drawn very thin, which keeps its normals.
        (sound && size.min_element() >= 0.0 && part.color.0[3] > 0).then(|| Placed {
            part,
            position,
            orientation,
            size: size.max(Vec3::splat(1e-4)),
        })
    })
}

/// The centre and radius of what an overview shows.
fn frame(parts: &[Placed]) -> (Vec3, f32) {
    let corners = parts.iter().flat_map(|placed| {
        let half = (placed.orientation * placed.size).abs() / 2.0;
        [placed.position - half, placed.position + half]
    });
    let bounds = corners.map(|at| (at, at)).reduce(|(low, high), (at, _)| (low.min(at), high.max(at)));
    let (low, high) = bounds.unwrap_or_default();
    (low.midpoint(high), low.distance(high) / 2.0)
}

fn lights(environment: &Environment, fog_distance: f32) -> Lights {
    Lights {
        sun_direction: environment.sun_direction.normalize_or(Environment::default().sun_direction.normalize()),
        sun: unit_color(environment.sun_color).truncate(),
        sky: unit_color(environment.sky_color).truncate(),
        horizon: unit_color(environment.horizon_color).truncate(),
        fog_density: if fog_distance > 0.0 { fog_distance.max(1e-3).recip() } else { 0.0 },
    }
}
