//! Attachments.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

#[test]
fn child_keeps_its_offset_as_its_parent_moves_and_turns() {
    let mut world = World::new();
    let child = point(&mut world, Vec3::NEG_Z);
    let parent = point(&mut world, Vec3::ZERO);
    world.attach(child, Some(parent)).unwrap();
    run(&mut world, 3);
    world.set_rotation(parent, Vec3::Y * FRAC_PI_2).unwrap();
    world.set_velocity(parent, Vec3::Y * 60.0).unwrap();
    run(&mut world, 1);
    assert_near(world.position(child), vec3(-1.0, 1.0, 0.0), 1e-5);
    assert_near(world.forward(child), Vec3::NEG_X, 1e-5);

    world.set_position(child, vec3(5.0, 1.0, 0.0)).unwrap();
    world.teleport(parent, Vec3::Z * 100.0).unwrap();
    assert_eq!(ids(world.near(vec3(5.0, 0.0, 100.0), 0.01)), [1]);
}

#[test]
fn rings_and_dead_parents_are_refused() {
    let mut world = World::new();
    let [a, b, c, dead] = [(); 4].map(|()| point(&mut world, Vec3::ZERO));
    world.destroy(dead);
    world.attach(b, Some(a)).unwrap();
    world.attach(c, Some(b)).unwrap();
    assert_eq!(
        [c, a, dead].map(|parent| world.attach(a, Some(parent)).unwrap_err()),
        [Refused::Cycle, Refused::Cycle, Refused::NotAlive]
    );
    assert_eq!((world.parent(a), ids(world.children(a))), (None, vec![2]));
}

#[test]
fn very_deep_chain_follows_in_one_step_and_survives_a_save() {
    let mut world = World::new();
    let chain: Vec<_> = (0..50_000).map(|_| point(&mut world, Vec3::ZERO)).collect();
    chain.windows(2).for_each(|link| world.attach(link[0], Some(link[1])).unwrap());
    let mut world = reload(&world);
    world.set_position(world.slot(EntityId(50_000)).unwrap(), Vec3::X).unwrap();
    run(&mut world, 1);
    assert_eq!(world.position(world.slot(EntityId(1)).unwrap()), Vec3::X);
}

#[test]
fn held_body_hinders_no_parent_and_falls_when_the_parent_goes() {
    for kind in [BodyKind::Dynamic, BodyKind::Character] {
        let mut world = floored();
        world.set_gravity(Vec3::ZERO).unwrap();
        let parent = solid(&mut world, kind, BALL, Vec3::Y * 3.0);
        let child = solid(&mut world, BodyKind::Dynamic, CRATE, vec3(0.7, 3.0, 0.0));
        world.attach(child, Some(parent)).unwrap();
        world.set_velocity(parent, Vec3::X).unwrap();
        assert_eq!(run(&mut world, 60), []);
        assert_near(world.position(child), vec3(1.7, 3.0, 0.0), 0.01);
        assert_eq!(below(&world, 2.1, 0.0).unwrap().entity, world.id(child));

        world.set_gravity(Vec3::NEG_Y * 9.81).unwrap();
        world.destroy(parent);
        assert_eq!(world.parent(child), None);
        run(&mut world, 90);
        assert_near(world.position(child), vec3(1.7, 0.5, 0.0), 0.05);
    }
}
