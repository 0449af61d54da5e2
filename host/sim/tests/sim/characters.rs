//! Walking.

use glam::{Vec3, vec3};
use tidelock_sim::BodyKind::*;
use tidelock_sim::*;

use crate::support::*;

const STANDING: Vec3 = vec3(0.0, 0.91, 0.0);

/// Walks toward +X as a script would, and counts the ticks spent off the ground.
fn walk(world: &mut World, slot: Slot, speed: f32, ticks: u32) -> (usize, Vec<PhysicsEvent>) {
    let (mut airborne, mut events) = (0, Vec::new());
    for _ in 0..ticks {
        world.set_velocity(slot, world.velocity(slot).with_x(speed)).unwrap();
        events.extend(run(world, 1));
        airborne += usize::from(!world.grounded(slot));
    }
    (airborne, events)
}

#[test]
fn character_falls_lands_with_a_collision_and_jumps() {
    let mut world = floored();
    let slot = solid(&mut world, Character, PERSON, Vec3::Y * 3.0);
    let events = run(&mut world, 90);
    assert!(matches!(events[..], [PhysicsEvent::Collision { impulse: 300.0..700.0, .. }]), "{events:?}");
    assert_near(world.position(slot), STANDING, 0.01);
    assert_eq!((world.grounded(slot), world.velocity(slot)), (true, Vec3::ZERO));
    world.set_velocity(slot, Vec3::Y * 2.0).unwrap();
    run(&mut world, 1);
    assert!(!world.grounded(slot));
    run(&mut world, 11);
    assert_near(world.position(slot), STANDING + Vec3::Y * 0.19, 0.02);
}

#[test]
fn every_shape_walks_at_full_speed_on_a_large_floor() {
    let shapes = [PERSON, Shape::Cylinder { radius: 0.4, height: 1.8 }, block(0.8, 1.8, 0.8)];
    for (shape, side) in shapes.into_iter().flat_map(|shape| [(shape.clone(), 100.0), (shape, 2000.0)]) {
        let mut world = World::new();
        solid(&mut world, Static, block(side, 1.0, side), Vec3::NEG_Y * 0.5);
        let slot = solid(&mut world, Character, shape.clone(), vec3(0.0, 0.9, 7.0));
        let (airborne, events) = walk(&mut world, slot, 4.0, 300);
        assert_near(world.position(slot), vec3(20.0, 0.91, 7.0), 0.1);
        assert_eq!((airborne, events.len()), (0, 1), "{shape:?} on {side} m");
    }
}

#[test]
fn character_keeps_to_hilly_ground_and_stands_still_on_a_slope() {
    let mut world = World::new();
    solid(&mut world, Static, terrain(60, |x, z| (x / 3.0).sin() + (z / 4.0).sin()), Vec3::ZERO);
    let slot = solid(&mut world, Character, PERSON, vec3(-19.0, 2.0, 0.3));
    run(&mut world, 60);
    let stood = world.position(slot);
    run(&mut world, 60);
    assert_eq!(world.position(slot), stood);
    let (airborne, events) = walk(&mut world, slot, 5.0, 480);
    assert!(
        world.position(slot).x > 18.0 && airborne == 0 && events.is_empty(),
        "{} {airborne} {}",
        world.position(slot),
        events.len()
    );
}

#[test]
fn character_climbs_a_step_at_any_pace_and_stops_at_a_wall() {
    for (speed, rise) in [(0.5, 0.3), (1.5, 0.1), (3.0, 0.3), (8.0, 0.4)] {
        let mut world = floored();
        solid(&mut world, Static, block(4.0, rise, 9.0), vec3(3.0, rise / 2.0, 0.0));
        solid(&mut world, Static, block(1.0, 1.2, 9.0), vec3(4.5, 0.6, 0.0));
        let slot = solid(&mut world, Character, PERSON, STANDING);
        let (_, events) = walk(&mut world, slot, speed, (300.0 / speed) as u32);
        assert_near(world.position(slot), STANDING + vec3(3.59, rise, 0.0), 0.03);
        let hits_wall =
            |event: &&_| matches!(event, PhysicsEvent::Collision { a: EntityId(3), normal, .. } if normal.x > 0.9);
        assert_eq!(events.iter().filter(hits_wall).count(), 1, "{events:?}");
    }
}

#[test]
fn steep_slope_is_neither_climbed_nor_stood_on() {
    let mut world = World::new();
    solid(&mut world, Static, terrain(20, |x, _| x.max(0.0) * 2.0), Vec3::ZERO);
    let slot = solid(&mut world, Character, PERSON, vec3(3.0, 7.6, 0.3));
    run(&mut world, 20);
    assert!(!world.grounded(slot));
    run(&mut world, 100);
    walk(&mut world, slot, 4.0, 120);
    assert!(world.position(slot).y < 1.4, "{}", world.position(slot));
}

#[test]
fn character_pushes_a_crate_but_not_a_boulder_or_another_character() {
    for (kind, mass, gives_way) in [(Dynamic, 30.0, true), (Dynamic, 9000.0, false), (Character, 30.0, false)] {
        let mut world = floored();
        let slot = solid(&mut world, Character, PERSON, STANDING);
        let other = spawn(
            &mut world,
            vec3(2.0, 0.75, 0.0),
            Some(BodyDef { mass: Some(mass), ..def(kind, block(1.5, 1.5, 1.5)) }),
        );
        walk(&mut world, slot, 2.0, 120);
        let (x, other_x) = (world.position(slot).x, world.position(other).x);
        assert!(if gives_way { other_x > 4.0 } else { other_x < 2.05 }, "{kind:?} of {mass} kg at {other_x}");
        assert!(other_x - x > 1.1);
    }
}

#[test]
fn character_rides_a_platform() {
    for velocity in [vec3(2.0, 1.0, 0.0), vec3(0.0, -4.0, 1.0)] {
        let mut world = World::new();
        let platform = solid(&mut world, Kinematic, block(3.0, 1.0, 3.0), Vec3::NEG_Y * 0.5);
        let slot = solid(&mut world, Character, PERSON, STANDING);
        world.set_velocity(platform, velocity).unwrap();
        run(&mut world, 120);
        assert_near(world.position(slot), STANDING + velocity * 2.0, 0.05);
        assert!(world.grounded(slot) && world.velocity(slot) == Vec3::ZERO);
    }
}

#[test]
fn character_spawned_into_the_floor_stands_up() {
    let mut world = floored();
    let slot = solid(&mut world, Character, PERSON, Vec3::ZERO);
    walk(&mut world, slot, 1.0, 60);
    assert_near(world.position(slot), STANDING + Vec3::X, 0.05);
}

#[test]
fn manual_character_is_moved_only_by_slide_which_changes_nothing_itself() {
    let mut world = floored();
    solid(&mut world, Static, block(9.0, 0.3, 9.0), vec3(5.5, 0.15, 0.0));
    let slot = spawn(&mut world, Vec3::Y * 2.0, Some(BodyDef { manual: true, ..def(Character, PERSON) }));
    world.set_velocity(slot, Vec3::X).unwrap();
    run(&mut world, 5);
    assert_eq!(world.motion(slot), (Vec3::Y * 2.0, Vec3::X));

    let (before, filter) = (world.capture().encode(), Filter { ignore: vec![world.id(slot)], ..Filter::default() });
    let start = Slide { position: world.position(slot), grounded: false };
    let end = (0..90).fold(start, |at, _| world.slide(&PERSON, at.position, vec3(0.05, -0.1, 0.0), &filter));
    assert!(end.grounded && end.position.x > 4.0 && (end.position.y - 1.21).abs() < 0.01, "{end:?}");
    assert_eq!(world.capture().encode(), before);
}

#[test]
fn long_level_slide_stops_at_a_cliff() {
    let mut world = World::new();
    solid(&mut world, Static, terrain(40, |x, _| if x > 10.0 { 20.0 } else { 0.0 }), Vec3::ZERO);
    let end = world.slide(&PERSON, vec3(-15.0, 2.0, 0.3), Vec3::X * 30.0, &Filter::default());
    assert_near(end.position, vec3(9.67, 2.0, 0.3), 0.1);
}

#[test]
fn character_slides_along_a_turned_wall_and_stops_in_a_sharp_corner() {
    let mut world = floored();
    for side in [-1.0, 1.0] {
        let wall = solid(&mut world, Static, block(20.0, 3.0, 0.2), vec3(10.0, 1.5, 0.0));
        world.set_rotation(wall, Vec3::Y * 0.3 * side).unwrap();
    }
    let slot = solid(&mut world, Character, PERSON, STANDING + vec3(1.0, 0.0, 1.8));
    let filter = Filter { ignore: vec![EntityId(1), world.id(slot)], ..Filter::default() };
    for _ in 0..200 {
        assert_eq!(walk(&mut world, slot, 4.0, 1).0, 0);
        assert!((world.position(slot).y - STANDING.y).abs() < 0.002);
        assert_eq!(world.overlap(&PERSON, world.position(slot), Vec3::ZERO, &filter), []);
    }
    assert_near(world.position(slot), STANDING + Vec3::X * (10.0 - 0.51 / 0.3f32.sin()), 0.12);
}
