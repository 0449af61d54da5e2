//! Casts, overlaps and slides, as scripts ask for them.

use glam::Vec3;
use rayon::prelude::*;

use crate::limits::{between, usable};
use crate::physics::{Pose, Rewound, can_query, is_probe};
use crate::{Cast, EntityId, Filter, Hit, Refused, Shape, Slide, World, is_usable, orientation};

/// Fewer are not worth waking a thread for.
const RAYS_FOR_A_THREAD: usize = 64;
/// Metres that a shape can be cast.
const LONGEST_CAST: f32 = 1000.0;

impl World {
    /// The first body that a ray enters, passing over any that it starts inside. `direction` may have any length.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, distance: f32, filter: &Filter) -> Option<Hit> {
        let way = |_| {
            self.rewound(
                filter,
                Some(Cast { origin, direction: direction.try_normalize()?, distance: distance.min(1e7), radius: 0.0 }),
            )
        };
        self.cast_ray((origin, direction, distance), filter, filter.seen_by.and_then(way).as_ref())
    }

    fn cast_ray(&self, ray: (Vec3, Vec3, f32), filter: &Filter, rewound: Option<&Rewound>) -> Option<Hit> {
        let (origin, direction, distance) = ray;
        let direction = direction.try_normalize().filter(|_| is_usable(origin) && distance >= 0.0)?;
        match rewound {
            Some(rewound) => rewound.raycast(origin, direction, distance),
            None => self.physics.raycast(origin, direction, distance, filter),
        }
    }

    /// [`raycast`](Self::raycast) for many origins and directions, in parallel. The results are in the same order.
    pub fn raycast_many(&self, rays: &[(Vec3, Vec3, f32)], filter: &Filter) -> Vec<Option<Hit>> {
        let rewound = self.rewound(filter, None);
        let cast = |&ray: &(Vec3, Vec3, f32)| self.cast_ray(ray, filter, rewound.as_ref());
        rays.par_iter().with_min_len(RAYS_FOR_A_THREAD).map(cast).collect()
    }

    /// The first body that a convex shape meets as it moves. A shape that is not, or fails its check, meets none.
    pub fn shapecast(
        &self,
        shape: &Shape,
        (origin, rotation): (Vec3, Vec3),
        direction: Vec3,
        distance: f32,
        filter: &Filter,
    ) -> Result<Option<Hit>, Refused> {
        between("distance", distance, 0.0, LONGEST_CAST).map_err(Refused::Part)?;
        let pose = Pose::from_parts(usable("origin", origin)?, orientation(usable("rotation", rotation)?));
        let Some(direction) = direction.try_normalize().filter(|_| is_probe(shape)) else { return Ok(None) };
        self.check_query(shape, origin, direction * distance)?;
        let way = Cast { origin, direction, distance, radius: shape.extent().length() / 2.0 };
        Ok(match self.rewound(filter, Some(way)) {
            Some(rewound) => rewound.shapecast(shape, pose, direction, distance),
            None => self.physics.shapecast(shape, pose, direction, distance, filter),
        })
    }

    /// Refuses an [`overlap`](Self::overlap) or a [`slide`](Self::slide) that would take too long.
    pub fn check_query(&self, shape: &Shape, position: Vec3, motion: Vec3) -> Result<(), Refused> {
        if can_query(shape, position, motion) { self.physics.check_width(shape, position, motion) } else { Ok(()) }
    }

    /// The entities whose bodies overlap a shape, by id. A heightfield, or a shape that fails its check, overlaps none.
    pub fn overlap(&self, shape: &Shape, position: Vec3, rotation: Vec3, filter: &Filter) -> Vec<EntityId> {
        if !can_query(shape, position, rotation) {
            return Vec::new();
        }
        let pose = Pose::from_parts(position, orientation(rotation));
        let way = Cast::around(position, shape.extent().length() / 2.0);
        match self.rewound(filter, Some(way)) {
            Some(rewound) => rewound.overlap(shape, pose),
            None => self.physics.overlap(shape, pose, filter),
        }
    }

    /// Where a character of that shape would end up, without moving anything. Triggers never stop it.
    /// A heightfield, or a shape that fails its check, stays where it is.
    pub fn slide(&self, shape: &Shape, position: Vec3, motion: Vec3, filter: &Filter) -> Slide {
        if !can_query(shape, position, motion) {
            return Slide { position, grounded: false };
        }
        self.physics.slide(shape, position, motion, filter)
    }
}
