//! Which entity is under the pointer.

use glam::{Affine3A, Vec3};
use tidelock_assets::{ModelFile, Pose};
use tidelock_sim::{Cast, Content, EntityId, Filter, Probe, ReplicaEntity, Shape, orientation};

use crate::Frame;

/// Metres beyond which nothing is picked.
const REACH: f32 = 10_000.0;

/// The first entity whose model or body a ray meets, other than those that the camera hides.
pub fn pick(frame: &Frame, origin: Vec3, direction: Vec3) -> Option<EntityId> {
    let mut cast = Cast { origin, direction: direction.try_normalize()?, distance: REACH, radius: 0.0 };
    let (mut probe, filter) =
        (Probe::default(), Filter { ignore: frame.presentation.hidden.clone(), ..Filter::default() });
    let mut nearest = probe.bodies(frame.replica, frame.blend, cast, &filter).map(|hit| (hit.entity, hit.distance));
    for entity in frame.replica.entities.iter().filter(|entity| !filter.ignore.contains(&entity.id)) {
        for_each_shape(frame, entity, |shape, place| {
            // In the shape's own space, where its stretch is undone.
            let inverse = place.inverse();
            let (direction, stretch) = inverse.transform_vector3(cast.direction).normalize_and_length();
            cast.distance = nearest.map_or(REACH, |(_, distance)| distance);
            let local = Cast {
                origin: inverse.transform_point3(origin),
                direction,
                distance: cast.distance * stretch,
                radius: 0.0,
            };
            if inverse.is_finite()
                && let Some(hit) = probe.shape(entity.id, shape, Default::default(), local)
            {
                nearest = Some((entity.id, hit.distance / stretch));
            }
        });
    }
    nearest.map(|(id, _)| id)
}

fn for_each_shape(frame: &Frame, entity: &ReplicaEntity, mut visit: impl FnMut(&Shape, Affine3A)) {
    let Some(model) = &entity.model else { return };
    let ((position, turn), animation) = (entity.pose(frame.blend), entity.animation.as_deref());
    let pose = (!Pose::is_needless(model, animation)).then(|| Pose::of(frame.assets, model, animation, frame.time()));
    for (index, part) in model.parts.iter().enumerate().filter(|(index, _)| model.is_shown(*index)) {
        let own = || Affine3A::from_scale_rotation_translation(part.scale, orientation(part.rotation), part.offset);
        let place = Affine3A::from_rotation_translation(turn, position)
            * pose.as_ref().map_or_else(own, |pose| pose.slot(index));
        if let Content::File(path) = &part.content {
            let [low, high] = frame.assets.get::<ModelFile>(path).bounds;
            let size = (high - low).max(Vec3::splat(0.01));
            visit(&Shape::Box { size }, place * Affine3A::from_translation(low.midpoint(high)));
        } else if let Content::Shape(shape) = &part.content {
            visit(shape, place);
        }
    }
}
