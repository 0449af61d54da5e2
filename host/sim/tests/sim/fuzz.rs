//! Damaged saves and extreme values.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::*;

use crate::support::*;

fn damage(bytes: &mut Vec<u8>, meddler: &mut Meddler) {
    let place = meddler.0.range(0, bytes.len() as i64 - 1) as usize;
    match meddler.0.range(0, 9) {
        0 => bytes.truncate(place),
        1 => _ = bytes.splice(place..place, [0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]),
        2..=4 => bytes[place] = meddler.0.range(0, 255) as u8,
        _ => bytes[place] ^= 1 << meddler.0.range(0, 7),
    }
}

#[test]
fn damaged_bytes_are_refused_or_give_a_world_that_runs_and_saves() {
    let mut meddler = Meddler(Random::new(1, "damage"));
    let mut world = meddler.busy_world(16);
    for _ in 0..80 {
        meddler.meddle(&mut world);
        run(&mut world, 1);
    }
    let whole = world.capture().encode();
    let (mut refused, mut accepted) = (0, 0);
    for case in 0..1000 * effort() {
        let (mut bytes, mut cache) = whole.clone();
        damage(if case % 10 == 0 { &mut cache } else { &mut bytes }, &mut meddler);
        let Ok(record) = WorldRecord::decode(&bytes, &cache) else {
            assert!(case % 10 != 0, "a damaged cache must not cost the world");
            refused += 1;
            continue;
        };
        let listed = record.listing().len();
        let mut world = World::restore(record).unwrap();
        run(&mut world, 3);
        assert_eq!(reload(&world).capture().listing().len(), listed);
        accepted += 1;
    }
    assert!(refused > 100 && accepted > 100, "{refused} refused, {accepted} accepted");
}

fn extreme_vector(meddler: &mut Meddler) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| meddler.pick(&[0.0, 0.0, 0.0, 0.0, 1.0, -1.0, 1e-30, -400.0, 1e5, 1e7, -1e7])))
}

fn extreme_shape(meddler: &mut Meddler) -> Shape {
    let [radius, height, depth] = [(); 3].map(|()| meddler.pick(&[0.001, 0.002, 1.0, 1.0, 500.0, 1e5]));
    let size = Vec3::new(radius, height, depth);
    let heights = (0..9).map(|_| meddler.pick(&[0.0, 1.0, -1e5])).collect();
    let corners: Vec<_> =
        (0..6).map(|_| size * Vec3::from([(); 3].map(|()| meddler.pick(&[-0.5, 0.0, 0.5])))).collect();
    let parts =
        [CRATE, Shape::Box { size }].into_iter().zip(0..).map(|(shape, number)| part(number, shape, size / 2.0));
    meddler.pick(&[
        Shape::Polyhedron(Polyhedron::hull(corners.clone()).into()),
        Shape::Polyhedron(Polyhedron::mesh(corners, vec![[0, 1, 2], [2, 1, 3], [3, 4, 5], [0, 1, 2]]).into()),
        Shape::Compound(Compound::new(parts.collect()).into()),
        Shape::Box { size },
        Shape::Sphere { radius },
        Shape::Capsule { radius, height },
        Shape::Cylinder { radius, height },
        Shape::Cone { radius, height },
        Shape::Heightfield(Arc::new(Heightfield { columns: 3, rows: 3, size, heights, colors: Vec::new() })),
    ])
}

#[test]
fn whatever_the_checks_let_through_runs_saves_and_loads() {
    use BodyKind::*;
    for seed in 0..60 * effort() {
        let meddler = &mut Meddler(Random::new(seed, "extremes"));
        let mut world = meddler.busy_world(2);
        let class = world.intern_class("test:extreme");
        for _ in 0..12 {
            let body = BodyDef {
                mass: meddler.pick(&[None, Some(0.0001), Some(1e9)]),
                friction: meddler.pick(&[0.0, 1000.0]),
                restitution: meddler.pick(&[0.0, 1.0]),
                gravity_scale: meddler.pick(&[1.0, -1000.0]),
                ..def(meddler.pick(&[Static, Dynamic, Dynamic, Kinematic, Character, Trigger]), extreme_shape(meddler))
            };
            let [position, velocity, rotation, other] = [(); 4].map(|()| extreme_vector(meddler));
            let position = meddler.pick(&[position, Vec3::ZERO]);
            if let Ok(slot) =
                world.spawn(Spawn { position, velocity, rotation, body: Some(body.into()), ..Spawn::new(class) })
            {
                _ = match meddler.0.range(0, 5) {
                    0 => world.apply_impulse(slot, other * 1e5, Some(rotation)),
                    1 => world.apply_force(slot, other * 1e5),
                    2 => world.set_angular_velocity(slot, other),
                    3 => world.attach(slot, world.slot(EntityId(world.id(slot).0 - 1))),
                    4 => world.set_gravity(other),
                    _ => Ok(()),
                };
            }
            let (probe, filter) = (extreme_shape(meddler), Filter::default());
            world.overlap(&probe, position, rotation, &filter);
            assert!(is_usable(world.slide(&probe, position, other, &filter).position), "seed {seed}");
            let hit = world.raycast(position, other, f32::INFINITY, &filter);
            assert!(hit.is_none_or(|hit| hit.point.is_finite() && hit.normal.is_finite()), "seed {seed}: {hit:?}");
            for event in run(&mut world, 1) {
                assert!(!format!("{event:?}").contains("NaN"), "seed {seed}: {event:?}");
            }
        }
        assert_eq!(reload(&world).capture().first_difference(&world.capture()), None, "seed {seed}");
    }
}
