//! A client's collision world gives the answers of the simulation's.

use glam::{Vec3, vec3};
use tidelock_sim::BodyKind::*;
use tidelock_sim::*;

use crate::support::*;

fn replica_of(world: &World) -> Replica {
    let mut replica = Replica { gravity: world.gravity(), ..Replica::default() };
    world.publish(&mut replica.entities);
    replica
}

/// A walled yard of hills, crowded with things that touch each other.
fn clutter(world: &mut World, draw: &mut impl FnMut() -> f32) {
    solid(world, Static, terrain(32, |x, z| (x * 0.4).sin() * (z * 0.3).cos() * 0.4), Vec3::ZERO);
    for side in [-9.0, 9.0] {
        solid(world, Static, block(1.0, 30.0, 20.0), Vec3::X * side);
        solid(world, Static, block(20.0, 30.0, 1.0), Vec3::Z * side);
    }
    for number in 0..70 {
        let shapes = [block(2.0, 0.6, 2.0), block(0.4, 4.0, 2.0), BALL, Shape::Cylinder { radius: 0.3, height: 4.0 }];
        let slot = solid(world, Static, shapes[number % 4].clone(), vec3(draw() * 9.0, draw() * 0.3, draw() * 9.0));
        world.set_rotation(slot, vec3(if number % 3 == 0 { draw() * 0.5 } else { 0.0 }, draw() * 3.0, 0.0)).unwrap();
    }
}

#[test]
fn a_walk_through_clutter_ends_on_the_same_bits() {
    for seed in 0..3 {
        let (mut world, mut random, mut vicinity) = (World::new(), Random::new(seed, "walk"), Vicinity::default());
        let mut draw = || random.next_f64() as f32 * 2.0 - 1.0;
        clutter(&mut world, &mut draw);
        let slot = solid(&mut world, Character, PERSON, Vec3::Y * 4.0);
        run(&mut world, 1);
        let (replica, mut wish, mut way) = (replica_of(&world), Vec3::ZERO, 0.0);
        // It is long enough for the collision world to be made anew on the way.
        for tick in 0..8000 {
            if tick % 30 == 0 {
                wish = vec3(draw(), 0.0, draw()) * 7.0;
            }
            let jumps = world.grounded(slot) && draw() > 0.96;
            let before = (world.position(slot), wish.with_y(if jumps { 4.0 } else { world.velocity(slot).y }));
            world.set_velocity(slot, before.1).unwrap();
            run(&mut world, 1);
            vicinity.expire();
            let ((position, velocity), grounded) = (world.motion(slot), world.grounded(slot));
            let walk = vicinity.walk(&replica, (world.id(slot), Some(1.8)), before);
            assert_eq!(walk.unwrap(), Walk { position, velocity, grounded }, "seed {seed}, tick {tick}");
            way += position.distance(before.0);
        }
        assert!(way > 200.0, "it was stuck: {way} m");
    }
}

#[test]
fn bodies_that_move_change_or_go_are_followed() {
    let (mut world, mut vicinity) = (World::new(), Vicinity::default());
    let mut touched = |world: &World, x: f32| {
        vicinity.expire();
        vicinity.overlap(&replica_of(world), &BALL, Vec3::X * x, &Filter::default()).unwrap().len()
    };
    let slot = solid(&mut world, Static, CRATE, Vec3::ZERO);
    assert_eq!([0.0, 3.0].map(|x| touched(&world, x)), [1, 0]);
    world.set_position(slot, Vec3::X * 500.0).unwrap();
    assert_eq!([0.0, 500.0, 503.0].map(|x| touched(&world, x)), [0, 1, 0]);
    world.set_body(slot, Some(def(Static, block(8.0, 1.0, 1.0)).into())).unwrap();
    assert_eq!(touched(&world, 503.0), 1);
    assert_eq!(touched(&World::new(), 500.0), 0);
}

#[test]
fn a_height_is_refused_as_the_simulation_refuses_it() {
    let mut world = World::new();
    for (kind, height) in [(Character, 0.5), (Character, 2000.0), (Static, 1.0)] {
        let slot = solid(&mut world, kind, PERSON, Vec3::ZERO);
        let (replica, entity) = (replica_of(&world), (world.id(slot), Some(1.8)));
        let predicted = Vicinity::default().set_height(&replica, entity, Vec3::ZERO, height);
        assert_eq!(predicted.unwrap_err(), world.set_height(slot, height).unwrap_err());
    }
}

#[test]
fn a_cast_meets_terrain_that_lies_on_its_side() {
    let mut world = World::new();
    let slot = solid(&mut world, Static, terrain(4, |_, _| 50.0), Vec3::ZERO);
    world.set_rotation(slot, vec3(std::f32::consts::FRAC_PI_2, 0.0, 0.0)).unwrap();
    world.step();
    let cast = Cast { origin: vec3(0.3, 0.2, 55.0), direction: Vec3::NEG_Z, distance: 10.0, radius: 0.0 };
    let hit = Probe::default().bodies(&replica_of(&world), 1.0, cast, &Filter::default()).unwrap();
    assert_near(hit.point, vec3(0.3, 0.2, 50.0), 1e-3);
}
