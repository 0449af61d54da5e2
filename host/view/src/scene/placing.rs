//! From the models that matter to instances, and to the places of their lights and terrain.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec4};
use tidelock_assets::{Asset, Image, ModelFile, Piece, Pose};
use tidelock_sim::{Animation, Content, EntityId, Model, ModelPart, Scenery, Shape, orientation};

use super::plan::{Plan, SlotPlan, lone_solid};
use super::sight::Sight;
use super::solids::{self, Solids};
use super::terrain::Field;
use super::{Instance, Mesh, meshes, unit_color, within_reach};
use crate::Frame;

/// How many pixels across the details are that a simpler mesh may leave out.
const GRAIN: f32 = 2.5;
/// A model that is held is shrunk toward the eye by this, which looks the same and keeps it out of walls.
const HELD_SCALE: f32 = 0.3;

/// A model that matters to the picture.
pub(super) struct Seen<'a> {
    pub model: &'a Arc<Model>,
    /// `None` for a lone solid.
    pub plan: Option<Arc<Plan>>,
    pub animation: Option<&'a Animation>,
    pub entity: Option<EntityId>,
    pub position: Vec3,
    pub orientation: Quat,
    pub velocity: Vec3,
    pub distance: f32,
    /// If not, only its lights and their like are placed.
    pub is_drawn: bool,
    pub is_held: bool,
}

impl<'a> Seen<'a> {
    /// One that is drawn, stands still and belongs to no entity.
    #[inline]
    pub fn new(model: &'a Arc<Model>, plan: Option<Arc<Plan>>, position: Vec3, orientation: Quat) -> Self {
        let (animation, entity, velocity, distance, is_held) = Default::default();
        Self { model, plan, animation, entity, position, orientation, velocity, distance, is_drawn: true, is_held }
    }
}

/// A slot's light, emitter, fog or water, in the world.
pub(crate) struct PlacedScenery<'a> {
    pub scenery: &'a Scenery,
    /// `None` for a model that belongs to no entity.
    pub entity: Option<EntityId>,
    /// The slot's place in its model.
    pub index: usize,
    pub position: Vec3,
    pub orientation: Quat,
    /// That of its entity.
    pub velocity: Vec3,
}

impl PlacedScenery<'_> {
    /// What tells the slot from all others, from frame to frame.
    pub fn seed(&self) -> u64 {
        self.entity.map_or(0, |id| id.0) << 12 ^ self.index as u64
    }
}

/// What some models have become.
#[derive(Default)]
pub(super) struct Placed<'a> {
    pub opaque: Vec<Instance>,
    pub translucent: Vec<Instance>,
    pub scenery: Vec<PlacedScenery<'a>>,
    pub fields: Vec<Field<'a>>,
}

/// A place, a turn and a stretch.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Vec3,
    pub orientation: Quat,
    pub scale: Vec3,
}

impl Spot {
    /// Of something within this, which must be stretched evenly.
    #[inline]
    fn carry(&self, offset: Vec3, turn: Quat, scale: Vec3) -> Self {
        let position = self.position + self.orientation * (offset * self.scale);
        Self { position, orientation: self.orientation * turn, scale: self.scale * scale }
    }

    /// The same for a transform; and whether that must first be mirrored in X, or is a shear and only roughly this.
    fn carry_affine(&self, local: &Affine3A) -> (Self, bool, bool) {
        let Mat3A { x_axis, y_axis, z_axis } = local.matrix3;
        let is_mirrored = local.matrix3.determinant() < 0.0;
        let axes = [if is_mirrored { -x_axis } else { x_axis }, y_axis, z_axis];
        let [x, y, z] = axes.map(|axis| axis.normalize_or_zero());
        let is_sheared = (x.cross(y) - z).length_squared() > 1e-5 || x.dot(y).abs() > 3e-3;
        let turn = Vec4::from(Quat::from_mat3a(&Mat3A::from_cols(x, y, z))).normalize_or(Vec4::W);
        let scale = Vec3::from(axes.map(|axis| axis.length()));
        (self.carry(local.translation.into(), Quat::from_vec4(turn), scale), is_mirrored, is_sheared)
    }
}

/// All of an instance but its mesh and its place.
pub(super) struct Look {
    pub color: Vec4,
    glow: bool,
    texture: Option<Arc<Image>>,
    tiling: Vec2,
    two_sided: bool,
    additive: bool,
    is_blended: bool,
}

impl Look {
    #[inline]
    fn of(part: &ModelPart, texture: Option<Arc<Image>>) -> Self {
        let ModelPart { glow, tiling, additive, .. } = *part;
        let (color, is_blended) = (unit_color(part.color), additive || part.color.0[3] < 255);
        Self { color, glow: glow || additive, texture, tiling, two_sided: false, additive, is_blended }
    }
}

impl Placed<'_> {
    #[inline]
    pub fn add(&mut self, mesh: Arc<Mesh>, Spot { position, orientation, scale }: Spot, look: &Look) {
        let is_sound = within_reach(position) && within_reach(scale) && mesh.bounds.into_iter().all(within_reach);
        if is_sound
            && orientation.is_finite()
            && scale.min_element() >= 0.0
            && scale != Vec3::ZERO
            && look.color.w > 0.0
        {
            let Look { color, glow, tiling, two_sided, additive, .. } = *look;
            // What is flat is drawn very thin, which keeps its normals.
            let (scale, texture) =
                (scale.max(Vec3::splat((scale.max_element() * 1e-4).min(1e-4))), look.texture.clone());
            let instance = Instance {
                orientation,
                scale,
                color,
                glow,
                texture,
                tiling,
                two_sided,
                additive,
                ..Instance::new(mesh, position)
            };
            if look.is_blended { self.translucent.push(instance) } else { self.opaque.push(instance) }
        }
    }

    /// Adds a mesh under any transform. `mesh` gives it as it is, or mirrored in X.
    fn add_affine(&mut self, mesh: impl Fn(bool) -> Arc<Mesh>, origin: &Spot, local: &Affine3A, look: &Look) {
        match origin.carry_affine(local) {
            (spot, is_mirrored, false) => self.add(mesh(is_mirrored), spot, look),
            (spot, ..) => {
                let spot = Spot { position: spot.position, ..*origin };
                self.add(meshes::warped(&mesh(false), &local.matrix3), spot, look);
            }
        }
    }
}

/// Places the models of one frame.
pub(super) struct Placer<'a, 'f> {
    pub frame: &'a Frame<'f>,
    pub sight: &'a Sight,
    pub solids: &'a Solids,
    pub wind: Vec3,
}

impl Placer<'_, '_> {
    fn solid(&self, shape: &Shape, spot: &Spot) -> Arc<Mesh> {
        let pixels = self.sight.pixels(spot.position.distance(self.sight.view.eye));
        self.solids.mesh(shape, spot.scale.x.max(spot.scale.z) * pixels)
    }

    /// A model's place when it leans in the wind, about its foot. Gusts travel downwind as waves.
    fn swayed(&self, origin: &Spot, foot: f32, sway: f32) -> Spot {
        let Some(downwind) = self.wind.with_y(0.0).try_normalize().filter(|_| sway > 0.0) else { return *origin };
        let (time, at) = ((self.frame.time() % 3600.0) as f32, origin.position);
        // What is stiffer swings more slowly, and no two places quite agree.
        let phase = time * (1.2 + sway.min(1.5) * 1.4) - at.dot(downwind) * 0.35 + (at.x * 1.7 + at.z * 2.3).sin();
        let bend = 0.6 * (sway * self.wind.length() / 15.0).tanh();
        let (along, across) = (0.65 + 0.35 * phase.sin(), 0.18 * (phase * 1.7).sin());
        let lean = Quat::from_scaled_axis((Vec3::Y.cross(downwind) * along + downwind * across) * bend);
        let pivot = at + origin.orientation * (Vec3::Y * foot * origin.scale);
        Spot { position: pivot + lean * (at - pivot), orientation: lean * origin.orientation, ..*origin }
    }

    pub fn place_all<'m>(&self, models: &[Seen<'m>]) -> Placed<'m> {
        let mut placed = Placed { opaque: Vec::with_capacity(models.len()), ..Placed::default() };
        models.iter().for_each(|seen| self.place(seen, &mut placed));
        placed
    }

    fn place<'m>(&self, seen: &Seen<'m>, placed: &mut Placed<'m>) {
        let real = Spot { position: seen.position, orientation: seen.orientation, scale: Vec3::ONE };
        let shrunk = || Spot {
            position: self.sight.view.eye.lerp(seen.position, HELD_SCALE),
            scale: Vec3::splat(HELD_SCALE),
            ..real
        };
        let origin = if seen.is_held { shrunk() } else { real };
        let is_in_range = |part: &ModelPart| (part.near..part.far).contains(&seen.distance);
        let Some(plan) = &seen.plan else {
            if let Some((part, shape)) = lone_solid(seen.model).filter(|(part, _)| part.visible && is_in_range(part)) {
                let turn = if part.rotation == Vec3::ZERO { Quat::IDENTITY } else { orientation(part.rotation) };
                let spot = origin.carry(part.offset, turn, part.scale * solids::size(shape));
                placed.add(self.solid(shape, &spot), spot, &Look::of(part, None));
            }
            return;
        };
        let (model, library) = (seen.model, self.frame.assets);
        let is_moving = seen.animation.is_some() || model.animation.is_some();
        let is_felt = seen.is_drawn || self.sight.frames(seen.position, plan.scenery_radius + 2.0);
        let own = (is_moving && is_felt).then(|| Pose::of(library, model, seen.animation, self.frame.time()));
        let pose = own.as_ref().or_else(|| (!plan.is_flat).then(|| plan.rest(model, library)));
        let mut leaning = (0.0, origin);
        for (index, (part, slot)) in model.parts.iter().zip(&plan.slots).enumerate() {
            let is_scenery = matches!(part.content, Content::Scenery(_));
            if !slot.is_shown || !is_in_range(part) || !seen.is_drawn && !is_scenery {
                continue;
            }
            if part.sway != leaning.0 {
                leaning = (part.sway, self.swayed(&origin, plan.foot, part.sway));
            }
            let origin = if is_scenery && seen.is_held { &real } else { &leaning.1 };
            let spot = || match pose {
                Some(pose) => origin.carry_affine(&pose.slot(index)).0,
                None => origin.carry(part.offset, slot.turn, part.scale),
            };
            match (&part.content, &slot.file, pose) {
                (Content::Scenery(scenery), ..) => {
                    let (Spot { position, orientation, .. }, Seen { entity, velocity, .. }) = (spot(), seen);
                    let (entity, velocity) = (*entity, *velocity);
                    if within_reach(position) && orientation.is_finite() {
                        placed.scenery.push(PlacedScenery { scenery, entity, index, position, orientation, velocity });
                    }
                }
                (Content::Shape(Shape::Heightfield(field)), ..) => {
                    let mut look = self.look(part, slot);
                    look.color = if field.colors.is_empty() { look.color } else { Vec4::ONE.with_w(look.color.w) };
                    placed.fields.push(Field { field, spot: spot(), look });
                }
                (Content::Shape(shape), _, None) => {
                    let spot = origin.carry(part.offset, slot.turn, part.scale * solids::size(shape));
                    placed.add(self.solid(shape, &spot), spot, &self.look(part, slot));
                }
                (Content::Shape(shape), _, Some(pose)) => {
                    let size = solids::size(shape).max(Vec3::splat(1e-4));
                    let local = pose.slot(index) * Affine3A::from_scale(size);
                    let spot = Spot { scale: origin.scale * local.x_axis.length(), ..*origin };
                    // Every solid is its own mirror image.
                    placed.add_affine(|_| self.solid(shape, &spot), origin, &local, &self.look(part, slot));
                }
                (_, Some(file), _) if file.is_placeholder => {
                    static CHEQUER: LazyLock<Arc<Image>> = LazyLock::new(|| Image::placeholder().into());
                    let look = Look { color: Vec4::ONE, tiling: Vec2::ONE, ..Look::of(part, Some(CHEQUER.clone())) };
                    let cube = self.solids.mesh(&Shape::Box { size: Vec3::ONE }, 0.0);
                    placed.add(cube, Spot { scale: origin.scale, ..spot() }, &look);
                }
                (_, Some(file), Some(pose)) => {
                    self.place_file(file, (pose, index), origin, &self.look(part, slot), placed);
                }
                _ => {}
            }
        }
    }

    fn look(&self, part: &ModelPart, slot: &SlotPlan) -> Look {
        Look::of(part, slot.texture.clone().or_else(|| Some(self.frame.assets.get(part.texture.as_ref()?))))
    }

    fn place_file(
        &self,
        file: &ModelFile,
        (pose, slot): (&Pose, usize),
        origin: &Spot,
        tint: &Look,
        placed: &mut Placed,
    ) {
        let (mut joints, mut joints_of) = (Vec::new(), None);
        for Piece { node, skin, geometry, material } in &file.pieces {
            let look = Look {
                color: tint.color * material.color,
                glow: tint.glow || material.glow,
                texture: tint.texture.clone().or_else(|| material.texture.clone()),
                two_sided: material.two_sided,
                is_blended: tint.is_blended || material.is_blended,
                ..*tint
            };
            if let Some(skin) = skin.filter(|_| *skin != joints_of) {
                joints.clear();
                joints.extend(file.skins[skin].joints.iter().map(|(node, inverse)| pose.node(slot, *node) * *inverse));
                joints_of = Some(skin);
            }
            let alone = [pose.node(slot, *node)];
            let joints = if skin.is_some() { &joints[..] } else { &alone };

            let (local, [low, high]) = (&joints[0], geometry.bounds);
            let stretch = [local.x_axis, local.y_axis, local.z_axis].map(|axis| axis.length());
            let stretch = Vec3::from(stretch).max_element() * origin.scale.x;
            let center = origin.carry(local.transform_point3(low.midpoint(high)), Quat::IDENTITY, Vec3::ONE).position;
            let radius = low.distance(high) / 2.0 * stretch;
            let level =
                geometry.level(GRAIN / (stretch * self.sight.pixels(center.distance(self.sight.view.eye) - radius)));
            let weights = pose.morphs(slot, *node);
            let is_morphed =
                !geometry.morphs.is_empty() && weights.iter().any(|weight| weight.abs() > meshes::LEAST_WEIGHT);
            if skin.is_some() || is_morphed {
                placed.add(meshes::bent(geometry, level, weights, joints), *origin, &look);
            } else if self.sight.matters(center, radius) {
                placed.add_affine(|is_mirrored| meshes::rigid(geometry, level, is_mirrored), origin, local, &look);
            }
        }
    }
}
