//! What is worked out once for each model: its files, its size and its cost.

use std::sync::{Arc, OnceLock, Weak};

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use tidelock_assets::{Image, Library, ModelFile, Pose, is_camera_path};
use tidelock_sim::{Content, Model, ModelPart, Shape, orientation};

use super::solids;

/// What is known of a slot.
pub(super) struct SlotPlan {
    /// Whether it is visible, and so is all that it hangs from.
    pub is_shown: bool,
    pub turn: Quat,
    pub file: Option<Arc<ModelFile>>,
    /// `None` for what a camera sees too, since that changes.
    pub texture: Option<Arc<Image>>,
}

/// What is known of a model.
#[derive(Default)]
pub(super) struct Plan {
    pub slots: Vec<SlotPlan>,
    /// Of a sphere around the entity that holds its meshes, unless a script or a clip of data moves them.
    pub radius: f32,
    /// The same for its lights and their like.
    pub scenery_radius: f32,
    pub has_scenery: bool,
    pub has_terrain: bool,
    /// Whether each slot is simply at its own offset, while its entity plays nothing.
    pub is_flat: bool,
    /// How many instances it makes at most.
    pub instances: usize,
    /// How many vertices its files have.
    pub vertices: usize,
    /// The height of its lowest point, about which it sways.
    pub foot: f32,
    rest: OnceLock<Pose>,
    /// Keeps the model's address from being given to another.
    model: Weak<Model>,
}

/// Whether a model is one plain solid, which is placed faster than a plan is found.
#[inline]
pub(super) fn lone_solid(model: &Model) -> Option<(&ModelPart, &Shape)> {
    let [part @ ModelPart { content: Content::Shape(shape), parent: None, texture: None, .. }] = &model.parts[..]
    else {
        return None;
    };
    let is_plain =
        model.animation.is_none() && part.sway == 0.0 && !matches!(shape, Shape::Heightfield(_) | Shape::Polyhedron(_));
    is_plain.then_some((part, shape))
}

impl Plan {
    pub fn of(model: &Arc<Model>, library: &Library) -> Self {
        let slot = |part: &ModelPart| SlotPlan {
            is_shown: true,
            turn: orientation(part.rotation),
            file: if let Content::File(path) = &part.content { Some(library.get(path)) } else { None },
            texture: part.texture.as_ref().filter(|path| !is_camera_path(path)).map(|path| library.get(path)),
        };
        let (slots, is_flat) = (model.parts.iter().map(slot).collect(), Pose::is_needless(model, None));
        let mut plan = Self { slots, is_flat, model: Arc::downgrade(model), ..Self::default() };
        let parents: Vec<_> =
            model.parts.iter().map(|part| plan.parent(model, library, part.parent.as_ref()?)).collect();
        for (at, part) in model.parts.iter().enumerate() {
            let file = plan.slots[at].file.clone();
            let (own, low) = match (&part.content, &file) {
                (Content::Shape(shape), _) => (solids::size(shape).length() / 2.0, -solids::size(shape).y / 2.0),
                (_, Some(file)) => (file.reach, file.bounds[0].y),
                _ => (0.0, 0.0),
            };
            let (mut radius, mut is_shown) = (own * part.scale.max_element() + part.offset.length(), part.visible);
            let above = std::iter::successors(parents[at], |(parent, _)| parents[*parent]);
            for (parent, bone_reach) in above.take(Model::MOST_DEPTH) {
                let parent = &model.parts[parent];
                // Whether what hangs from a bone shares its file's scale or not, this holds it.
                let own = if bone_reach > 0.0 { radius } else { 0.0 };
                radius = own + (radius + bone_reach) * parent.scale.max_element() + parent.offset.length();
                is_shown &= parent.visible;
            }
            plan.slots[at].is_shown = is_shown;
            match &part.content {
                _ if !is_shown => {}
                Content::Scenery(scenery) => {
                    plan.has_scenery = true;
                    plan.scenery_radius = plan.scenery_radius.max(radius + scenery.reach());
                }
                Content::Shape(_) | Content::File(_) => {
                    let is_missing = file.as_ref().is_some_and(|file| file.is_placeholder);
                    plan.radius = plan.radius.max(radius + f32::from(is_missing));
                    plan.foot = plan.foot.min(part.offset.y + low * part.scale.y);
                    plan.has_terrain |= matches!(part.shape(), Some(Shape::Heightfield(_)));
                    let pieces = file.iter().flat_map(|file| &file.pieces);
                    plan.instances += pieces.clone().count().max(1);
                    if let Some(Shape::Polyhedron(polyhedron)) = part.shape() {
                        plan.vertices += 3 * polyhedron.triangle_count();
                    }
                    plan.vertices += pieces.map(|piece| piece.geometry.points.len()).sum::<usize>();
                }
                Content::Empty | Content::Sound(_) => {}
            }
        }
        plan
    }

    /// The slot that is or has the parent of this name, and how far from that slot the parent can be.
    fn parent(&self, model: &Arc<Model>, library: &Library, name: &str) -> Option<(usize, f32)> {
        model.find(name).map(|at| (at, 0.0)).or_else(|| {
            let at = library.rig(model).slot_with_node(name)?;
            Some((at, self.slots[at].file.as_ref()?.reach.max(f32::MIN_POSITIVE)))
        })
    }

    /// Its pose at the start of time, with nothing playing but its own `animation`.
    pub fn rest(&self, model: &Arc<Model>, library: &Library) -> &Pose {
        self.rest.get_or_init(|| Pose::of(library, model, None, 0.0))
    }

    /// The centres and half sizes of boxes that hold its meshes, roughly.
    pub fn boxes(&self, model: &Arc<Model>, library: &Library) -> Vec<(Vec3, Vec3)> {
        let pose = self.rest(model, library);
        let of_slot = |(at, (part, slot)): (usize, (&ModelPart, &SlotPlan))| {
            let [low, high] = match (part.shape(), &slot.file) {
                _ if !slot.is_shown => return None,
                (Some(shape), _) => [-0.5, 0.5].map(|half| solids::size(shape) * half),
                (_, file) => file.as_ref()?.bounds,
            };
            let place = pose.slot(at);
            Some((place.transform_point3(low.midpoint(high)), place.transform_vector3(high - low) / 2.0))
        };
        model.parts.iter().zip(&self.slots).enumerate().filter_map(of_slot).collect()
    }
}

/// Plans, by the addresses of their models.
#[derive(Default)]
pub(super) struct Plans(FxHashMap<usize, Arc<Plan>>);

impl Plans {
    /// The plan that these have; or else the one among `fresh`, which is made if it must be.
    #[inline]
    pub fn find<'a>(&'a self, fresh: &'a mut Plans, model: &Arc<Model>, library: &Library) -> &'a Arc<Plan> {
        let address = Arc::as_ptr(model).addr();
        match self.0.get(&address) {
            Some(plan) => plan,
            None => fresh.0.entry(address).or_insert_with(|| Arc::new(Plan::of(model, library))),
        }
    }

    pub fn adopt(&mut self, fresh: Plans) {
        self.0.extend(fresh.0);
    }

    /// Drops those of models that are gone.
    pub fn tidy(&mut self) {
        self.0.retain(|_, plan| plan.model.strong_count() > 0);
    }
}
