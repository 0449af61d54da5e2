//! `physics`, as a client sees it.

use glam::Vec3;
use tidelock_sim::{Cast, Filter, Shape};

use super::Viewer;
use super::world::Seen;
use crate::declare::{Result, namespace};
use crate::sim::physics::{Hit, hit_table};
use crate::vm::Value;

/// No cast goes further, so that none loses its precision.
const FARTHEST: f64 = 1e6;

impl Viewer {
    fn cast(&self, origin: Vec3, radius: f32, direction: Vec3, distance: f64, filter: Option<Filter>) -> Option<Hit> {
        let distance = Some(distance).filter(|distance| *distance >= 0.0)?.min(FARTHEST) as f32;
        let cast = Cast { origin, direction: direction.try_normalize()?, distance, radius };
        let (replica, filter) = (self.replica(), filter.unwrap_or_default());
        let hit = if self.predictor.is_stepping() {
            self.vicinity.borrow_mut().cast(&replica, cast, &filter)?
        } else {
            self.probe.borrow_mut().bodies(&replica, self.time.get().blend, cast, &filter)?
        };
        let name = hit.part.and_then(|part| self.replica().entity(hit.entity)?.body.as_ref()?.part(part)?.name.clone());
        let part = name.map_or(Value::Nil, |name| self.vm.string(&*name));
        Some(Hit(hit_table(&self.vm, hit, self.entity(hit.entity).0.into(), part)))
    }
}

namespace!(
    /// Queries of the bodies. Casts see the bodies of online entities where they are drawn in this frame; each looks at every body, so
    /// make few. The others, and casts in a step of prediction, see them at the last tick, as the simulation's do.
    pub static PHYSICS: Namespace<Viewer> = Functions("physics");

    /// Returns the first thing that a ray hits, or `nil`. It passes out of any body that it starts in.
    fn raycast(viewer: &Viewer, origin: Vec3, direction: Vec3, distance: f64, filter: Option<Filter>) -> Option<Hit> {
        viewer.cast(origin, 0.0, direction, distance, filter)
    }

    /// The same for a sphere that moves along the ray. The hit's `distance` is how far its centre gets.
    fn spherecast(
        viewer: &Viewer,
        origin: Vec3,
        radius: f32,
        direction: Vec3,
        distance: f64,
        filter: Option<Filter>,
    ) -> Result<Option<Hit>> {
        if !(0.0..=100.0).contains(&radius) {
            return Err("the radius goes from 0 to 100".into());
        }
        Ok(viewer.cast(origin, radius, direction, distance, filter))
    }

    /// Returns, by id, the entities whose bodies touch an upright shape.
    fn overlap(viewer: &Viewer, shape: Shape, position: Vec3, filter: Option<Filter>) -> Result<Vec<Seen>> {
        let (replica, filter) = (viewer.replica(), filter.unwrap_or_default());
        let found = viewer.vicinity.borrow_mut().overlap(&replica, &shape, position, &filter);
        Ok(found.map_err(|why| why.to_string())?.into_iter().map(|id| viewer.entity(id)).collect())
    }

    /// Returns where a shape would end up if it moved like a character, and whether it would stand on something. Have
    /// the filter ignore the mover itself.
    fn slide(
        viewer: &Viewer,
        shape: Shape,
        position: Vec3,
        motion: Vec3,
        filter: Option<Filter>,
    ) -> Result<(Vec3, bool)> {
        let (replica, filter) = (viewer.replica(), filter.unwrap_or_default());
        let slide = viewer.vicinity.borrow_mut().slide(&replica, &shape, (position, motion), &filter);
        slide.map(|slide| (slide.position, slide.grounded)).map_err(|why| why.to_string())
    }

    /// Returns the height of the water's surface above or below a position, with its waves, or `nil`.
    fn water_level(viewer: &Viewer, position: Vec3) -> Option<f64> {
        let replica = viewer.replica();
        viewer.vicinity.borrow_mut().water_level(&replica, viewer.tick.get(), position).map(f64::from)
    }
);

namespace!(
    pub static PHYSICS_FIELDS: Namespace<Viewer> = Fields("physics");

    /// Metres a second, each second. Top-level code reads zero.
    fn get_gravity(viewer: &Viewer) -> Vec3 {
        viewer.replica.borrow().gravity
    }
);
