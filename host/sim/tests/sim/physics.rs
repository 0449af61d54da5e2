//! Bodies, queries and events.

use std::sync::Arc;

use glam::{Vec3, vec3};
use tidelock_sim::BodyKind::*;
use tidelock_sim::PhysicsEvent::*;
use tidelock_sim::*;

use crate::support::*;

#[test]
fn every_shape_comes_to_rest_on_a_floor_and_on_terrain() {
    let (radius, height) = (0.5, 1.0);
    let round = [Shape::Cylinder { radius, height }, Shape::Cone { radius, height }, Shape::Capsule { radius, height }];
    for shape in round.into_iter().chain([CRATE, BALL]) {
        for ground in [block(50.0, 2.0, 50.0), terrain(8, |_, _| 1.0)] {
            let mut world = World::new();
            solid(&mut world, Static, ground, Vec3::NEG_Y);
            let slot = solid(&mut world, Dynamic, shape.clone(), vec3(0.3, 1.5, 0.2));
            run(&mut world, 120);
            assert_near(world.position(slot), vec3(0.3, 0.5, 0.2), 0.1);
        }
    }
}

#[test]
fn landing_is_one_collision_with_its_point_normal_and_impulse() {
    let mut world = floored();
    spawn(&mut world, vec3(3.0, 2.5, 0.0), Some(BodyDef { mass: Some(10.0), ..def(Dynamic, BALL) }));
    let events = run(&mut world, 200);
    let [Collision { a: EntityId(1), b: EntityId(2), point, normal, impulse, .. }] = events[..] else {
        panic!("{events:?}")
    };
    assert_near(point, Vec3::X * 3.0, 0.15);
    assert_near(normal, Vec3::NEG_Y, 0.01);
    assert!((55.0..75.0).contains(&impulse), "{impulse}");
}

#[test]
fn queries_see_spawn_teleport_and_destroy_at_once_and_an_assignment_after_the_step() {
    for kind in [Static, Dynamic, Kinematic, Character] {
        let mut world = floored();
        let slot = solid(&mut world, kind, BALL, Vec3::Y * 5.0);
        let seen = |world: &World| [0.0, 20.0, 40.0].map(|x| below(world, x, 0.0).unwrap().entity.0);
        assert_eq!(seen(&world), [2, 1, 1]);
        run(&mut world, 2);
        world.teleport(slot, vec3(20.0, 5.0, 0.0)).unwrap();
        assert_eq!(seen(&world), [1, 2, 1]);
        world.set_position(slot, vec3(40.0, 5.0, 0.0)).unwrap();
        assert_eq!(seen(&world), [1, 2, 1]);
        run(&mut world, 1);
        assert_eq!(seen(&world), [1, 1, 2]);
        world.destroy(slot);
        solid(&mut world, kind, BALL, Vec3::Y * 5.0);
        assert_eq!(seen(&world), [3, 1, 1]);
        run(&mut world, 1);
        assert_eq!(seen(&world), [3, 1, 1]);
    }
}

#[test]
fn terrain_lies_the_way_its_heights_are_listed() {
    let mut world = World::new();
    let heights = vec![0.0, 1.0, 2.0, 10.0, 11.0, 12.0];
    let field = Heightfield { columns: 3, rows: 2, size: vec3(20.0, 0.5, 10.0), heights, colors: Vec::new() };
    solid(&mut world, Static, Shape::Heightfield(Arc::new(field)), Vec3::ZERO);
    assert_near(below(&world, 5.0, -4.0).unwrap().point, vec3(5.0, 1.25, -4.0), 1e-3);
    let overlaps = |y| world.overlap(&CRATE, vec3(5.0, y, -4.0), Vec3::ZERO, &Filter::default());
    assert_eq!((overlaps(1.5), overlaps(2.5)), (vec![EntityId(1)], vec![]));
}

#[test]
fn queries_honour_their_filter_and_a_ray_leaves_the_body_it_starts_in() {
    let mut world = World::new();
    for (kind, x) in [(Character, 0.0), (Trigger, 2.0), (Static, 4.0), (Static, 6.0)] {
        solid(&mut world, kind, BALL, Vec3::X * x);
    }
    let filters = [(vec![], false), (vec![], true), (vec![EntityId(3)], false)];
    let [plain, triggers, ignoring] =
        filters.map(|(ignore, triggers)| Filter { ignore, triggers, ..Filter::default() });
    let ray = |filter| world.raycast(Vec3::ZERO, Vec3::X * 9.0, 50.0, filter).unwrap();
    assert_eq!(
        ray(&plain),
        Hit { entity: EntityId(3), point: Vec3::X * 3.5, normal: Vec3::NEG_X, distance: 3.5, part: None }
    );
    assert_eq!((ray(&triggers).entity.0, ray(&ignoring).entity.0), (2, 4));
    assert_eq!(world.raycast(Vec3::ZERO, Vec3::X, 3.0, &plain), None);
    let overlap = |filter| world.overlap(&block(9.0, 1.0, 1.0), Vec3::ZERO, Vec3::ZERO, filter);
    assert_eq!((overlap(&triggers), overlap(&ignoring)), ([1, 2, 3].map(EntityId).into(), vec![EntityId(1)]));
}

#[test]
fn trigger_reports_each_moving_kind_once_and_ignores_the_ground() {
    let (trigger, other) = (EntityId(2), EntityId(3));
    for (kind, speed) in [(Dynamic, 4.0), (Kinematic, 4.0), (Character, 4.0), (Dynamic, 350.0)] {
        let mut world = floored();
        world.set_gravity(Vec3::ZERO).unwrap();
        solid(&mut world, Trigger, block(1.0, 9.0, 1.0), Vec3::ZERO);
        let mover = solid(&mut world, kind, BALL, vec3(-2.0, 2.0, 0.0));
        world.set_velocity(mover, Vec3::X * speed).unwrap();
        assert_eq!(run(&mut world, 60), [TriggerEnter { trigger, other }, TriggerLeave { trigger, other }], "{kind:?}");
    }
}

#[test]
fn moving_trigger_finds_a_sleeping_body_and_is_told_when_it_is_destroyed() {
    let mut world = floored();
    let sleeper = solid(&mut world, Dynamic, CRATE, Vec3::Y * 0.5);
    let zone = solid(&mut world, Trigger, BALL, vec3(-3.0, 0.5, 0.0));
    let (trigger, other) = (world.id(zone), world.id(sleeper));
    run(&mut world, 200);
    world.set_velocity(zone, Vec3::X * 3.0).unwrap();
    assert_eq!(run(&mut world, 60), [TriggerEnter { trigger, other }]);
    world.set_body(sleeper, Some(Arc::new(def(Dynamic, BALL)))).unwrap();
    assert_eq!(run(&mut world, 1), []);
    world.destroy(sleeper);
    assert_eq!(run(&mut reload(&world), 1), [TriggerLeave { trigger, other }]);
}

#[test]
fn impulse_acts_at_once_and_force_for_one_step() {
    for kind in [Dynamic, Character] {
        let mut world = World::new();
        let slot =
            spawn(&mut world, Vec3::ZERO, Some(BodyDef { mass: Some(2.0), gravity_scale: 0.0, ..def(kind, BALL) }));
        world.apply_impulse(slot, Vec3::X * 2.0, Some(Vec3::Z * 0.5)).unwrap();
        assert_near(world.velocity(slot), Vec3::X, 1e-4);
        assert_near(world.angular_velocity(slot), Vec3::Y * if kind == Dynamic { 5.0 } else { 0.0 }, 1e-3);
        world.apply_force(slot, Vec3::Z * 60.0).unwrap();
        world.apply_force(slot, Vec3::Z * 60.0).unwrap();
        run(&mut world, 10);
        assert_near(world.velocity(slot), vec3(1.0, 0.0, 1.0), 1e-3);
    }
}

#[test]
fn sleeping_body_wakes_when_its_support_goes_or_gravity_changes() {
    let changes: [fn(&mut World, Slot); 3] = [
        |world, floor| world.destroy(floor),
        |world, floor| world.teleport(floor, Vec3::X * 900.0).unwrap(),
        |world, _| world.set_gravity(Vec3::Y * 9.81).unwrap(),
    ];
    for change in changes {
        let mut world = floored();
        let slot = solid(&mut world, Dynamic, CRATE, Vec3::Y * 0.5);
        run(&mut world, 200);
        assert_eq!(world.velocity(slot), Vec3::ZERO);
        let floor = world.slot(EntityId(1)).unwrap();
        change(&mut world, floor);
        run(&mut world, 60);
        assert!(world.position(slot).y.abs() > 4.0, "{}", world.position(slot));
    }
}

#[test]
fn kinematic_body_pushes_a_crate_and_reports_a_wall_that_does_not_stop_it() {
    let mut world = floored();
    let pusher = solid(&mut world, Kinematic, CRATE, Vec3::Y * 0.6);
    let pushed = solid(&mut world, Dynamic, CRATE, vec3(4.0, 0.5, 0.0));
    solid(&mut world, Static, block(0.2, 2.0, 2.0), vec3(1.5, 1.0, 0.0));
    world.set_velocity(pusher, Vec3::X * 2.0).unwrap();
    let events = run(&mut world, 150);
    assert_near(world.position(pusher), vec3(5.0, 0.6, 0.0), 1e-3);
    assert!(world.position(pushed).x > 5.9);
    assert!(events.iter().any(|event| matches!(event, Collision { a: EntityId(2), b: EntityId(4), .. })));
}

#[test]
fn bad_bodies_are_refused_with_the_key_at_fault() {
    let short = Heightfield { columns: 2, rows: 2, size: Vec3::ONE, heights: vec![0.0], colors: Vec::new() };
    let cases = [
        (def(Static, block(1.0, 0.0, 1.0)), "`size`"),
        (def(Static, Shape::Sphere { radius: f32::NAN }), "`radius`"),
        (def(Static, Shape::Capsule { radius: 1.0, height: 1.0 }), "twice"),
        (def(Static, Shape::Heightfield(Arc::new(short))), "needs 4 heights"),
        (def(Static, terrain(2, |_, _| f32::INFINITY)), "`heights`"),
        (def(Dynamic, terrain(2, |_, _| 0.0)), "`static`"),
        (BodyDef { mass: Some(0.0), ..def(Dynamic, BALL) }, "`mass`"),
    ];
    let mut world = World::new();
    let slot = point(&mut world, Vec3::ZERO);
    for (body, words) in cases {
        let why = world.set_body(slot, Some(Arc::new(body))).unwrap_err().to_string();
        assert!(why.contains(words), "{why}");
    }
}
