//! From a replica and what scripts ask for to a scene: cull, place, sort.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tidelock_assets::Library;
use tidelock_sim::{EntityId, Model, ReplicaEntity};

use super::placing::{Placed, Placer, Seen};
use super::plan::{Plan, Plans, lone_solid};
use super::sight::Sight;
use super::solids::{self, Solids};
use super::terrain::Terrains;
use super::{Instance, Scene, View, within_reach};
use crate::{Camera, Frame, LooseModel, effects};

/// The most slots and pieces of files in a scene. The models that are farthest are left out.
const MOST_INSTANCES: usize = 250_000;
/// The same for the vertices of files, at the detail that they are likely to be drawn in.
const MOST_VERTICES: usize = 6_000_000;
/// Fewer are not worth waking a thread for.
const ENTITIES_FOR_A_THREAD: usize = 2048;
/// Into how many runs the placing is split at most.
const RUNS: usize = 16;

/// Builds scenes, and keeps plans and meshes from one to the next. A scene does not depend on what is kept.
#[derive(Default)]
pub struct SceneBuilder {
    solids: Solids,
    terrains: Terrains,
    plans: Plans,
    /// The serial number of the library that the plans came from.
    library: u64,
}

/// Finds the models that matter to a picture.
struct Culler<'a, 'f> {
    sight: &'a Sight,
    library: &'a Library,
    plans: &'a Plans,
    fresh: Plans,
    seen: Vec<Seen<'f>>,
}

impl<'f> Culler<'_, 'f> {
    /// `None` for a model that does not matter; else its plan, and whether its meshes do.
    #[inline]
    fn judge(&mut self, model: &Arc<Model>, is_animated: bool, at: Vec3) -> Option<(Option<Arc<Plan>>, bool)> {
        if let Some((part, shape)) = lone_solid(model).filter(|_| !is_animated) {
            let radius = (solids::size(shape) * part.scale).length() / 2.0 + part.offset.abs().element_sum();
            return self.sight.matters(at, radius).then_some((None, true));
        }
        let plan = self.plans.find(&mut self.fresh, model, self.library);
        // Only the pose tells where scripts, ragdolls and clips of data have put things.
        let radius = if is_animated || model.clips.is_some() { plan.radius * 1.5 + 2.0 } else { plan.radius * 1.1 };
        // Terrain is culled patch by patch, and shades the edges of its neighbours.
        let is_drawn = plan.has_terrain || plan.instances > 0 && self.sight.matters(at, radius);
        (is_drawn || plan.has_scenery).then(|| (Some(plan.clone()), is_drawn))
    }

    fn keep(&mut self, seen: Seen<'f>) {
        let orientation = Quat::from_vec4(Vec4::from(seen.orientation).normalize_or(Vec4::NAN));
        if within_reach(seen.position) && orientation.is_finite() {
            self.seen.push(Seen { orientation, distance: seen.position.distance(self.sight.view.eye), ..seen });
        }
    }

    #[inline]
    fn entity(&mut self, entity: &'f ReplicaEntity, blend: f32, hidden: &FxHashSet<EntityId>) {
        let Some(model) = &entity.model else { return };
        let (position, animation) =
            (entity.previous_position.lerp(entity.position, blend), entity.animation.as_deref());
        let Some((plan, is_drawn)) = self.judge(model, animation.is_some(), position) else { return };
        let is_drawn = is_drawn && !hidden.contains(&entity.id);
        if is_drawn || plan.as_ref().is_some_and(|plan| plan.has_scenery) {
            let is_turning = entity.previous_orientation != entity.orientation;
            let orientation = if is_turning { entity.pose(blend).1 } else { entity.orientation };
            let seen = Seen::new(model, plan, position, orientation);
            self.keep(Seen { animation, entity: Some(entity.id), velocity: entity.velocity, is_drawn, ..seen });
        }
    }

    fn loose(&mut self, loose: &'f LooseModel) {
        let LooseModel { ref model, mut position, mut orientation, is_held, .. } = *loose;
        if is_held {
            let View { eye, right, up, forward, .. } = self.sight.view;
            let turn = Quat::from_mat3(&Mat3::from_cols(right, up, -forward));
            (position, orientation) = (eye + turn * position, turn * orientation);
        }
        if let Some((plan, is_drawn)) = self.judge(model, false, position) {
            self.keep(Seen { is_drawn, is_held, ..Seen::new(model, plan, position, orientation) });
        }
    }
}

impl SceneBuilder {
    /// Builds what a camera sees, for a picture of this width and height. With no camera, it frames the entities.
    pub fn build(&mut self, frame: &Frame, camera: Option<&Camera>, size: (usize, usize)) -> Scene {
        if std::mem::replace(&mut self.library, frame.assets.serial()) != frame.assets.serial() {
            self.plans = Plans::default();
        }
        self.plans.tidy();
        let chosen = camera.and_then(|camera| Some((View::of(camera)?, camera.extra_sight)));
        let (view, extra_sight) = chosen.unwrap_or_else(|| {
            let (center, radius) = self.extent(frame);
            // Fog chosen for the ground would hide all that the overview is to show.
            (View::overview(center, radius), radius * 8.0)
        });
        let lights = effects::lights(frame, extra_sight);
        let sight = Sight::new(view, size, &lights, frame.quality);
        let mut seen = self.cull(frame, &sight);
        let work = keep_affordable(&mut seen, &sight, frame.assets);

        let placer =
            Placer { frame, sight: &sight, solids: &self.solids, wind: frame.replica.weather.wind(frame.time()) };
        let length = seen.len().div_ceil((work / ENTITIES_FOR_A_THREAD).clamp(1, RUNS)).max(1);
        let mut runs: Vec<Placed> = seen.par_chunks(length).map(|run| placer.place_all(run)).collect();
        let fields = runs.iter_mut().flat_map(|run| std::mem::take(&mut run.fields)).collect();
        runs.push(self.terrains.place(fields, &sight, frame.assets));

        let mut scene = Scene { time: frame.time(), quality: frame.quality, ..Scene::empty(view, lights) };
        scene.opaque = nearest_first(runs.iter_mut().map(|run| &mut run.opaque), view.eye);
        scene.translucent = nearest_first(runs.iter_mut().map(|run| &mut run.translucent), view.eye);
        scene.translucent.reverse();
        let scenery: Vec<_> = runs.into_iter().flat_map(|run| run.scenery).collect();
        effects::dress(&mut scene, frame, &scenery, size.1 as f32);
        scene
    }

    fn cull<'f>(&mut self, frame: &Frame<'f>, sight: &Sight) -> Vec<Seen<'f>> {
        let hidden: FxHashSet<_> = frame.presentation.hidden.iter().copied().collect();
        let (library, plans, blend) = (frame.assets, &self.plans, frame.blend);
        let culler = || Culler { sight, library, plans, fresh: Plans::default(), seen: Vec::new() };
        let mut first = culler();
        frame.presentation.drawing.models.iter().chain(frame.effects.models()).for_each(|loose| first.loose(loose));
        let cull = |entities: &'f [ReplicaEntity]| {
            let mut culler = culler();
            entities.iter().for_each(|entity| culler.entity(entity, blend, &hidden));
            (culler.fresh, culler.seen)
        };
        let runs: Vec<_> = frame.replica.entities.par_chunks(ENTITIES_FOR_A_THREAD).map(cull).collect();
        let Culler { fresh, mut seen, .. } = first;
        self.plans.adopt(fresh);
        seen.reserve(runs.iter().map(|(_, seen)| seen.len()).sum());
        for (fresh, mut more) in runs {
            self.plans.adopt(fresh);
            seen.append(&mut more);
        }
        seen
    }

    /// The centre and radius of what an overview shows.
    fn extent(&mut self, frame: &Frame) -> (Vec3, f32) {
        let hidden: FxHashSet<_> = frame.presentation.hidden.iter().collect();
        let entities = frame.replica.entities.iter().filter(|entity| !hidden.contains(&entity.id));
        let entities = entities.filter_map(|entity| Some((entity.model.as_ref()?, entity.pose(frame.blend))));
        let loose = frame.presentation.drawing.models.iter().filter(|loose| !loose.is_held);
        let (mut fresh, mut bounds) = (Plans::default(), None::<(Vec3, Vec3)>);
        for (model, (position, turn)) in entities.chain(loose.map(|it| (&it.model, (it.position, it.orientation)))) {
            let mut add = |(center, half): (Vec3, Vec3)| {
                let (center, half) = (position + turn * center, (turn * half).abs());
                if within_reach(center) && within_reach(half) {
                    let (low, high) = bounds.unwrap_or((center, center));
                    bounds = Some((low.min(center - half), high.max(center + half)));
                }
            };
            match lone_solid(model) {
                Some((part, shape)) => add((part.offset, solids::size(shape) * part.scale / 2.0)),
                None => self
                    .plans
                    .find(&mut fresh, model, frame.assets)
                    .boxes(model, frame.assets)
                    .into_iter()
                    .for_each(add),
            }
        }
        self.plans.adopt(fresh);
        let (low, high) = bounds.unwrap_or_default();
        (low.midpoint(high), low.distance(high) / 2.0)
    }
}

/// Leaves out the farthest models of a scene that is too large. Returns the work of placing the rest, in solids.
fn keep_affordable(seen: &mut Vec<Seen>, sight: &Sight, library: &Library) -> usize {
    let cost = |seen: &Seen| match &seen.plan {
        None => (1, 0),
        Some(plan) if !seen.is_drawn => (plan.slots.len(), 0),
        Some(plan) => {
            let across = 2.0 * plan.radius * sight.pixels(seen.distance - plan.radius);
            let likely = ((across * across) as usize).saturating_add(256 * plan.instances);
            (plan.instances.max(plan.slots.len()), plan.vertices.min(likely))
        }
    };
    let add = |total: (usize, usize), more: (usize, usize)| (total.0 + more.0, total.1 + more.1);
    let fits = |total: (usize, usize)| total.0 <= MOST_INSTANCES && total.1 <= MOST_VERTICES;
    let mut total = seen.iter().map(cost).fold((0, 0), add);
    if !fits(total) {
        let message = "the view holds over 250,000 slots or 6 million vertices, so the farthest models are not drawn";
        library.warn(message, "give small slots a `far` distance, or bring the fog nearer");
        let gap = |seen: &Seen| seen.distance - seen.plan.as_ref().map_or(0.0, |plan| plan.radius);
        seen.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        total = (0, 0);
        seen.retain(|seen| Some(add(total, cost(seen))).filter(|sum| fits(*sum)).map(|sum| total = sum).is_some());
    }
    total.0 + total.1 / 4
}

/// Empties some lists into one. Those that are equally far keep their order.
fn nearest_first<'a>(lists: impl Iterator<Item = &'a mut Vec<Instance>>, eye: Vec3) -> Vec<Instance> {
    let lists: Vec<_> = lists.collect();
    let mut all: Vec<Option<Instance>> = Vec::with_capacity(lists.iter().map(|list| list.len()).sum());
    lists.into_iter().for_each(|list| all.extend(list.drain(..).map(Some)));
    let key = |(instance, at): (&Instance, u64)| u64::from(instance.distance(eye).to_bits()) << 32 | at;
    let mut order: Vec<u64> = all.iter().flatten().zip(0..).map(key).collect();
    order.sort_unstable();
    order.iter().map(|key| all[*key as u32 as usize].take().expect("each has one key")).collect()
}
