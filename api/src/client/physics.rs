//! `physics`, as a client sees it.

use glam::Vec3;
use tidelock_sim::{Cast, Filter};

use super::Viewer;
use crate::declare::{Result, namespace};
use crate::sim::physics::{Hit, hit_table};
use crate::vm::Value;

/// No cast goes further, so that none loses its precision.
const FARTHEST: f64 = 1e6;

impl Viewer {
    fn cast(&self, origin: Vec3, radius: f32, direction: Vec3, distance: f64, filter: Option<Filter>) -> Option<Hit> {
        let distance = Some(distance).filter(|distance| *distance >= 0.0)?.min(FARTHEST) as f32;
        let cast = Cast { origin, direction: direction.try_normalize()?, distance, radius };
        let blend = self.time.get().blend;
        let hit = self.probe.borrow_mut().bodies(&self.replica(), blend, cast, &filter.unwrap_or_default())?;
        let name = hit.part.and_then(|part| self.replica().entity(hit.entity)?.body.as_ref()?.part(part)?.name.clone());
        let part = name.map_or(Value::Nil, |name| self.vm.string(&*name));
        Some(Hit(hit_table(&self.vm, hit, self.entity(hit.entity).0.into(), part)))
    }
}

namespace!(
    /// Queries. They see the bodies of online entities where they are drawn in this frame. Each looks at every body, so
    /// make few.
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
);
