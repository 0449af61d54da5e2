//! Entities without bodies: life, indexes and motion.

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

#[test]
fn ids_are_never_reused_and_lists_keep_id_order() {
    let mut world = World::new();
    let slots = [(); 4].map(|()| point(&mut world, Vec3::ZERO));
    let class = world.class(slots[0]);
    world.destroy(slots[0]);
    assert_eq!((world.life(slots[0]), world.id(slots[0]), world.count()), (Life::Destroyed, EntityId(1), 3));
    world.sweep();
    point(&mut world, Vec3::ZERO);
    assert_eq!((world.slot(EntityId(1)), ids(world.of_class(class))), (None, vec![2, 3, 4, 5]));

    let other = world.intern_class("test:other");
    world.set_class(slots[3], other);
    world.set_class(slots[1], other);
    assert_eq!((ids(world.of_class(other)), world.count_class(class)), (vec![2, 4], 2));
    assert_eq!(ids(world.all()), [2, 3, 4, 5]);
}

#[test]
fn entity_in_a_reused_slot_moves_once_a_tick_and_inherits_nothing() {
    let mut world = World::new();
    let old = point(&mut world, Vec3::ZERO);
    world.link(old, "friend", Some(EntityId(1)));
    world.destroy(old);
    world.sweep();
    let new = point(&mut world, Vec3::ZERO);
    world.set_velocity(new, Vec3::X * 60.0).unwrap();
    run(&mut world, 1);
    assert_near(world.position(new), Vec3::X, 1e-5);
    assert_eq!(world.links(new).count(), 0);
}

#[test]
fn find_gives_the_lowest_living_id() {
    let mut world = World::new();
    let slots = [(); 3].map(|()| point(&mut world, Vec3::ZERO));
    slots.iter().rev().for_each(|&slot| world.set_name(slot, Some("door".into())));
    assert_eq!(world.find("door"), Some(slots[0]));
    world.destroy(slots[0]);
    world.set_dormant(slots[1], true);
    assert_eq!(world.find("door"), Some(slots[2]));
    world.set_name(slots[2], None);
    assert_eq!(world.find("door"), None);
}

#[test]
fn unusable_values_are_refused_by_name_and_the_old_stay() {
    let mut world = World::new();
    let slot = solid(&mut world, BodyKind::Dynamic, BALL, Vec3::ONE);
    let (before, class) = (canonical(&world), world.class(slot));
    for bad in [f32::NAN, f32::INFINITY, -1e30].map(|part| vec3(0.0, part, 0.0)) {
        let refusals = [
            ("position", world.set_position(slot, bad)),
            ("position", world.teleport(slot, bad)),
            ("position", world.spawn(Spawn { position: bad, ..Spawn::new(class) }).map(drop)),
            ("velocity", world.set_velocity(slot, bad)),
            ("rotation", world.set_rotation(slot, bad)),
            ("angular_velocity", world.set_angular_velocity(slot, bad)),
            ("impulse", world.apply_impulse(slot, bad, None)),
            ("point", world.apply_impulse(slot, Vec3::X, Some(bad))),
            ("force", world.apply_force(slot, bad)),
            ("gravity", world.set_gravity(bad)),
        ];
        for (field, outcome) in refusals {
            assert!(outcome.unwrap_err().to_string().starts_with(&format!("`{field}` must be finite")));
        }
    }
    assert_eq!(canonical(&world), before);
}

#[test]
fn near_sees_an_assignment_after_the_step_and_a_teleport_at_once() {
    let mut world = World::new();
    let (slot, far) = (point(&mut world, Vec3::ZERO), vec3(500.0, 0.0, -70.0));
    run(&mut world, 3);
    world.set_position(slot, far).unwrap();
    assert_eq!((world.position(slot), world.near(far, 1.0).len(), world.near(Vec3::ZERO, 1.0).len()), (far, 0, 1));
    run(&mut world, 1);
    assert_eq!(ids(world.near(far, 1.0)), [1]);
    world.teleport(slot, -far).unwrap();
    assert_eq!((ids(world.near(-far, 0.0)), world.near(far, 1.0).len()), (vec![1], 0));
}

#[test]
fn near_agrees_with_a_scan_of_everything() {
    let (mut world, mut random) = (World::new(), Random::new(1, "near"));
    let mut whole = |size: i64| Vec3::from_array([(); 3].map(|()| random.range(-size, size) as f32));
    for round in 0..60 {
        for velocity in [Vec3::ZERO, Vec3::ZERO, whole(300), whole(30)] {
            let slot = point(&mut world, whole(20));
            world.set_velocity(slot, velocity).unwrap();
        }
        let (_, victim) = world.all().nth(round).unwrap();
        world.destroy(victim);
        run(&mut world, 1);
        let (centre, radius) = (whole(20), [5.0, 17.0, 90.0, f32::INFINITY][round % 4]);
        let square = |slot| world.position(slot).distance_squared(centre);
        let mut expected: Vec<_> = world.all().filter(|&(_, slot)| square(slot) <= radius * radius).collect();
        expected.sort_by(|a, b| square(a.1).total_cmp(&square(b.1)));
        assert_eq!(world.near(centre, radius), expected);
    }
}

#[test]
fn dormant_entity_is_out_of_the_game_and_returns_as_it_was() {
    let mut world = World::new();
    let slot = solid(&mut world, BodyKind::Dynamic, BALL, Vec3::ZERO);
    world.set_velocity(slot, Vec3::X).unwrap();
    world.set_dormant(slot, true);
    run(&mut world, 10);
    let mut world = reload(&world);
    let (_, slot) = world.dormant().next().unwrap();
    let mut published = Vec::new();
    world.publish(&mut published);
    assert_eq!(
        (world.count(), published.len(), world.near(Vec3::ZERO, 9.0).len(), below(&world, 0.0, 0.0)),
        (0, 0, 0, None)
    );
    world.set_dormant(slot, false);
    assert_eq!((world.motion(slot), below(&world, 0.0, 0.0).is_some()), ((Vec3::ZERO, Vec3::X), true));
    run(&mut world, 60);
    assert_near(world.position(slot), vec3(1.0, -4.9, 0.0), 0.1);
}

#[test]
fn publish_blends_from_the_last_tick_but_not_across_a_teleport() {
    let mut world = World::new();
    let slot = point(&mut world, Vec3::ZERO);
    let published = |world: &World| {
        let mut entities = Vec::new();
        world.publish(&mut entities);
        entities.remove(0)
    };
    world.set_velocity(slot, Vec3::X * 60.0).unwrap();
    world.set_angular_velocity(slot, Vec3::Y * 6.0).unwrap();
    run(&mut world, 2);
    let (position, turn) = published(&world).pose(0.5);
    assert_near(position, Vec3::X * 1.5, 1e-4);
    assert_near(turn.to_scaled_axis(), Vec3::Y * 0.15, 1e-3);
    assert_near(world.rotation(slot), Vec3::Y * 0.2, 1e-4);

    world.teleport(slot, Vec3::Z).unwrap();
    assert_eq!(published(&world).previous_position, Vec3::Z);
    run(&mut world, 1);
    world.set_velocity(slot, Vec3::ZERO).unwrap();
    world.set_angular_velocity(slot, Vec3::ZERO).unwrap();
    run(&mut world, 3);
    let entity = published(&world);
    assert_eq!((entity.previous_position, entity.previous_orientation), (entity.position, entity.orientation));
}
